/**
 * Schema parts whose messages finish the sentence "<path> …", and the parser that puts the path in front.
 * Their metadata tells the JSON Schema what a custom check allows.
 */
import * as v from "valibot";
import { describe, WorldError, type WorldErrorCode } from "./errors.js";
import { MAX_COORDINATE, MAX_HEIGHT, MAX_VOLUME_COORDINATE, type Vec3 } from "./geometry.js";
import { guessAt, nearestName, pathOf, quoted, unknownKey } from "./spelling.js";

function mustBe(expected: string, names: readonly string[] = []): (issue: { input: unknown }) => string {
  return ({ input }) =>
    input === undefined
      ? `is missing: it must be ${expected}.`
      : `must be ${expected}, got ${describe(input)}.${guessAt(input, names)}`;
}

export function numberIn(
  min: number,
  max: number,
  expected = `a number from ${min} to ${max}`,
): v.GenericSchema<number> {
  const message = mustBe(expected);
  return v.pipe(v.number(message), v.minValue(min, message), v.maxValue(max, message));
}

export function integerIn(min: number, max: number): v.GenericSchema<number> {
  const message = mustBe(`a whole number from ${min} to ${max}`);
  return v.pipe(v.number(message), v.integer(message), v.minValue(min, message), v.maxValue(max, message));
}

export function finiteNumber(): v.GenericSchema<number> {
  const message = mustBe("a finite number");
  return v.pipe(v.number(message), v.finite(message));
}

export function coordinate(): v.GenericSchema<number> {
  return numberIn(-MAX_COORDINATE, MAX_COORDINATE);
}

/** Along x or z, where a volume may lie. */
export function volumeCoordinate(): v.GenericSchema<number> {
  return numberIn(-MAX_VOLUME_COORDINATE, MAX_VOLUME_COORDINATE);
}

/** A height, or a difference of heights. */
export function elevation(): v.GenericSchema<number> {
  return numberIn(-MAX_HEIGHT, MAX_HEIGHT);
}

export function name(maxLength = 256): v.GenericSchema<string> {
  const message = mustBe(`a text of 1 to ${maxLength} characters`);
  return v.pipe(v.string(message), v.minLength(1, message), v.maxLength(maxLength, message));
}

