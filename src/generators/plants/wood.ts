/** Turns limbs into tubes of bark, each of which grows out of its parent with a collar. */
import { cross, distanceBetween, dot, type Vec3 } from "../../base/geometry.js";
import { add, between, clamp, lerp, ORIGIN, sideOf, toward, unit, vector } from "../vector.js";
import type { PlantBuilder } from "./builder.js";
import { ATLAS_SIDE, type Region } from "./regions.js";

export interface Limb {
  /** The first lies on its parent's axis. */
  readonly points: readonly Vec3[];
  readonly radii: readonly number[];
  readonly parent?: Limb;
}

export interface Wood {
  /** The trunk first. No limb is thicker than its parent, or comes before it. */
  readonly limbs: readonly Limb[];
  readonly color: Vec3;
  readonly bark: Region;
  /** The trunk's radius above its foot. */
  readonly girth: number;
  /** The height at which the trunk's foot ends, or 0 for no foot. */
  readonly chest: number;
  /** How much of the sky's light reaches a point. */
  readonly lightAt: (point: Vec3) => number;
}

interface Joint {
  readonly point: Vec3;
  readonly radius: number;
}

/** A limb as it is drawn. */
interface Tube {
  readonly joints: readonly Joint[];
  readonly sides: number;
}

/** How far a tube may stray from its limb at each level of detail, in the trunk's radii. */
const TOLERANCES = [0.42, 1, 2.6];

/** Leaves out the joints that lie nearly in line with their neighbours. A change of radius counts as a detour too. */
function simplify(limb: readonly Joint[], tolerance: number): Joint[] {
  let from = limb[0];
  return limb.filter((joint, index) => {
    const to = limb[index + 1] as Joint | undefined;
    if (!index || !to) return true;
    const { point, radius } = joint;
    const behind = distanceBetween(from.point, point);
    const share = behind / (behind + distanceBetween(point, to.point));
    const swelling = Math.abs(lerp(from.radius, to.radius, share) - radius);
    // A joint near the end of a long run stands for a larger detour in its middle.
    const isKept =
      distanceBetween(point, between(from.point, to.point, share)) + 4 * swelling > tolerance * (1 - share);
    if (isKept) from = joint;
    return isKept;
  });
}

/** Gives the trunk a flared foot, which goes deep enough to meet the ground on the low side of a steep slope. */
function withFoot(trunk: readonly Joint[], { girth, chest }: Wood, isFlared: boolean): Joint[] {
  const joint = (y: number, flare: number) => ({ point: vector(0, y, 0), radius: girth * flare });
  const foot = [joint(-2.4 * girth, 2), joint(0, 1.5), joint(0.35 * chest, 1.14), joint(chest, 1)];
  // Simplified, a flare would run up the whole trunk.
  return [
    ...(isFlared ? foot : [joint(-2.4 * girth, 1.25)]),
    ...trunk.slice(trunk.findIndex(({ point }) => point.y > 1.1 * chest)),
  ];
}

/** The place on a tube's axis that is nearest to a point, among the segments that end at the joints `first` to `last`. */
function nearestOn({ joints }: Tube, target: Vec3, first = 1, last = Infinity) {
  let least = Infinity;
  let index = 0;
  let share = 0;
  for (let end = Math.max(first, 1); end <= last && end < joints.length; end++) {
    const start = joints[end - 1].point;
    const run = add(joints[end].point, start, -1);
    const part = clamp(dot(add(target, start, -1), run) / dot(run, run) || 0);
    const distance = distanceBetween(target, add(start, run, part));
    if (distance >= least) continue;
    least = distance;
    index = end;
    share = part;
  }
  const from = joints[index - 1];
  const to = joints[index];
  return { point: between(from.point, to.point, share), radius: lerp(from.radius, to.radius, share), index };
}

/** How many rings a collar has besides the one on the parent's bark. */
const collarRings = (sides: number) => Math.min(sides - 3, 2);

/**
 * A branch does not start on its parent's axis. Its first ring lies on the parent's bark, wider than the branch and with the
 * parent's normals, and a curve leads from there to the branch's own bark. So neither the outline nor the light has a crease.
 */
