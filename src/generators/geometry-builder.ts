/** Collects a `MeshGeometry` from points in world space. */
import type { Vec3 } from "../base/geometry.js";
import type { MeshGeometry } from "../base/mesh-geometry.js";

/** Floats to a vertex: its position, normal, texture coordinates and colour. */
const STRIDE = 12;
const VERTICES_PER_STEP = 4096;

function doubled<List extends Float32Array | Uint32Array>(list: List): List {
  const longer = new (list.constructor as new (length: number) => List)(2 * list.length);
  longer.set(list);
  return longer;
}

/** Collects vertices and triangles. */
export class GeometryBuilder {
  readonly #origin: Vec3;
  #vertices = new Float32Array(STRIDE * 256);
  #indices = new Uint32Array(3 * 256);
  #vertexCount = 0;
  #indexCount = 0;
  #hasColors = false;

  constructor({ x, y, z }: Vec3) {
    this.#origin = { x, y, z };
  }

  /** So far. It is also the index of the next vertex. */
  get vertexCount(): number {
    return this.#vertexCount;
  }

  /** So far: three for each triangle. */
  get indexCount(): number {
    return this.#indexCount;
  }

  /** The normal need not be of unit length. A colour has linear red, green and blue as x, y and z. Gives the vertex's index. */
  vertex(position: Vec3, normal: Vec3, u: number, v: number, color?: Vec3, alpha = 1): number {
    let at = STRIDE * this.#vertexCount;
    if (at === this.#vertices.length) this.#vertices = doubled(this.#vertices);
    const vertices = this.#vertices;
    const length = Math.sqrt(normal.x * normal.x + normal.y * normal.y + normal.z * normal.z) || 1;
    vertices[at++] = position.x - this.#origin.x;
    vertices[at++] = position.y - this.#origin.y;
    vertices[at++] = position.z - this.#origin.z;
    vertices[at++] = normal.x / length;
    vertices[at++] = normal.y / length;
    vertices[at++] = normal.z / length;
    vertices[at++] = u;
    vertices[at++] = v;
    if (color) this.#hasColors = true;
    vertices[at++] = color ? color.x : 1;
    vertices[at++] = color ? color.y : 1;
    vertices[at++] = color ? color.z : 1;
    vertices[at] = alpha;
    return this.#vertexCount++;
  }

  /** Its front is the side that (c - a) × (b - a) points to. */
  triangle(a: number, b: number, c: number): void {
    if (this.#indexCount === this.#indices.length) this.#indices = doubled(this.#indices);
    this.#indices[this.#indexCount++] = a;
    this.#indices[this.#indexCount++] = b;
    this.#indices[this.#indexCount++] = c;
  }

  /** The corners go round it either way: it is wound to face as their normals point. */
  quad(a: number, b: number, c: number, d: number): void {
    const all = this.#vertices;
    const [first, second, third, fourth] = [STRIDE * a, STRIDE * b, STRIDE * c, STRIDE * d];
    let facing = 0;
    for (let axis = 0; axis < 3; axis++) {
      const next = (axis + 1) % 3;
      const last = (axis + 2) % 3;
      const area =
        (all[fourth + next] - all[second + next]) * (all[third + last] - all[first + last]) -
        (all[fourth + last] - all[second + last]) * (all[third + next] - all[first + next]);
      facing += area * (all[first + 3 + axis] + all[third + 3 + axis]);
    }
    this.triangle(a, facing >= 0 ? b : d, c);
    this.triangle(a, c, facing >= 0 ? d : b);
  }

  /** @internal Builds the mesh in steps that fit a frame. */
  *finish(): Generator<void, MeshGeometry> {
    const count = this.#vertexCount;
    const all = this.#vertices;
    const [positions, normals, uvs] = [3, 3, 2].map((size) => new Float32Array(size * count));
    const colors = new Float32Array(this.#hasColors ? 4 * count : 0);
    const copy = (start: number, end: number): void => {
      for (let vertex = start, at = STRIDE * start; vertex < end; vertex++, at += STRIDE) {
        for (let axis = 0; axis < 3; axis++) {
          positions[3 * vertex + axis] = all[at + axis];
          normals[3 * vertex + axis] = all[at + 3 + axis];
          if (this.#hasColors) colors[4 * vertex + axis] = all[at + 8 + axis];
        }
        if (this.#hasColors) colors[4 * vertex + 3] = all[at + 11];
        uvs[2 * vertex] = all[at + 6];
        uvs[2 * vertex + 1] = all[at + 7];
      }
    };
    for (let start = 0; start < count; start += VERTICES_PER_STEP) {
      yield;
      copy(start, Math.min(start + VERTICES_PER_STEP, count));
    }
    const indices = this.#indices.slice(0, this.#indexCount);
    return { origin: this.#origin, positions, normals, uvs, indices, ...(this.#hasColors && { colors }) };
  }
}
