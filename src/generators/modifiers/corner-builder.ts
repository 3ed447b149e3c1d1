import { lengthOf } from "../../base/geometry.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";

/** Where the parts of a vertex start: a position, a normal, a UV and a colour. */
export const NORMAL = 3;
export const UV = 6;
const COLOR = 8;
const STRIDE = 12;
/** Corners at one point that agree as well as this become one vertex. */
const SAME = 1e-5;
/** More than meet at any real corner. It bounds the search at the tip of a fine cone. */
const MAX_COMPARED = 16;

/** Makes vertices out of those of other meshes. Fill `corner`, and `add` it. */
export class CornerBuilder {
  readonly corner = new Float32Array(STRIDE);
  #vertices: Float32Array;
  /** For each point its newest vertex, and for each vertex the one before it at the same point. */
  readonly #newest: number[];
  readonly #older: number[] = [];

  constructor(pointCount: number) {
    this.#vertices = new Float32Array(STRIDE * (Math.ceil(1.25 * pointCount) + 64));
    this.#newest = new Array<number>(pointCount).fill(-1);
  }

  /** One more point than there were. */
  addPoint(): number {
    return this.#newest.push(-1) - 1;
  }

  copy({ positions, normals, uvs, colors }: MeshGeometry, vertex: number): void {
    const { corner } = this;
    for (let part = 0; part < 3; part++) {
      corner[part] = positions[3 * vertex + part];
      corner[NORMAL + part] = normals[3 * vertex + part];
    }
    corner[UV] = uvs[2 * vertex];
    corner[UV + 1] = uvs[2 * vertex + 1];
    for (let part = 0; part < 4; part++) corner[COLOR + part] = colors ? colors[4 * vertex + part] : 1;
  }

  /** The place in the triangle `a`, `b`, `c` that has these shares of `b` and `c`. */
  blend(mesh: MeshGeometry, a: number, b: number, c: number, ofB: number, ofC: number): void {
    const { corner } = this;
    const mix = (list: Float32Array, size: number, to: number): void => {
      for (let part = 0; part < size; part++) {
        const first = list[size * a + part];
        corner[to + part] =
          first + ofB * (list[size * b + part] - first) + ofC * (list[size * c + part] - first);
      }
    };
    this.copy(mesh, a);
    mix(mesh.positions, 3, 0);
    mix(mesh.normals, 3, NORMAL);
    mix(mesh.uvs, 2, UV);
    if (mesh.colors) mix(mesh.colors, 4, COLOR);
    const length = lengthOf(corner[NORMAL], corner[NORMAL + 1], corner[NORMAL + 2]);
    for (let part = 0; part < 3; part++)
      corner[NORMAL + part] = length > 0 ? corner[NORMAL + part] / length : mesh.normals[3 * a + part];
  }

  /** The vertex that is `corner` at that point. All vertices of a point get the position of its first. */
  add(point: number): number {
    const { corner } = this;
    const newest = this.#newest[point];
    for (
      let vertex = newest, tries = 0;
      vertex >= 0 && tries < MAX_COMPARED;
      vertex = this.#older[vertex], tries++
    ) {
      let part = NORMAL;
      while (part < STRIDE && Math.abs(this.#vertices[STRIDE * vertex + part] - corner[part]) <= SAME) part++;
      if (part === STRIDE) return vertex;
    }
    const vertex = (this.#newest[point] = this.#older.push(newest) - 1);
    if (STRIDE * vertex === this.#vertices.length) {
      const grown = new Float32Array(2 * this.#vertices.length);
      grown.set(this.#vertices);
      this.#vertices = grown;
    }
    const vertices = this.#vertices;
    for (let part = 0; part < STRIDE; part++)
      vertices[STRIDE * vertex + part] =
        newest >= 0 && part < NORMAL ? vertices[STRIDE * newest + part] : corner[part];
    return vertex;
  }

  coordinate(vertex: number, axis: number): number {
    return this.#vertices[STRIDE * vertex + axis];
  }

  finish(hasColors: boolean): Pick<MeshGeometry, "positions" | "normals" | "uvs" | "colors"> {
    const [vertices, count] = [this.#vertices, this.#older.length];
    const pick = (from: number, size: number): Float32Array => {
      const list = new Float32Array(size * count);
      for (let vertex = 0; vertex < count; vertex++)
        for (let part = 0; part < size; part++)
          list[size * vertex + part] = vertices[STRIDE * vertex + from + part];
      return list;
    };
    return {
      positions: pick(0, 3),
      normals: pick(NORMAL, 3),
      uvs: pick(UV, 2),
      ...(hasColors && { colors: pick(COLOR, 4) }),
    };
  }
}
