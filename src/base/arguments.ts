/** Checks for arguments at the public edge. Each returns the value that it was given, or a copy. */
import { describe, WorldError } from "./errors.js";
import { MAX_COORDINATE, type Vec3 } from "./geometry.js";
import { quoted, unknownKey } from "./spelling.js";

export function invalidArgument(name: string, expected: string, value: unknown): WorldError {
  return new WorldError("invalid-argument", `${name} must be ${expected}, got ${describe(value)}.`);
}

export function checkNumber(name: string, value: unknown, min: number, max: number): number {
  if (typeof value === "number" && value >= min && value <= max) return value;
  const range = max === Infinity ? `of ${min} or more` : `from ${min} to ${max}`;
  throw invalidArgument(name, `a number ${range}`, value);
}

export function checkInteger(name: string, value: unknown, min: number, max = Infinity): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= min && value <= max) return value;
  const range = max === Infinity ? `of ${min} or more` : `from ${min} to ${max}`;
  throw invalidArgument(name, `a whole number ${range}`, value);
}

export function checkFinite(name: string, value: unknown): number {
  if (typeof value === "number" && Number.isFinite(value)) return value;
  throw invalidArgument(name, "a finite number", value);
}

export function checkCoordinate(name: string, value: unknown): number {
  const coordinate = checkFinite(name, value);
  if (Math.abs(coordinate) <= MAX_COORDINATE) return coordinate;
  throw new WorldError(
    "limit-exceeded",
    `${name} must lie within ${MAX_COORDINATE} m of the origin, got ${coordinate}.`,
  );
}

export function checkObject<T>(name: string, value: T, expected = "an object"): T & object {
  if (typeof value === "object" && value !== null && !(value instanceof Promise)) return value;
  throw invalidArgument(name, expected, value);
}

export function checkFunction<T>(name: string, value: T): T {
  if (typeof value === "function") return value;
  throw invalidArgument(name, "a function", value);
}

/** Every key of a type, so that the compiler notices a missing one. */
export type KeysOf<Options> = Readonly<Record<keyof Options, true>>;

/** Refuses a misspelt option, which would otherwise leave the default in force without a word. */
export function checkOptions<Options>(
  options: Options,
  known: KeysOf<NoInfer<Options>>,
  name = "options",
): Options & object {
  if (typeof options !== "object" || options === null || options instanceof Promise || Array.isArray(options))
    throw invalidArgument(name, `an object with any of ${quoted(Object.keys(known))}`, options);
  const unknown = Object.keys(options).find((key) => !Object.hasOwn(known, key));
  if (unknown === undefined) return options;
  throw new WorldError("invalid-argument", `${name}.${unknown} ${unknownKey(unknown, Object.keys(known))}`);
}

/** Those of these keys that are given must be functions. */
export function checkCallbacks<Options extends object>(
  options: Options,
  ...keys: (keyof Options & string)[]
): Options {
  checkObject("options", options);
  for (const key of keys) if ((options[key] ?? null) !== null) checkFunction(`options.${key}`, options[key]);
  return options;
}

export function checkVector(name: string, value: Vec3, checkPart = checkCoordinate): Vec3 {
  const { x, y, z } = checkObject(name, value, "an object with x, y and z");
  return { x: checkPart(`${name}.x`, x), y: checkPart(`${name}.y`, y), z: checkPart(`${name}.z`, z) };
}
