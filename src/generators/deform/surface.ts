import { along, between, cross, dot, type Vec3 } from "../../base/geometry.js";
import { bucketsOf, gather, type Buckets, type MeshArrays } from "./mesh-arrays.js";
import { scaled, setVector, unitOrZero, vectorAt, ZERO, type Placement } from "./placement.js";
import { PointGrid } from "./point-grid.js";
import { findWelds } from "./weld.js";

/** Vertices at one point whose normals agree as well as this are shaded as one. */
const SAME_NORMAL = 0.999;

/** A point near a tool, and the way to it from the tool in the world. */
export interface NearPoint {
  readonly point: number;
  readonly way: Vec3;
}

/** Turns `vector` by the shortest rotation that takes one unit vector to another. */
function turn(vector: Vec3, from: Vec3, to: Vec3): Vec3 {
  const cosine = dot(from, to);
  if (cosine < -0.9999) return scaled(vector, -1);
  const axis = cross(from, to);
  const swing = cross(axis, vector);
  return along(along(vector, swing, 1), cross(axis, swing), 1 / (1 + cosine));
}

/**
 * A mesh seen as points. All vertices at one place are one point and move together, so seams cannot tear.
 * Those of them that share a normal are a side, named by its first vertex; a point on a hard edge has several.
 */
export class Surface {
  readonly mesh: MeshArrays;
  readonly pointOf: Uint32Array;
  /** Where each point was at first. */
  readonly origins: Float32Array;
  readonly #first: Pick<MeshArrays, "positions" | "normals" | "tangents">;
  readonly #vertices: Buckets;
  readonly #corners: Buckets;
  readonly #sideOf: Uint32Array;
  /** Which way each side's triangles faced at first, and face now. */
  readonly #firstFacing: Float32Array;
  readonly #facing: Float32Array;
  /** 1 or -1: what makes a triangle's cross product point outward. */
  readonly #winding: number;
  readonly #grid: PointGrid;
  /** All 0 between moves. */
  readonly #isTouched: Uint8Array;
  /** No point has been further from its origin along any axis. */
  readonly #drift = { x: 0, y: 0, z: 0 };

