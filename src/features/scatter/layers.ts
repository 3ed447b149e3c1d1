/** Scatter as a definition states it: layers, which are short rules or lists of nodes, and subgraphs. */
import * as v from "valibot";
import { isPlainJson } from "../../base/plain-json.js";
import { fields, flag, kinds, listOf, name, numberIn, recordOf } from "../../base/schema.js";
import { cornersSchema } from "../../terrain/mask-schema.js";
import { FEATURES } from "../../world/feature-table.js";
import type { PLACEMENT_SCHEMAS } from "../placement/nodes.js";
import { inputEntry, nodeOf } from "./node.js";
import { assetChoiceSchema, varyEntries } from "./nodes/dressing.js";
import { conditionEntries } from "./nodes/filters.js";
import { OPERATOR_SCHEMAS } from "./nodes/index.js";
import { densitySchema, spacingSchema } from "./nodes/samplers.js";
import { distanceSchema } from "./nodes/sets.js";

const MAX_LAYERS = 64;
const MAX_NODES = 256;
const MAX_PARAMETERS = 64;
const MAX_JSON_DEPTH = 8;

/** With a spacing it is blue noise, and with a density alone it is jittered. */
const samplingEntries = {
  /** Metres that points keep apart, as blue noise. Without it they are jittered, and `density` is needed. */
  spacing: v.optional(spacingSchema),
  /** Points per square metre, before any filter. */
  density: v.optional(densitySchema),
};

/** What can be checked only once a subgraph's parameters are filled in. */
const jsonSchema = v.pipe(
  v.unknown(),
  v.check((value) => isPlainJson(value, MAX_JSON_DEPTH, false), "must be plain JSON, without null."),
  v.transform((value): unknown => JSON.parse(JSON.stringify(value))),
);
const parametersSchema = v.optional(
  recordOf(jsonSchema, MAX_PARAMETERS, "an object of names and values"),
  {},
);

/** The last five stand for several operators. */
const OWN_SCHEMAS = [
  ...OPERATOR_SCHEMAS,
  /** Makes points inside a polygon. */
  nodeOf("polygon", {
    /** Its corners. */
    points: cornersSchema,
    ...samplingEntries,
  }),
  /** Makes points, and passes them through a `filter`. */
  nodeOf("mask", { ...conditionEntries, ...samplingEntries }),
  /** Drops the points that are near to one of another layer. */
  nodeOf("exclude", {
    ...inputEntry,
    /** That layer's name. */
    layer: name(),
    /** How near. */
    distance: distanceSchema,
  }),
  /** Replaces each point with the parts of one of the definition's `prefabs`, turned and scaled as the point is. */
  nodeOf("prefab", {
    ...inputEntry,
    /** Its name. */
    prefab: name(),
  }),
  /** Runs one of the definition's `subgraphs`. */
  nodeOf("subgraph", {
    ...inputEntry,
    /** Its name. */
    graph: name(),
    /** Sets its parameters, to values of their defaults' types. */
    with: parametersSchema,
  }),
] as const;

/** Without the feature "placement", its ops are still there, so that a message can list them. */
export function nodeSchemaOf(
  placing = FEATURES.placement.nodes?.map((op) => nodeOf(op, {})) as unknown as typeof PLACEMENT_SCHEMAS,
) {
  return kinds("op", [...OWN_SCHEMAS, ...placing]);
}

export type NodeSchema = ReturnType<typeof nodeSchemaOf>;

/** One of the `nodes` of a scatter layer. */
export type PointNode = v.InferInput<NodeSchema>;
export type ResolvedNode = v.InferOutput<NodeSchema>;

const layerEntries = {
  /** Unique. It names the layer's random streams and its items. */
  name: name(),
  /** Items that are not drawn are announced within this many metres of a source. */
  range: v.optional(numberIn(1, 4096), 100),
  /** Keeps the items that water covers. Default false. */
  underwater: v.optional(flag()),
  /** Whether its items may stand on sites and plots. Default: all but plants, and all that a `place` node gives. A plant is an asset with a recipe, or whose `kind` is given as "tree" or "cover". */
  onSites: v.optional(flag()),
};
const ruleSchema = fields({
  ...layerEntries,
  /** An asset's name, or an object of names and weights. Default: the layer's name. */
  asset: v.optional(assetChoiceSchema),
  ...samplingEntries,
  ...conditionEntries,
  /** Other layers' names, and how far to keep from their items. */
  avoid: v.optional(recordOf(distanceSchema, MAX_LAYERS, "an object of layers' names and distances")),
  ...varyEntries,
  /** How far items lean square to the generated ground. */
  align: v.optional(numberIn(0, 1)),
});

export function scatterSchemaOf(nodeSchema: NodeSchema) {
  const graphSchema = fields({
    ...layerEntries,
    /** Each reads the one before it, and the last gives the layer's items. */
    nodes: listOf(nodeSchema, 1, MAX_NODES),
  });
  const layerSchema = v.lazy((input) =>
    typeof input === "object" && input !== null && "nodes" in input ? graphSchema : ruleSchema,
  );
  return listOf(layerSchema, 0, MAX_LAYERS);
}

/** One entry of a definition's `scatter`: a rule, or a list of nodes. */
export type ScatterLayer = v.InferInput<ReturnType<typeof scatterSchemaOf>>[number];
/** A scatter layer with its defaults filled in. */
export type ResolvedScatterLayer = v.InferOutput<ReturnType<typeof scatterSchemaOf>>[number];

const subgraphSchema = fields({
  /** Unique. A `subgraph` node calls it by this. */
  name: name(),
  /** Names and their defaults. In its nodes, a value of "$name" stands for one. */
  parameters: parametersSchema,
  /** As a layer's. The input "input" names the points that the call reads. */
  nodes: listOf(jsonSchema, 1, MAX_NODES),
});

/** One entry of a definition's `subgraphs`. */
export type Subgraph = v.InferInput<typeof subgraphSchema>;
/** A subgraph with its defaults filled in. */
export type ResolvedSubgraph = v.InferOutput<typeof subgraphSchema>;

export const subgraphsSchema = listOf(subgraphSchema, 0, MAX_LAYERS);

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
