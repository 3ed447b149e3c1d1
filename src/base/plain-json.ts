/** What a definition may hold where the game chooses the keys, and how definitions are compared. */

/** A value that `JSON.stringify` and `JSON.parse` give back unchanged. */
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** Whether `JSON.stringify` keeps a value of at most that many levels. It drops the keys that are undefined. */
export function isPlainJson(value: unknown, levels: number, allowsNull: boolean): boolean {
  if (typeof value !== "object")
    return typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
  if (value === null) return allowsNull;
  if (levels === 0) return false;
  const isPlain = (part: unknown): boolean => isPlainJson(part, levels - 1, allowsNull);
  if (Array.isArray(value)) return value.every(isPlain);
  // A save could not give back a Map, a Date or a typed array.
  return (
    Object.prototype.toString.call(value) === "[object Object]" &&
    Object.values(value).every((part) => part === undefined || isPlain(part))
  );
}

export function differsAsJson(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) !== JSON.stringify(b);
}
