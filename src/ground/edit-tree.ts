/**
 * The edited stacks of a world, in a tree of 4 × 4 branches that never changes. An edit copies only the paths that it
 * touches, so an old state costs a pointer, and two states are compared without reading what they share. Features keep their own
 * state beside the stacks, in tables of JSON texts, so it is undone, checksummed and saved with the ground.
 */
import { Digest } from "../base/digest.js";
import type { Area } from "../base/geometry.js";
import { digestOf, Table, type Row } from "../base/table.js";
import { NO_STACK, Stack } from "./stack.js";

/** Whole numbers, with the max edges included. */
export type GridRange = Area;

/** Stacks count from -2²⁷ to 2²⁷ - 1 on each axis. */
export const STACK_LIMIT = 1 << 27;
const TOP_SHIFT = 26;
const REGION_SHIFT = 2;
const EVERYWHERE: GridRange = {
  minX: -STACK_LIMIT,
  minZ: -STACK_LIMIT,
  maxX: STACK_LIMIT,
  maxZ: STACK_LIMIT,
};

type TreeNode = Branch | Stack;

class Branch {
  readonly children: readonly (TreeNode | undefined)[];
  readonly rise: number = 0;
  readonly endY: number = -Infinity;
  #digest: Digest | undefined;

  constructor(children: readonly (TreeNode | undefined)[]) {
    this.children = children;
    for (const child of children) {
      if (!child) continue;
      this.rise = Math.max(this.rise, child.rise);
      this.endY = Math.max(this.endY, child.endY);
    }
  }

