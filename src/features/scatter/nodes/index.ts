/** The table of the point graph's operators. */
import type * as v from "valibot";
import { POINTWISE, type Need, type NodeContext, type NodeRunner } from "../node.js";
import { blueNoiseSchema, compileBlueNoise } from "./blue-noise.js";
import { clusterSchema, compileCluster, type ClusterNode } from "./cluster.js";
import { compileCustom, customNodeSchema, MOVE_SLACK, type CustomNode } from "./custom.js";
import {
  alignSchema,
  assetNodeSchema,
  attributeSchema,
  compileAlign,
  compileAsset,
  compileAttribute,
  compileVary,
  varySchema,
} from "./dressing.js";
import {
  compileDensity,
  compileFilter,
  compileRemap,
  compileThin,
  densityNodeSchema,
  filterSchema,
  remapSchema,
  thinSchema,
} from "./filters.js";
import { compilePlaceNode, placeNodeSchema } from "./place.js";
import { compileGrid, compileJitter, gridSchema, jitterSchema } from "./samplers.js";
import {
  compileLayerNode,
  compilePair,
  compilePrune,
  compileUnion,
  differenceSchema,
  intersectionSchema,
  layerNodeSchema,
  pruneSchema,
  unionSchema,
} from "./sets.js";
import { splineNodeSchema, splineSamplerOf } from "./spline.js";

export const OPERATOR_SCHEMAS = [
  gridSchema,
  jitterSchema,
  blueNoiseSchema,
  splineNodeSchema,
  placeNodeSchema,
  layerNodeSchema,
  filterSchema,
  densityNodeSchema,
  remapSchema,
  thinSchema,
  unionSchema,
  intersectionSchema,
  differenceSchema,
  pruneSchema,
  clusterSchema,
  assetNodeSchema,
  varySchema,
  alignSchema,
  attributeSchema,
  customNodeSchema,
] as const;

export type Operator =
  | Exclude<v.InferOutput<(typeof OPERATOR_SCHEMAS)[number]>, { op: "custom" | "cluster" }>
  | CustomNode
  | ClusterNode;

const COMPILERS: {
  [Op in Operator["op"]]: (node: Extract<Operator, { op: Op }>, context: NodeContext) => NodeRunner;
} = {
  grid: compileGrid,
  jitter: compileJitter,
  blueNoise: compileBlueNoise,
  spline: (node, context) => splineSamplerOf(context.terrain.recipe.features).compile(node, context),
  place: compilePlaceNode,
  layer: compileLayerNode,
  filter: compileFilter,
  density: compileDensity,
  remap: compileRemap,
  thin: compileThin,
  union: compileUnion,
  intersection: compilePair,
  difference: compilePair,
  prune: compilePrune,
  cluster: compileCluster,
  asset: compileAsset,
  vary: compileVary,
  align: compileAlign,
  attribute: compileAttribute,
  custom: compileCustom,
};

export function compileNode(node: Operator, context: NodeContext): NodeRunner {
  return (COMPILERS[node.op] as (node: Operator, context: NodeContext) => NodeRunner)(node, context);
}

/** `input` counts the node's inputs. */
export function needOf(node: Operator, input: number): Need {
  if (node.op === "cluster") return { margin: node.reach ?? node.radius, allRanks: false };
  if (node.op === "custom" && node.reach) return { margin: node.reach + 2 * MOVE_SLACK, allRanks: false };
  if (node.op === "prune") return { margin: node.distance, allRanks: true };
  const distance = input === 1 && "distance" in node ? node.distance : undefined;
  return distance === undefined ? POINTWISE : { margin: distance, allRanks: true };
}
