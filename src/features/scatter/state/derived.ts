/** Values that follow from a state of the edits, such as indices. */
import { EditTree } from "../../../ground/edit-tree.js";
import type { Ground } from "../../../ground/ground.js";
import { Scatter } from "../scatter.js";

interface Memory<Value> {
  readonly values: WeakMap<EditTree, Value>;
  edits: EditTree;
  value: Value;
}

/** Each state's value is worked out once, from that of the state that was last asked about. So it costs as much as the two differ. */
export function derived<Value>(
  unedited: (scatter: Scatter) => Value,
  update: (value: Value, before: EditTree, after: Ground) => Value,
): (ground: Ground) => Value {
  const memories = new WeakMap<Ground["terrain"], Memory<Value>>();
  return (ground) => {
    const { terrain, edits } = ground;
    let memory = memories.get(terrain);
    if (!memory) {
      memory = { values: new WeakMap(), edits: new EditTree(), value: unedited(Scatter.of(terrain)) };
      memories.set(terrain, memory);
    }
    if (memory.edits !== edits) {
      memory.value = memory.values.get(edits) ?? update(memory.value, memory.edits, ground);
      memory.values.set((memory.edits = edits), memory.value);
    }
    return memory.value;
  };
}
