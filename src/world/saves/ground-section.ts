/** The section "ground" of a save. Each record is a run of stacks, which take the place of those in earlier frames. */
import { EditTree, type EditRegion } from "../../ground/edit-tree.js";
import type { GeneratedGround } from "../../ground/generated-ground.js";
import type { Ground } from "../../ground/ground.js";
import { NO_STACK, type Stack } from "../../ground/stack.js";
import { ByteWriter } from "./bytes.js";
import { packRecord, type SaveRecord } from "./records.js";
import { writeStack } from "./stack-codec.js";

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
