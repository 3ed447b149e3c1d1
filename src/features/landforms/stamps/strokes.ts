/** Which stamps touch which samples of a grid. */
import type { Workspace } from "../../../kernels/workspace.js";
import type { Area } from "../../../base/geometry.js";
import type { Stamp } from "./placing.js";

/** A stamp, and the columns and rows within its bounds. Each range ends before its second number. */
export interface Stroke {
  stamp: Stamp;
  left: number;
  right: number;
  top: number;
  bottom: number;
}

interface Extent {
  readonly spacing: number;
  /** How far from its parent's middle a stamp may reach. */
  readonly reach: number;
  /** How far a warp may move a stamp's outline. */
  readonly fraying: number;
}

/** As `StampPlacer.stampsOf`. */
type StampSource = (x: number, z: number, probe: Workspace, within: Area) => readonly Stamp[];

/** The cells within reach of some of an axis's samples, in rising order. */
function cellsAlong(places: Float64Array, count: number, { reach, spacing }: Extent): number[] {
  const cells = new Set<number>();
  for (let at = 0, lastFirst = NaN, lastEnd = NaN; at < count; at++) {
    const first = Math.floor((places[at] - reach) / spacing);
    const end = Math.floor((places[at] + reach) / spacing);
    if (first === lastFirst && end === lastEnd) continue;
    for (let cell = first; cell <= end; cell++) cells.add(cell);
    lastFirst = first;
    lastEnd = end;
  }
  return [...cells].sort((a, b) => a - b);
}

/** With a `sign` of -1, of their negatives. */
function leastOf(places: Float64Array, count: number, sign: number): number {
  let least = Infinity;
  for (let at = 0; at < count; at++) least = Math.min(least, sign * places[at]);
  return least;
}

function firstWithin(places: Float64Array, count: number, middle: number, bound: number): number {
  let first = 0;
  while (first < count && Math.abs(places[first] - middle) >= bound) first++;
  return first;
}

/** There must be one. */
function endWithin(places: Float64Array, count: number, middle: number, bound: number): number {
  let end = count;
  while (Math.abs(places[end - 1] - middle) >= bound) end--;
  return end;
}

/** Where stamps overlap, every sample must meet them in the same order: that of their cells. */
export class StrokeList {
  /** The first `count` hold until the next `find`. */
  readonly strokes: Stroke[] = [];
  count = 0;
  readonly #stampsOf: StampSource;
  readonly #extent: Extent;
  /** Where a parent must stand to reach the samples in hand. */
  readonly #within = { minX: 0, minZ: 0, maxX: 0, maxZ: 0 };

  constructor(stampsOf: StampSource, extent: Extent) {
    this.#stampsOf = stampsOf;
    this.#extent = extent;
  }

  find(workspace: Workspace): void {
    this.count = 0;
    if (workspace.isScattered) this.#findAtPoints(workspace);
    else this.#findOnGrid(workspace);
  }

  #findOnGrid({ xs, zs, stride, rows, inner }: Workspace): void {
    const { reach } = this.#extent;
    const within = this.#within;
    within.minX = leastOf(xs, stride, 1) - reach;
    within.maxX = -leastOf(xs, stride, -1) + reach;
    within.minZ = leastOf(zs, rows, 1) - reach;
    within.maxZ = -leastOf(zs, rows, -1) + reach;
    const columns = cellsAlong(xs, stride, this.#extent);
    for (const z of cellsAlong(zs, rows, this.#extent)) {
      for (const x of columns) {
        for (const stamp of this.#stampsOf(x, z, inner, within)) {
          const bound = stamp.radius + this.#extent.fraying;
          const left = firstWithin(xs, stride, stamp.x, bound);
          const top = firstWithin(zs, rows, stamp.z, bound);
          if (left === stride || top === rows) continue;
          const stroke = this.#add(stamp, left, top);
          stroke.right = endWithin(xs, stride, stamp.x, bound);
          stroke.bottom = endWithin(zs, rows, stamp.z, bound);
        }
      }
    }
  }

  /** Neighbours on the list that lie within one spacing of each other share a search. */
  #findAtPoints({ xs, zs, stride, inner }: Workspace): void {
    const { reach, spacing, fraying } = this.#extent;
    const within = this.#within;
    for (let first = 0, end = 0; first < stride; first = end) {
      let [minX, minZ, maxX, maxZ] = [xs[first], zs[first], xs[first], zs[first]];
      for (
        end++;
        end < stride && Math.abs(xs[end] - xs[first]) + Math.abs(zs[end] - zs[first]) < spacing / 2;
        end++
      ) {
        if (xs[end] < minX) minX = xs[end];
        if (xs[end] > maxX) maxX = xs[end];
        if (zs[end] < minZ) minZ = zs[end];
        if (zs[end] > maxZ) maxZ = zs[end];
      }
      within.minX = minX - reach;
      within.maxX = maxX + reach;
      within.minZ = minZ - reach;
      within.maxZ = maxZ + reach;
      const firstX = Math.floor(within.minX / spacing);
      const lastX = Math.floor(within.maxX / spacing);
      const lastZ = Math.floor(within.maxZ / spacing);
      for (let z = Math.floor(within.minZ / spacing); z <= lastZ; z++) {
        for (let x = firstX; x <= lastX; x++) {
          for (const stamp of this.#stampsOf(x, z, inner, within)) {
            const bound = stamp.radius + fraying;
            for (let at = first; at < end; at++)
              if (Math.abs(xs[at] - stamp.x) < bound && Math.abs(zs[at] - stamp.z) < bound)
                this.#add(stamp, at, 0);
          }
        }
      }
    }
  }

  /** Of one sample. */
  #add(stamp: Stamp, column: number, row: number): Stroke {
    const stroke = (this.strokes[this.count++] ??= { stamp, left: 0, right: 0, top: 0, bottom: 0 });
    stroke.stamp = stamp;
    stroke.left = column;
    stroke.right = column + 1;
    stroke.top = row;
    stroke.bottom = row + 1;
    return stroke;
  }
}
