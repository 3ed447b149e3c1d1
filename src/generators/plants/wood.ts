/** Turns limbs into tubes of bark. */
import { cross, distanceBetween, dot, type Vec3 } from "../../base/geometry.js";
import { add, between, clamp, toward, unit, vector } from "../vector.js";
import type { MeshBuilder, Specimen } from "./builder.js";
import { ATLAS_SIDE, type Region } from "./regions.js";

export interface Joint {
  readonly point: Vec3;
  readonly radius: number;
}
export type Limb = readonly Joint[];

export interface Wood {
  /** The trunk first, from the origin up. */
  readonly limbs: readonly Limb[];
  readonly bark: Region;
  /** How much of the sky's light reaches a point. */
  readonly lightAt: (point: Vec3) => number;
}

export interface WoodDetail {
  /** The thinnest limbs are left out to keep to this. */
  readonly triangles: number;
  /** Around the trunk. Thinner limbs have fewer. */
  readonly sides: number;
  /** How far a tube may stray from its limb, in heights of the plant. */
  readonly tolerance: number;
}

/** Douglas and Peucker's line simplification (1973), in which a change of radius counts as a detour too. */
function simplify(limb: Limb, tolerance: number, first = 0, last = limb.length - 1): Joint[] {
  const from = limb[first];
  const to = limb[last];
  let worst = 0;
  let worstError = tolerance;
  for (let index = first + 1; index < last; index++) {
    const { point, radius } = limb[index];
    const behind = distanceBetween(from.point, point);
    const share = behind / (behind + distanceBetween(point, to.point));
    const swelling = Math.abs(from.radius + (to.radius - from.radius) * share - radius);
    const error = distanceBetween(point, between(from.point, to.point, share)) + 3 * swelling;
    if (error <= worstError) continue;
    worst = index;
    worstError = error;
  }
  if (worst === 0) return [from, to];
  return [...simplify(limb, tolerance, first, worst), ...simplify(limb, tolerance, worst, last).slice(1)];
}

/** Gives the trunk a flared foot, which goes deep enough to meet the ground on the low side of a steep slope. */
function withFoot(trunk: Limb, { girth, upright }: Specimen, isFlared: boolean): Limb {
  const chest = Math.min(0.6 * upright, 4 * girth);
  const joint = (y: number, flare: number) => ({ point: vector(0, y, 0), radius: girth * flare });
  const foot = [joint(-2.4 * girth, 2), joint(0, 1.5), joint(0.35 * chest, 1.14), joint(chest, 1)];
  // Simplified, a flare would run up the whole trunk.
  return [
    ...(isFlared ? foot : [joint(-2.4 * girth, 1.25)]),
    ...trunk.filter(({ point }) => point.y > 1.1 * chest),
  ];
}

function addTube(mesh: MeshBuilder, specimen: Specimen, wood: Wood, limb: Limb, sides: number): void {
  const { girth, accent: color } = specimen;
  // The bark goes half way round and comes back mirrored, so it has no seam.
  const fold = Math.floor(sides / 2);
  const repeatsPerLength = wood.bark.width / ATLAS_SIDE / (Math.PI * clamp(limb[0].radius, girth / 3, girth));
  let side = vector(1, 0, 0.01);
  let v = limb[0].point.y * repeatsPerLength;
  limb.forEach(({ point, radius }, index) => {
    const previous = limb[Math.max(index - 1, 0)].point;
    const ahead = toward(previous, limb[Math.min(index + 1, limb.length - 1)].point);
    side = unit(add(side, ahead, -dot(side, ahead)));
    const other = cross(ahead, side);
    v += distanceBetween(previous, point) * repeatsPerLength;
    const flare = clamp(radius / girth - 1, 0, 0.6);
    const light = wood.lightAt(point) * (1 - 0.35 * flare);
    let last = 0;
    for (let step = 0; step < sides; step++) {
      const angle = (2 * Math.PI * step) / sides;
      const cos = Math.cos(angle);
      const sin = Math.sin(angle);
      const normal = vector(
        side.x * cos + other.x * sin,
        side.y * cos + other.y * sin,
        side.z * cos + other.z * sin,
      );
      const buttress = sides > 8 && point.y < 4 * girth ? 0.42 * flare * Math.sin(5 * angle + 2 * sin) : 0;
      last = mesh.vertex(
        add(point, normal, radius * (1 + buttress)),
        { normal, color, light: light * (1 + buttress), leaf: 0 },
        wood.bark,
        step <= fold ? step / fold : (sides - step) / (sides - fold),
        // The shear keeps the two halves from looking like each other's mirror image.
        v + 0.03 * sin,
      );
    }
    for (let step = 0; index > 0 && step < sides; step++) {
      const next = last - ((step + 1) % sides);
      mesh.quad(last - step - sides, next - sides, next, last - step);
    }
  });
}

export function* addWood(mesh: MeshBuilder, specimen: Specimen, wood: Wood, detail: WoodDetail) {
  const [trunk, ...branches] = wood.limbs;
  branches.sort((a, b) => b[0].radius - a[0].radius);
  const limit = mesh.triangleCount + detail.triangles;
  for (const limb of [withFoot(trunk, specimen, detail.sides > 4), ...branches]) {
    const thickness = Math.min(limb[0].radius / specimen.girth, 1);
    const sides = Math.max(Math.round(detail.sides * thickness), 3);
    if (mesh.triangleCount + 2 * sides > limit) continue;
    let joints = simplify(limb, detail.tolerance);
    // A limb that does not fit is straightened until it does.
    for (let slack = 2; mesh.triangleCount + 2 * sides * (joints.length - 1) > limit; slack *= 2) {
      joints = simplify(limb, detail.tolerance * slack);
    }
    addTube(mesh, specimen, wood, joints, sides);
    yield;
  }
}
