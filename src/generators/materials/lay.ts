/** Paints pieces row by row, and tells their shaders how far each texel is from the outline. */
import type { Random } from "../vector.js";
import { frameOf, type Frame, type Piece } from "./layouts/piece.js";
import type { Surface } from "./surface.js";
import type { Shader } from "./texel.js";

/** Moves rows and columns off the corners and sides of regular patterns, where two pieces would round differently. */
const [NUDGE_U, NUDGE_V] = [1.3e-5, 0.7e-5];

export interface Laying {
  /** Names the pieces' random streams. */
  readonly name: string;
  /** Distances from the outline are exact up to this. */
  readonly reach: number;
  shaderOf(piece: Piece, frame: Frame, random: Random): Shader;
}

class Scanner {
  readonly #surface: Surface;
  readonly #reach: number;
  /** Squared, in texels, for the row at hand. */
  readonly #distances: Float64Array;
  #crossings = new Float64Array(0);
  /** In texels, with the first one again at the end. */
  #corners = new Float64Array(0);

  constructor(surface: Surface, reach: number) {
    this.#surface = surface;
    this.#reach = reach * surface.size + 1;
    this.#distances = new Float64Array(surface.size);
  }

  /** Paints the part that lies in the unit square, once the piece is moved back by whole sides. */
  fill({ outline }: Piece, frame: Frame, shiftU: number, shiftV: number, shader: Shader): void {
    const surface = this.#surface;
    const { size, pixel, texel } = surface;
    const corners = (this.#corners = new Float64Array(2 * outline.length + 2));
    const crossings = (this.#crossings = new Float64Array(outline.length));
    let [low, high] = [Infinity, -Infinity];
    for (let at = 0; at <= outline.length; at++) {
      const [u, v] = outline[at % outline.length];
      corners[2 * at] = (u - shiftU) * size - 0.5 + NUDGE_U;
      const y = (corners[2 * at + 1] = (v - shiftV) * size - 0.5 + NUDGE_V);
      low = Math.min(low, y);
      high = Math.max(high, y);
    }
    const [du, dv] = frame.direction;
    const [centerU, centerV] = [frame.center[0] - shiftU, frame.center[1] - shiftV];
    const distances = this.#distances;
    for (let row = Math.max(0, Math.ceil(low)); row < Math.min(size, high); row++) {
      const count = this.#cross(row);
      const v = (texel.v = (row + 0.5) * pixel) - centerV;
      for (let span = 0; span < count; span += 2) {
        const from = Math.max(0, Math.ceil(crossings[span])) | 0;
        const to = Math.min(size, Math.ceil(crossings[span + 1])) | 0;
        if (from < to) this.#measure(row, from, to);
        for (let column = from; column < to; column++) {
          const u = (texel.u = (column + 0.5) * pixel) - centerU;
          texel.along = u * du + v * dv;
          texel.across = v * du - u * dv;
          texel.edge = Math.sqrt(distances[column]) * pixel;
          surface.draw(row * size + column, shader);
        }
      }
    }
  }

  /** Finds where the outline crosses a row, from left to right, and returns how often. */
  #cross(row: number): number {
    const corners = this.#corners;
    const crossings = this.#crossings;
    let count = 0;
    for (let at = 0; at < corners.length - 2; at += 2) {
      const y0 = corners[at + 1];
      const y1 = corners[at + 3];
      if (y0 <= row === y1 <= row) continue;
      const x = corners[at] + ((corners[at + 2] - corners[at]) * (row - y0)) / (y1 - y0);
      let place = count++;
      for (; place > 0 && crossings[place - 1] > x; place--) crossings[place] = crossings[place - 1];
      crossings[place] = x;
    }
    return count;
  }

  /** Each side visits only the texels that it can reach. */
  #measure(row: number, from: number, to: number): void {
    const corners = this.#corners;
    const distances = this.#distances;
    const reach = this.#reach;
    for (let column = from; column < to; column++) distances[column] = reach * reach;
    for (let at = 0; at < corners.length - 2; at += 2) {
      const y = row - corners[at + 1];
      const dy = corners[at + 3] - corners[at + 1];
      if (y < Math.min(0, dy) - reach || y > Math.max(0, dy) + reach) continue;
      const x0 = corners[at];
      const dx = corners[at + 2] - x0;
      const first = dy === 0 ? 0 : dx * Math.min(1, Math.max(0, (y - reach) / dy));
      const last = dy === 0 ? dx : dx * Math.min(1, Math.max(0, (y + reach) / dy));
      const start = Math.max(from, Math.ceil(x0 + Math.min(first, last) - reach)) | 0;
      const end = Math.min(to, x0 + Math.max(first, last) + reach);
      const perLength = 1 / (dx * dx + dy * dy + 1e-12);
      for (let column = start; column < end; column++) {
        const x = column - x0;
        const share = (x * dx + y * dy) * perLength;
        const t = share < 0 ? 0 : share > 1 ? 1 : share;
        const squared = (x - t * dx) * (x - t * dx) + (y - t * dy) * (y - t * dy);
        if (squared < distances[column]) distances[column] = squared;
      }
    }
  }
}

/** What leaves by one edge comes in by the other: as the same piece on a seamless surface, and otherwise as another. */
export function lay(surface: Surface, pieces: readonly Piece[], laying: Laying): void {
  const scanner = new Scanner(surface, laying.reach);
  pieces.forEach((piece, index) => {
    const frame = frameOf(piece);
    const shaderOf = (copy: string) =>
      laying.shaderOf(piece, frame, surface.random(`${laying.name} ${index}${copy}`));
    const shared = surface.isSeamless ? shaderOf("") : undefined;
    const [us, vs] = [0, 1].map((axis) => piece.outline.map((point) => point[axis]));
    for (let v = Math.floor(Math.min(...vs)); v < Math.max(...vs); v++)
      for (let u = Math.floor(Math.min(...us)); u < Math.max(...us); u++)
        scanner.fill(piece, frame, u, v, shared ?? shaderOf(` ${u} ${v}`));
  });
}

/** How much of a texel is not in a joint, `edge` from the middle of one that is twice `half` wide. */
export function coverBeside(edge: number, half: number, pixel: number): number {
  if (edge >= half + pixel / 2) return 1;
  return 1 - (Math.min(edge + pixel / 2, half) - Math.max(edge - pixel / 2, -half)) / pixel;
}
