/** Reads a mesh graph's JSON. */
import * as v from "valibot";
import { invalidArgument } from "../../base/arguments.js";
import { WorldError } from "../../base/errors.js";
import { linkNodes, type GraphNode } from "../../base/node-graph.js";
import { namesOf } from "../../base/order-nodes.js";
import { fields, kinds, listOf, name, parseArgument } from "../../base/schema.js";
import { quoted } from "../../base/spelling.js";
import { splineOf } from "../../base/splines/spline.js";
import {
  booleanEntries,
  OPERATIONS,
  type BooleanOperation,
  type BooleanOptions,
} from "../booleans/operations.js";
import { readMatrix } from "../meshes/matrix.js";
import { modifierSchema, type Modifier, type ParsedModifier } from "./modifiers.js";
import { MAX_MODIFIERS } from "./modify-mesh.js";

/** A modifier whose second mesh, if it has one, is the name of a node. */
export type WiredModifier<One = Modifier> = One extends { other: unknown }
  ? Omit<One, "other"> & { other: string }
  : One;

/**
 * A modifier, a Boolean, or an "input", whose mesh is bound by its name. Without a `name`, a node is called after its op: "twist", then
 * "twist2". Without an `input`, it reads the node before it.
 */
export type MeshGraphNode = { name?: string } & (
  | { op: "input" }
  | ({ input?: string } & (WiredModifier | ({ op: BooleanOperation; other: string } & BooleanOptions)))
);

/** A mesh graph as plain JSON. */
export interface MeshGraphDefinition {
  /** 1 to 1,024, in any order. */
  readonly nodes: readonly MeshGraphNode[];
  /** The name of the node that `evaluate` gives. Default: the last. */
  readonly output?: string;
}

export interface WiredNode extends GraphNode {
  readonly path: string;
  readonly operator: ParsedModifier | { op: "input" } | ({ op: BooleanOperation } & Required<BooleanOptions>);
}

export interface Wiring {
  readonly definition: MeshGraphDefinition;
  readonly nodes: ReadonlyMap<string, WiredNode>;
  readonly output: string;
}

const graphSchema = fields({
  nodes: listOf(
    v.looseObject(
      { op: name(), name: v.optional(name()), input: v.optional(v.unknown()) },
      'must be an object with an "op".',
    ),
    1,
    MAX_MODIFIERS,
  ),
  output: v.optional(name()),
});

const operatorSchema = kinds("op", [
  fields({ op: v.literal("input") }),
  ...OPERATIONS.map((op) => fields({ op: v.literal(op), other: v.unknown(), ...booleanEntries })),
  ...modifierSchema.options,
]) as v.GenericSchema as v.GenericSchema<unknown, WiredNode["operator"]>;

export function nodeError(node: string, fault: string): WorldError {
  return new WorldError("invalid-argument", `The node ${JSON.stringify(node)} ${fault}`);
}

/** The schema has copied all but a matrix and a spline, which may hold Babylon's classes. */
function plainCopyOf(operator: WiredNode["operator"], path: string): WiredNode["operator"] {
  if ("matrix" in operator && operator.matrix !== undefined)
    return { ...operator, matrix: readMatrix(`${path}.matrix`, operator.matrix) };
  if (!("spline" in operator)) return operator;
  return {
    ...operator,
    spline: splineOf(operator.spline, { code: "invalid-argument", path: `${path}.spline` }).definition,
  };
}

export function wire(given: MeshGraphDefinition): Wiring {
  const graph = parseArgument("graph", graphSchema, given);
  const names = namesOf(graph.nodes);
  const wired = graph.nodes.map(({ input, ...keys }, index): WiredNode => {
    const [own, path] = [names[index], `graph.nodes[${index}]`];
    delete keys.name;
    const operator = parseArgument(path, operatorSchema, keys);
    if (operator.op === "input" && input !== undefined)
      throw nodeError(own, 'is an input, so it has no "input" itself.');
    if (operator.op !== "input" && input === undefined && index === 0)
      throw nodeError(own, 'needs a mesh: put an "input" node before it, or name its "input".');
    const ports = { input: input ?? names[index - 1], ...("other" in operator && { other: operator.other }) };
    const inputs = Object.entries(operator.op === "input" ? {} : ports).map(([key, source]) => {
      if (typeof source === "string") return source;
      throw invalidArgument(`${path}.${key}`, "the name of one node", source);
    });
    return { name: own, path, operator: plainCopyOf(operator, path), inputs };
  });
  const nodes = linkNodes(wired, nodeError);
  const { output = names[names.length - 1] } = graph;
  if (!nodes.has(output)) throw invalidArgument("graph.output", `one of ${quoted(names)}`, output);
  const saved = wired.map(({ name, operator }, index) => {
    const { input, ...keys } = graph.nodes[index];
    const stated = Object.entries(operator).filter(([key]) => key in keys);
    return { name, ...(input !== undefined && { input }), ...Object.fromEntries(stated) } as MeshGraphNode;
  });
  return { definition: { ...graph, nodes: saved }, nodes, output };
}
