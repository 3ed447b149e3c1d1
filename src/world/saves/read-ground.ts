/** Reads the section "ground" of a save. */
import { EditTree } from "../../ground/edit-tree.js";
import type { GeneratedGround } from "../../ground/generated-ground.js";
import { NO_STACK, type Stack } from "../../ground/stack.js";
import { ByteReader } from "./read-bytes.js";
import type { SaveRecord } from "./records.js";
import { unpackRecord } from "./read-records.js";
import { readStack, type Palette } from "./read-stack.js";

const STACKS_PER_INSERT = 256;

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
