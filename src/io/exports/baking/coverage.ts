/** Which triangle each pixel of a texture shows. */
import type { Progress } from "../../../base/steps.js";

const TRIANGLES_PER_STEP = 1024;
/** A pixel on an edge belongs to one of its triangles, whatever the rounding. */
const SLACK = 1e-4;
/** A triangle's colour goes on for this many pixels past its edges, so that filtering reads nothing else. */
export const BLEED = 2;
export const EMPTY = -1;

export class Coverage {
  readonly width: number;
  readonly height: number;
  /** The column and the row of each vertex. Pixels' centres lie on whole numbers. */
  readonly places: Float32Array;
  readonly indices: Uint32Array;
  /** For each pixel, where its triangle starts in `indices`. */
  readonly owners: Int32Array;
  /** What `weigh` found for the three corners. */
  readonly shares = new Float64Array(3);

  constructor(width: number, height: number, places: Float32Array, indices: Uint32Array) {
    [this.width, this.height, this.places, this.indices] = [width, height, places, indices];
    this.owners = new Int32Array(width * height).fill(EMPTY);
  }

  /** A pixel's barycentric coordinates. One is below 0 outside the triangle. Returns false for a triangle without area. */
  weigh(start: number, column: number, row: number): boolean {
    const { places, indices, shares } = this;
    const a = 2 * indices[start];
    const b = 2 * indices[start + 1];
    const c = 2 * indices[start + 2];
    const bx = places[b] - places[a];
    const by = places[b + 1] - places[a + 1];
    const cx = places[c] - places[a];
    const cy = places[c + 1] - places[a + 1];
    const x = column - places[a];
    const y = row - places[a + 1];
    const area = bx * cy - cx * by;
    shares[1] = area === 0 ? 1 / 3 : (x * cy - cx * y) / area;
    shares[2] = area === 0 ? 1 / 3 : (bx * y - x * by) / area;
    shares[0] = 1 - shares[1] - shares[2];
    return area !== 0;
  }

  /** Where triangles overlap, the one that is highest in `positions` wins. */
  *draw(positions: Float32Array): Progress {
    const { places, indices, owners, shares, width, height } = this;
    const tops = new Float32Array(owners.length).fill(-Infinity);
    for (let start = 0; start < indices.length; start += 3) {
      const a = indices[start];
      const b = indices[start + 1];
      const c = indices[start + 2];
      const left = Math.max(Math.ceil(Math.min(places[2 * a], places[2 * b], places[2 * c]) - SLACK), 0);
      const right = Math.min(Math.max(places[2 * a], places[2 * b], places[2 * c]) + SLACK, width - 1);
      const first = Math.min(places[2 * a + 1], places[2 * b + 1], places[2 * c + 1]) - SLACK;
      const last = Math.min(
        Math.max(places[2 * a + 1], places[2 * b + 1], places[2 * c + 1]) + SLACK,
        height - 1,
      );
      for (let row = Math.max(Math.ceil(first), 0); row <= last; row++) {
        for (let column = left; column <= right; column++) {
          if (!this.weigh(start, column, row) || Math.min(shares[0], shares[1], shares[2]) < -SLACK) continue;
          const y =
            shares[0] * positions[3 * a + 1] +
            shares[1] * positions[3 * b + 1] +
            shares[2] * positions[3 * c + 1];
          if (y <= tops[row * width + column]) continue;
          tops[row * width + column] = y;
          owners[row * width + column] = start;
        }
      }
      if (start % (3 * TRIANGLES_PER_STEP) === 0) yield start / indices.length;
    }
  }

  /** Gives the pixels around the triangles to them. A triangle too thin to hold a pixel gets those at its corners. */
  *bleed(): Progress {
    const { places, indices, owners, width, height } = this;
    for (let at = 0; at < indices.length; at++) {
      const column = Math.round(places[2 * indices[at]]);
      const row = Math.round(places[2 * indices[at] + 1]);
      const isInside = column >= 0 && column < width && row >= 0 && row < height;
      if (isInside && owners[row * width + column] === EMPTY) owners[row * width + column] = at - (at % 3);
    }
    for (let pass = 0; pass < 2 * BLEED; pass++) {
      const before = owners.slice();
      const step = pass % 2 === 0 ? 1 : width;
      for (let at = before.indexOf(EMPTY); at >= 0 && at < before.length; at++) {
        if (before[at] !== EMPTY) continue;
        const [hasEarlier, hasLater] =
          step === 1 ? [at % width > 0, at % width < width - 1] : [at >= width, at + width < before.length];
        owners[at] = Math.max(hasEarlier ? before[at - step] : EMPTY, hasLater ? before[at + step] : EMPTY);
      }
      yield pass / (2 * BLEED);
    }
  }
}
