/** The meshes that a definition gives its nodes, and points on triangles. */
import Flatbush from "flatbush";
import * as v from "valibot";
import { along, between, cross, lengthOf, toUnit, type Box, type Vec3 } from "../../base/geometry.js";
import { hashToUnit, mixHash } from "../../base/hash.js";
import { fields, integerIn, volumeCoordinate } from "../../base/schema.js";
import { triplesOf } from "../asset-colliders/collider.js";
import type { Spot } from "./frames.js";

const MAX_TRIANGLES = 100_000;

export const meshSchema = v.pipe(
  fields({
    /** x, y and z of each vertex, in the world. */
    positions: triplesOf(volumeCoordinate(), 3, 3 * MAX_TRIANGLES),
    /** Three vertices for each triangle, wound as Babylon winds them. `trianglesOf` reads both from a mesh. */
    indices: triplesOf(integerIn(0, 3 * MAX_TRIANGLES), 1, MAX_TRIANGLES),
  }),
  v.check(
    ({ positions, indices }) => indices.every((index) => 3 * index < positions.length),
    "has an index beyond its last vertex.",
  ),
);

/** Triangles as plain JSON, for the scatter nodes that take a mesh. */
export interface Triangles {
  /** x, y and z of each vertex, in the world. */
  positions: number[];
  /** Three vertices for each triangle. */
  indices: number[];
}

export class Triangle {
  readonly corners: readonly Vec3[];
  readonly area: number;
  /** Of twice its area's length. */
  readonly #across: Vec3;

  constructor(a: Vec3, b: Vec3, c: Vec3) {
    this.corners = [a, b, c];
    const { x, y, z } = (this.#across = cross(between(a, c), between(a, b)));
    this.area = lengthOf(x, y, z) / 2;
  }

  get normal(): Vec3 {
    return toUnit(this.#across);
  }

  /** Its endless sequence of even points, as far as a density takes it. Each has a rank from 0 to 1, and a higher density only adds points. */
  *darts(hash: number, density: number): Generator<{ birth: number; rank: number; point: Vec3 }> {
    const [a, b, c] = this.corners;
    const delay = hashToUnit(hash);
    for (let birth = 0; birth + delay < this.area * density; birth++) {
      const [u, w] = evenPair(hash, birth);
      const [toB, toC] = u + w > 1 ? [1 - u, 1 - w] : [u, w];
      const point = along(along(a, between(a, b), toB), between(a, c), toC);
      yield { birth, rank: (birth + delay) / (this.area * density), point };
    }
  }

  /** NaN beside it. Of two triangles that share an edge, a point on that edge lies in just one. */
  heightAt(x: number, z: number): number {
    const [a, b, c] = this.corners;
    const [toA, toB, toC] = [sideOf(b, c, x, z), sideOf(c, a, x, z), sideOf(a, b, x, z)];
    if (toA > 0 !== toB > 0 || toA > 0 !== toC > 0 || this.#across.y === 0) return NaN;
    return a.y + (toB * (b.y - a.y) + toC * (c.y - a.y)) / (toA + toB + toC);
  }
}

function sideOf(from: Vec3, to: Vec3, x: number, z: number): number {
  const side = (from.x - x) * (to.z - z) - (from.z - z) * (to.x - x);
  return side || 1e-300 * Math.sign(from.z - to.z || to.x - from.x);
}

/** Two numbers from 0 to 1, spread evenly over the first births: the additive sequence of the plastic ratio, from a random start. */
export function evenPair(hash: number, birth: number): number[] {
  return [0.7548776662466927, 0.5698402909980532].map(
    (step, axis) => (hashToUnit(mixHash(hash, axis)) + birth * step) % 1,
  );
}

export function listTriangles({ positions, indices }: Triangles): Triangle[] {
  const corner = (at: number): Vec3 => {
    const first = 3 * indices[at];
    return { x: positions[first], y: positions[first + 1], z: positions[first + 2] };
  };
  return Array.from(
    { length: indices.length / 3 },
    (_, at) => new Triangle(corner(3 * at), corner(3 * at + 1), corner(3 * at + 2)),
  );
}

export function boxAround(points: readonly Vec3[]): Box {
  const endOf = (pick: (a: number, b: number) => number): Vec3 =>
    points.reduce((a, b) => ({ x: pick(a.x, b.x), y: pick(a.y, b.y), z: pick(a.z, b.z) }));
  return { min: endOf(Math.min), max: endOf(Math.max) };
}

/** A mesh, indexed for upright lines. */
export class Plumbed {
  readonly bounds: Box;
  readonly #triangles: readonly Triangle[];
  readonly #index: Flatbush;

  constructor(mesh: Triangles) {
    this.#triangles = listTriangles(mesh);
    this.#index = new Flatbush(this.#triangles.length);
    const boxes = this.#triangles.map(({ corners }) => boxAround(corners));
    for (const { min, max } of boxes) this.#index.add(min.x, min.z, max.x, max.z);
    this.#index.finish();
    this.bounds = boxAround(boxes.flatMap(({ min, max }) => [min, max]));
  }

  /** Where the line through a point of the map meets it, from the top down. */
  crossingsAt(x: number, z: number): Spot[] {
    const hits = this.#index.search(x, z, x, z).sort((a, b) => a - b);
    const spots = hits.flatMap((index) => {
      const y = this.#triangles[index].heightAt(x, z);
      return Number.isNaN(y) ? [] : { y, normal: this.#triangles[index].normal };
    });
    return spots.sort((a, b) => b.y - a.y);
  }
}
