/** Finds the features that a definition uses before it is checked, and loads them. */
import { loadModule } from "../base/load-module.js";
import type { Feature } from "../features/feature.js";
import { FEATURES } from "./feature-table.js";

/** No schema allows more, so what lies beyond is refused without being read. */
const MAX_DEPTH = 64;
const MAX_LIST_LENGTH = 1 << 20;
/** What these hold may be filled in anywhere in a subgraph. */
const PARAMETER_KEYS = ["parameters", "with"];

export interface Scan<Input> {
  /** What the caller changes while features load does not reach it. Instances of classes are shared. */
  readonly copy: Input;
  /** The names of the features that it uses. */
  readonly uses: readonly string[];
}

function isPlain(value: object): boolean {
  return Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value) === null;
}

function isEmpty(list: unknown): boolean {
  return list === undefined || (Array.isArray(list) && list.length === 0);
}

/** Takes anything, since it has not been checked yet. It may find a feature too many, but never one too few. */
export function scanDefinition<Input>(input: Input): Scan<Input> {
  const mentioned = new Set<string>();
  const copies = new Map<object, object>();
  const visit = (value: unknown, depth: number, isParameter: boolean): unknown => {
    if (isParameter && typeof value === "string") mentioned.add(`op:${value}`).add(`by:${value}`);
    if (typeof value !== "object" || value === null || depth > MAX_DEPTH) return value;
    if (copies.has(value)) return copies.get(value);
    if (ArrayBuffer.isView(value) || (Array.isArray(value) && value.length > MAX_LIST_LENGTH)) return value;
    if (Array.isArray(value)) {
      const list = new Array<unknown>(value.length);
      copies.set(value, list);
      value.forEach((item, index) => (list[index] = visit(item, depth + 1, isParameter)));
      return list;
    }
    // An object that holds itself is no definition, so it need not be copied where it comes again.
    copies.set(value, value);
    const entries: [string, unknown][] = [];
    for (const key of new Set([...Object.keys(value), "op", "by"].filter((key) => key in value))) {
      const part = (value as Record<string, unknown>)[key];
      if (part !== undefined) mentioned.add(key);
      if (typeof part === "string") mentioned.add(`${key}:${part}`);
      entries.push([key, visit(part, depth + 1, isParameter || PARAMETER_KEYS.includes(key))]);
    }
    if (isPlain(value)) copies.set(value, Object.fromEntries(entries));
    return copies.get(value);
  };

  const copy = visit(input, 0, false) as Input;
  const uses = Object.entries(FEATURES).flatMap(
    ([name, { keys = {}, layers = [], nodes = [], mentions = [], when }]) => {
      const ops = mentioned.has("nodes") ? [...layers, ...nodes] : layers;
      const isUsed =
        Object.keys(keys).some((key) => !isEmpty((Object(copy) as Record<string, unknown>)[key])) ||
        [...ops.map((op) => `op:${op}`), ...mentions].some((mention) => mentioned.has(mention));
      return isUsed && when?.(copy as object) !== false ? name : [];
    },
  );
  return { copy, uses };
}

/** With those that they need, in the order of the table. */
export function loadFeatures(names: readonly string[]): Promise<Feature[]> {
  const wanted = new Set(names);
  for (const name of wanted) FEATURES[name].needs?.forEach((needed) => wanted.add(needed));
  return Promise.all(
    Object.entries(FEATURES)
      .filter(([name]) => wanted.has(name))
      .map(async ([name, { load }]) => {
        const { feature } = await loadModule(`the feature "${name}"`, load);
        await feature.preload?.();
        return feature;
      }),
  );
}
