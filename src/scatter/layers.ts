/** Scatter as a definition states it: layers, which are short rules or lists of nodes, and subgraphs. */
import * as v from "valibot";
import { WorldError } from "../math/errors.js";
import { fields, flag, kinds, listOf, name, numberIn, recordOf } from "../math/schema.js";
import { cornersSchema } from "../terrain/mask-schema.js";
import { inputEntry, nodeOf } from "./node.js";
import { assetChoiceSchema, varyEntries } from "./nodes/dressing.js";
import { conditionEntries } from "./nodes/filters.js";
import { OPERATOR_SCHEMAS } from "./nodes/index.js";
import { densitySchema, spacingSchema } from "./nodes/samplers.js";
import { distanceSchema } from "./nodes/sets.js";

export const MAX_LAYERS = 64;
const MAX_NODES = 256;
const MAX_PARAMETERS = 64;
const MAX_JSON_DEPTH = 8;

/** With a spacing it is blue noise, and with a density alone it is jittered. */
const samplingEntries = { spacing: v.optional(spacingSchema), density: v.optional(densitySchema) };

function isJson(value: unknown, depth = 0): boolean {
  if (typeof value !== "object")
    return ["string", "boolean"].includes(typeof value) || Number.isFinite(value);
  return (
    value !== null && depth < MAX_JSON_DEPTH && Object.values(value).every((part) => isJson(part, depth + 1))
  );
}

/** What can be checked only once a subgraph's parameters are filled in. */
const jsonSchema = v.pipe(
  v.unknown(),
  v.check((value) => isJson(value), "must be plain JSON, without null."),
  v.transform((value): unknown => JSON.parse(JSON.stringify(value))),
);
const parametersSchema = v.optional(
  recordOf(jsonSchema, MAX_PARAMETERS, "an object of names and values"),
  {},
);

/** The last four stand for several operators. */
export const nodeSchema = kinds("op", [
  ...OPERATOR_SCHEMAS,
  nodeOf("polygon", { points: cornersSchema, ...samplingEntries }),
  nodeOf("mask", { ...conditionEntries, ...samplingEntries }),
  nodeOf("exclude", { ...inputEntry, layer: name(), distance: distanceSchema }),
  nodeOf("subgraph", { ...inputEntry, graph: name(), with: parametersSchema }),
]);

/** One node of a point graph. */
export type PointNode = v.InferInput<typeof nodeSchema>;
export type ResolvedNode = v.InferOutput<typeof nodeSchema>;

export const nodesSchema = listOf(nodeSchema, 1, MAX_NODES);

const layerEntries = {
  name: name(),
  range: v.optional(numberIn(1, 4096), 100),
  underwater: v.optional(flag()),
};
const graphLayerSchema = fields({ ...layerEntries, nodes: nodesSchema });
const ruleSchema = fields({
  ...layerEntries,
  /** Default: the layer's name. */
  asset: v.optional(assetChoiceSchema),
  ...samplingEntries,
  ...conditionEntries,
  /** Other layers' names, and how far to keep from their items. */
  avoid: v.optional(recordOf(distanceSchema, MAX_LAYERS, "an object of layers' names and distances")),
  ...varyEntries,
  align: v.optional(numberIn(0, 1)),
});

const layerSchema = v.lazy((input) =>
  typeof input === "object" && input !== null && "nodes" in input ? graphLayerSchema : ruleSchema,
);

/** One entry of a definition's `scatter`. */
export type ScatterLayer = v.InferInput<typeof layerSchema>;
export type ResolvedScatterLayer = v.InferOutput<typeof layerSchema>;

export const scatterSchema = listOf(layerSchema, 0, MAX_LAYERS);

const subgraphSchema = fields({
  name: name(),
  /** With their defaults. In its nodes, a value of "$name" stands for one. */
  parameters: parametersSchema,
  nodes: listOf(jsonSchema, 1, MAX_NODES),
});

/** One entry of a definition's `subgraphs`. */
export type Subgraph = v.InferInput<typeof subgraphSchema>;
export type ResolvedSubgraph = v.InferOutput<typeof subgraphSchema>;

export const subgraphsSchema = listOf(subgraphSchema, 0, MAX_LAYERS);

export function nodeError(path: string, fault: string): WorldError {
  return new WorldError("invalid-definition", `The node ${JSON.stringify(path)} ${fault}`);
}

/** The nodes that a layer stands for. */
export function nodesOf(layer: ResolvedScatterLayer): ResolvedNode[] {
  if ("nodes" in layer) return layer.nodes;
  const { asset, spacing, density, where, materials, avoid = {}, align } = layer;
  const { rotation = [0, 2 * Math.PI], tilt, scale, tint, brightness } = layer;
  const nodes: (ResolvedNode | false)[] = [
    { op: "mask", name: "points", spacing, density, where, materials },
    ...Object.entries(avoid).map(([layer, distance]) => ({ op: "exclude" as const, layer, distance })),
    asset !== undefined && { op: "asset", asset },
    { op: "vary", rotation, tilt, scale, tint, brightness },
    align !== undefined && { op: "align", amount: align },
  ];
  return nodes.filter((node) => node !== false);
}
