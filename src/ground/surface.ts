/** Triangles from marching cubes, in arrays that grow and are reused. */
import type { MarchKernels } from "../kernels/lattice.js";

/** A copy with twice the room. */
export function grown<Values extends Float64Array | Float32Array | Int32Array>(values: Values): Values {
  const larger = new (values.constructor as new (length: number) => Values)(2 * values.length);
  larger.set(values);
  return larger;
}

export class Surface {
  vertexCount = 0;
  indexCount = 0;
  /** In cells: x and z from the first cell that was marched, y as the lattice counts it. */
  positions = new Float64Array(3 * 256);
  /** For each vertex, the solid sample at the end of its edge, and then 1 if a field made it or 0 if the height surface did. */
  sources = new Int32Array(4 * 256);
  indices = new Int32Array(3 * 512);
  #normals = new Float64Array(0);
  readonly #kernels: MarchKernels;

  constructor(kernels: MarchKernels) {
    this.#kernels = kernels;
  }

  /** Sets the counts, and makes room for them. What the arrays held may be lost. */
  resize(vertexCount: number, indexCount: number): void {
    this.vertexCount = vertexCount;
    this.indexCount = indexCount;
    if (3 * vertexCount > this.positions.length) {
      this.positions = new Float64Array(2 * 3 * vertexCount);
      this.sources = new Int32Array(2 * 4 * vertexCount);
    }
    if (indexCount > this.indices.length) this.indices = new Int32Array(2 * indexCount);
  }

  /** Unit normals, weighted by the area of each vertex's triangles. They last until the next call. */
  computeNormals(): Float64Array {
    if (this.#normals.length < 3 * this.vertexCount) this.#normals = new Float64Array(this.positions.length);
    this.#kernels.computeNormals(this, this.#normals);
    return this.#normals;
  }
}
