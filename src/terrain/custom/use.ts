/** How a definition names one of the game's operators. It is plain JSON, and is read without that operator. */
import * as v from "valibot";
import { isPlainJson } from "../../base/plain-json.js";
import { integerIn, name, recordOf } from "../../base/schema.js";
import { MAX_NAME_LENGTH, MAX_VERSION } from "./operator.js";

const MAX_PARAMS = 256;
const MAX_DEPTH = 16;

/** Saves and archives compare definitions as text, so the order of keys must not matter. */
function sortKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

const paramSchema = v.pipe(
  v.unknown(),
  v.check(
    (value) => value === undefined || isPlainJson(value, MAX_DEPTH, true),
    `must be plain JSON, with finite numbers and ${MAX_DEPTH} levels at most.`,
  ),
);

export const useEntries = {
  /** The name of one of the game's own operators. */
  operator: name(MAX_NAME_LENGTH),
  /** The version of that operator. */
  version: integerIn(1, MAX_VERSION),
  /** What the operator's schema asks for. */
  params: v.optional(
    v.pipe(
      recordOf(paramSchema, MAX_PARAMS, "an object of names and values"),
      v.transform((params) => JSON.parse(JSON.stringify(params, sortKeys)) as Record<string, unknown>),
    ),
    {},
  ),
};

export interface OperatorUse {
  readonly operator: string;
  readonly version: number;
  readonly params: Readonly<Record<string, unknown>>;
  /** Names its random streams, beside the operator's own name. */
  readonly name?: string;
}
