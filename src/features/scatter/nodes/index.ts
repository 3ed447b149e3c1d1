/** The table of the point graph's operators. */
import type * as v from "valibot";
import { requireHook } from "../../../terrain/feature.js";
import type { PlacementOperator } from "../../placement/nodes.js";
import { MOVE_SLACK, POINTWISE, type Need, type NodeContext, type NodeRunner } from "../node.js";
import { blueNoiseSchema, compileBlueNoise } from "./blue-noise.js";
import { clusterSchema, type ClusterNode } from "./cluster.js";
import { customNodeSchema, type CustomNode } from "./custom.js";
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
import { placeNodeSchema } from "./place.js";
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
import { splineNodeSchema } from "./spline.js";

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
  | ClusterNode
  | PlacementOperator;

export type NodeCompilers = {
  readonly [Op in Operator["op"]]?: (node: Extract<Operator, { op: Op }>, context: NodeContext) => NodeRunner;
};

/** Other features have the rest. */
const COMPILERS: NodeCompilers = {
  grid: compileGrid,
  jitter: compileJitter,
  blueNoise: compileBlueNoise,
  layer: compileLayerNode,
  filter: compileFilter,
  density: compileDensity,
  remap: compileRemap,
  thin: compileThin,
  union: compileUnion,
  intersection: compilePair,
  difference: compilePair,
  prune: compilePrune,
  asset: compileAsset,
  vary: compileVary,
  align: compileAlign,
  attribute: compileAttribute,
};

export function compileNode(node: Operator, context: NodeContext): NodeRunner {
  const { features } = context.terrain.recipe;
  const compile = COMPILERS[node.op] ?? requireHook(features, node.op, ({ nodes }) => nodes?.[node.op]);
  return compile(node as never, context);
}

/** `input` counts the node's inputs. */
export function needOf(node: Operator, input: number): Need {
  if ("needs" in node) return node.needs?.[input] ?? POINTWISE;
  if (node.op === "cluster") return { margin: node.reach ?? node.radius, allRanks: false };
  if (node.op === "custom" && node.reach) return { margin: node.reach + 2 * MOVE_SLACK, allRanks: false };
  if (node.op === "prune") return { margin: node.distance, allRanks: true };
  const distance = input === 1 && "distance" in node ? node.distance : undefined;
  return distance === undefined ? POINTWISE : { margin: distance, allRanks: true };
}