  get digest(): Digest {
    if (this.#digest) return this.#digest;
    const digest = new Digest();
    for (const child of this.children) if (child) digest.add(child.digest);
    return (this.#digest = digest);
  }

  get stacks(): Stack[] {
    return this.children.flatMap((child) => (child instanceof Branch ? child.stacks : (child ?? [])));
  }
}

/** `shift` is that of the branch's slots. */
function* regionsUnder(branch: Branch | undefined, shift: number): Generator<EditRegion> {
  if (!branch) return;
  if (shift === REGION_SHIFT) yield branch;
  else for (const child of branch.children) if (child) yield* regionsUnder(child as Branch, shift - 2);
}

function slotOf(x: number, z: number, shift: number): number {
  return ((((z + STACK_LIMIT) >> shift) & 3) << 2) | (((x + STACK_LIMIT) >> shift) & 3);
}

function insert(branch: Branch | undefined, shift: number, stacks: readonly Stack[]): Branch | undefined {
  const children = branch ? [...branch.children] : new Array<TreeNode | undefined>(16).fill(undefined);
  const groups: Stack[][] = [];
  for (const stack of stacks) (groups[slotOf(stack.x, stack.z, shift)] ??= []).push(stack);
  groups.forEach((group, slot) => {
    const last = group[group.length - 1];
    if (shift > 0) children[slot] = insert(children[slot] as Branch | undefined, shift - 2, group);
    else children[slot] = last.isEmpty ? undefined : last;
  });
  return children.some(Boolean) ? new Branch(children) : undefined;
}

/** Told of a pair of nodes that differ. Returns whether to go on into their children. */
type PairVisitor = (ours: TreeNode | undefined, theirs: TreeNode | undefined, isWithin: boolean) => boolean;

function walk(
  ours: Branch | undefined,
  theirs: Branch | undefined,
  range: GridRange,
  visit: PairVisitor,
): void {
  const descend = (
    a: Branch | undefined,
    b: Branch | undefined,
    x: number,
    z: number,
    size: number,
  ): void => {
    const lastColumn = Math.min(Math.floor((range.maxX - x) / size), 3);
    const lastRow = Math.min(Math.floor((range.maxZ - z) / size), 3);
    for (let row = Math.max(Math.floor((range.minZ - z) / size), 0); row <= lastRow; row++) {
      for (let column = Math.max(Math.floor((range.minX - x) / size), 0); column <= lastColumn; column++) {
        const left = a?.children[row * 4 + column];
        const right = b?.children[row * 4 + column];
        if (left === right) continue;
        const minX = x + column * size;
        const minZ = z + row * size;
        const isWithin =
          minX >= range.minX &&
          minZ >= range.minZ &&
          minX + size - 1 <= range.maxX &&
          minZ + size - 1 <= range.maxZ;
        if (visit(left, right, isWithin) && size > 1) {
          descend(left as Branch | undefined, right as Branch | undefined, minX, minZ, size / 4);
        }
      }
    }
  };
  if (ours !== theirs) descend(ours, theirs, -STACK_LIMIT, -STACK_LIMIT, 1 << TOP_SHIFT);
}

/** The edited stacks in a square of 16 × 16. States that do not differ there give the same object. */
export interface EditRegion {
  readonly stacks: readonly Stack[];
}

/** Bounds on how high edits reach. */
export interface EditSummary {
  /** In metres above the generated heights. */
  readonly rise: number;
  /** In bricks. */
  readonly endY: number;
}

const NO_ROWS = /* @__PURE__ */ new Table();

export class EditTree {
  /** By the name of their section in a save, and in that order. None is empty. */
  readonly tables: ReadonlyMap<string, Table>;
  readonly #root: Branch | undefined;
  /** The region that was read last, and where it is. */
  #region: Branch | undefined;
  #regionX = STACK_LIMIT;
  #regionZ = STACK_LIMIT;

  constructor(root?: Branch, tables: EditTree["tables"] = new Map()) {
    this.#root = root;
    this.tables = tables;
  }

  /** Whether it has no stacks. */
  get isEmpty(): boolean {
    return !this.#root;
  }

  get summary(): EditSummary {
    return this.#root ?? NO_STACK;
  }

  get digest(): Digest {
    let digest = this.#root?.digest ?? new Digest();
    for (const [name, { root }] of this.tables)
      if (root) digest = new Digest().add(digest).addText(name).add(digestOf(root));
    return digest;
  }

  table(name: string): Table {
    return this.tables.get(name) ?? NO_ROWS;
  }

  /** A tree with these rows in a table. */
  withRows(name: string, rows: readonly Row[]): EditTree {
    return this.withTable(name, this.table(name).with(rows));
  }

  /** Without a table, it takes that one away. */
  withTable(name: string, table = NO_ROWS): EditTree {
    if (table.root === this.table(name).root) return this;
    const tables = [...new Map(this.tables).set(name, table)];
    const filled = tables.filter(([, { root }]) => root).sort(([a], [b]) => (a < b ? -1 : 1));
    return new EditTree(this.#root, new Map(filled));
  }

  /** A tree with these stacks, and the other's tables. */
  withTablesOf({ tables }: EditTree): EditTree {
    return tables === this.tables ? this : new EditTree(this.#root, tables);
  }

  stackAt(x: number, z: number): Stack {
    if (!(x >= -STACK_LIMIT && x < STACK_LIMIT && z >= -STACK_LIMIT && z < STACK_LIMIT)) return NO_STACK;
    if (x >> (REGION_SHIFT + 2) !== this.#regionX || z >> (REGION_SHIFT + 2) !== this.#regionZ) {
      this.#regionX = x >> (REGION_SHIFT + 2);
      this.#regionZ = z >> (REGION_SHIFT + 2);
      let branch = this.#root;
      for (let shift = TOP_SHIFT; branch && shift > REGION_SHIFT; shift -= 2)
        branch = branch.children[slotOf(x, z, shift)] as Branch | undefined;
      this.#region = branch;
    }
    const leaf = this.#region?.children[slotOf(x, z, REGION_SHIFT)] as Branch | undefined;
    return (leaf?.children[slotOf(x, z, 0)] as Stack | undefined) ?? NO_STACK;
  }

  /** A tree with these stacks in place of those at their coordinates. */
  with(stacks: readonly Stack[]): EditTree {
    return stacks.length > 0 ? new EditTree(insert(this.#root, TOP_SHIFT, stacks), this.tables) : this;
  }

  stacksIn(range = EVERYWHERE): Stack[] {
    return this.differencesFrom(new EditTree(), range).map(([ours]) => ours);
  }

  regions(): Iterable<EditRegion> {
    return regionsUnder(this.#root, TOP_SHIFT);
  }

  /** Undefined where nothing is edited. */
  summaryIn(range: GridRange): EditSummary | undefined {
    let summary: EditSummary | undefined;
    walk(this.#root, undefined, range, (node, _, isWithin) => {
      if (!node || !isWithin) return true;
      summary = {
        rise: Math.max(node.rise, summary?.rise ?? 0),
        endY: Math.max(node.endY, summary?.endY ?? -Infinity),
      };
      return false;
    });
    return summary;
  }

  /** The stacks with which the other tree becomes this one in a range. One that is gone is listed as an empty stack. */
  changesFrom(other: EditTree, range = EVERYWHERE): Stack[] {
    return this.differencesFrom(other, range).map(([ours, { x, z }]) =>
      ours === NO_STACK ? new Stack(x, z) : ours,
    );
  }

  /** Pairs of our stack and theirs, where they are not one object. They may still be equal. */
  differencesFrom(other: EditTree, range = EVERYWHERE): [ours: Stack, theirs: Stack][] {
    const pairs: [Stack, Stack][] = [];
    walk(this.#root, other.#root, range, (ours, theirs) => {
      if ((ours ?? theirs) instanceof Stack)
        pairs.push([(ours ?? NO_STACK) as Stack, (theirs ?? NO_STACK) as Stack]);
      return true;
    });
    return pairs;
  }
}
