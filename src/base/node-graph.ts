/** Checks and runs a graph whose nodes each give one value, such as a mesh or a grid. */
import { describe } from "./errors.js";
import { orderNodes, type NodeFault } from "./order-nodes.js";
import { guessAt, quoted } from "./spelling.js";

export interface GraphNode {
  readonly name: string;
  /** Names. */
  readonly inputs: readonly string[];
}

export interface Task<Value> extends GraphNode {
  /** It differs whenever `run` would give another value for the same inputs. */
  readonly key: unknown;
  run(inputs: Value[]): Value;
}

/** The nodes by their names. It refuses a name that two nodes have, an input that none has, and a cycle. */
export function linkNodes<Node extends GraphNode>(
  nodes: readonly Node[],
  faultOf: NodeFault,
): Map<string, Node> {
  const byName = new Map<string, Node>();
  for (const node of nodes) {
    if (byName.has(node.name))
      throw faultOf(node.name, "has the name of another node. Give it one of its own.");
    byName.set(node.name, node);
  }
  const names = [...byName.keys()];
  for (const { name, inputs } of nodes) {
    const missing = inputs.find((input) => !byName.has(input));
    if (missing === undefined) continue;
    const known = `none of its graph's nodes (${quoted(names)})`;
    throw faultOf(name, `reads ${describe(missing)}, which is ${known}.${guessAt(missing, names)}`);
  }
  orderNodes(byName, faultOf, names);
  return byName;
}

/** Keeps each task's last value, so that a change runs only what lies downstream of it. */
export class TaskCache<Value> {
  readonly #entries = new Map<string, { key: unknown; inputs: Value[]; value: Value }>();

  /** Each task must come after its inputs. Gives the last one's value, and those that had to run. */
  run<Own extends Task<Value>>(tasks: readonly Own[]): { value: Value; ran: Own[] } {
    const valueOf = (name: string): Value => this.#entries.get(name)?.value as Value;
    const ran: Own[] = [];
    for (const task of tasks) {
      const inputs = task.inputs.map(valueOf);
      const known = this.#entries.get(task.name);
      const isSame = known && known.key === task.key && known.inputs.length === inputs.length;
      if (isSame && known.inputs.every((input, index) => input === inputs[index])) continue;
      this.#entries.set(task.name, { key: task.key, inputs, value: task.run(inputs) });
      ran.push(task);
    }
    return { value: valueOf(tasks[tasks.length - 1].name), ran };
  }

  /** Forgets the values of all other names. */
  keep(names: { has(name: string): boolean }): void {
    for (const name of this.#entries.keys()) if (!names.has(name)) this.#entries.delete(name);
  }
}