export function hexColor(): v.GenericSchema<string> {
  const message = mustBe('a colour such as "#5a7d3a"');
  return v.pipe(v.string(message), v.regex(/^#[0-9a-fA-F]{6}$/, message));
}

export function oneOf<const Options extends readonly string[]>(
  options: Options,
): v.GenericSchema<Options[number]> {
  return v.picklist(options, mustBe(`one of ${quoted(options)}`, options));
}

/** The length is checked first, so that a huge list is refused without being read. */
export function listOf<Item extends v.GenericSchema>(
  item: Item,
  min: number,
  max: number,
): v.GenericSchema<v.InferInput<Item>[], v.InferOutput<Item>[]> {
  const fits = (input: unknown): boolean =>
    Array.isArray(input) && input.length >= min && input.length <= max;
  return v.pipe(
    v.custom<v.InferInput<Item>[]>(fits, mustBe(`a list of ${min} to ${max} items`)),
    v.array(item),
    v.metadata({ minItems: min, maxItems: max }),
  );
}

/** An object whose keys are the user's own names. */
export function recordOf<Value extends v.GenericSchema>(
  value: Value,
  max: number,
  expected: string,
): v.GenericSchema<Record<string, v.InferInput<Value>>, Record<string, v.InferOutput<Value>>> {
  const fits = (input: unknown): boolean =>
    typeof input === "object" && input !== null && !Array.isArray(input) && Object.keys(input).length <= max;
  return v.pipe(
    v.custom<Record<string, v.InferInput<Value>>>(fits, mustBe(`${expected}, ${max} at most`)),
    v.record(v.string(), value),
    v.metadata({ maxProperties: max }),
  );
}

/** An object with these keys and no others. */
export function fields<const Entries extends v.ObjectEntries>(
  entries: Entries,
): v.StrictObjectSchema<Entries, v.ErrorMessage<v.StrictObjectIssue>> {
  return v.strictObject(entries, (issue) => {
    if (issue.expected === "never") return unknownKey(issue.input, Object.keys(entries));
    return issue.expected === "Object" ? mustBe("an object")(issue) : "is missing.";
  });
}

/** Reads these keys of any object, so that Babylon's classes fit, and copies them. */
export function partsOf<Key extends string>(
  entries: Record<Key, v.GenericSchema<number>>,
): v.GenericSchema<Readonly<Record<Key, number>>> {
  const keys = Object.keys(entries) as Key[];
  return v.pipe(
    v.custom<Record<Key, number>>(
      (input) => typeof input === "object" && input !== null && !Array.isArray(input),
      mustBe(`an object with ${keys.join(", ")}`),
    ),
    v.transform((input) => Object.fromEntries<unknown>(keys.map((key) => [key, input[key]]))),
    fields(entries as v.ObjectEntries),
    v.metadata({ additionalProperties: true }),
  ) as v.GenericSchema as v.GenericSchema<Record<Key, number>>;
}

/** As `fields`, but an instance of a class, such as Babylon's `Vector3`, may have other keys. */
export function fieldsOfPoint<const Entries extends v.ObjectEntries>(entries: Entries) {
  const strict = fields(entries);
  const isInstance = (input: unknown): input is Record<string, unknown> =>
    typeof input === "object" &&
    input !== null &&
    Object.getPrototypeOf(Object.getPrototypeOf(input) ?? input) !== null;
  const keysOf = (input: unknown): unknown =>
    isInstance(input)
      ? Object.fromEntries(Object.keys(entries).flatMap((key) => (key in input ? [[key, input[key]]] : [])))
      : input;
  return v.pipe(
    v.custom(() => true),
    v.transform(keysOf),
    strict as v.GenericSchema,
  ) as v.GenericSchema<v.InferInput<typeof strict>, v.InferOutput<typeof strict>>;
}

export function vector(across: v.GenericSchema<number>, up = across): v.GenericSchema<Vec3> {
  return partsOf({ x: across, y: up, z: across });
}

/** Of any length but 0. */
export function quaternion(): v.GenericSchema<Vec3 & { readonly w: number }> {
  const part = numberIn(-1e6, 1e6);
  return v.pipe(
    partsOf({ x: part, y: part, z: part, w: part }),
    v.check(
      (parts) => Object.values(parts).some((part) => Math.abs(part) > 1e-6),
      "must be a quaternion with a length.",
    ),
  );
}

export function flag(): v.GenericSchema<boolean> {
  return v.boolean(mustBe("true or false"));
}

export function positiveNumber(): v.GenericSchema<number> {
  return numberIn(Number.MIN_VALUE, Number.MAX_VALUE, "a number above 0");
}

/** One of several objects, told apart by the text under `key`. */
export function kinds<const Key extends string, const Options extends v.VariantOptions<Key>>(
  key: Key,
  options: Options,
): v.VariantSchema<Key, Options, v.ErrorMessage<v.VariantIssue>> {
  return v.variant(key, options, (issue) => {
    const names = issue.expected.replace(/[()]| \| undefined/g, "").replaceAll(" |", ",");
    if (issue.expected === "Object") return mustBe("an object")(issue);
    return mustBe(`one of ${names}`, names.match(/\w[\w-]*/g) ?? [])(issue);
  });
}

/** A key is reported as missing before a misspelling of it is reported as unknown, which says more. */
function misspellingBehind(
  issue: v.GenericIssue,
  allIssues: () => readonly v.GenericIssue[],
): v.GenericIssue | undefined {
  const missing = issue.path?.at(-1);
  if (issue.type !== "strict_object" || issue.input !== undefined || !missing) return undefined;
  const holderOf = ({ path = [] }: { path?: readonly v.IssuePathItem[] | undefined }): string =>
    pathOf(
      "",
      path.slice(0, -1).map(({ key }) => key),
    );
  return allIssues().find(
    (other) =>
      other.expected === "never" &&
      holderOf(other) === holderOf(issue) &&
      nearestName(other.input, [String(missing.key)]) !== undefined,
  );
}

/** Returns a checked copy with its defaults filled in, or throws for the first fault. */
export function parse<Schema extends v.GenericSchema>(
  schema: Schema,
  input: unknown,
  subject: { code: WorldErrorCode; name: string; prefix?: string },
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, input, { abortEarly: true });
  if (result.success) return result.output;

  const [first] = result.issues;
  const issue = misspellingBehind(first, () => v.safeParse(schema, input).issues ?? []) ?? first;
  const keys = (issue.path ?? []).map(({ key }) => key);
  const path = pathOf(subject.prefix ?? "", keys);
  throw new WorldError(subject.code, `${path || subject.name} ${issue.message}`);
}

/** `parse` for the argument of that name. */
export function parseArgument<Schema extends v.GenericSchema>(
  name: string,
  schema: Schema,
  input: unknown,
): v.InferOutput<Schema> {
  return parse(schema, input, { code: "invalid-argument", name, prefix: name });
}
