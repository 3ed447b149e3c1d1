/** The `subgraph` node of scatter: finds the subgraph that it calls, and fills in the parameters. It has no part in the workers. */
import { describe } from "../../base/errors.js";
import { parse } from "../../base/schema.js";
import { quoted } from "../../base/spelling.js";
import type { Feature } from "../feature.js";
import type { NodeSchema, ResolvedNode, ResolvedSubgraph } from "../scatter/layers.js";
import { nodeError } from "../scatter/node.js";

function typeOf(value: unknown): string {
  return Array.isArray(value) ? "list" : typeof value;
}

/** A subgraph's nodes, with its parameters filled in and then checked. */
function instantiate(
  graph: ResolvedSubgraph,
  given: Record<string, unknown>,
  path: string,
  nodeSchema: NodeSchema,
): ResolvedNode[] {
  const values = new Map(Object.entries(graph.parameters));
  const known = `${describe(graph.name)} has ${values.size > 0 ? quoted([...values.keys()]) : "none"}.`;
  for (const [name, value] of Object.entries(given)) {
    if (!values.has(name)) throw nodeError(path, `sets the unknown parameter ${describe(name)}: ${known}`);
    const wanted = typeOf(values.get(name));
    if (typeOf(value) !== wanted)
      throw nodeError(
        path,
        `must set ${describe(name)} to a value of the type ${wanted}, got ${describe(value)}.`,
      );
    values.set(name, value);
  }
  const fill = (_: string, value: unknown): unknown => {
    if (typeof value !== "string" || !value.startsWith("$")) return value;
    if (values.has(value.slice(1))) return values.get(value.slice(1));
    throw nodeError(path, `uses the unknown parameter ${describe(value)}: ${known}`);
  };
  return graph.nodes.map((node, index) => {
    const prefix = `In the node ${JSON.stringify(path)}, the subgraph's nodes[${index}]`;
    return parse(nodeSchema, JSON.parse(JSON.stringify(node), fill), {
      code: "invalid-definition",
      name: prefix,
      prefix,
    });
  });
}

/** The nodes that a call stands for. `calls` names the subgraphs around it. */
export function callSubgraph(
  node: Extract<ResolvedNode, { op: "subgraph" }>,
  path: string,
  around: { subgraphs: readonly ResolvedSubgraph[]; calls: readonly string[]; nodeSchema: NodeSchema },
): ResolvedNode[] {
  const { subgraphs, calls, nodeSchema } = around;
  const graph = subgraphs.find(({ name }) => name === node.graph);
  const known = quoted(subgraphs.map(({ name }) => name));
  if (!graph)
    throw nodeError(path, `calls ${describe(node.graph)}, which is none of the subgraphs (${known}).`);
  if (calls.includes(graph.name))
    throw nodeError(path, `closes a cycle of subgraphs: ${[...calls, graph.name].join(" → ")}.`);
  return instantiate(graph, node.with, path, nodeSchema);
}

export const feature: Feature = { name: "subgraphs", callSubgraph };
