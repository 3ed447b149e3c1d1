/** Triangles from marching cubes, in arrays that grow and are reused. */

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

  /** Makes room for one more cell's vertices and indices. */
  reserve(vertices: number, indices: number): void {
    if (3 * (this.vertexCount + vertices) > this.positions.length) {
      this.positions = grown(this.positions);
      this.sources = grown(this.sources);
    }
    if (this.indexCount + indices > this.indices.length) this.indices = grown(this.indices);
  }

  /** Unit normals, weighted by the area of each vertex's triangles. They last until the next call. */
  computeNormals(): Float64Array {
    const { positions, indices } = this;
    const length = 3 * this.vertexCount;
    if (this.#normals.length < length) this.#normals = new Float64Array(positions.length);
    sumFaceNormals(positions, indices.subarray(0, this.indexCount), this.#normals.fill(0, 0, length));
    normalize(this.#normals.subarray(0, length));
    return this.#normals;
  }
}

function sumFaceNormals(positions: Float64Array, indices: Int32Array, normals: Float64Array): void {
  for (let at = 0; at < indices.length; at += 3) {
    const a = 3 * indices[at];
    const b = 3 * indices[at + 1];
    const c = 3 * indices[at + 2];
    const ux = positions[c] - positions[a];
    const uy = positions[c + 1] - positions[a + 1];
    const uz = positions[c + 2] - positions[a + 2];
    const vx = positions[b] - positions[a];
    const vy = positions[b + 1] - positions[a + 1];
    const vz = positions[b + 2] - positions[a + 2];
    const x = uy * vz - uz * vy;
    const y = uz * vx - ux * vz;
    const z = ux * vy - uy * vx;
    normals[a] += x;
    normals[a + 1] += y;
    normals[a + 2] += z;
    normals[b] += x;
    normals[b + 1] += y;
    normals[b + 2] += z;
    normals[c] += x;
    normals[c + 1] += y;
    normals[c + 2] += z;
  }
}

function normalize(normals: Float64Array): void {
  for (let at = 0; at < normals.length; at += 3) {
    const x = normals[at];
    const y = normals[at + 1];
    const z = normals[at + 2];
    const scale = 1 / (Math.sqrt(x * x + y * y + z * z) || 1);
    normals[at] = x * scale;
    normals[at + 1] = y * scale;
    normals[at + 2] = z * scale;
  }
}
