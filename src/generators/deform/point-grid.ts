import { clamp, type Vec3 } from "../../base/geometry.js";
import { bucketsOf, extentOf, type Buckets } from "./mesh-arrays.js";

/** Finds the points in a box without looking at the rest. */
export class PointGrid {
  readonly #min: readonly number[];
  readonly #side: number;
  readonly #counts: readonly number[];
  readonly #cells: Buckets;

  constructor(points: Float32Array) {
    const { min, size } = extentOf(points);
    const count = points.length / 3;
    const countsFor = (side: number): number[] => size.map((length) => Math.floor(length / side) + 1);
    const cellsFor = (side: number): number => countsFor(side).reduce((product, cells) => product * cells);
    let side = Math.max(...size) / count || 1;
    while (cellsFor(side) > 2 * count) side *= 1.25;
    this.#min = min;
    this.#side = side;
    this.#counts = countsFor(side);
    const cellOf = (point: number, axis: number): number => this.#cellAt(points[3 * point + axis], axis);
    const keys = new Uint32Array(count).map((_, point) =>
      this.#key(cellOf(point, 0), cellOf(point, 1), cellOf(point, 2)),
    );
    this.#cells = bucketsOf(keys, cellsFor(side));
  }

  /** Visits every point within `half` of `center` on each axis, and some just beyond. */
  visit(center: Vec3, half: Vec3, visit: (point: number) => void): void {
    const { starts, items } = this.#cells;
    const [[minX, maxX], [minY, maxY], [minZ, maxZ]] = (["x", "y", "z"] as const).map((name, axis) => [
      this.#cellAt(center[name] - half[name], axis),
      this.#cellAt(center[name] + half[name], axis),
    ]);
    for (let z = minZ; z <= maxZ; z++) {
      for (let y = minY; y <= maxY; y++) {
        const end = starts[this.#key(maxX, y, z) + 1];
        for (let at = starts[this.#key(minX, y, z)]; at < end; at++) visit(items[at]);
      }
    }
  }

  #cellAt(value: number, axis: number): number {
    return clamp(Math.floor((value - this.#min[axis]) / this.#side), 0, this.#counts[axis] - 1);
  }

  #key(x: number, y: number, z: number): number {
    return (z * this.#counts[1] + y) * this.#counts[0] + x;
  }
}