  constructor(mesh: MeshArrays) {
    const { positions, indices, normals, tangents } = (this.mesh = mesh);
    const { pointOf, firsts } = findWelds(positions);
    this.pointOf = pointOf;
    this.origins = gather(positions, 3, firsts);
    this.#first = { positions: positions.slice(), normals: normals?.slice(), tangents: tangents?.slice() };
    this.#vertices = bucketsOf(pointOf, firsts.length);
    this.#corners = bucketsOf(
      indices.map((vertex) => pointOf[vertex]),
      firsts.length,
    );
    this.#sideOf = pointOf.map((point, vertex) => this.#findSide(point, vertex));
    this.#facing = new Float32Array(positions.length);
    for (let point = 0; point < firsts.length; point++) this.#measureSides(point);
    this.#firstFacing = this.#facing.slice();
    this.#winding = this.#findWinding();
    this.#isTouched = new Uint8Array(firsts.length);
    this.#grid = new PointGrid(this.origins);
  }

  get pointCount(): number {
    return this.origins.length / 3;
  }

  positionOf(point: number): Vec3 {
    return vectorAt(this.mesh.positions, this.#firstVertexOf(point));
  }

  /** Outward, and of unit length. It is zero on a sheet that has triangles for both of its faces. */
  normalOf(point: number): Vec3 {
    let sum = ZERO;
    for (const vertex of this.#verticesOf(point))
      sum = along(sum, vectorAt(this.#facing, vertex), this.#winding);
    return dot(sum, sum) < 1e-6 ? ZERO : unitOrZero(sum);
  }

  /** The outward normal of one of the point's sides. */
  sideNormalOf(point: number): Vec3 {
    return scaled(vectorAt(this.#facing, this.#firstVertexOf(point)), this.#winding);
  }

  isOnHardEdge(point: number): boolean {
    return this.#verticesOf(point).some((vertex) => this.#sideOf[vertex] !== this.#firstVertexOf(point));
  }

  /** Visits the other corners of each triangle at the point, so most neighbours twice. */
  visitNeighbours(point: number, visit: (neighbour: number) => void): void {
    const { starts, items } = this.#corners;
    for (let at = starts[point]; at < starts[point + 1]; at++) {
      const triangle = items[at] - (items[at] % 3);
      visit(this.pointOf[this.mesh.indices[triangle + ((items[at] + 1) % 3)]]);
      visit(this.pointOf[this.mesh.indices[triangle + ((items[at] + 2) % 3)]]);
    }
  }

  /** The points that are now within `reach` of a place in the world. */
  near(place: Vec3, reach: number, placement: Placement): NearPoint[] {
    const center = placement.pointToMesh(place);
    const found: NearPoint[] = [];
    this.#grid.visit(center, along(this.#drift, placement.unitsPerMetre, reach), (point) => {
      const way = placement.vectorToWorld(between(center, this.positionOf(point)));
      if (dot(way, way) < reach * reach) found.push({ point, way });
    });
    return found;
  }

  /** Puts points at their offsets from their origins. Returns every vertex whose place or normal may have changed. */
  move(points: Iterable<number>, offsetOf: (point: number) => Vec3): Uint32Array {
    const drift = this.#drift;
    const { starts, items } = this.#vertices;
    const touched: number[] = [];
    const touch = (point: number): void => {
      if (this.#isTouched[point] === 0) touched.push(point);
      this.#isTouched[point] = 1;
    };
    for (const point of points) {
      const offset = offsetOf(point);
      drift.x = Math.max(drift.x, Math.abs(offset.x));
      drift.y = Math.max(drift.y, Math.abs(offset.y));
      drift.z = Math.max(drift.z, Math.abs(offset.z));
      for (let at = starts[point]; at < starts[point + 1]; at++) {
        setVector(
          this.mesh.positions,
          items[at],
          along(vectorAt(this.#first.positions, items[at]), offset, 1),
        );
      }
      touch(point);
      this.visitNeighbours(point, touch);
    }
    const vertices: number[] = [];
    for (const point of touched) {
      this.#isTouched[point] = 0;
      this.#measureSides(point);
      for (let at = starts[point]; at < starts[point + 1]; at++) {
        this.#shade(items[at]);
        vertices.push(items[at]);
      }
    }
    return Uint32Array.from(vertices).sort();
  }

  #firstVertexOf(point: number): number {
    return this.#vertices.items[this.#vertices.starts[point]];
  }

  #verticesOf(point: number): Uint32Array {
    const { starts, items } = this.#vertices;
    return items.subarray(starts[point], starts[point + 1]);
  }

  #findSide(point: number, vertex: number): number {
    const { normals } = this.mesh;
    if (!normals || vertex === this.#firstVertexOf(point)) return this.#firstVertexOf(point);
    const normal = unitOrZero(vectorAt(normals, vertex));
    const agrees = (other: number): boolean =>
      dot(normal, unitOrZero(vectorAt(normals, other))) > SAME_NORMAL;
    return this.#verticesOf(point).find(agrees) ?? vertex;
  }

  /** Twice the triangle's area long. */
  #crossAt(triangle: number): Vec3 {
    const { positions, indices } = this.mesh;
    const a = vectorAt(positions, indices[3 * triangle]);
    return cross(
      between(a, vectorAt(positions, indices[3 * triangle + 1])),
      between(a, vectorAt(positions, indices[3 * triangle + 2])),
    );
  }

  #measureSides(point: number): void {
    const facing = this.#facing;
    const { starts, items } = this.#corners;
    const { starts: firsts, items: vertices } = this.#vertices;
    for (let at = firsts[point]; at < firsts[point + 1]; at++) setVector(facing, vertices[at], ZERO);
    for (let at = starts[point]; at < starts[point + 1]; at++) {
      const side = this.#sideOf[this.mesh.indices[items[at]]];
      setVector(facing, side, along(vectorAt(facing, side), this.#crossAt(Math.floor(items[at] / 3)), 1));
    }
    for (let at = firsts[point]; at < firsts[point + 1]; at++) {
      setVector(facing, vertices[at], unitOrZero(vectorAt(facing, vertices[at])));
    }
  }

  /** The artist's normal is turned as far as the triangles have turned, and so comes back exactly when they do. */
  #shade(vertex: number): void {
    const from = vectorAt(this.#firstFacing, this.#sideOf[vertex]);
    const to = vectorAt(this.#facing, this.#sideOf[vertex]);
    const { normals, tangents } = this.#first;
    if (normals && this.mesh.normals) {
      setVector(this.mesh.normals, vertex, turn(vectorAt(normals, vertex), from, to));
    }
    if (tangents && this.mesh.tangents) {
      setVector(this.mesh.tangents, vertex, turn(vectorAt(tangents, vertex, 4), from, to), 4);
    }
  }

  /** By the normals, or else by the volume enclosed. A flat sheet without normals is wound as Babylon winds. */
  #findWinding(): number {
    const { positions, indices, normals } = this.mesh;
    const start = vectorAt(positions, indices[0]);
    let sum = 0;
    for (let at = 0; at < indices.length; at += 3) {
      const outward = normals
        ? vectorAt(normals, indices[at])
        : between(start, vectorAt(positions, indices[at]));
      sum += dot(this.#crossAt(at / 3), outward);
    }
    return sum > 0 ? 1 : -1;
  }
}
