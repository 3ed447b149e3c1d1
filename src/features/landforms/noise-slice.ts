import {
  blend,
  fade,
  FULL_PULL,
  gradientOf,
  octavesOf,
  STEP_X,
  STEP_Y,
  STEP_Z,
  type NoiseShape,
  type Octave,
} from "../../base/noise3.js";

/** A `Noise3` at y = 0, up to rounding, on small grids. The corners of its cells are hashed once for a whole grid. */
export class NoiseSlice {
  readonly #octaves: readonly Octave[];
  /** For each upright edge of the cells under a grid: the pull along x, along z, and on the edge itself. */
  readonly #edges: number[] = [];

  constructor(shape: NoiseShape, streamKey: number) {
    this.#octaves = octavesOf(shape, streamKey);
  }

  /** At every pair of an x and a z, row-major. Both lists rise. */
  addTo(into: Float64Array, xs: Float64Array, zs: Float64Array): void {
    for (const octave of this.#octaves) this.#addOctave(octave, into, xs, zs);
  }

  #addOctave(octave: Octave, into: Float64Array, xs: Float64Array, zs: Float64Array): void {
    const { frequency, amplitude, shift } = octave;
    const columns = xs.length;
    const rows = zs.length;
    const edges = this.#edges;
    const left = Math.floor(xs[0] * frequency + shift) | 0;
    const top = Math.floor(zs[0] * frequency + shift) | 0;
    const width = (Math.floor(xs[columns - 1] * frequency + shift) - left + 2) | 0;
    const height = (Math.floor(zs[rows - 1] * frequency + shift) - top + 2) | 0;
    for (let row = 0, at = 0; row < height; row++) {
      for (let column = 0; column < width; column++, at += 3)
        this.#writeEdge(octave, left + column, top + row, at);
    }

    for (let column = 0; column < columns; column++) {
      const x = xs[column] * frequency + shift;
      const u = x - Math.floor(x);
      const alongX = fade(u);
      for (let cell = 0, row = 0; row < rows; cell++) {
        const near = 3 * (cell * width + ((Math.floor(x) - left) | 0));
        const far = near + 3 * width;
        const front = blend(
          edges[near] * u + edges[near + 2],
          edges[near + 3] * (u - 1) + edges[near + 5],
          alongX,
        );
        const back = blend(
          edges[far] * u + edges[far + 2],
          edges[far + 3] * (u - 1) + edges[far + 5],
          alongX,
        );
        const frontRise = blend(edges[near + 1], edges[near + 4], alongX);
        const backRise = blend(edges[far + 1], edges[far + 4], alongX);
        for (; row < rows; row++) {
          const z = zs[row] * frequency + shift;
          if (z >= top + cell + 1) break;
          const w = z - (top + cell);
          const noise = blend(front + frontRise * w, back + backRise * (w - 1), fade(w)) * (1 / FULL_PULL);
          into[row * columns + column] += amplitude * (noise < -1 ? -1 : noise > 1 ? 1 : noise);
        }
      }
    }
  }

  #writeEdge({ key, shift: v }: Octave, x: number, z: number, at: number): void {
    const corner = (key + Math.imul(x, STEP_X) + Math.imul(z, STEP_Z)) | 0;
    const low = gradientOf(corner);
    const high = gradientOf((corner + STEP_Y) | 0);
    const alongY = fade(v);
    this.#edges[at] = blend(low >> 24, high >> 24, alongY);
    this.#edges[at + 1] = blend((low << 16) >> 24, (high << 16) >> 24, alongY);
    this.#edges[at + 2] = blend(((low << 8) >> 24) * v, ((high << 8) >> 24) * (v - 1), alongY);
  }
}
