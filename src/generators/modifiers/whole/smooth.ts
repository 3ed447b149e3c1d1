import * as v from "valibot";
import { lengthOf } from "../../../base/geometry.js";
import type { MeshGeometry } from "../../../base/mesh-geometry.js";
import { fields, flag, integerIn, numberIn } from "../../../base/schema.js";
import { gather } from "../../deform/mesh-arrays.js";
import { masked, metres, type ParsedMask } from "../keys.js";
import { weightAt } from "../mask.js";
import { reshape } from "../reshape.js";
import { findOpenEdges, joinSeams } from "../seams.js";

/** Of Taubin, "A Signal Processing Approach to Fair Surface Design" (1995). */
const PASS_BAND = 0.1;
/** Above this, the step back would make the finest ripples grow. */
const MAX_TAUBIN_STEP = 0.65;
/** A sharp corner moves at most this many times the distance. */
const MAX_MITRE = 3;

export const smoothSchema = fields({
  /** Moves each vertex toward the middle of its neighbours. */
  op: v.literal("smooth"),
  /** From 0 to 500. Default 3. */
  iterations: v.optional(integerIn(0, 500), 3),
  /** The share of the way that it goes each time. Default 0.5. */
  strength: v.optional(numberIn(0, 1), 0.5),
  /** Follows each step with one back, so that the mesh hardly shrinks. Default false. */
  keepVolume: v.optional(flag(), false),
  /** The rim of an open mesh stays in place. Default true. */
  lockBorders: v.optional(flag(), true),
  ...masked,
});

export const inflateSchema = fields({
  /** Moves the surface outward along its normals. */
  op: v.literal("inflate"),
  /** How far each face moves. A negative one moves it inward. Default 0.1. */
  distance: v.optional(metres(), 0.1),
  ...masked,
});

function weightsOf({ positions }: MeshGeometry, mask: ParsedMask | undefined): Float64Array {
  return new Float64Array(positions.length / 3).map((_, at) =>
    mask?.radius ? weightAt(mask, positions[3 * at], positions[3 * at + 1], positions[3 * at + 2]) : 1,
  );
}

/** Visits the corners of the triangles that have three different points. */
function visitCorners(
  corners: Uint32Array,
  visit: (point: number, next: number, last: number) => void,
): void {
  for (let at = 0; at < corners.length; at += 3) {
    const a = corners[at];
    const b = corners[at + 1];
    const c = corners[at + 2];
    if (a === b || b === c || c === a) continue;
    visit(a, b, c);
    visit(b, c, a);
    visit(c, a, b);
  }
}

export function smooth(mesh: MeshGeometry, options: v.InferOutput<typeof smoothSchema>): MeshGeometry {
  const { pointOf, corners } = joinSeams(mesh);
  const weights = weightsOf(mesh, options.mask);
  if (options.lockBorders) for (const { from } of findOpenEdges(corners, pointOf.length)) weights[from] = 0;
  const counts = new Uint32Array(pointOf.length);
  visitCorners(corners, (point) => (counts[point] += 2));
  const points = Float64Array.from(mesh.positions);
  const sums = new Float64Array(points.length);
  const addNeighbours = (point: number, next: number, last: number): void => {
    for (let part = 0; part < 3; part++)
      sums[3 * point + part] += points[3 * next + part] + points[3 * last + part];
  };
  const forward = options.strength * (options.keepVolume ? MAX_TAUBIN_STEP : 1);
  const shares = options.keepVolume ? [forward, forward / (PASS_BAND * forward - 1)] : [forward];
  for (let step = 0; step < options.iterations * shares.length; step++) {
    sums.fill(0);
    visitCorners(corners, addNeighbours);
    const share = shares[step % shares.length];
    for (let point = 0; point < counts.length; point++) {
      if (counts[point] === 0) continue;
      for (let at = 3 * point; at < 3 * point + 3; at++)
        points[at] += share * weights[point] * (sums[at] / counts[point] - points[at]);
    }
  }
  return reshape(mesh, gather(Float32Array.from(points), 3, pointOf));
}

/** Faces count by their angles at the point, so that the way does not depend on how they are cut into triangles. */
export function inflate(
  mesh: MeshGeometry,
  { distance, mask }: v.InferOutput<typeof inflateSchema>,
): MeshGeometry {
  const { pointOf, corners } = joinSeams(mesh);
  const points = mesh.positions.slice();
  const sums = new Float64Array(points.length);
  const angles = new Float64Array(pointOf.length);
  visitCorners(corners, (point, next, last) => {
    const ux = points[3 * last] - points[3 * point];
    const uy = points[3 * last + 1] - points[3 * point + 1];
    const uz = points[3 * last + 2] - points[3 * point + 2];
    const vx = points[3 * next] - points[3 * point];
    const vy = points[3 * next + 1] - points[3 * point + 1];
    const vz = points[3 * next + 2] - points[3 * point + 2];
    const area = lengthOf(uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx);
    const cosine = ux * vx + uy * vy + uz * vz;
    if (area <= 1e-6 * Math.abs(cosine)) return;
    const angle = Math.atan2(area, cosine);
    angles[point] += angle;
    sums[3 * point] += (angle * (uy * vz - uz * vy)) / area;
    sums[3 * point + 1] += (angle * (uz * vx - ux * vz)) / area;
    sums[3 * point + 2] += (angle * (ux * vy - uy * vx)) / area;
  });
  weightsOf(mesh, mask).forEach((weight, point) => {
    const length = lengthOf(sums[3 * point], sums[3 * point + 1], sums[3 * point + 2]);
    if (length <= 1e-6 * angles[point]) return;
    const reach = weight * distance * Math.min(angles[point] / length, MAX_MITRE);
    for (let at = 3 * point; at < 3 * point + 3; at++) points[at] += (reach * sums[at]) / length;
  });
  return reshape(mesh, gather(points, 3, pointOf));
}
