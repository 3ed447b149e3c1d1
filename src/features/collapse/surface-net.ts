/**
 * A surface net (Sarah Gibson, "Constrained Elastic Surface Nets", 1998): a quad across each edge of a grid that the surface crosses,
 * and a vertex in each cell, at the mean of the crossings around it.
 */
import { lengthOf } from "../../base/geometry.js";
import { grown } from "../../ground/surface.js";

export interface NetMesh {
  /** x, y and z of each vertex, on the grid. */
  readonly points: Float32Array;
  readonly mean: readonly number[];
  /** Four bytes per vertex, of which the last is left at 0. */
  readonly normals: Int8Array;
  readonly materials: Uint8Array;
  readonly indices: Uint16Array | Uint32Array;
}

/** Each quad adds the cross product of its diagonals, so it counts by its area. */
function normalsOf(points: Float32Array, indices: NetMesh["indices"]): Int8Array {
  const sums = new Float32Array(points.length);
  for (let at = 0; at < indices.length; at += 6) {
    const a = 3 * indices[at];
    const b = 3 * indices[at + 1];
    const c = 3 * indices[at + 2];
    const d = 3 * indices[at + 5];
    for (let axis = 0, u = 1, v = 2; axis < 3; u = v, v = axis++) {
      const part =
        (points[d + u] - points[b + u]) * (points[c + v] - points[a + v]) -
        (points[d + v] - points[b + v]) * (points[c + u] - points[a + u]);
      sums[a + axis] += part;
      sums[b + axis] += part;
      sums[c + axis] += part;
      sums[d + axis] += part;
    }
  }
  const normals = new Int8Array((4 * points.length) / 3);
  for (let at = 0, to = 0; at < sums.length; at += 3, to += 4) {
    const length = lengthOf(sums[at], sums[at + 1], sums[at + 2]);
    for (let axis = 0; axis < 3; axis++)
      normals[to + axis] = length > 0 ? (127 * sums[at + axis]) / length : 64;
  }
  return normals;
}

/** It serves one surface after another. */
export class SurfaceNet {
  /** Where the surface crosses the edge of the next quad. */
  readonly crossing = new Float64Array(3);
  readonly #steps: readonly number[];
  /** For each cell, by its least corner: its vertex, counted from 1 through all surfaces. */
  readonly #vertices: Int32Array;
  #firstVertex = 1;
  #vertexCount = 0;
  #indexCount = 0;
  /** For each vertex: the sum of its crossings, and their count. */
  #sums = new Float64Array(4 * 1024);
  #materials = new Int32Array(1024);
  #indices = new Int32Array(6 * 1024);

  /** `steps` lead from a point to the next along x, y and z. */
  constructor(steps: readonly number[], pointCount: number) {
    this.#steps = steps;
    this.#vertices = new Int32Array(pointCount);
  }

  clear(): void {
    this.#firstVertex += this.#vertexCount;
    this.#vertexCount = this.#indexCount = 0;
    this.#sums.fill(0);
  }

  /** The point is inside, and the next on that side is not. A vertex keeps its first material, unless a later one `prevails`. */
  addQuad(point: number, axis: number, side: number, material: number, prevails: boolean): void {
    const steps = this.#steps;
    const cell = side > 0 ? point : point - steps[axis];
    const first = steps[(axis + (side > 0 ? 2 : 1)) % 3];
    const second = steps[(axis + (side > 0 ? 1 : 2)) % 3];
    if (this.#indexCount === this.#indices.length) this.#indices = grown(this.#indices);
    const indices = this.#indices;
    const at = this.#indexCount;
    indices[at] = indices[at + 3] = this.#addTo(cell, material, prevails);
    indices[at + 1] = this.#addTo(cell - first, material, prevails);
    indices[at + 2] = indices[at + 4] = this.#addTo(cell - first - second, material, prevails);
    indices[at + 5] = this.#addTo(cell - second, material, prevails);
    this.#indexCount += 6;
  }

  finish(): NetMesh {
    const [count, sums] = [this.#vertexCount, this.#sums];
    const points = new Float32Array(3 * count);
    const mean = [0, 0, 0];
    for (let vertex = 0; vertex < count; vertex++) {
      for (let axis = 0; axis < 3; axis++)
        mean[axis] += (points[3 * vertex + axis] = sums[4 * vertex + axis] / sums[4 * vertex + 3]) / count;
    }
    const indices = new (count > 0xffff ? Uint32Array : Uint16Array)(
      this.#indices.subarray(0, this.#indexCount),
    );
    const materials = new Uint8Array(this.#materials.subarray(0, count));
    return { points, mean, normals: normalsOf(points, indices), materials, indices };
  }

  #addTo(cell: number, material: number, prevails: boolean): number {
    let vertex = this.#vertices[cell] - this.#firstVertex;
    if (vertex < 0) {
      vertex = this.#vertexCount++;
      this.#vertices[cell] = this.#firstVertex + vertex;
      if (vertex === this.#materials.length)
        [this.#sums, this.#materials] = [grown(this.#sums), grown(this.#materials)];
    }
    const { crossing } = this;
    const sums = this.#sums;
    if (sums[4 * vertex + 3]++ === 0 || prevails) this.#materials[vertex] = material;
    sums[4 * vertex] += crossing[0];
    sums[4 * vertex + 1] += crossing[1];
    sums[4 * vertex + 2] += crossing[2];
    return vertex;
  }
}
