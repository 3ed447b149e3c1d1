import { WorldError } from "babylon-worldstream/core";

/** Why an autosave could not be opened: another tab has its slot, the stored save was refused, or the browser's storage fails. */
export type SaveFault = "in-use" | "unreadable" | "no-storage";

const UNREADABLE = ["corrupt-save", "newer-save", "different-ground"];

export function faultOf(error: unknown): SaveFault {
  const code: string = error instanceof WorldError ? error.code : "";
  if (code === "save-in-use") return "in-use";
  return UNREADABLE.includes(code) ? "unreadable" : "no-storage";
}
