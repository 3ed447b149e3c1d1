import * as v from "valibot";
import { fields, finiteNumber, hexColor, integerIn, numberIn, oneOf } from "../../base/schema.js";
import { advanced } from "../generator.js";

export const TREE_SPECIES = ["broadleaf", "conifer", "palm", "dead", "bush"] as const;
const LEAF_KINDS = ["none", "sprays", "cards", "blobs", "clusters", "needles", "fronds"] as const;
export type LeafKind = (typeof LEAF_KINDS)[number];

const share = () => numberIn(0, 1);
const bend = () => numberIn(-3, 3);

export const treeSchema = fields({
  /** Gives the other keys their defaults. */
  species: v.optional(oneOf(TREE_SPECIES), "broadleaf"),
  /** Another seed is another specimen. */
  seed: v.optional(finiteNumber(), 0),
  /** "weberPenn" grows branches in levels, by counts and angles. "spaceColonization" grows them toward points that fill the crown. */
  skeleton: v.optional(oneOf(["weberPenn", "spaceColonization"]), "weberPenn"),
  /**
   * "sprays" are tufts of pictures of leafy twigs, and "cards" are loose ones. "blobs" are ellipsoids, and "clusters" hold single
   * leaves: these two have no transparency. "needles" and "fronds" follow each twig. Default: the species's.
   */
  leaves: v.optional(oneOf(LEAF_KINDS)),
  /** Of its top, in metres. The default sizes follow it. Default: the species's. */
  height: v.optional(numberIn(0.05, 120)),
  /** sRGB, of the leaves. Default: the species's. */
  color: v.optional(hexColor()),
  /** sRGB, of the bark. Default: the species's. */
  accent: v.optional(hexColor()),
  /** The bark's pattern. Default: the species's. */
  bark: v.optional(oneOf(["furrowed", "scaly", "ringed"])),

  /** In metres, above its flared foot. It is at most a fifth of the height. Default: the species's. */
  trunkRadius: v.optional(numberIn(0.001, 5)),
  /** The share of the trunk's radius that is gone at its top. Space colonisation ignores it. Default: the species's. */
  trunkTaper: v.optional(advanced(numberIn(0, 0.98))),
  /** About how far the trunk leans, in radians, before it turns up again. Default: the species's. */
  trunkCurve: v.optional(numberIn(0, 1.2)),
  /** In metres: about how long the longest branches are. It is at most twice the height. Default: the species's. */
  crownRadius: v.optional(numberIn(0.01, 60)),
  /** The share of the height under the first branch. Default: the species's. */
  crownStart: v.optional(numberIn(0, 0.9)),
  /** How much larger the lower limbs are: 0 is a round crown, and 1 is a cone. Default: the species's. */
  crownTaper: v.optional(share()),
  /** At 1 the trunk runs to the top. At 0 it ends at the first fork, and the upper limbs take over. Default: the species's. */
  apicalDominance: v.optional(share()),
  /** The most in a branch. Straight runs are joined again. Default: the species's, or one for each step of space colonisation. */
  segments: v.optional(advanced(integerIn(1, 24))),
  /** How far the first half of a branch bends toward the ground, in radians. Default: the species's. */
  branchCurve: v.optional(bend()),
  /** The same for its second half. Under 0, the tip lifts. Default: the species's. */
  backCurve: v.optional(bend()),
  /** How far the trunk and the branches wander at random. Default: the species's. */
  gnarl: v.optional(numberIn(0, 5)),
  /** How far a whole branch turns toward the sky, in radians. Default: the species's. */
  tropism: v.optional(bend()),
  /** How far the ends of branches hang, as a willow's do. Default: the species's. */
  droop: v.optional(numberIn(0, 6)),
  /** The length of a branch over that of its parent. Default: the species's. */
  lengthFalloff: v.optional(numberIn(0.1, 1.2)),
  /** The radius of a branch over that of its parent. At 0, Weber–Penn branches have no wood. Default: the species's. */
  radiusFalloff: v.optional(numberIn(0, 0.85)),

  /** Weber–Penn: how many levels of branches the trunk bears. Default: the species's. */
  levels: v.optional(integerIn(0, 5)),
  /** Weber–Penn: branches on the trunk. Default: the species's. */
  branchCount: v.optional(integerIn(1, 200)),
  /** Weber–Penn: branches on each branch. Default: the species's. */
  twigCount: v.optional(integerIn(1, 30)),
  /** Weber–Penn: between the lowest branch and the trunk, in radians. Default: the species's. */
  branchAngle: v.optional(numberIn(0.1, 3)),
  /** Weber–Penn: the same for the highest branch. Twigs take the mean of the two. Default: the species's. */
  topAngle: v.optional(numberIn(0.1, 3)),
  /** Weber–Penn: how far an angle may differ at random, in radians. Default: the species's. */
  angleVariation: v.optional(share()),
  /** Weber–Penn: the turn around the parent from one branch to the next, in radians. Default: the golden angle, 2.4. */
  phyllotaxis: v.optional(numberIn(0, 6.3)),

  /** Space colonisation: how many points in the crown draw branches. */
  attractors: v.optional(integerIn(1, 5000), 260),
  /** Space colonisation: the most steps that a branch may grow. */
  iterations: v.optional(advanced(integerIn(1, 300)), 80),
  /** Space colonisation: the length of a step, as a share of the height. */
  step: v.optional(advanced(numberIn(0.005, 0.2)), 0.035),
  /** Space colonisation: from how many steps away a point draws a branch. */
  influenceRadius: v.optional(advanced(numberIn(1, 100)), 20),
  /** Space colonisation: a point is used up when a branch comes within this many steps. */
  killRadius: v.optional(advanced(numberIn(0.5, 10)), 1.4),
  /** Space colonisation: how much a branch keeps its heading. */
  inertia: v.optional(advanced(numberIn(0, 0.95)), 0.35),
  /** Space colonisation: the greatest turn in one step, in radians. */
  maxTurn: v.optional(advanced(numberIn(0, 3.2)), 0.6),
  /** Space colonisation: the greatest angle between a branch and its own first step, in radians. */
  maxTotalTurn: v.optional(advanced(numberIn(0, 3.2)), 1.4),
  /** Space colonisation: the most shoots from one joint, with the one that leads on. */
  maxChildren: v.optional(advanced(integerIn(2, 6)), 2),

  /**
   * In metres: the length of a spray, a card or a cluster's leaf, the radius of a blob, or the width of the longest bough or frond.
   * Default: what suits the crown and the kind of leaves.
   */
  leafSize: v.optional(numberIn(0.005, 10)),
  /** Multiplies the number of tufts, cards, blobs, clusters or sprays of needles. Only 0 changes fronds. */
  leafDensity: v.optional(numberIn(0, 50), 1),
  /** The share of each twig that is bare. Default: the species's. */
  foliageStart: v.optional(share()),
  /** The share of the twigs that bear leaves at the bottom of the crown. */
  lowerCoverage: v.optional(share(), 1),
  /** The same at its top. */
  upperCoverage: v.optional(share(), 1),

  /** The most clusters, at a `leafDensity` of 1. */
  clusterCount: v.optional(advanced(integerIn(1, 500)), 120),
  /** As a share of the crown's radius. */
  clusterRadius: v.optional(advanced(numberIn(0.02, 1)), 0.3),
  /** The least distance between two clusters, in their radii. */
  clusterSeparation: v.optional(advanced(numberIn(0, 3)), 0.55),
  /** Planes of leaves that are turned about a cluster's y axis. */
  clusterPlanes: v.optional(advanced(integerIn(1, 24)), 10),
  /** Level planes that close a cluster above and below. */
  clusterCaps: v.optional(advanced(integerIn(0, 4)), 2),
  /** How far the planes lean from upright, in radians. The default is 26°. */
  clusterTilt: v.optional(advanced(numberIn(0, 1.6)), 0.4538),
  /** Multiplies `leafSize` in a cluster. */
  leafScale: v.optional(advanced(numberIn(0.1, 3)), 0.85),
  /** The least distance between the leaves of a plane, in their lengths. */
  leafSpacing: v.optional(advanced(numberIn(0.2, 4)), 0.8),
  /** The most leaves in a plane. Where more would fit, their spacing widens. */
  leavesPerPlane: v.optional(advanced(integerIn(1, 100)), 28),

  /** Around the trunk. Thinner limbs have fewer. Default: the species's. */
  sides: v.optional(advanced(integerIn(3, 32))),
  /** Leaves out the thinnest limbs, so that the finest level's wood has no more triangles than this. Default: every limb is drawn. */
  woodTriangles: v.optional(advanced(integerIn(50, 1_000_000))),
  /** The level of detail, where 0 is the finest. */
  lod: v.optional(advanced(integerIn(0, 2)), 0),
});

/** What `growTree` and the generator "tree" take. */
export type TreeOptions = v.InferInput<typeof treeSchema>;
export type TreeSettings = Omit<v.InferOutput<typeof treeSchema>, "lod">;
