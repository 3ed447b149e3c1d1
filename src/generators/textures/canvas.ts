/** What the ground's recipes draw on: colours over a height field that wraps. Lengths and heights are in texels. */
import { blend, FULL, shaded, type Color } from "./color.js";
import { Dice } from "./field.js";
import { LAYER_SIDE } from "./names.js";

export const SIDE = LAYER_SIDE;
const WRAP = SIDE - 1;
/** Texels drawn between pauses. */
const WORK_PER_STEP = 12_000;

/** Takes whole numbers. */
export function texelAt(x: number, y: number): number {
  return (y & WRAP) * SIDE + (x & WRAP);
}

/** Where a shape lies. It hides what is lower. */
interface Mark {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly angle: number;
  readonly length: number;
  readonly width: number;
  readonly color: Color;
}

/** A blade, needle or twig, from (x, y) onward. */
export interface Stroke extends Mark {
  /** Radians that it turns over its length. */
  readonly bend: number;
  /** 0 to 1: how much it narrows, climbs and brightens toward its tip. */
  readonly taper: number;
}

/** A convex block around (x, y). `length` and `width` are its radii. */
export interface Stone extends Mark {
  readonly height: number;
  /** 0 for a broken block, 1 for a worn pebble. */
  readonly roundness: number;
}

const FACES = 6;
const BLADE_RISE = 6;

export class Canvas extends Dice {
  readonly height = new Float32Array(SIDE * SIDE);
  readonly color = new Int32Array(SIDE * SIDE);
  /** For each face of a stone, its height at the centre and its slopes along columns and rows. */
  readonly #faces = new Float64Array(3 * FACES);
  readonly #outline = new Float64Array(SIDE);
  #work = 0;

  /** One of the colours, lighter or darker by up to `spread`. */
  pick(colors: readonly Color[], spread: number): Color {
    return shaded(
      colors[(this.roll() * colors.length) | 0],
      (FULL * this.between(1 - spread, 1 + spread)) | 0,
    );
  }

