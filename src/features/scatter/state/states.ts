/** The game's own state of items, as JSON by their ids. */
import { WorldError } from "../../../base/errors.js";
import type { Json } from "../../../base/plain-json.js";
import type { Ground } from "../../../ground/ground.js";

export const STATES = "item-states";

/** In characters of JSON. */
const MAX_STATE_LENGTH = 1 << 16;

/** A copy, which is the caller's own. */
export function stateOf({ edits }: Ground, id: string): Json | undefined {
  const text = edits.table(STATES).get(id);
  return text === undefined ? undefined : (JSON.parse(text) as Json);
}

/** The row of a state. No state and `null` have none. `path` names the edit in errors. */
export function textOfState(state: Json | undefined, path: string): string | undefined {
  if (state === undefined || state === null) return undefined;
  const text = JSON.stringify(state);
  if (text.length <= MAX_STATE_LENGTH) return text;
  throw new WorldError(
    "limit-exceeded",
    `${path}.state must have at most ${MAX_STATE_LENGTH} characters as JSON, got ${text.length}. Keep more in the data of a save.`,
  );
}
