/** Cuts a mesh into charts: joined triangles that face much the same way, and that cover no place twice when seen from there. */
import { between, cross, dot, type Vec3 } from "../../base/geometry.js";
import { bucketsOf } from "../deform/mesh-arrays.js";
import { vectorAt } from "../deform/placement.js";
import { findWelds } from "../deform/weld.js";
import { sideOf, unit } from "../vector.js";

/** A face of a chart turns at most about 50° from the first, so its texels are stretched by 1.6 at most. */
const LEAST_COSINE = 0.64;
/** Triangles that overlap by less than this share of an edge only touch. */
const TOUCH = 1e-4;
/** A triangle that covers more cells than this is tested against all others of its chart. */
const MOST_CELLS = 64;
/** A chart takes no more triangles at one place than this, or a huge fan would cost the square of its count. */
const MOST_IN_CELL = 1024;

export interface Chart {
  readonly triangles: number[];
  /** The axes that it is laid flat on. */
  readonly across: Vec3;
  readonly upward: Vec3;
}

/** Whether an edge of `a` has all of `b` on its outer side. Each is six numbers, and runs anticlockwise. */
function isApart(a: readonly number[], b: readonly number[]): boolean {
  for (let at = 0; at < 6; at += 2) {
    const x = a[(at + 2) % 6] - a[at];
    const y = a[(at + 3) % 6] - a[at + 1];
    let inward = -Infinity;
    for (let other = 0; other < 6; other += 2)
      inward = Math.max(inward, x * (b[other + 1] - a[at + 1]) - y * (b[other] - a[at]));
    if (inward <= TOUCH * (x * x + y * y)) return true;
  }
  return false;
}

/** The flat triangles of one chart, in a grid. */
class Sheet {
  readonly #side: number;
  readonly #cells = new Map<number, number[][]>();
  readonly #all: number[][] = [];
  readonly #large: number[][] = [];

  constructor(side: number) {
    this.#side = side;
  }

  /** Returns whether there was room for it. */
  place(flat: number[]): boolean {
    const [[minX, maxX], [minY, maxY]] = [0, 1].map((axis) => [
      Math.floor(Math.min(flat[axis], flat[axis + 2], flat[axis + 4]) / this.#side),
      Math.floor(Math.max(flat[axis], flat[axis + 2], flat[axis + 4]) / this.#side),
    ]);
    const lists: number[][][] = [];
    const isLarge = (maxX - minX + 1) * (maxY - minY + 1) > MOST_CELLS;
    for (let x = minX; x <= maxX && !isLarge; x++) {
      for (let y = minY; y <= maxY; y++) {
        const key = (x & 0x7fff) * 0x8000 + (y & 0x7fff);
        if (!this.#cells.has(key)) this.#cells.set(key, []);
        lists.push(this.#cells.get(key) as number[][]);
      }
    }
    const homes = isLarge ? [this.#large] : lists;
    if (homes.some(({ length }) => length >= MOST_IN_CELL)) return false;
    const hasRoom = (others: number[][]): boolean =>
      others.every((one) => isApart(flat, one) || isApart(one, flat));
    if (!lists.every(hasRoom) || !hasRoom(isLarge ? this.#all : this.#large)) return false;
    for (const list of homes) list.push(flat);
    this.#all.push(flat);
    return true;
  }
}

export function chartsOf(positions: Float32Array, indices: Uint32Array): Chart[] {
  const { pointOf, firsts } = findWelds(positions);
  const { starts, items } = bucketsOf(
    indices.map((vertex) => pointOf[vertex]),
    firsts.length,
  );
  const cornersOf = (triangle: number): Vec3[] =>
    [0, 1, 2].map((at) => vectorAt(positions, indices[3 * triangle + at]));
  const crosses = Array.from({ length: indices.length / 3 }, (_, triangle) => {
    const [a, b, c] = cornersOf(triangle);
    return cross(between(a, b), between(a, c));
  });
  const areas = Float64Array.from(crosses, (one) => Math.sqrt(dot(one, one)));
  const side = 2 * Math.sqrt(areas.reduce((sum, area) => sum + area, 0) / areas.length) || 1;
  const isTaken = new Uint8Array(areas.length);
  /** The last chart that looked round each point. */
  const seenBy = new Int32Array(firsts.length).fill(-1);
  const charts: Chart[] = [];

  for (const seed of [...areas.keys()].sort((a, b) => areas[b] - areas[a])) {
    if (isTaken[seed]) continue;
    const facing = unit(crosses[seed]);
    const across = sideOf(facing);
    const upward = cross(facing, across);
    const sheet = new Sheet(side);
    const triangles: number[] = [];
    const offer = (triangle: number): void => {
      if (isTaken[triangle]) return;
      if (areas[triangle] > 1e-9 * side * side) {
        if (dot(crosses[triangle], facing) < LEAST_COSINE * areas[triangle] && triangle !== seed) return;
        const [a, b, c] = cornersOf(triangle);
        const flat = [
          dot(a, across),
          dot(a, upward),
          dot(b, across),
          dot(b, upward),
          dot(c, across),
          dot(c, upward),
        ];
        if (!sheet.place(flat)) return;
      }
      isTaken[triangle] = 1;
      triangles.push(triangle);
    };
    offer(seed);
    for (const triangle of triangles) {
      for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        const point = pointOf[indices[corner]];
        if (seenBy[point] === charts.length) continue;
        seenBy[point] = charts.length;
        for (let at = starts[point]; at < starts[point + 1]; at++) offer(Math.floor(items[at] / 3));
      }
    }
    charts.push({ triangles, across, upward });
  }
  return charts;
}
