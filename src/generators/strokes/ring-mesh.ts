import { along, cross, type Vec3 } from "../../base/geometry.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { setVector } from "../deform/placement.js";
import { triangulate, verticesOf, type ProfilePoint, type ProfileVertex } from "../extrusions/profile.js";
import type { Axes } from "../mitre.js";
import { ORIGIN, unit } from "../vector.js";

export interface Ring extends Axes {
  /** From the mesh's origin. */
  readonly position: Vec3;
  readonly distance: number;
}

function withRoom<List extends Float32Array | Uint32Array>(list: List, length: number): List {
  if (length <= list.length) return list;
  const longer = new (list.constructor as new (length: number) => List)(2 * length);
  longer.set(list);
  return longer;
}

const offset = (from: Vec3, { right, up }: Axes, { x, y }: ProfilePoint): Vec3 =>
  along(along(from, right, x), up, y);

/** A row of rings, of which the last ones can be written again. So a new point costs the same however long the stroke is. */
export class RingMesh {
  readonly #corners: readonly ProfilePoint[];
  readonly #ring: readonly ProfileVertex[];
  /** The triangles of an end. */
  readonly #lid: readonly number[][];
  readonly #indicesPerStretch: number;
  #positions = new Float32Array(0);
  #normals = new Float32Array(0);
  #uvs = new Float32Array(0);
  #indices = new Uint32Array(0);

  /** Two corners are an open strip. More run clockwise round a solid. */
  constructor(corners: readonly ProfilePoint[]) {
    this.#corners = corners;
    this.#ring = verticesOf(corners, corners.length > 2, corners.length > 2 ? 0 : Math.PI);
    this.#lid = triangulate(corners);
    this.#indicesPerStretch = 6 * this.#ring.filter(({ isJoined }) => isJoined).length;
  }

  /** Writes a ring, and joins it to the one before. */
  write(number: number, ring: Ring): void {
    const size = this.#ring.length;
    let at = (number - 1) * this.#indicesPerStretch;
    this.#ring.forEach((point, index) => {
      const vertex = number * size + index;
      const normal = cross(ring.tangent, offset(ORIGIN, ring, point.heading));
      this.#vertex(vertex, offset(ring.position, ring, point), normal, point.u, ring.distance);
      if (number === 0 || !point.isJoined) return;
      at = this.#triangle(at, vertex - size - 1, vertex - size, vertex);
      at = this.#triangle(at, vertex - size - 1, vertex, vertex - 1);
    });
  }

  /** A copy of the first `count` rings, with a lid on each of `ends`. */
  build(count: number, ends: readonly Ring[]): Omit<MeshGeometry, "origin"> {
    let vertex = count * this.#ring.length;
    let at = Math.max(count - 1, 0) * this.#indicesPerStretch;
    for (const [isLast, ring] of this.#lid.length > 0 ? ends.entries() : []) {
      for (const [a, b, c] of this.#lid)
        at = this.#triangle(at, vertex + a, vertex + (isLast ? b : c), vertex + (isLast ? c : b));
      const normal = along(ORIGIN, ring.tangent, isLast ? 1 : -1);
      for (const point of this.#corners)
        this.#vertex(vertex++, offset(ring.position, ring, point), normal, point.x + 0.5, point.y + 0.5);
    }
    return {
      positions: this.#positions.slice(0, 3 * vertex),
      normals: this.#normals.slice(0, 3 * vertex),
      uvs: this.#uvs.slice(0, 2 * vertex),
      indices: this.#indices.slice(0, at),
    };
  }

  #vertex(vertex: number, position: Vec3, normal: Vec3, u: number, v: number): void {
    setVector((this.#positions = withRoom(this.#positions, 3 * vertex + 3)), vertex, position);
    setVector((this.#normals = withRoom(this.#normals, 3 * vertex + 3)), vertex, unit(normal));
    const uvs = (this.#uvs = withRoom(this.#uvs, 2 * vertex + 2));
    uvs[2 * vertex] = u;
    uvs[2 * vertex + 1] = v;
  }

  #triangle(at: number, a: number, b: number, c: number): number {
    const indices = (this.#indices = withRoom(this.#indices, at + 3));
    indices[at] = a;
    indices[at + 1] = b;
    indices[at + 2] = c;
    return at + 3;
  }
}
