import * as v from "valibot";
import { WorldError } from "../../../base/errors.js";
import { dot, type Vec3 } from "../../../base/geometry.js";
import { groupsOf, type MeshGeometry } from "../../../base/mesh-geometry.js";
import { fields, flag, name } from "../../../base/schema.js";
import { sortIntoGroups } from "../../meshes/groups.js";
import { add, ORIGIN, unit, vector } from "../../vector.js";
import { partsOf, type Context } from "../block.js";
import { CornerBuilder } from "../corner-builder.js";
import { center, direction } from "../keys.js";
import { findOpenEdges, joinSeams, reachOf } from "../seams.js";
import { fillContours } from "./contours.js";
import { planeAxesOf } from "./project-uvs.js";

/** The time to fill an outline grows with the square of its corners. */
const MAX_CAP_EDGES = 20_000;

export const cutSchema = fields({
  /** Removes all that lies on one side of a plane. */
  op: v.literal("cut"),
  /** A point on the plane. Default: the mesh's origin. */
  center: center(),
  /** It points to the side that is removed. Default: up. */
  normal: v.optional(direction(), { x: 0, y: 1, z: 0 }),
  /** Fills each closed outline of the cut. The caps have UVs in metres. Default true. */
  cap: v.optional(flag(), true),
  /** The group of the caps. Default "cap". */
  group: v.optional(name(), "cap"),
});

/** The triangles that are kept. Each corner has a vertex of the builder, and a point that is the same on both sides of a seam. */
class Clipper {
  readonly builder: CornerBuilder;
  readonly indices: number[] = [];
  readonly points: number[] = [];
  readonly owners: number[] = [];
  /** A vertex for each point on the plane. */
  readonly rim = new Map<number, number>();
  /** Places that are this near each other are one. */
  readonly reach: number;
  readonly #mesh: MeshGeometry;
  readonly #pointOf: Uint32Array;
  /** Of each vertex, above the plane. */
  readonly #heights: Float64Array;
  readonly #crossings = new Map<number, number>();

  constructor(mesh: MeshGeometry, center: Vec3, normal: Vec3) {
    const { positions, indices } = (this.#mesh = mesh);
    const pointOf = (this.#pointOf = joinSeams(mesh).pointOf);
    const [reach, level] = [(this.reach = reachOf(positions)), dot(normal, center)];
    const heights = (this.#heights = Float64Array.from(pointOf, (point) => {
      const height =
        normal.x * positions[3 * point] +
        normal.y * positions[3 * point + 1] +
        normal.z * positions[3 * point + 2] -
        level;
      return Math.abs(height) <= reach ? 0 : height;
    }));
    this.builder = new CornerBuilder(pointOf.length);
    const facesOut = (at: number): boolean => {
      const [a, b, c] = Array.from(indices.subarray(at, at + 3), (vertex) =>
        positions.subarray(3 * vertex, 3 * vertex + 3),
      );
      const sideOf = (u: number, w: number): number =>
        (c[u] - a[u]) * (b[w] - a[w]) - (c[w] - a[w]) * (b[u] - a[u]);
      return dot(normal, vector(sideOf(1, 2), sideOf(2, 0), sideOf(0, 1))) > 0;
    };
    groupsOf(mesh).forEach(({ start, count }, owner) => {
      for (let at = start; at < start + count; at += 3) {
        const a = heights[indices[at]];
        const b = heights[indices[at + 1]];
        const c = heights[indices[at + 2]];
        if (a < 0 || b < 0 || c < 0 || (a === 0 && b === 0 && c === 0 && facesOut(at))) this.#clip(at, owner);
      }
    });
  }

  get pointCount(): number {
    return this.#pointOf.length + this.#crossings.size;
  }

