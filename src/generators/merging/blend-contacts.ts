/** Hides the line where meshes touch, by turning their normals and colours toward each other's. */
import * as v from "valibot";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { fields, numberIn } from "../../base/schema.js";
import { gather } from "../deform/mesh-arrays.js";
import { computeNormals } from "../meshes/normals.js";
import { findPoints } from "../simplifying/points.js";
import type { NearestSurface } from "./nearest-surface.js";

export const blendSchema = fields({
  /** How far from the other surface the blend reaches, in metres. */
  radius: v.optional(numberIn(1e-6, 1e6), 0.25),
  /** The weight at the contact. It falls smoothly to 0 at the radius. */
  strength: v.optional(numberIn(0, 1), 1),
  /** How far vertices move toward the other surface. At 1, it closes gaps that are small beside the radius. */
  pull: v.optional(numberIn(0, 1), 0),
});

/** How meshes blend where they touch. */
export type BlendOptions = v.InferInput<typeof blendSchema>;

export type BlendSettings = v.InferOutput<typeof blendSchema>;

/** For a mesh that is its own surface, and whose sources blend with each other. */
export interface Sources {
  /** For each vertex. */
  readonly sourceOf: Uint32Array;
  /** For each source. */
  readonly isFixed: readonly boolean[];
}

/** Turns a normal toward a direction. Where the two cancel, it stays. */
function turn(
  normals: Float32Array,
  vertex: number,
  targets: Float32Array,
  target: number,
  share: number,
): void {
  const [at, from] = [3 * vertex, 3 * target];
  const scale =
    share / (Math.sqrt(targets[from] ** 2 + targets[from + 1] ** 2 + targets[from + 2] ** 2) || 1);
  const x = normals[at] * (1 - share) + targets[from] * scale;
  const y = normals[at + 1] * (1 - share) + targets[from + 1] * scale;
  const z = normals[at + 2] * (1 - share) + targets[from + 2] * scale;
  const length = Math.sqrt(x * x + y * y + z * z);
  if (length < 1e-4) return;
  normals[at] = x / length;
  normals[at + 1] = y / length;
  normals[at + 2] = z / length;
}

/** For each vertex, the moved surface's normal, averaged over its point and that point's neighbours. Seams share it. */
function ringNormals({ positions, indices }: MeshGeometry, moved: Float32Array): Float32Array {
  const { pointOf, places } = findPoints(positions);
  const points = new Float32Array(places.length);
  for (let at = 0; at < moved.length; at++) points[3 * pointOf[(at / 3) | 0] + (at % 3)] = moved[at];
  const corners = indices.map((vertex) => pointOf[vertex]);
  const own = computeNormals(points, corners);
  const sums = new Float32Array(own.length);
  for (let at = 0; at < corners.length; at += 3) {
    for (let axis = 0; axis < 3; axis++) {
      const sum =
        own[3 * corners[at] + axis] + own[3 * corners[at + 1] + axis] + own[3 * corners[at + 2] + axis];
      for (let corner = at; corner < at + 3; corner++) sums[3 * corners[corner] + axis] += sum;
    }
  }
  return gather(sums, 3, pointOf);
}

/** The mesh and the surface have the same origin. The result has the same vertices, with each one's weight as its alpha. */
export function blendContacts(
  mesh: MeshGeometry,
  surface: NearestSurface,
  { radius, strength, pull }: BlendSettings,
  sources?: Sources,
): MeshGeometry & { colors: Float32Array } {
  const count = mesh.positions.length / 3;
  const other = surface.mesh;
  const [positions, normals] = [mesh.positions.slice(), mesh.normals.slice()];
  const colors = mesh.colors?.slice() ?? new Float32Array(4 * count).fill(1);
  const [targets, shares] = [new Float32Array(3 * count), new Float32Array(count)];
  // Two meshes that both give way meet in the middle.
  const reaches =
    sources && Float32Array.from(sources.sourceOf, (source) => (sources.isFixed[source] ? 1 : 0.5));

  for (let vertex = 0, at = 0; vertex < count; vertex++, at += 3) {
    const source = sources?.sourceOf[vertex];
    const distance =
      source !== undefined && sources?.isFixed[source]
        ? radius
        : surface.find(positions[at], positions[at + 1], positions[at + 2], radius, source);
    const nearness = 1 - distance / radius;
    const weight = (colors[4 * vertex + 3] = strength * nearness * nearness * (3 - 2 * nearness));
    if (weight === 0) continue;
    const share = (shares[vertex] = weight * (reaches ? surface.sample(reaches, 1, 0) : 1));
    for (let part = 0; part < 3; part++) {
      targets[at + part] = surface.sample(other.normals, 3, part);
      positions[at + part] +=
        pull * share * (surface.sample(other.positions, 3, part) - positions[at + part]);
      const color = 4 * vertex + part;
      if (other.colors) colors[color] += share * (surface.sample(other.colors, 4, part) - colors[color]);
    }
  }

  const rings = pull > 0 ? ringNormals(mesh, positions) : undefined;
  for (let vertex = 0; vertex < count; vertex++) {
    if (shares[vertex] === 0) continue;
    // Toward the radius the mesh's own normals return, so no line shows there.
    if (rings) turn(normals, vertex, rings, vertex, Math.min(4 * pull * colors[4 * vertex + 3], 1));
    turn(normals, vertex, targets, vertex, shares[vertex]);
  }
  return { ...mesh, positions, normals, colors };
}
