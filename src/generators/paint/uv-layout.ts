/** Which texels each triangle of a mesh paints: those inside it, and a gutter round it that no other triangle is nearer to. */
import { WorldError } from "../../base/errors.js";

/** A texel's gap to a triangle is counted in this many parts of a texel. */
const GAP_STEPS = 8;
const NO_TRIANGLE = 255;
/** The triangles may cover the texture this many times over, and no UV may be larger. */
const MAX_COVER = 64;

/** One triangle in texels, where the centre of texel (x, y) is the point (x, y). One object serves them all in turn. */
export class UvTriangle {
  /** For each corner, its barycentric weight as `a · x + b · y + c`. */
  readonly weights = new Float64Array(9);
  /** Each corner's distance from the edge opposite. */
  readonly #heights = new Float64Array(3);
  readonly #corners = new Float64Array(6);
  readonly #size: number;
  readonly #gutter: number;
  readonly #repeats: boolean;
  #minX = 0;
  #maxX = 0;
  #minY = 0;
  #maxY = 0;
  /** In square texels. */
  area = 0;
  firstRow = 0;
  lastRow = 0;
  /** Of the row that was last asked for. */
  first = 0;
  last = 0;

  constructor(size: number, gutter: number, repeats: boolean) {
    this.#size = size;
    this.#gutter = gutter;
    this.#repeats = repeats;
  }

  /** `at` is its place in the indices. Returns whether it has an area. */
  load(uvs: Float32Array, indices: Uint32Array, at: number): boolean {
    const p = this.#corners;
    for (let part = 0; part < 6; part++)
      p[part] = uvs[2 * indices[at + (part >> 1)] + (part & 1)] * this.#size - 0.5;
    const twice = (p[2] - p[0]) * (p[5] - p[1]) - (p[4] - p[0]) * (p[3] - p[1]);
    this.area = Math.abs(twice) / 2;
    if (this.area < 1e-9) return false;
    for (let corner = 0; corner < 3; corner++) {
      const from = 2 * ((corner + 1) % 3);
      const to = 2 * ((corner + 2) % 3);
      const a = (p[from + 1] - p[to + 1]) / twice;
      const b = (p[to] - p[from]) / twice;
      this.weights[3 * corner] = a;
      this.weights[3 * corner + 1] = b;
      this.weights[3 * corner + 2] = -a * p[from] - b * p[from + 1];
      this.#heights[corner] = 1 / Math.sqrt(a * a + b * b);
    }
    this.#minX = Math.min(p[0], p[2], p[4]);
    this.#maxX = Math.max(p[0], p[2], p[4]);
    this.#minY = Math.min(p[1], p[3], p[5]);
    this.#maxY = Math.max(p[1], p[3], p[5]);
    this.firstRow = this.#firstFrom(this.#minY - this.#gutter);
    this.lastRow = this.#lastUpTo(this.#maxY + this.#gutter);
    return true;
  }

  /** Sets `first` and `last` to the texels of a row that lie in it or in its gutter. */
  findRow(y: number): void {
    let low = this.#minX - this.#gutter;
    let high = this.#maxX + this.#gutter;
    for (let corner = 0; corner < 3; corner++) {
      const a = this.weights[3 * corner];
      const rest = this.weights[3 * corner + 1] * y + this.weights[3 * corner + 2];
      const least = -this.#gutter / this.#heights[corner] - rest;
      if (a > 0) low = Math.max(low, least / a);
      else if (a < 0) high = Math.min(high, least / a);
    }
    this.first = this.#firstFrom(low);
    this.last = this.#lastUpTo(high);
  }

  /** 0 inside. Outside, it grows with the distance. */
  gapAt(x: number, y: number): number {
    const w = this.weights;
    const heights = this.#heights;
    const outside = -Math.min(
      (w[0] * x + w[1] * y + w[2]) * heights[0],
      (w[3] * x + w[4] * y + w[5]) * heights[1],
      (w[6] * x + w[7] * y + w[8]) * heights[2],
    );
    if (outside < 1e-4) return 0;
    const gap = Math.max(outside, this.#minX - x, x - this.#maxX, this.#minY - y, y - this.#maxY);
    return Math.ceil(gap * GAP_STEPS);
  }

  /** A row or a column of the texture. */
  wrap(place: number): number {
    const size = this.#size;
    return place >= 0 && place < size ? place : ((place % size) + size) % size;
  }

  #firstFrom(place: number): number {
    return Math.ceil(this.#repeats ? place : Math.max(place, 0));
  }

  #lastUpTo(place: number): number {
    return Math.floor(this.#repeats ? place : Math.min(place, this.#size - 1));
  }
}

export interface UvLayout {
  /** Copies of those that it was made from. */
  readonly uvs: Float32Array;
  readonly indices: Uint32Array;
  readonly triangle: UvTriangle;
  /** For each texel, the least gap of any triangle. */
  readonly gaps: Uint8Array;
  /** Whether some UV lies outside the texture. */
  readonly repeats: boolean;
  /** The triangles' area over that of the texels inside them. */
  readonly cover: number;
}

/** Returns how many texels it is the first to cover. */
function markGaps(triangle: UvTriangle, gaps: Uint8Array, size: number, isInside: boolean): number {
  let count = 0;
  for (let y = triangle.firstRow; y <= triangle.lastRow; y++) {
    triangle.findRow(y);
    const row = triangle.wrap(y) * size;
    for (let x = triangle.first, last = triangle.last; x <= last; x++) {
      const texel = row + triangle.wrap(x);
      if (gaps[texel] === 0) continue;
      gaps[texel] = isInside ? 0 : Math.min(gaps[texel], triangle.gapAt(x, y));
      if (gaps[texel] === 0) count++;
    }
  }
  return count;
}

export function layOut(uvs: Float32Array, indices: Uint32Array, size: number, gutter: number): UvLayout {
  let [least, most] = [0, 1];
  for (const vertex of indices) {
    least = Math.min(least, uvs[2 * vertex], uvs[2 * vertex + 1]);
    most = Math.max(most, uvs[2 * vertex], uvs[2 * vertex + 1]);
  }
  const repeats = least < -1e-4 || most > 1 + 1e-4;
  const triangle = new UvTriangle(size, gutter, repeats);
  let area = 0;
  for (let at = 0; at < indices.length; at += 3) if (triangle.load(uvs, indices, at)) area += triangle.area;
  if (area === 0)
    throw new WorldError("invalid-argument", "mesh has no UVs to paint by. Give it some with unwrapMesh.");
  if (area > MAX_COVER * size * size || Math.max(-least, most) > MAX_COVER)
    throw new WorldError(
      "limit-exceeded",
      `mesh repeats its texture more than ${MAX_COVER} times, and paint would show on each repeat. Give it other UVs with unwrapMesh.`,
    );

  const gaps = new Uint8Array(size * size).fill(NO_TRIANGLE);
  let inside = 0;
  // The insides come first, so that the gutters need to measure only the few texels that are left.
  for (const shape of [new UvTriangle(size, 0, repeats), triangle]) {
    for (let at = 0; at < indices.length; at += 3) {
      if (shape.load(uvs, indices, at)) inside += markGaps(shape, gaps, size, shape !== triangle);
    }
  }
  return {
    uvs: uvs.slice(),
    indices: indices.slice(),
    triangle,
    gaps,
    repeats,
    cover: area / Math.max(inside, 1),
  };
}
