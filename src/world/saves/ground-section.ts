/** The section "ground" of a save. Each record is a run of stacks, which take the place of those in earlier frames. */
import { EditTree, type EditRegion } from "../../ground/edit-tree.js";
import type { GeneratedGround } from "../../ground/generated-ground.js";
import type { Ground } from "../../ground/ground.js";
import { NO_STACK, type Stack } from "../../ground/stack.js";
import { ByteReader, ByteWriter } from "./bytes.js";
import { packRecord, unpackRecord, type SaveRecord } from "./records.js";
import { readStack, writeStack, type Palette } from "./stack-codec.js";

const STACKS_PER_INSERT = 256;

/** A region never changes, so it is packed once, however many saves hold it. */
const packedRegions = /* @__PURE__ */ new WeakMap<EditRegion, SaveRecord>();

function* encode(
  stacks: Iterable<Stack>,
  earlier: readonly EditTree[],
  generated: GeneratedGround,
): Generator<Uint8Array> {
  const writer = new ByteWriter();
  let previous = NO_STACK;
  for (const stack of stacks) {
    const replaced = earlier.map((edits) => edits.stackAt(stack.x, stack.z));
    writeStack(writer, stack, previous, replaced, generated);
    previous = stack;
    yield writer.take();
  }
}

/** One record for each region. */
export function* packGround({ edits, generated }: Ground): Generator<void, SaveRecord[]> {
  const records: SaveRecord[] = [];
  for (const region of edits.regions()) {
    const record =
      packedRegions.get(region) ??
      (yield* packRecord("ground", encode(region.stacks, [new EditTree()], generated)));
    packedRegions.set(region, record);
    records.push(record);
    yield;
  }
  return records;
}

/** What turns any of the `earlier` states into this one. */
export function* packGroundChange(
  { edits, generated }: Ground,
  earlier: readonly EditTree[],
): Generator<void, SaveRecord[]> {
  const changed = new Map<string, Stack>();
  for (const stack of earlier.flatMap((other) => edits.changesFrom(other)))
    changed.set(`${stack.x} ${stack.z}`, stack);
  return changed.size > 0 ? [yield* packRecord("ground", encode(changed.values(), earlier, generated))] : [];
}

/** Lays the records of one frame over what the frames before it gave. */
export function* unpackGround(
  earlier: EditTree,
  records: readonly SaveRecord[],
  generated: GeneratedGround,
  palette: Palette,
): Generator<void, EditTree> {
  const stacks: Stack[] = [];
  let edits = earlier;
  for (const record of records) {
    const reader = new ByteReader(yield* unpackRecord(record));
    for (let previous = NO_STACK; !reader.isAtEnd;) {
      previous = readStack(reader, previous, earlier, generated, palette);
      if (stacks.push(previous) === STACKS_PER_INSERT) edits = edits.with(stacks.splice(0));
      // The world asks for it as soon as the load ends, and each stack keeps its own.
      void previous.digest;
      yield;
    }
  }
  return edits.with(stacks);
}
