/** An L-system's meshes: tapered limbs and leaves. They are built at a size of 1, which the weights for the wind expect. */
import { cross, distanceBetween, type Vec3 } from "../../base/geometry.js";
import { WorldError } from "../../base/errors.js";
import { colorVector, PlantBuilder, varyColor } from "../plants/builder.js";
import { addKite, addRibbon, type Foliage } from "../plants/cards.js";
import { addTwistedCard } from "../plants/leaves/sprays.js";
import { REGIONS } from "../plants/regions.js";
import { addWood, type Limb } from "../plants/wood.js";
import { coarseWood, type PlantLevel } from "../trees/build-levels.js";
import { addLeaf, KITE, OVAL } from "../trees/leaves/leaf.js";
import { traceLimbs } from "../trees/nodes.js";
import { add, clamp, createRandom, lerp, ORIGIN, toward, UP } from "../vector.js";
import type { LSystemPlan } from "./plan.js";

const PICTURES = {
  sprays: "leafSpray",
  needles: "needleSpray",
  fronds: "fernFrond",
  single: "stone",
} as const;
/** The height of a trunk's flared foot, in its radii. */
const FOOT = 3;

/** A coarser level keeps fewer leaves, and enlarges them. */
function* addLeaves(mesh: PlantBuilder, { leaves, leafSize, system, size }: LSystemPlan, lod: number) {
  const random = createRandom(system.seed, "leaves");
  const middle = leaves.reduce((sum, { point }) => add(sum, point, 1 / leaves.length), ORIGIN);
  const spread = leaves.reduce(
    (sum, { point }) => sum + distanceBetween(point, middle) / leaves.length,
    leafSize / 2,
  );
  const base = colorVector(system.color);
  // Small plants would lose their shape with their leaves.
  const stride = clamp(leaves.length / 100, 1, 2.5 ** lod);
  for (const [index, { point, heading, side, scale }] of leaves.entries()) {
    const color = varyColor(base, random, 0.14);
    const shrinking = system.leaves === "fronds" ? scale : 1;
    const length = (leafSize / size) * shrinking * random(0.85, 1.15) * stride ** 0.42;
    if (index % stride >= 1 || length < 1e-6) continue;
    const face = cross(heading, side);
    const foliage: Foliage = {
      region: REGIONS[PICTURES[system.leaves]],
      shade(corner: Vec3, along) {
        const offset = add(add(ORIGIN, corner, size / spread), middle, -1 / spread);
        const light =
          clamp(lerp(0.55, 0.95, distanceBetween(offset, ORIGIN)), 0, 1.1) * lerp(0.9, 1.1, along);
        const normal = add(add(toward(ORIGIN, offset), UP, 1.1), face, face.y < 0 ? -0.4 : 0.4);
        return { normal, color, light, leaf: system.leaves === "sprays" ? 1 : along };
      },
    };
    const root = add(ORIGIN, point, 1 / size);
    const tip = add(root, heading, length);
    const blade = { spine: [root, tip], side, halfWidth: 0.4 * length, droop: 0.3 };
    if (system.leaves === "single") addLeaf(mesh, foliage, root, heading, side, length, lod ? KITE : OVAL);
    else if (system.leaves === "sprays") addTwistedCard(mesh, foliage, root, tip, side);
    else if (system.leaves === "needles") addKite(mesh, foliage, blade, 2);
    else addRibbon(mesh, foliage, { ...blade, halfWidth: 0.2 * length, droop: 0 }, 1);
    if (index % 8 === 0) yield;
  }
}

/** Changes the plan's steps. A limb thins with what is left of the way to its furthest tip. */
function limbsOf({ roots, steps, ahead, radius, size }: LSystemPlan): Limb[] {
  const longest = roots.reduce((most, root) => Math.max(most, ahead.get(root) ?? 0), 0);
  for (const step of steps) {
    const taper = lerp(0.1, 1, ((ahead.get(step) ?? 0) / longest) ** 0.7);
    step.radius = (Math.max(step.radius, 0.01) * taper * radius) / size;
    step.point = add(ORIGIN, step.point, 1 / size);
  }
  return traceLimbs(roots, 0.85);
}

/** Whether the first limb stands on the origin for long enough to have a flared foot. */
function isRooted({ points }: Limb, chest: number): boolean {
  const above = points.findIndex(({ y }) => y > 1.1 * chest);
  return above > 0 && points.slice(0, above + 1).every(({ x, y, z }) => Math.hypot(x, z) <= 0.1 * y);
}

/** The levels that `lods` names, in order. It uses the plan up. */
export function* buildLSystemLevels(
  plan: LSystemPlan,
  lods: readonly number[],
): Generator<void, PlantLevel[]> {
  const { system, size } = plan;
  const limbs = limbsOf(plan);
  const girth = limbs.reduce((most, { radii }) => Math.max(most, radii[0]), 0);
  const wood = {
    limbs,
    girth,
    color: colorVector(system.accent),
    bark: REGIONS.furrowedBark,
    chest:
      limbs.length > 0 && limbs[0].radii[0] === girth && isRooted(limbs[0], FOOT * girth) ? FOOT * girth : 0,
    lightAt: () => 0.9,
  };
  const levels: PlantLevel[] = [];
  let finestWood = 0;
  for (const lod of new Set([0, ...lods])) {
    const builder = new PlantBuilder();
    yield* addLeaves(builder, plan, lod);
    const leafTriangles = builder.triangleCount;
    const budget = lod ? coarseWood(finestWood, lod) * (leafTriangles ? 1 : 2) : Infinity;
    yield* addWood(builder, wood, lod, system.sides, budget);
    finestWood ||= builder.triangleCount - leafTriangles;
    if (!lods.includes(lod)) continue;
    levels.push({
      mesh: yield* builder.finish(size, size, 1, leafTriangles),
      leafTriangles,
      isSolid: system.leaves === "single",
    });
  }
  return levels;
}

/** Throws for an L-system that would have no triangles. */
export function checkDrawn(plan: LSystemPlan): LSystemPlan {
  if (plan.steps.length > 0 || (plan.leaves.length > 0 && plan.leafSize > 0)) return plan;
  throw new WorldError("invalid-argument", 'It draws nothing: its word has no "F", no "G" and no leaf.');
}
