/** Compound objects. A prefab is unfolded into ordinary nodes, so each of its parts is an item like any other. */
import * as v from "valibot";
import { fields, integerIn, listOf, name, numberIn } from "../../base/schema.js";
import { MAX_CHILDREN, spanOf } from "../scatter/node.js";
import { offsetSchema, placementEntries } from "../scatter/nodes/cluster.js";
import { assetChoiceSchema, varyEntries } from "../scatter/nodes/dressing.js";
import type { Operator } from "../scatter/nodes/index.js";

const MAX_PREFABS = 256;
const MAX_PARTS = 256;
const MAX_MARKERS = 256;

const partSchema = fields({
  /** Unique in its prefab. It is part of its items' ids. Default: its asset's name, as in "tent" and then "tent2". */
  name: v.optional(name()),
  /** An asset's name, or an object of names and weights. */
  asset: assetChoiceSchema,
  ...placementEntries,
  /** The least and the most items. */
  count: v.optional(spanOf(integerIn(0, MAX_CHILDREN)), () => [1, 1]),
  /** How far from its offset they may lie. */
  radius: v.optional(numberIn(0, 1024), 0),
  ...varyEntries,
  /** How far its items lean square to the generated ground. */
  align: v.optional(numberIn(0, 1)),
});

const markerSchema = fields({
  /** What it stands for, such as "guard". */
  role: name(),
  /** From the prefab's middle, in its own frame. Its y counts from the ground there. */
  offset: offsetSchema,
});

const prefabSchema = fields({
  /** Unique. A `prefab` node, or the `build` of a rule of places, names it by this. */
  name: name(),
  /** What it consists of. */
  parts: listOf(partSchema, 1, MAX_PARTS),
  /** Points that a place which is built of it lists as its `markers`. */
  markers: v.optional(listOf(markerSchema, 0, MAX_MARKERS)),
});

/** One entry of a definition's `prefabs`. */
export type PrefabDefinition = v.InferInput<typeof prefabSchema>;
/** A prefab with its defaults filled in. */
export type ResolvedPrefab = v.InferOutput<typeof prefabSchema>;

export const prefabsSchema = listOf(prefabSchema, 0, MAX_PREFABS);

/** The operators that make one part out of the prefab's points, each reading the one before. */
export function operatorsOf(part: ResolvedPrefab["parts"][number]): Operator[] {
  const { count, radius, offset, chance, rigid, asset, rotation, tilt, scale, tint, brightness, align } =
    part;
  return [
    { op: "cluster", count, radius, offset, chance, rigid },
    { op: "asset", asset },
    { op: "vary", rotation, tilt, scale, tint, brightness },
    ...(align === undefined ? [] : [{ op: "align" as const, amount: align }]),
  ];
}