function addTube(mesh: PlantBuilder, wood: Wood, { joints, sides }: Tube, parent?: Tube): void {
  const { girth, color, bark } = wood;
  const width = joints[0].radius;
  // The bark goes half way round and comes back mirrored, so it has no seam.
  const fold = sides >> 1;
  const repeatsPerLength = bark.width / ATLAS_SIDE / (Math.PI * clamp(width, girth / 3, girth));
  const fork = parent && nearestOn(parent, joints[0].point);
  let previous = (fork ?? joints[0]).point;
  let ahead = toward(previous, joints[1].point);
  let side = sideOf(ahead);
  let other = cross(ahead, side);
  let v = previous.y * repeatsPerLength;
  let last = -1;

  const outward = (step: number) => {
    const angle = (2 * Math.PI * step) / sides;
    return add(add(ORIGIN, side, Math.cos(angle)), other, Math.sin(angle));
  };
  const addVertex = (point: Vec3, normal: Vec3, step: number, along: number, shade = 1) =>
    mesh.vertex(
      point,
      { normal, color, light: shade * wood.lightAt(point), leaf: 0 },
      bark,
      step <= fold ? step / fold : (sides - step) / (sides - fold),
      // The shear keeps the two halves from looking like each other's mirror image.
      v + along * repeatsPerLength + 0.03 * dot(normal, other),
    );
  const addRing = (addCorner: (step: number) => number) => {
    const isFirst = last < 0;
    for (let step = 0; step < sides; step++) last = addCorner(step);
    for (let step = 0; !isFirst && step < sides; step++) {
      const next = last - ((step + 1) % sides);
      mesh.quad(last - step - sides, next - sides, next, last - step);
    }
  };

  if (fork) {
    const rings = collarRings(sides);
    const radius = Math.min(width, 0.85 * fork.radius);
    const reach = distanceBetween(previous, joints[1].point);
    const axis = toward(parent.joints[fork.index - 1].point, parent.joints[fork.index].point);
    const across = (offset: Vec3) => add(offset, axis, -dot(offset, axis));
    const away = across(ahead);
    const speed = dot(away, away) + 1e-6;
    const curves = Array.from({ length: sides }, (_, step) => {
      // Where this side of the branch would leave its parent, if that were a cylinder.
      const normal = outward(step);
      const start = add(previous, normal, radius);
      const offset = across(add(ORIGIN, normal, radius));
      const head = dot(offset, away);
      const exit = (Math.sqrt(head * head + speed * (fork.radius ** 2 - dot(offset, offset))) - head) / speed;
      const along = Math.min(exit, 0.6 * reach, 4 * fork.radius);
      const corner = add(start, ahead, along);
      const spread = add(corner, add(normal, axis, dot(normal, axis)), (0.2 + 0.3 * rings) * radius);
      const seat = nearestOn(parent, spread, fork.index - 1, fork.index + 1);
      const up = toward(seat.point, spread);
      // The parent's flat sides lie inside its radius.
      const foot = add(seat.point, up, seat.radius * Math.cos(Math.PI / parent.sides));
      return { normal, along, corner, up, foot };
    });
    const neck = Math.min(2 * radius, 0.3 * reach);
    for (let ring = 0; ring <= rings; ring++) {
      const share = ring && ring / rings;
      addRing((step) => {
        const { normal, along, corner, up, foot } = curves[step];
        const point = between(between(foot, corner, share), add(corner, ahead, neck * share), share);
        return addVertex(
          point,
          between(up, normal, rings ? share : 0.6),
          step,
          along + neck * (2 * share - 1),
        );
      });
    }
  }

  for (let index = fork ? 1 : 0; index < joints.length; index++) {
    const { point, radius } = joints[index];
    const isLast = index === joints.length - 1;
    ahead = unit(
      add(index ? toward(previous, point) : ORIGIN, isLast ? ORIGIN : toward(point, joints[index + 1].point)),
    );
    side = unit(add(side, ahead, -dot(side, ahead)));
    other = cross(ahead, side);
    v += distanceBetween(previous, point) * repeatsPerLength;
    previous = point;
    const flare = clamp(radius / girth - 1, 0, 0.6);
    if (radius)
      addRing((step) => {
        const normal = outward(step);
        const swell =
          sides > 8 && flare ? 1 + 0.42 * flare * Math.sin((10 * Math.PI * step) / sides + 2 * normal.z) : 1;
        return addVertex(add(point, normal, radius * swell), normal, step, 0, swell * (1 - 0.35 * flare));
      });
    if (!isLast) continue;
    const tip = addVertex(add(point, ahead, radius), ahead, fold / 2, radius);
    for (let step = 0; step < sides; step++) mesh.triangle(tip, last - step, last - ((step + 1) % sides));
  }
}

/** `sides` are those of the finest trunk, and thinner limbs have fewer. The thinnest limbs are left out to keep to `triangles`. */
export function* addWood(mesh: PlantBuilder, wood: Wood, lod: number, trunkSides: number, triangles: number) {
  const { limbs, girth, chest } = wood;
  const limit = mesh.triangleCount + triangles;
  const tubes = new Map<Limb | undefined, Tube>();
  const most = Math.round(trunkSides / (lod + 1));
  for (const limb of [...limbs].sort((a, b) => b.radii[0] - a.radii[0])) {
    const { points, radii } = limb;
    const parent = tubes.get(limb.parent);
    if (!radii[0] || (limb.parent && !parent)) continue;
    const sides = Math.max(Math.round(most * Math.min(radii[0] / girth, 1) ** 0.8), 3);
    // Coarse branches are thicker, to make up for their flat sides and for the twigs that are left out.
    const gain = parent ? 1 + 0.15 * lod * lod : 1;
    // A thin end closes in a point. A thick one has a ring and a cap.
    const isBlunt = radii[radii.length - 1] > 0.3 * radii[0];
    let all = points.map((point, index) => ({
      point,
      radius: isBlunt || points[index + 1] ? radii[index] * gain : 0,
    }));
    if (chest && limb === limbs[0]) all = withFoot(all, wood, most > 4);
    const extra = parent ? collarRings(sides) : 0;
    const room = (limit - mesh.triangleCount) / (2 * sides) - extra + (isBlunt ? 0.5 : 1.5);
    if (room < 2) continue;
    let joints = all;
    // A limb that does not fit is straightened until it does.
    for (let slack = 1; slack === 1 || (joints.length > room && slack < 1e3); slack *= 2)
      joints = simplify(all, slack * girth * TOLERANCES[lod]);
    // Joints inside the parent or the collar would fold the tube.
    while (parent && joints.length > 2) {
      const { point, radius } = nearestOn(parent, joints[1].point);
      if (distanceBetween(point, joints[1].point) > radius + 2.5 * radii[0]) break;
      joints.splice(1, 1);
    }
    const tube = { joints, sides };
    tubes.set(limb, tube);
    yield addTube(mesh, wood, tube, parent);
  }
}
