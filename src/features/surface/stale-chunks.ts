/** The leaves that edits have changed. Those that one edit changed on both sides of a border form a group, which is swapped as one. */
import type { Area } from "../../base/geometry.js";
import type { QuadNode } from "./quadtree.js";
import { isInFootprint } from "./snapshot.js";

export interface StaleGroup {
  readonly nodes: Set<QuadNode>;
  /** The time of its oldest change. */
  since: number;
}

/** Lists the nodes whose chunks depend on some columns of the lattice, down to the leaves. */
export function nodesOver(nodes: readonly QuadNode[], columns: Area, found: QuadNode[] = []): QuadNode[] {
  for (let index = 0; index < nodes.length; index++) {
    const node = nodes[index];
    if (!isInFootprint(node, columns)) continue;
    found.push(node);
    if (node.isSplit) nodesOver(node.children, columns, found);
  }
  return found;
}

export class StaleChunks {
  readonly #waiting = new Map<QuadNode, StaleGroup>();
  readonly #building = new Map<QuadNode, StaleGroup>();

  get since(): number {
    let oldest = Infinity;
    for (const groups of [this.#waiting, this.#building])
      for (const { since } of groups.values()) oldest = Math.min(oldest, since);
    return oldest;
  }

  /** Whether a group has it, which then makes all changes to it. */
  has(node: QuadNode): boolean {
    return this.#waiting.has(node) || this.#building.has(node);
  }

  /** Puts the nodes into one group, with those that they are already in a group with. */
  join(nodes: readonly QuadNode[], since: number): void {
    const groups = new Set(nodes.map((node) => this.#waiting.get(node) ?? { nodes: new Set([node]), since }));
    const [joined, ...others] = [...groups].sort((a, b) => b.nodes.size - a.nodes.size);
    if (!joined) return;
    for (const other of others) {
      joined.since = Math.min(joined.since, other.since);
      for (const node of other.nodes) joined.nodes.add(node);
    }
    for (const node of [...nodes, ...others.flatMap((other) => [...other.nodes])])
      this.#waiting.set(node, joined);
  }

  /** The groups that share no node with one that is being built. */
  get startable(): StaleGroup[] {
    const isFree = ({ nodes }: StaleGroup): boolean => ![...nodes].some((node) => this.#building.has(node));
    return [...new Set(this.#waiting.values())].filter(isFree);
  }

  /** Takes the group that a node waits in, unless that must wait for another. Later edits gather in a new group. */
  start(node: QuadNode): StaleGroup | undefined {
    const group = this.startable.find(({ nodes }) => nodes.has(node));
    for (const member of group?.nodes ?? []) {
      this.#waiting.delete(member);
      this.#building.set(member, group as StaleGroup);
    }
    return group;
  }

  end({ nodes }: StaleGroup): void {
    for (const node of nodes) this.#building.delete(node);
  }

  /** For a node that has been split or hidden: what waited for it now waits for those that took its place. */
  replace(node: QuadNode, heirs: readonly QuadNode[]): void {
    const group = this.#waiting.get(node);
    if (!group) return;
    this.#waiting.delete(node);
    group.nodes.delete(node);
    for (const heir of heirs) this.#waiting.set(heir, group.nodes.add(heir) && group);
  }
}
