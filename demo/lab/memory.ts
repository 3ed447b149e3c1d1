/**
 * Keeps the work over a reload. The address holds the draft, and the tab's history entry holds its undo steps. The browser also
 * keeps the latest draft of any tab, for an address that asks for nothing.
 */
import { choiceIn, DEFINITIONS } from "../landscapes.js";
import { hashOf, holdsDefinition, isBare, readHash, type Design } from "../link.js";
import { keepNote, keptNote } from "../notes.js";
import { showError } from "../page.js";
import type { DraftState } from "./draft.js";

const NOTE = "lab draft";

export interface Work extends DraftState {
  /** The last design of which a world could be made. */
  readonly accepted?: Design;
}

export async function readLink(): Promise<Design | undefined> {
  if (!holdsDefinition(location.hash)) return undefined;
  return readHash(location.hash).catch((error: unknown) => void showError(error));
}

export async function recallWork(): Promise<Work> {
  const kept = (isBare(location) ? keptNote(NOTE, "any tab") : history.state) as Work | null | undefined;
  if (kept) return kept;
  const { name, seed } = choiceIn(new URLSearchParams(location.search), "temperate");
  return { design: (await readLink()) ?? { definition: { ...DEFINITIONS[name]({ seed }) }, files: "" } };
}

export function rememberWork(work: Work): void {
  const { design, accepted } = work;
  const brief: Work = { design, accepted, earlier: accepted && accepted !== design ? [accepted] : [] };
  keepNote(NOTE, brief);
  try {
    history.replaceState(work, "", hashOf(design));
  } catch {
    // A browser limits the size of a history entry.
    history.replaceState(brief, "", hashOf(design));
  }
}