  #clip(at: number, owner: number): void {
    const [mesh, heights, start] = [this.#mesh, this.#heights, this.indices.length];
    for (let corner = 0; corner < 3; corner++) {
      const from = mesh.indices[at + corner];
      const to = mesh.indices[at + ((corner + 1) % 3)];
      if (heights[from] <= 0) {
        this.builder.copy(mesh, from);
        this.#add(this.#pointOf[from], heights[from] === 0);
      }
      if (heights[from] * heights[to] >= 0) continue;
      const [below, above] = heights[from] < 0 ? [from, to] : [to, from];
      const key = this.#pointOf[below] * this.#pointOf.length + this.#pointOf[above];
      if (!this.#crossings.has(key)) this.#crossings.set(key, this.builder.addPoint());
      this.builder.blend(mesh, below, above, above, heights[below] / (heights[below] - heights[above]), 0);
      this.#add(this.#crossings.get(key) as number, true);
    }
    this.owners.push(owner);
    if (this.indices.length === start + 3) return;
    this.indices.push(this.indices[start], this.indices[start + 2]);
    this.points.push(this.points[start], this.points[start + 2]);
    this.owners.push(owner);
  }

  #add(point: number, isOnPlane: boolean): void {
    const vertex = this.builder.add(point);
    this.indices.push(vertex);
    this.points.push(point);
    if (isOnPlane) this.rim.set(point, vertex);
  }
}

/** Adds the caps' corners to `indices`. */
function addCaps(clipper: Clipper, center: Vec3, normal: Vec3, path: string): void {
  const { builder, rim, indices } = clipper;
  const edges = findOpenEdges(Uint32Array.from(clipper.points), clipper.pointCount).filter(
    ({ from, to }) => rim.has(from) && rim.has(to),
  );
  if (edges.length > MAX_CAP_EDGES)
    throw new WorldError(
      "limit-exceeded",
      `${path} can cap at most ${MAX_CAP_EDGES} edges, got ${edges.length}. Simplify the mesh, or set "cap" to false.`,
    );
  const [right, up] = planeAxesOf(normal);
  const points = [...rim.keys()];
  const numbers = new Map(points.map((point, at) => [point, at]));
  const places = [...rim.values()].map((vertex) => [0, 1, 2].map((axis) => builder.coordinate(vertex, axis)));
  const flatOf = ([x, y, z]: number[], from: Vec3): number[] =>
    [right, up].map((axis) => dot(add(vector(x, y, z), from, -1), axis));
  // Fronts run anticlockwise, so the rim runs clockwise round the gap, and a cap runs back along it.
  const corners = fillContours(
    Float32Array.from(places.flatMap((place) => [...flatOf(place, ORIGIN), 0])),
    edges.map(({ from, to }) => [numbers.get(from) as number, numbers.get(to) as number]),
    clipper.reach,
  );
  for (const at of corners.reverse()) {
    builder.corner.set([...places[at], ...partsOf(normal), ...flatOf(places[at], center), 1, 1, 1, 1]);
    indices.push(builder.add(points[at]));
  }
}

export function cut(
  mesh: MeshGeometry,
  options: v.InferOutput<typeof cutSchema>,
  { path }: Context,
): MeshGeometry {
  const { center, group } = options;
  const normal = unit(options.normal);
  const clipper = new Clipper(mesh, center, normal);
  const { builder, indices, owners } = clipper;
  const names = groupsOf(mesh).map(({ name }) => name);
  if (options.cap) addCaps(clipper, center, normal, path);
  const isCapped = indices.length > 3 * owners.length;
  const capOwner = names.includes(group) ? names.indexOf(group) : names.push(group) - 1;
  while (3 * owners.length < indices.length) owners.push(capOwner);
  const materials = new Map(Object.entries(mesh.materials ?? {}));
  const material = materials.get(group) ?? materials.get(names[0]);
  return {
    ...mesh,
    ...builder.finish(mesh.colors !== undefined),
    ...(mesh.groups || isCapped
      ? sortIntoGroups(indices, owners, names)
      : { indices: Uint32Array.from(indices) }),
    ...(isCapped && material && { materials: { ...mesh.materials, [group]: material } }),
  };
}
