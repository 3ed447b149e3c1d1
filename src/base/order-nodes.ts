/** Names and orders the nodes of any graph: of points, meshes or grids. */

/** An unnamed node is called after its operator: "filter", then "filter2". */
export function namesOf(
  nodes: readonly { readonly name?: string | undefined; readonly op: string }[],
): string[] {
  const counts = new Map<string, number>();
  return nodes.map(({ name, op }) => {
    if (name !== undefined) return name;
    const count = (counts.get(op) ?? 0) + 1;
    counts.set(op, count);
    return count === 1 ? op : `${op}${count}`;
  });
}

/** The error that finishes the sentence "The node <name> …". */
export type NodeFault = (name: string, fault: string) => Error;

/** The `wanted` nodes and all that they read, each after its inputs. Every input must be a key of `nodes`. */
export function orderNodes<Node extends { readonly inputs: readonly string[] }>(
  nodes: ReadonlyMap<string, Node>,
  faultOf: NodeFault,
  wanted: Iterable<string>,
): ReadonlySet<Node> {
  const ordered = new Set<Node>();
  const trail: string[] = [];
  const visit = (name: string): void => {
    const node = nodes.get(name) as Node;
    if (ordered.has(node)) return;
    if (trail.includes(name))
      throw faultOf(name, `reads itself: ${[...trail.slice(trail.indexOf(name)), name].join(" ← ")}.`);
    trail.push(name);
    node.inputs.forEach(visit);
    trail.pop();
    ordered.add(node);
  };
  for (const name of wanted) visit(name);
  return ordered;
}