  /** Calls `draw` at random places, with pauses. */
  *scatter(count: number, draw: (x: number, y: number, texel: number) => void): Generator<void> {
    for (let index = 0; index < count; index++) {
      const x = SIDE * this.roll();
      const y = SIDE * this.roll();
      draw(x, y, texelAt(x | 0, y | 0));
      if ((this.#work += 40) < WORK_PER_STEP) continue;
      this.#work = 0;
      yield;
    }
  }

  stroke({ x, y, z, angle, length, width, color, bend, taper }: Stroke): void {
    const { height: heights, color: colors } = this;
    const turn = bend / length;
    const perStep = 1 / length;
    let dx = Math.cos(angle);
    let dy = Math.sin(angle);
    const isSteep = Math.abs(dy + 0.5 * bend * dx) > Math.abs(dx - 0.5 * bend * dy);
    // Offsets keep the coordinates positive, so that cutting off a fraction rounds down.
    let atX = x + SIDE;
    let atY = y + SIDE;
    for (let along = 0; along < 1; along += perStep) {
      const half = 0.5 * width * (1 - taper * along * along);
      const from = (isSteep ? atX : atY) - half;
      const to = from + 2 * half;
      const top = z + BLADE_RISE * taper * along;
      const lit = shaded(color, (FULL * (1 - 0.4 * taper * (1 - along))) | 0);
      for (let across = from | 0; across < to; across++) {
        const texel = isSteep ? texelAt(across, atY | 0) : texelAt(atX | 0, across);
        if (top <= heights[texel]) continue;
        const cover = (across + 1 < to ? across + 1 : to) - (across > from ? across : from);
        heights[texel] += (top - heights[texel]) * cover;
        colors[texel] = blend(colors[texel], lit, (FULL * cover) | 0);
      }
      atX += dx;
      atY += dy;
      dx -= turn * dy;
      dy += turn * dx;
    }
    this.#work += (4 * length) | 0;
  }

  /** A pointed leaf around (x, y), folded along its midrib. `length` and `width` are its radii. */
  leaf(leaf: Mark): void {
    const { height: heights, color: colors } = this;
    const { x, y, z, angle, length, width, color } = leaf;
    const cos = Math.cos(angle);
    const sin = Math.sin(angle);
    const fold = this.between(-0.4, 0.7);
    const pitch = this.between(-0.25, 0.25) * length;
    const perLength = 1 / length;
    const outline = this.#outline;
    const firstRow = this.#trace(leaf, cos, sin);
    for (let row = firstRow, at = 0; outline[at] < Infinity; row++, at += 2) {
      for (let column = outline[at] | 0; column < outline[at + 1]; column++) {
        const along = ((column - x) * cos + (row - y) * sin) * perLength;
        const across = (row - y) * cos - (column - x) * sin;
        const out = Math.abs(across);
        const inside = width * (1 - along * along) * (1 - 0.3 * along) - out;
        const top = z + fold * out + pitch * along;
        const texel = texelAt(column, row);
        if (inside <= 0 || top <= heights[texel]) continue;
        const cover = inside < 1 ? inside : 1;
        const lit = shaded(color, out < 0.5 ? 286 : across > 0 ? FULL : 230);
        heights[texel] += (top - heights[texel]) * cover;
        colors[texel] = blend(colors[texel], lit, (FULL * cover) | 0);
      }
    }
  }

  stone(stone: Stone): void {
    const { height: heights, color: colors } = this;
    const { x, y, z, angle, length, width, height, color, roundness } = stone;
    const cos = Math.cos(angle);
    const sin = Math.sin(angle);
    const faces = this.#cleave(stone, cos, sin);
    const outline = this.#outline;
    const firstRow = this.#trace(stone, cos, sin);
    const perLength = 1 / length;
    const perWidth = 1 / width;
    for (let row = firstRow, at = 0; outline[at] < Infinity; row++, at += 2) {
      const dy = row - y;
      for (let column = outline[at] | 0, end = outline[at + 1]; column < end; column++) {
        const dx = column - x;
        const texel = texelAt(column, row);
        let top = faces[0] + faces[1] * dx + faces[2] * dy;
        if (roundness === 0 && z + height * top <= heights[texel]) continue;
        for (let face = 3; face < 3 * FACES; face += 3) {
          const side = faces[face] + faces[face + 1] * dx + faces[face + 2] * dy;
          if (side < top) top = side;
        }
        const u = (dx * cos + dy * sin) * perLength;
        const v = (dy * cos - dx * sin) * perWidth;
        const inside = 1 - u * u - v * v;
        if (4 * inside < top) top = 4 * inside;
        if (roundness > 0 && inside > 0) top += (Math.sqrt(inside) - top) * roundness;
        const climb = z + height * top - heights[texel];
        if (top <= 0 || climb <= 0) continue;
        const edge = 0.3 + 0.33 * top * width;
        heights[texel] += edge < 1 ? climb * edge : climb;
        colors[texel] = edge < 1 ? blend(colors[texel], color, (FULL * edge) | 0) : color;
      }
    }
  }

  /** Writes where each row enters and leaves a mark's ellipse, and then Infinity. Returns the first row. */
  #trace({ x, y, length, width }: Mark, cos: number, sin: number): number {
    const outline = this.#outline;
    const reachSquared = length * length * sin * sin + width * width * cos * cos;
    const lean = ((length * length - width * width) * cos * sin) / reachSquared;
    const reach = Math.sqrt(reachSquared);
    const firstRow = Math.ceil(y - reach) | 0;
    let at = 0;
    for (let dy = firstRow - y; dy < reach; dy++, at += 2) {
      const half = (length * width * Math.sqrt(Math.abs(reachSquared - dy * dy))) / reachSquared;
      outline[at] = Math.ceil(x + lean * dy - half);
      outline[at + 1] = x + lean * dy + half;
    }
    outline[at] = Infinity;
    this.#work += (4 * length * width) | 0;
    return firstRow;
  }

  /** The planes of a stone: a tilted top, and sides that lean in by different amounts. */
  #cleave({ length, width }: Stone, cos: number, sin: number): Float64Array {
    const faces = this.#faces;
    for (let face = 0; face < FACES; face++) {
      const around = face
        ? ((face + this.between(-0.35, 0.35)) * 2 * Math.PI) / (FACES - 1)
        : 7 * this.roll();
      const steepness = face ? this.between(1.3, 5) : this.between(0.1, 0.55);
      const u = (steepness * Math.cos(around)) / length;
      const v = (steepness * Math.sin(around)) / width;
      faces[3 * face] = face ? steepness * this.between(0.6, 0.85) : 0.85;
      faces[3 * face + 1] = u * cos - v * sin;
      faces[3 * face + 2] = u * sin + v * cos;
    }
    return faces;
  }
}
