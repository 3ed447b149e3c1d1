/** Unfolds layers, subgraphs and shorthands into operators that name their inputs, and puts those in order. */
import { describe, WorldError } from "../../base/errors.js";
import { namesOf, orderNodes } from "../../base/order-nodes.js";
import { quoted } from "../../base/spelling.js";
import { findHook, requireHook } from "../../terrain/feature.js";
import { nodeSchemaOf, nodesOf, type NodeSchema, type ResolvedNode } from "./layers.js";
import { nodeError } from "./node.js";
import type { Operator } from "./nodes/index.js";
import type { ScatterDefinition } from "./planning.js";

const MAX_OPERATORS = 2048;
const SAMPLERS = [
  "grid",
  "jitter",
  "blueNoise",
  "spline",
  "place",
  "layer",
  "polygon",
  "mask",
  "cave",
  "surface",
  "volume",
  "counts",
];

export interface WiredNode {
  readonly path: string;
  readonly operator: Operator;
  /** Paths. */
  readonly inputs: readonly string[];
}

class Wiring {
  readonly nodes = new Map<string, WiredNode>();
  /** The path of each layer's last node. */
  readonly outputs = new Map<string, string>();
  readonly #definition: ScatterDefinition;
  readonly #nodeSchema: NodeSchema;

  constructor(definition: ScatterDefinition) {
    const { scatter: layers, features } = (this.#definition = definition);
    this.#nodeSchema = findHook(features, ({ placement }) => placement)?.nodeSchema ?? nodeSchemaOf();
    for (const layer of layers)
      this.outputs.set(layer.name, `${layer.name}/${namesOf(nodesOf(layer)).at(-1)}`);
    for (const layer of layers) this.#unfold(nodesOf(layer), layer.name, undefined, []);
  }

  /** Returns the last node's path. `input` is what a subgraph's call gives it, and `calls` the subgraphs around it. */
  #unfold(
    nodes: readonly ResolvedNode[],
    scope: string,
    input: string | undefined,
    calls: readonly string[],
  ): string {
    const names = namesOf(nodes);
    const paths = names.map((name) => `${scope}/${name}`);
    nodes.forEach((node, index) => {
      const path = paths[index];
      const find = (name: string): string => {
        const found = name === "input" && input !== undefined ? input : paths[names.indexOf(name)];
        if (found !== undefined) return found;
        throw nodeError(
          path,
          `reads ${describe(name)}, which is none of its graph's nodes (${quoted(names)}).`,
        );
      };
      const before =
        "input" in node && node.input !== undefined ? find(node.input) : (paths[index - 1] ?? input);
      if (node.bypass)
        return this.#bypass(
          path,
          node.op === "union" ? find(node.inputs[0]) : SAMPLERS.includes(node.op) ? undefined : before,
        );
      if (node.op === "subgraph") return this.#call(node, path, before, calls);
      if (node.op === "union") return this.#add(path, node, node.inputs.map(find));
      if (before === undefined && !SAMPLERS.includes(node.op))
        throw nodeError(path, `needs points: put a sampler before it, or name its "input".`);
      this.#addUnfolded(path, node, "other" in node && node.other ? [before, find(node.other)] : [before]);
    });
    return paths[paths.length - 1];
  }

  #bypass(path: string, input: string | undefined): void {
    if (input) this.#add(path, { op: "layer", layer: input }, [input]);
    else this.#add(path, { op: "jitter", density: 0 }, []);
  }

  #addUnfolded(path: string, node: Exclude<ResolvedNode, { op: "subgraph" }>, inputs: string[]): void {
    if (node.op === "polygon" || node.op === "mask") {
      const { spacing, density } = node;
      if (spacing !== undefined) this.#add(`${path}/sampler`, { op: "blueNoise", spacing, density }, []);
      else if (density !== undefined) this.#add(`${path}/sampler`, { op: "jitter", density }, []);
      else throw nodeError(path, `needs a "spacing" in metres, a "density" per square metre, or both.`);
      const conditions =
        node.op === "mask"
          ? { where: node.where, materials: node.materials }
          : { where: [{ by: "polygon" as const, points: node.points, from: 0, to: 0 }] };
      this.#add(path, { op: "filter", ...conditions }, [`${path}/sampler`]);
    } else if (node.op === "exclude") {
      const operator = { op: "difference" as const, other: node.layer, distance: node.distance };
      this.#add(path, operator, [...inputs, this.#outputOf(node.layer, path)]);
    } else if (node.op === "prefab") {
      const { prefabs = [], features } = this.#definition;
      const { wirePrefab } = requireHook(features, "clusters", ({ clusters }) => clusters);
      for (const part of wirePrefab(prefabs, node.prefab, path, inputs))
        this.#add(part.path, part.operator, [...part.inputs]);
    } else if (node.op === "layer") {
      this.#add(path, node, [this.#outputOf(node.layer, path)]);
    } else {
      this.#add(path, node, SAMPLERS.includes(node.op) ? [] : inputs);
    }
  }

  #call(
    node: Extract<ResolvedNode, { op: "subgraph" }>,
    path: string,
    input: string | undefined,
    calls: readonly string[],
  ): void {
    const { subgraphs, features } = this.#definition;
    const call = requireHook(features, "subgraphs", ({ callSubgraph }) => callSubgraph);
    const nodes = call(node, path, { subgraphs, calls, nodeSchema: this.#nodeSchema });
    const output = this.#unfold(nodes, path, input, [...calls, node.graph]);
    // The call's own name stands for the subgraph's last node.
    this.#add(path, { op: "layer", layer: node.graph }, [output]);
  }

  #outputOf(layer: string, path: string): string {
    const output = this.outputs.get(layer);
    if (output !== undefined) return output;
    throw nodeError(
      path,
      `reads ${describe(layer)}, which is none of the layers (${quoted([...this.outputs.keys()])}).`,
    );
  }

  #add(path: string, operator: Operator, inputs: string[]): void {
    if (this.nodes.has(path)) throw nodeError(path, "has the name of another node. Give it one of its own.");
    if (this.nodes.set(path, { path, operator, inputs }).size <= MAX_OPERATORS) return;
    throw new WorldError(
      "limit-exceeded",
      `With its subgraphs unfolded, scatter has over ${MAX_OPERATORS} nodes, at ${describe(path)}.`,
    );
  }
}

/** Every node comes after its inputs. `outputs` has a path for each layer. */
export function wire(definition: ScatterDefinition) {
  const { nodes, outputs } = new Wiring(definition);
  return { nodes: orderNodes(nodes, nodeError, nodes.keys()), outputs: [...outputs.values()] };
}
