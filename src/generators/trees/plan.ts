/** From a tree's options to what grows it. */
import { invalidArgument } from "../../base/arguments.js";
import { specimenOf } from "../plants/grow.js";
import { fronds } from "../plants/leaves/fronds.js";
import { needles } from "../plants/leaves/needles.js";
import { sprays } from "../plants/leaves/sprays.js";
import { RECIPE_DEFAULTS, type PlantShape } from "../plants/shape.js";
import { broadleaf, bush, conifer, dead, palm } from "../plants/species.js";
import type { Branch, Habit, Leaves, Tree } from "../plants/tree.js";
import { growWeberPenn } from "../plants/weber-penn.js";
import { createRandom, lerp } from "../vector.js";
import { colonize } from "./colonize.js";
import { blobs } from "./leaves/blobs.js";
import { cards, CARDS_PER_TUFT } from "./leaves/cards.js";
import { clustersOf } from "./leaves/clusters.js";
import { checkCount } from "./limits.js";
import type { LeafKind, TreeSettings } from "./schema.js";

const MAX_SEGMENTS = 100_000;
const MAX_LEAF_TRIANGLES = 1_000_000;

export const SPECIES = { broadleaf, conifer, palm, dead, bush };
const SPECIES_LEAVES = {
  broadleaf: "sprays",
  conifer: "needles",
  palm: "fronds",
  dead: "none",
  bush: "sprays",
} as const;

export interface Canopy {
  readonly leaves?: Leaves;
  /** The default `leafSize` on a crown of 84 tufts, as a share of its radius. */
  readonly size: number;
  /** It has no transparency. */
  readonly isSolid?: boolean;
  /** No more than this, at the finest level. */
  readonly triangles: (habit: Habit, twigs: number) => number;
}

function canopyOf(kind: LeafKind, settings: TreeSettings): Canopy {
  const { leafDensity, clusterCount, clusterPlanes, clusterCaps, leavesPerPlane } = settings;
  const perTuft = (count: number) => (habit: Habit) => count * habit.tufts * leafDensity;
  const clusterTriangles = 2 * clusterCount * leafDensity * (clusterPlanes + clusterCaps) * leavesPerPlane;
  const canopies: Record<LeafKind, Canopy> = {
    none: { size: 1, triangles: () => 0 },
    sprays: { leaves: sprays, size: 0.18, triangles: perTuft(24) },
    cards: { leaves: cards, size: 0.21, triangles: perTuft(2 * CARDS_PER_TUFT) },
    blobs: { leaves: blobs, size: 0.24, isSolid: true, triangles: perTuft(70) },
    clusters: { leaves: clustersOf(settings), size: 0.07, isSolid: true, triangles: () => clusterTriangles },
    needles: { leaves: needles, size: 0.64, triangles: (_, twigs) => twigs * (24 * leafDensity + 4) },
    fronds: { leaves: fronds, size: 0.34, triangles: (_, twigs) => 32 * twigs },
  };
  return canopies[kind];
}

const isTufted = (kind: LeafKind) => kind !== "needles" && kind !== "fronds";

/** Takes the leaves off some twigs, by the height of their tips. Gives how many keep them. */
function stripTwigs(twigs: readonly Branch[], { seed, lowerCoverage, upperCoverage }: TreeSettings): number {
  const random = createRandom(seed, "coverage");
  const heights = twigs.map(({ points }) => points[points.length - 1].y);
  const [low, high] = [heights.reduce((a, b) => Math.min(a, b)), heights.reduce((a, b) => Math.max(a, b))];
  twigs.forEach((twig, index) => {
    twig.isTwig = random() < lerp(lowerCoverage, upperCoverage, (heights[index] - low) / (high - low) || 0);
  });
  return twigs.filter(({ isTwig }) => isTwig).length;
}

export function shapeOf(settings: TreeSettings): PlantShape {
  const { species: recipe, seed } = settings;
  const usual = RECIPE_DEFAULTS[recipe];
  const { height = usual.height, color = usual.color, accent = usual.accent } = settings;
  return { recipe, seed, height, color, accent };
}

function habitOf(settings: TreeSettings, height: number, kind: LeafKind, { size }: Canopy): Habit {
  const species: Habit = SPECIES[settings.species];
  const shareOf = (key: "trunkRadius" | "crownRadius", most: number): number => {
    const metres = settings[key];
    if (metres === undefined) return species[key];
    if (metres > most * height)
      throw invalidArgument(key, `at most ${most} times the height of ${height}`, metres);
    return metres / height;
  };
  const crownRadius = shareOf("crownRadius", 2);
  const isUsual = kind === SPECIES_LEAVES[settings.species];
  const usualSize = isUsual ? species.leafSize : size * (isTufted(kind) ? Math.sqrt(84 / species.tufts) : 1);
  const given = Object.entries(settings).filter(([key, value]) => key in species && value !== undefined);
  return {
    ...species,
    // A palm's branches are the midribs of its fronds. Other leaves need wood to hold them.
    ...(!isUsual && { radiusFalloff: species.radiusFalloff || 0.3 }),
    ...(Object.fromEntries(given) as Partial<Habit>),
    trunkRadius: shareOf("trunkRadius", 0.2),
    crownRadius,
    leafSize: settings.leafSize === undefined ? usualSize : settings.leafSize / height / crownRadius,
  };
}

/** Grows the skeleton. Every limit is checked here, before any mesh is built. */
export function* planTree(settings: TreeSettings): Generator<void, { tree: Tree; canopy: Canopy }> {
  const specimen = specimenOf(shapeOf(settings));
  const kind = settings.leaves ?? SPECIES_LEAVES[settings.species];
  const canopy = canopyOf(kind, settings);
  const habit = habitOf(settings, specimen.shape.height, kind, canopy);
  const isColonized = settings.skeleton === "spaceColonization";
  if (!isColonized) {
    let stems = 0;
    for (let level = 0; level < habit.levels; level++) stems += habit.branchCount * habit.twigCount ** level;
    checkCount(
      stems * habit.segments,
      MAX_SEGMENTS,
      "segments",
      "levels, branchCount, twigCount or segments",
    );
  }
  const limbs = yield* isColonized ? colonize(specimen, habit, settings) : growWeberPenn(specimen, habit);
  const twigs = limbs.filter(({ isTwig }) => isTwig);
  const covered = stripTwigs(twigs, settings);
  const triangles = canopy.triangles(habit, covered);
  checkCount(
    triangles,
    MAX_LEAF_TRIANGLES,
    "triangles of leaves",
    "leafDensity, or the number of twigs or clusters",
  );
  // Fewer twigs bear fewer tufts, so those that remain are no denser.
  const leafDensity = habit.leafDensity * (isTufted(kind) ? covered / twigs.length : 1);
  const tree = { ...specimen, habit: { ...habit, leafDensity }, limbs };
  return { tree, canopy: covered && leafDensity ? canopy : canopyOf("none", settings) };
}
