import { along, between, cross, dot, lengthOf, type Vec3 } from "../../base/geometry.js";
import { crossOf } from "../meshes/normals.js";
import { bucketsOf, gather, type Buckets, type MeshArrays } from "./mesh-arrays.js";
import { scaled, setVector, unitOrZero, vectorAt, ZERO, type Placement } from "./placement.js";
import { PointGrid } from "./point-grid.js";
import { findWelds } from "./weld.js";

/** Vertices at one point whose normals agree as well as this are shaded as one. */
const SAME_NORMAL = 0.999;
const face = new Float64Array(3);

/** A point near a tool, and the way to it from the tool in the world. */
export interface NearPoint {
  readonly point: number;
  readonly way: Vec3;
}

/** Writes `source[at]` and the two after it, turned by the shortest rotation that takes one unit vector at `side` to the other. */
function turn(
  source: Float32Array,
  target: Float32Array,
  at: number,
  from: Float32Array,
  to: Float32Array,
  side: number,
): void {
  const x = source[at];
  const y = source[at + 1];
  const z = source[at + 2];
  const cosine = from[side] * to[side] + from[side + 1] * to[side + 1] + from[side + 2] * to[side + 2];
  if (cosine < -0.9999) {
    for (let part = at; part < at + 3; part++) target[part] = 0 - source[part];
    return;
  }
  const axisX = from[side + 1] * to[side + 2] - from[side + 2] * to[side + 1];
  const axisY = from[side + 2] * to[side] - from[side] * to[side + 2];
  const axisZ = from[side] * to[side + 1] - from[side + 1] * to[side];
  const swingX = axisY * z - axisZ * y;
  const swingY = axisZ * x - axisX * z;
  const swingZ = axisX * y - axisY * x;
  const share = 1 / (1 + cosine);
  target[at] = x + swingX + (axisY * swingZ - axisZ * swingY) * share;
  target[at + 1] = y + swingY + (axisZ * swingX - axisX * swingZ) * share;
  target[at + 2] = z + swingZ + (axisX * swingY - axisY * swingX) * share;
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

  /** Puts points at their offsets from their origins. Gives every vertex whose place or normal may have changed, and the longest move. */
  move(
    points: readonly number[],
    offsetOf: (point: number) => Vec3,
    placement: Placement,
  ): { vertices: Uint32Array; depth: number } {
    const { positions, indices } = this.mesh;
    const { pointOf } = this;
    const drift = this.#drift;
    const first = this.#first.positions;
    const isTouched = this.#isTouched;
    const { starts, items } = this.#vertices;
    const { starts: firstCorners, items: corners } = this.#corners;
    const touched: number[] = [];
    let [depth, count] = [0, 0];
    const touch = (point: number): void => {
      isTouched[point] = 1;
      touched.push(point);
      count += starts[point + 1] - starts[point];
    };
    for (const point of points) {
      const { x, y, z } = offsetOf(point);
      drift.x = Math.max(drift.x, Math.abs(x));
      drift.y = Math.max(drift.y, Math.abs(y));
      drift.z = Math.max(drift.z, Math.abs(z));
      const own = 3 * items[starts[point]];
      const wasX = positions[own];
      const wasY = positions[own + 1];
      const wasZ = positions[own + 2];
      for (let at = starts[point]; at < starts[point + 1]; at++) {
        const vertex = 3 * items[at];
        positions[vertex] = first[vertex] + x;
        positions[vertex + 1] = first[vertex + 1] + y;
        positions[vertex + 2] = first[vertex + 2] + z;
      }
      depth = Math.max(
        depth,
        placement.lengthOf(positions[own] - wasX, positions[own + 1] - wasY, positions[own + 2] - wasZ),
      );
      if (!isTouched[point]) touch(point);
    }
    for (let moved = 0, end = touched.length; moved < end && touched.length < isTouched.length; moved++) {
      for (let at = firstCorners[touched[moved]]; at < firstCorners[touched[moved] + 1]; at++) {
        const triangle = corners[at] - (corners[at] % 3);
        for (let corner = triangle; corner < triangle + 3; corner++)
          if (!isTouched[pointOf[indices[corner]]]) touch(pointOf[indices[corner]]);
      }
    }
    const vertices = new Uint32Array(count);
    const isMost = 8 * count > pointOf.length;
    // In the mesh's own order, which for most of it is quicker than a sort.
    for (let vertex = 0, at = 0; isMost && at < count; vertex++)
      if (isTouched[pointOf[vertex]]) vertices[at++] = vertex;
    for (const point of touched) {
      isTouched[point] = 0;
      this.#measureSides(point);
      for (let at = starts[point]; at < starts[point + 1]; at++) {
        this.#shade(items[at]);
        if (!isMost) vertices[--count] = items[at];
      }
    }
    return { vertices: isMost ? vertices : vertices.sort(), depth };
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
    const { positions, indices } = this.mesh;
    const facing = this.#facing;
    const { starts, items } = this.#corners;
    const { starts: firsts, items: vertices } = this.#vertices;
    for (let at = firsts[point]; at < firsts[point + 1]; at++) setVector(facing, vertices[at], ZERO);
    for (let at = starts[point]; at < starts[point + 1]; at++) {
      crossOf(positions, indices, items[at] - (items[at] % 3), face);
      const side = 3 * this.#sideOf[indices[items[at]]];
      facing[side] -= face[0];
      facing[side + 1] -= face[1];
      facing[side + 2] -= face[2];
    }
    for (let at = firsts[point]; at < firsts[point + 1]; at++) {
      const side = 3 * vertices[at];
      const scale = 1 / (lengthOf(facing[side], facing[side + 1], facing[side + 2]) || 1);
      for (let part = side; part < side + 3; part++) facing[part] = 0 + facing[part] * scale;
    }
  }

  /** The artist's normal is turned as far as the triangles have turned, and so comes back exactly when they do. */
  #shade(vertex: number): void {
    const side = 3 * this.#sideOf[vertex];
    const { normals, tangents } = this.#first;
    if (normals && this.mesh.normals)
      turn(normals, this.mesh.normals, 3 * vertex, this.#firstFacing, this.#facing, side);
    if (tangents && this.mesh.tangents)
      turn(tangents, this.mesh.tangents, 4 * vertex, this.#firstFacing, this.#facing, side);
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
