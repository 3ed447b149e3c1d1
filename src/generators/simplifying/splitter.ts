/** Clips triangles at planes. The triangles on both sides of an edge get the same new vertex, so no crack opens. */
import { WorldError } from "../../base/errors.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { MAX_TRIANGLES } from "../deform/mesh-arrays.js";
import { ownersOf } from "./triangles.js";

/** Three vertices and then the group's index, for each triangle. */
export type Soup = number[];

export class Splitter {
  /** Positions, normals, UVs and perhaps colours. Cuts add to them. */
  readonly columns: readonly { readonly size: number; readonly values: number[] }[];
  readonly whole: Soup = [];
  #count: number;

  constructor(mesh: MeshGeometry) {
    const { positions, normals, uvs, colors, indices } = mesh;
    const lists = colors ? [positions, normals, uvs, colors] : [positions, normals, uvs];
    this.columns = lists.map((list, at) => ({ size: [3, 3, 2, 4][at], values: Array.from(list) }));
    ownersOf(mesh).forEach((owner, at) =>
      this.whole.push(indices[3 * at], indices[3 * at + 1], indices[3 * at + 2], owner),
    );
    this.#count = indices.length / 3;
  }

  /** One soup more than there are planes, which are sorted. */
  split(soup: Soup, axis: 0 | 2, planes: readonly number[]): Soup[] {
    if (planes.length === 0) return [soup];
    const middle = planes.length >> 1;
    const [low, high] = this.#halve(soup, axis, planes[middle]);
    return [
      ...this.split(low, axis, planes.slice(0, middle)),
      ...this.split(high, axis, planes.slice(middle + 1)),
    ];
  }

  #halve(soup: Soup, axis: 0 | 2, plane: number): Soup[] {
    const positions = this.columns[0].values;
    const halves: Soup[] = [[], []];
    const cuts = new Map<number, number>();
    const gap = (vertex: number): number => positions[3 * vertex + axis] - plane;
    const cut = (low: number, high: number): number => {
      const key = low * 2 ** 26 + high;
      if (!cuts.has(key))
        cuts.set(key, this.#between(low, high, gap(low) / (gap(low) - gap(high)), axis, plane));
      return cuts.get(key) as number;
    };
    const outline = [0, 0, 0, 0];
    for (let at = 0; at < soup.length; at += 4) {
      const least = Math.min(gap(soup[at]), gap(soup[at + 1]), gap(soup[at + 2]));
      const most = Math.max(gap(soup[at]), gap(soup[at + 1]), gap(soup[at + 2]));
      if (least >= 0 || most <= 0) {
        // A face in the plane is the wall of the piece behind it.
        const isHigh =
          least === most && most === 0 ? this.columns[1].values[3 * soup[at] + axis] < 0 : most > 0;
        halves[Number(isHigh)].push(soup[at], soup[at + 1], soup[at + 2], soup[at + 3]);
        continue;
      }
      this.#count--;
      for (let side = 0; side < 2; side++) {
        let length = 0;
        for (let corner = 0; corner < 3; corner++) {
          const from = soup[at + corner];
          const to = soup[at + ((corner + 1) % 3)];
          if (side === 0 ? gap(from) <= 0 : gap(from) >= 0) outline[length++] = from;
          if (gap(from) * gap(to) < 0) outline[length++] = gap(from) < 0 ? cut(from, to) : cut(to, from);
        }
        for (let last = 2; last < length; last++, this.#count++)
          halves[side].push(outline[0], outline[last - 1], outline[last], soup[at + 3]);
      }
      if (this.#count > MAX_TRIANGLES)
        throw new WorldError(
          "limit-exceeded",
          `The slices would have over ${MAX_TRIANGLES} triangles. Use fewer planes.`,
        );
    }
    return halves;
  }

  #between(from: number, to: number, share: number, axis: number, plane: number): number {
    const [{ values: positions }, { values: normals }] = this.columns;
    const at = positions.length;
    for (const { size, values } of this.columns) {
      for (let part = 0; part < size; part++) {
        const start = values[size * from + part];
        values.push(Math.fround(start + share * (values[size * to + part] - start)));
      }
    }
    positions[at + axis] = plane;
    const length = Math.sqrt(normals[at] ** 2 + normals[at + 1] ** 2 + normals[at + 2] ** 2) || 1;
    for (let part = at; part < at + 3; part++) normals[part] /= length;
    return at / 3;
  }
}
