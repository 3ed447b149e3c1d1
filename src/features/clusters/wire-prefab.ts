/** Unfolds a `prefab` node into the operators of its parts, and their union. */
import { describe } from "../../base/errors.js";
import { namesOf } from "../../base/order-nodes.js";
import { quoted } from "../../base/spelling.js";
import { nodeError } from "../scatter/node.js";
import type { WiredNode } from "../scatter/wiring.js";
import { operatorsOf, type ResolvedPrefab } from "./prefabs.js";

export function wirePrefab(
  prefabs: readonly ResolvedPrefab[],
  name: string,
  path: string,
  inputs: string[],
): WiredNode[] {
  const prefab = prefabs.find((other) => other.name === name);
  const known = quoted(prefabs.map((other) => other.name)) || "it has none";
  if (!prefab)
    throw nodeError(path, `must name one of the world's prefabs (${known}), got ${describe(name)}.`);
  const { parts } = prefab;
  const names = namesOf(
    parts.map(({ name, asset }) => ({ name, op: typeof asset === "string" ? asset : "part" })),
  );
  const nodes: WiredNode[] = [];
  const outputs = parts.flatMap((part, index) =>
    operatorsOf(part).reduce((before, operator) => {
      const own = `${path}/${names[index]}${operator.op === "cluster" ? "" : `/${operator.op}`}`;
      nodes.push({ path: own, operator, inputs: before });
      return [own];
    }, inputs),
  );
  return [...nodes, { path, operator: { op: "union", inputs: outputs }, inputs: outputs }];
}
