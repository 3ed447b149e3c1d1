/** The arguments of a load. They are taken at once, before the code that reads a save is there. */
import { invalidArgument } from "../../base/arguments.js";

/** The options of `world.load`. */
export interface LoadSaveOptions {
  /** Default "refuse". "keep-edits" lays the edits over this world's ground, at the same places. */
  onDifferentGround?: "refuse" | "keep-edits";
}

export function keepsEdits(onDifferentGround: LoadSaveOptions["onDifferentGround"] = "refuse"): boolean {
  if (["refuse", "keep-edits"].includes(onDifferentGround)) return onDifferentGround === "keep-edits";
  throw invalidArgument("options.onDifferentGround", '"refuse" or "keep-edits"', onDifferentGround);
}

/** A copy, because the caller may reuse its bytes while a load is paused. */
export function copyOfSave(input: Uint8Array): Uint8Array {
  const bytes = (input as unknown) instanceof ArrayBuffer ? new Uint8Array(input) : input;
  if (!ArrayBuffer.isView(bytes) || bytes.BYTES_PER_ELEMENT !== 1) {
    throw invalidArgument("bytes", "a Uint8Array, as `world.save()` gives", bytes);
  }
  return new Uint8Array(bytes);
}
