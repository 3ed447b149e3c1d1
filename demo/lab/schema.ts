/** Reads the definition's JSON Schema: which branch a value is on, and what a new value starts as. */
import shipped from "babylon-worldstream/definition.schema.json";

/** The keywords that the definition's schema uses. */
export interface Schema {
  readonly $ref?: string;
  readonly description?: string;
  /** A key that few need. */
  readonly advanced?: boolean;
  readonly default?: unknown;
  readonly type?: string;
  readonly const?: unknown;
  readonly enum?: readonly string[];
  readonly examples?: readonly string[];
  readonly minimum?: number;
  readonly maximum?: number;
  readonly pattern?: string;
  readonly items?: Schema;
  readonly minItems?: number;
  readonly maxItems?: number;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  readonly additionalProperties?: Schema | boolean;
  /** Objects that are told apart by one key's constant. */
  readonly oneOf?: readonly Schema[];
  /** Forms that are told apart by their type or their keys. */
  readonly anyOf?: readonly Schema[];
  readonly definitions?: Readonly<Record<string, Schema>>;
}

export type Keys = Readonly<Record<string, unknown>>;

export const DEFINITION_SCHEMA = shipped as unknown as Schema;

/** For keys whose range is too wide to suggest a value that shows on the ground. */
const STARTS: Keys = { amplitude: 20, height: 20, to: 1, minX: -500, minZ: -500, maxX: 500, maxZ: 500 };

export function isKeys(value: unknown): value is Keys {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function resolve(schema: Schema = {}): Schema {
  return schema.$ref ? resolve(DEFINITION_SCHEMA.definitions?.[schema.$ref.split("/")[2]]) : schema;
}

export function propertiesOf({ properties = {} }: Schema): Map<string, Schema> {
  return new Map(Object.entries(properties).map(([key, part]) => [key, resolve(part)]));
}

export function branchesOf({ oneOf, anyOf }: Schema): Schema[] {
  return (oneOf ?? anyOf ?? []).map(resolve);
}

/** The key and the constant that mark a variant, such as `op` and "noise". */
export function tagOf(schema: Schema): { key: string; value: unknown } | undefined {
  const tag = [...propertiesOf(schema)].find(([, part]) => part.const !== undefined);
  return tag && { key: tag[0], value: tag[1].const };
}

export function isColor({ pattern }: Schema): boolean {
  return pattern?.startsWith("^#") ?? false;
}

export function isPair({ minItems, maxItems, items }: Schema): boolean {
  return minItems === 2 && maxItems === 2 && !["object", "array"].includes(resolve(items).type ?? "object");
}

/** Whether the schema's control can show the value. It may still be out of range. */
export function hasShape(schema: Schema, value: unknown): boolean {
  if (schema.const !== undefined) return value === schema.const;
  if (schema.enum) return schema.enum.includes(value as string);
  if (schema.oneOf ?? schema.anyOf) return branchIndexOf(schema, value) >= 0;
  if (schema.type === "array") {
    if (!Array.isArray(value)) return false;
    return (
      !isPair(schema) || (value.length === 2 && value.every((end) => hasShape(resolve(schema.items), end)))
    );
  }
  if (schema.type === "object") {
    const tag = tagOf(schema);
    return isKeys(value) && (!tag || value[tag.key] === tag.value);
  }
  if (typeof value !== (schema.type === "integer" ? "number" : schema.type)) return false;
  return !schema.pattern || new RegExp(schema.pattern).test(value as string);
}

/** -1 if it is on none. Of several objects, it is on the one that demands the most of the keys it has. */
export function branchIndexOf(schema: Schema, value: unknown): number {
  const scores = branchesOf(schema).map((branch) => {
    if (!hasShape(branch, value)) return -Infinity;
    return (branch.required ?? []).reduce((sum, key) => sum + (key in (value as Keys) ? 1 : -1), 0);
  });
  const best = Math.max(...scores);
  return best === -Infinity ? -1 : scores.indexOf(best);
}

export function branchNamesOf(schema: Schema): string[] {
  return branchesOf(schema).map((branch, _, all) => {
    const constant = branch.const ?? tagOf(branch)?.value;
    if (constant !== undefined) return typeof constant === "string" ? constant : JSON.stringify(constant);
    if (branch.type === "array") return isPair(branch) ? "range" : "list";
    if (branch.type !== "object")
      return { string: "text", integer: "number" }[branch.type ?? ""] ?? branch.type ?? "any";
    if (!branch.properties) return "table";
    const others = all.filter((other) => other !== branch && other.properties);
    const ownKey = branch.required?.find((key) => !others.some((other) => other.properties?.[key]));
    return (others.length > 0 && ownKey) || "settings";
  });
}

function startingNumber(
  { minimum = -Infinity, maximum = Infinity, type }: Schema,
  key: string,
  index: number,
): number {
  const named = STARTS[key];
  const middle =
    minimum > 0 ? Math.sqrt(minimum * maximum) : maximum - minimum <= 2 ? (minimum + maximum) / 4 : 0;
  const rounded = Number.isFinite(middle) ? Number(middle.toPrecision(1)) : 1;
  const start = (typeof named === "number" ? named : rounded) + index;
  return Math.min(Math.max(type === "integer" ? Math.round(start) : start, minimum), maximum);
}

/** The least that the schema allows. `index` is its place in a list, by which names and a curve's points differ. */
export function startingValue(schema: Schema, key: string, index = 0): unknown {
  const given = schema.const ?? schema.default ?? (schema.enum ?? schema.examples)?.[0];
  const [firstBranch] = branchesOf(schema);
  if (given !== undefined) return given;
  if (firstBranch) return startingValue(firstBranch, key, index);
  switch (schema.type) {
    case "number":
    case "integer":
      return startingNumber(schema, key, index);
    case "string":
      return isColor(schema) ? "#808080" : `new ${index + 1}`;
    case "boolean":
      return true;
    case "array":
      return Array.from({ length: schema.minItems ?? 0 }, (_, at) =>
        startingValue(resolve(schema.items), key, isPair(schema) ? index : at),
      );
    default:
      return Object.fromEntries(
        (schema.required ?? []).map((name) => {
          const part = resolve(schema.properties?.[name]);
          return [name, startingValue(part, name, part.type === "string" ? index : 0)];
        }),
      );
  }
}

function isInRange(schema: Schema, value: unknown): boolean {
  const { minimum = -Infinity, maximum = Infinity, minItems = 0, maxItems = Infinity } = schema;
  if (Array.isArray(value)) return value.length >= minItems && value.length <= maxItems;
  return typeof value !== "number" || (value >= minimum && value <= maximum);
}

/** The value on another branch, with as much of it as that can hold. */
export function moveToBranch(branch: Schema, value: unknown, key: string): unknown {
  if (isPair(branch) && hasShape(resolve(branch.items), value)) return [value, value];
  if (Array.isArray(value) && branch.type !== "array" && hasShape(branch, value[0])) return value[0];
  const start = startingValue(branch, key);
  const isTable = branch.type === "object" && !branch.properties;
  if (isTable && typeof value === "string") return { [value]: 1 };
  if (!isKeys(value)) return start;
  if (branch.type === "string") return Object.keys(value)[0] ?? start;
  if (!isKeys(start)) return start;
  const kept = [...propertiesOf(branch)].filter(
    ([name, part]) => hasShape(part, value[name]) && isInRange(part, value[name]),
  );
  return { ...start, ...Object.fromEntries(kept.map(([name]) => [name, value[name]])) };
}
