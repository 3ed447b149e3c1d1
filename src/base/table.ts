/**
 * Rows by their keys, in a hash tree that never changes. A change copies only the paths that it touches, so an old table costs a
 * pointer, and two tables are compared without reading what they share. After Bagwell, "Ideal Hash Trees" (2001).
 */
import { Digest } from "./digest.js";
import { streamKey } from "./hash.js";

const BRANCHES = 16;
/** Every leaf lies this deep, so the same rows always make the same tree. That gives 65,536 leaves. */
const DEPTH = 4;

/** Without a value, it is a row that is taken away. */
export type Row<Value = string> = readonly [key: string, value: Value | undefined];

/** A part of a table. Tables that have not changed there give the same object. */
export interface TablePart<Value = string> {
  /** Only a leaf has them, sorted by key. */
  readonly rows?: readonly Row<Value>[];
  readonly children?: readonly (TablePart<Value> | undefined)[];
  digest?: Digest;
}

function slotOf(hash: number, depth: number): number {
  return (hash >>> (4 * depth)) & (BRANCHES - 1);
}

function insert<Value>(
  part: TablePart<Value> | undefined,
  depth: number,
  entries: readonly { hash: number; row: Row<Value> }[],
): TablePart<Value> | undefined {
  if (depth === DEPTH) {
    const merged = new Map([...(part?.rows ?? []), ...entries.map(({ row }) => row)]);
    const rows = [...merged].filter(([, value]) => value !== undefined).sort(([a], [b]) => (a < b ? -1 : 1));
    return rows.length > 0 ? { rows } : undefined;
  }
  const children = Array.from({ length: BRANCHES }, (_, slot) => part?.children?.[slot]);
  const groups: (typeof entries)[number][][] = [];
  for (const entry of entries) (groups[slotOf(entry.hash, depth)] ??= []).push(entry);
  groups.forEach((group, slot) => (children[slot] = insert(children[slot], depth + 1, group)));
  return children.some(Boolean) ? { children } : undefined;
}

/** Yields the rows with which `theirs` becomes `ours`. */
export function* changesBetween<Value>(
  ours: TablePart<Value> | undefined,
  theirs?: TablePart<Value>,
): Generator<Row<Value>> {
  if (ours === theirs) return;
  if ((ours ?? theirs)?.children) {
    for (let slot = 0; slot < BRANCHES; slot++) {
      const [left, right] = [ours?.children?.[slot], theirs?.children?.[slot]];
      if (left !== right) yield* changesBetween(left, right);
    }
    return;
  }
  const earlier = new Map(theirs?.rows);
  for (const row of ours?.rows ?? []) {
    if (earlier.get(row[0]) !== row[1]) yield row;
    earlier.delete(row[0]);
  }
  for (const key of earlier.keys()) yield [key, undefined];
}

export function digestOf(part: TablePart): Digest {
  if (part.digest) return part.digest;
  const digest = new Digest();
  for (const child of part.children ?? []) if (child) digest.add(digestOf(child));
  for (const [key, text = ""] of part.rows ?? []) digest.addText(key).addText(text);
  return (part.digest = digest);
}

export class Table<Value = string> {
  /** Undefined for an empty table. */
  readonly root: TablePart<Value> | undefined;

  constructor(root?: TablePart<Value>) {
    this.root = root;
  }

  get(key: string): Value | undefined {
    let part = this.root;
    const hash = part ? streamKey(0, key) : 0;
    for (let depth = 0; depth < DEPTH; depth++) part = part?.children?.[slotOf(hash, depth)];
    return part?.rows?.find((row) => row[0] === key)?.[1];
  }

  /** Of rows with the same key, the last counts. */
  with(rows: readonly Row<Value>[]): Table<Value> {
    const entries = rows.map((row) => ({ hash: streamKey(0, row[0]), row }));
    return rows.length > 0 ? new Table(insert(this.root, 0, entries)) : this;
  }

  /** The rows with which the other table becomes this one. Without another, all rows. */
  changesFrom(other?: Table<Value>): Iterable<Row<Value>> {
    return changesBetween(this.root, other?.root);
  }
}
