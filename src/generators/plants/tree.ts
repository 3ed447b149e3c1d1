/** The one tree generator: a skeleton of limbs, dressed in leaves and bark. It works at a height of about 1. */
import { lengthOf, type Vec3 } from "../../base/geometry.js";
import { clamp, createRandom, type Random } from "../vector.js";
import { PlantBuilder, type Specimen } from "./builder.js";
import { REGIONS } from "./regions.js";
import { addWood, type Limb } from "./wood.js";

/** How a tree grows. `TreeOptions` explains the keys. Here, radii are shares of the height. */
export interface Habit {
  readonly trunkRadius: number;
  readonly trunkTaper: number;
  readonly trunkCurve: number;
  readonly crownRadius: number;
  readonly crownStart: number;
  readonly crownTaper: number;
  readonly levels: number;
  readonly branchCount: number;
  readonly twigCount: number;
  readonly branchAngle: number;
  readonly topAngle: number;
  readonly angleVariation: number;
  readonly phyllotaxis: number;
  readonly apicalDominance: number;
  readonly segments: number;
  readonly branchCurve: number;
  readonly backCurve: number;
  readonly gnarl: number;
  readonly tropism: number;
  readonly droop: number;
  readonly lengthFalloff: number;
  readonly radiusFalloff: number;
  /** A share of the crown's radius. */
  readonly leafSize: number;
  readonly leafDensity: number;
  readonly foliageStart: number;
  readonly sides: number;
  readonly bark: "furrowed" | "scaly" | "ringed";
  /** How many tufts of sprays it has at a `leafDensity` of 1. */
  readonly tufts: number;
  /** In a tuft, at each level of detail. */
  readonly cards: readonly number[];
  /** The most that its recipe has at each level of detail. */
  readonly triangles: readonly number[];
}

/** A limb with what its leaves need to know. */
export interface Branch extends Limb {
  readonly length: number;
  /** Where it starts in the crown, from 0 at the bottom to 1 at the top. */
  readonly along: number;
  /** It bears leaves. */
  isTwig: boolean;
}

export interface Tree extends Specimen {
  readonly habit: Habit;
  /** The trunk first, and each after its parent. */
  readonly limbs: readonly Branch[];
}

/** Adds one level of detail. `tree.random` starts afresh for each level, and `detail` is for what only this level has. */
export type Leaves = (mesh: PlantBuilder, tree: Tree, lod: number, detail: Random) => Generator<void, void>;

/** In metres. A little more than the two that a collider counts on, because the fit to the height may lower it. */
const UPRIGHT = 2.3;

/** The height up to which the trunk stands on the origin. */
export const uprightOf = ({ shape }: Specimen) => Math.min(UPRIGHT / shape.height, 0.5);

/** Falls off toward the middle of the crown and toward its underside. */
export function lightIn({ crownRadius, crownStart }: Habit, { x, y, z }: Vec3): number {
  const height = (2 * (y - crownStart)) / (1 - crownStart) - 0.9;
  const depth = lengthOf(x / crownRadius, height, z / crownRadius);
  return clamp(0.22 + 0.8 * depth + 0.2 * height, 0.4, 1.15);
}

/** One level of detail. `woodTriangles` gives the wood's share from what the leaves have used. */
export function* buildTree(
  tree: Tree,
  leaves: Leaves | undefined,
  lod: number,
  woodTriangles: (used: number) => number,
): Generator<void, PlantBuilder> {
  const { habit, shape } = tree;
  const mesh = new PlantBuilder();
  const random = createRandom(shape.seed, "leaves");
  if (leaves) yield* leaves(mesh, { ...tree, random }, lod, createRandom(shape.seed, "detail"));
  const wood = {
    limbs: tree.limbs,
    color: tree.accent,
    bark: REGIONS[`${habit.bark}Bark`],
    girth: habit.trunkRadius,
    chest: Math.min(0.6 * uprightOf(tree), 4 * habit.trunkRadius, habit.crownStart + 0.01),
    lightAt: (point: Vec3) => (leaves ? clamp(lightIn(habit, point) + 0.15) : 1),
  };
  yield* addWood(mesh, wood, lod, habit.sides, woodTriangles(mesh.triangleCount));
  return mesh;
}
