import { WorldError } from "../../base/errors.js";

/** Throws if a plant would have more of something than the limit. */
export function checkCount(count: number, limit: number, things: string, remedy: string): void {
  if (count <= limit) return;
  const message = `It would have more than ${limit.toLocaleString("en")} ${things}, which is the limit. Lower ${remedy}.`;
  throw new WorldError("invalid-argument", message);
}
