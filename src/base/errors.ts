/** What kind of refusal a `WorldError` is. */
export type WorldErrorCode =
  | "invalid-definition"
  | "invalid-argument"
  | "invalid-edit"
  | "invalid-file"
  | "limit-exceeded"
  | "corrupt-save"
  | "newer-save"
  | "different-ground"
  | "save-in-use"
  | "load-failed"
  | "job-failed"
  | "operator-failed"
  | "disposed";

/** Every refusal. The message names the value, what was expected, and the way out. */
export class WorldError extends Error {
  /** Tells it from other errors in a log. */
  override readonly name = "WorldError";
  /** For programs to tell refusals apart. The message is for people, and may change. */
  readonly code: WorldErrorCode;

  constructor(code: WorldErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

const LONGEST_QUOTE = 60;

/** A value as an error message shows it: short, whatever its size. */
export function describe(value: unknown): string {
  if (typeof value === "string") {
    return JSON.stringify(value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}…` : value);
  }
  if (Array.isArray(value)) return `a list of ${value.length}`;
  if (value instanceof Promise) return "a promise (await it first)";
  if (typeof value === "function") return "a function";
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "object" && value !== null) return "an object";
  return String(value);
}

/** The message of whatever was thrown. */
export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}
