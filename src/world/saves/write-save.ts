/** From a world's state to a frame: a whole save, or what has changed since an earlier one. Both can pause. */
import type { Ground } from "../../ground/ground.js";
import type { ResolvedDefinition } from "../definition.js";
import { writeFrame } from "./container.js";
import { packGround, packGroundChange } from "./ground-section.js";
import { packJson, type SaveRecord } from "./records.js";
import { fingerprintsOf } from "./shaping.js";
import { packTableChanges, packTables } from "./table-sections.js";

/** All that a save holds of one moment. */
export interface SavedState {
  readonly ground: Ground;
  readonly definition: ResolvedDefinition;
  readonly revision: number;
  /** The game's own, as JSON. */
  readonly data: string | undefined;
}

export interface Frame {
  readonly bytes: Uint8Array;
  readonly records: readonly SaveRecord[];
}

/** Without a definition, that of the frame before holds. */
function* frameOf(
  { ground, revision, data }: SavedState,
  definition: ResolvedDefinition | undefined,
  hasData: boolean,
  edited: readonly SaveRecord[],
): Generator<void, Frame> {
  const heightmaps = definition && fingerprintsOf(ground.terrain.recipe);
  const records = [
    yield* packJson("description", JSON.stringify({ revision, definition, heightmaps })),
    ...(hasData ? [yield* packJson("data", `[${data ?? ""}]`)] : []),
    ...edited,
  ];
  return { bytes: yield* writeFrame(records), records };
}

export function* packSave(state: SavedState): Generator<void, Frame> {
  const edited = [...(yield* packGround(state.ground)), ...(yield* packTables(state.ground.edits))];
  return yield* frameOf(state, state.definition, state.data !== undefined, edited);
}

/** The frame that turns a save of any of the `earlier` states into one of this state. */
export function* packChange(
  state: SavedState,
  earlier: readonly SavedState[],
  newDefinition: ResolvedDefinition | undefined,
): Generator<void, Frame> {
  const trees = earlier.map(({ ground }) => ground.edits);
  const hasData = earlier.some(({ data }) => data !== state.data);
  const stacks = yield* packGroundChange(state.ground, trees);
  const rows = yield* packTableChanges(state.ground.edits, trees);
  return yield* frameOf(state, newDefinition, hasData, [...stacks, ...rows]);
}
