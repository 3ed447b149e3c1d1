/** The edit `setScatterState`. */
import type { Ground } from "../../../ground/ground.js";
import type { EditOutcome } from "../../feature.js";
import { findItem } from "../find-item.js";
import { STATES, textOfState } from "../state/states.js";
import { outcomeAt } from "../../outcome.js";
import { checkId, type EditOf } from "./outcome.js";

/** It works where edits may not reach, too: a chest in a protected town can be opened. */
export function setItemState(
  ground: Ground,
  { id, state }: EditOf<"setScatterState">,
  path: string,
): EditOutcome | undefined {
  checkId(ground, id, path);
  const text = textOfState(state, path);
  const item = ground.edits.table(STATES).get(id) !== text && findItem(ground, id);
  return item
    ? outcomeAt(ground.with(ground.edits.withRows(STATES, [[id, text]])), item.position)
    : undefined;
}
