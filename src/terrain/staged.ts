import * as v from "valibot";
import { fields, oneOf } from "../base/schema.js";
import { LAYER_STAGES } from "./stages.js";

const stageEntries = {
  /** The stage that it belongs to. Default: that of the layer before it, or "stamps" for a `stamps` layer. */
  stage: v.optional(oneOf(LAYER_STAGES)),
};

export type Staged<Schema> = Schema extends { entries: infer Entries extends v.ObjectEntries }
  ? ReturnType<typeof fields<Entries & typeof stageEntries>>
  : never;

/** A layer's schema, with the key `stage`. */
export function staged<Schema extends { entries: v.ObjectEntries }>({ entries }: Schema): Staged<Schema> {
  return fields({ ...entries, ...stageEntries }) as Staged<Schema>;
}
