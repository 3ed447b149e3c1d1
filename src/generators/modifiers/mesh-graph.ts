import { checkObject, invalidArgument } from "../../base/arguments.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { TaskCache, type Task } from "../../base/node-graph.js";
import { orderNodes } from "../../base/order-nodes.js";
import { quoted } from "../../base/spelling.js";
import { combine } from "../booleans/combine.js";
import { loadManifold, type ManifoldLibrary } from "../booleans/load-manifold.js";
import { isBoolean, type BooleanOperation, type BooleanOptions } from "../booleans/operations.js";
import { readMesh, type MeshInput } from "../meshes/read-mesh.js";
import { nodeError, wire, type MeshGraphDefinition, type WiredNode, type Wiring } from "./graph-nodes.js";
import { isPerVertex, type ParsedModifier } from "./modifiers.js";
import { runPass, statsOf, type ModifierStats } from "./pass.js";

/** The work of a graph's last evaluation. */
export interface MeshGraphStats extends ModifierStats {
  /** How many passes were not run, because their results were known. */
  readonly cached: number;
}

/** A per-vertex node joins the run of its input, if that is one too and nothing else reads it. */
function fuse(ordered: readonly WiredNode[]): WiredNode[][] {
  const readers = new Map<string, number>();
  for (const input of ordered.flatMap(({ inputs }) => inputs))
    readers.set(input, (readers.get(input) ?? 0) + 1);
  const runs = new Map<string, WiredNode[]>();
  for (const node of ordered) {
    const [input] = node.inputs;
    const before = runs.get(input) ?? [];
    const joins = isPerVertex(node.operator) && isPerVertex(before[0].operator) && readers.get(input) === 1;
    if (joins) runs.delete(input);
    runs.set(node.name, joins ? [...before, node] : [node]);
  }
  return [...runs.values()];
}

/** Modifiers and Booleans as a graph of JSON nodes. It keeps their results, so a change runs only what depends on it. */
export class MeshGraph {
  #wiring: Wiring;
  readonly #bound = new Map<string, MeshGeometry>();
  readonly #cache = new TaskCache<MeshGeometry>();
  #stats: MeshGraphStats = { passes: 0, fused: 0, cached: 0 };

  /** It refuses a cycle, a missing input, and a name that two nodes have. */
  constructor(definition: MeshGraphDefinition) {
    this.#wiring = wire(definition);
  }

  /** A copy, with every node named. It does not hold the bound meshes. */
  get definition(): MeshGraphDefinition {
    return structuredClone(this.#wiring.definition);
  }

  /** Of the last evaluation that succeeded. */
  get stats(): MeshGraphStats {
    return this.#stats;
  }

  /** Gives an "input" node its mesh. Call it again after you have changed the mesh's arrays. */
  bind(name: string, mesh: MeshInput): this {
    const inputs = [...this.#wiring.nodes.values()].flatMap((node) =>
      node.operator.op === "input" ? node.name : [],
    );
    if (!inputs.includes(name))
      throw invalidArgument("name", `one of the input nodes (${quoted(inputs)})`, name);
    this.#bound.set(name, readMesh(mesh));
    return this;
  }

  /** Changes some keys of one node. `undefined` puts a key back to its default. */
  update(name: string, changes: Readonly<Record<string, unknown>>): this {
    this.#checkName(name);
    checkObject("changes", changes);
    const { definition } = this.#wiring;
    const nodes = definition.nodes.map((node) => {
      if (node.name !== name) return node;
      return Object.fromEntries(
        Object.entries({ ...node, ...changes }).filter(([, value]) => value !== undefined),
      );
    });
    return this.redefine({ ...definition, nodes } as MeshGraphDefinition);
  }

  /** Takes another definition. Nodes that keep their names keep their meshes, and their results where nothing has changed. */
  redefine(definition: MeshGraphDefinition): this {
    const { nodes } = (this.#wiring = wire(definition));
    this.#cache.keep(nodes);
    for (const name of this.#bound.keys())
      if (nodes.get(name)?.operator.op !== "input") this.#bound.delete(name);
    return this;
  }

  /** The mesh of a node, by default the output, as the graph is at the call. The graph keeps the mesh too, so do not write into it. */
  async evaluate(name = this.#wiring.output): Promise<MeshGeometry> {
    const ordered = [...orderNodes(this.#wiring.nodes, nodeError, [this.#checkName(name)])];
    let library: ManifoldLibrary | undefined;
    const tasks = fuse(ordered).map((run) => this.#taskOf(run, () => library as ManifoldLibrary));
    if (ordered.some(({ operator }) => isBoolean(operator.op))) library = await loadManifold();
    const { value, ran } = this.#cache.run(tasks);
    const lengthsOf = (some: typeof tasks): number[] => some.map(({ length }) => length).filter(Boolean);
    this.#stats = { ...statsOf(lengthsOf(ran)), cached: lengthsOf(tasks).length - lengthsOf(ran).length };
    return value;
  }

  #checkName(name: string): string {
    if (this.#wiring.nodes.has(name)) return name;
    throw invalidArgument("name", `one of ${quoted([...this.#wiring.nodes.keys()])}`, name);
  }

  /** `length` counts its operations, of which an input has none. */
  #taskOf(run: WiredNode[], library: () => ManifoldLibrary): Task<MeshGeometry> & { length: number } {
    const { name, operator } = run[run.length - 1];
    if (operator.op === "input") {
      const mesh = this.#bound.get(name);
      if (!mesh) throw nodeError(name, "has no mesh. Give it one with bind().");
      return { name, inputs: [], key: mesh, run: () => mesh, length: 0 };
    }
    const inputs = [run[0].inputs[0], ...run.flatMap((node) => node.inputs.slice(1))];
    const apply = (meshes: MeshGeometry[]): MeshGeometry => {
      if (isBoolean(operator.op)) {
        const options = operator as { op: BooleanOperation } & Required<BooleanOptions>;
        const labels = inputs.map((input) => `The mesh of the node ${JSON.stringify(input)}`);
        return combine(library(), meshes, labels, options);
      }
      const stages = run.map((node) => ({
        modifier: node.operator as ParsedModifier,
        path: node.path,
        read: () => meshes[inputs.indexOf(node.inputs[1])],
      }));
      return runPass(meshes[0], stages);
    };
    return {
      name,
      inputs,
      key: JSON.stringify(run.map((node) => node.operator)),
      run: apply,
      length: run.length,
    };
  }
}
