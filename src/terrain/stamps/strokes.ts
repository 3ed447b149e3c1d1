/** Which stamps touch which samples of a grid. */
import type { Workspace } from "../../kernels/workspace.js";
import type { Stamp, StampPlacer } from "./placing.js";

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
  readonly #placer: StampPlacer;
  readonly #extent: Extent;

  constructor(placer: StampPlacer, extent: Extent) {
    this.#placer = placer;
    this.#extent = extent;
  }

  find(workspace: Workspace): void {
    this.count = 0;
    if (workspace.isScattered) this.#findAtPoints(workspace);
    else this.#findOnGrid(workspace);
  }

  #findOnGrid({ xs, zs, stride, rows, inner }: Workspace): void {
    const columns = cellsAlong(xs, stride, this.#extent);
    for (const z of cellsAlong(zs, rows, this.#extent)) {
      for (const x of columns) {
        for (const stamp of this.#placer.stampsOf(x, z, inner)) {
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

  #findAtPoints({ xs, zs, stride, inner }: Workspace): void {
    const { reach, spacing, fraying } = this.#extent;
    for (let at = 0; at < stride; at++) {
      const firstX = Math.floor((xs[at] - reach) / spacing);
      const lastX = Math.floor((xs[at] + reach) / spacing);
      const lastZ = Math.floor((zs[at] + reach) / spacing);
      for (let z = Math.floor((zs[at] - reach) / spacing); z <= lastZ; z++) {
        for (let x = firstX; x <= lastX; x++) {
          for (const stamp of this.#placer.stampsOf(x, z, inner)) {
            const bound = stamp.radius + fraying;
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
