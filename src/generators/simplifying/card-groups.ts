import { invalidArgument } from "../../base/arguments.js";
import { groupsOf, type MeshGeometry } from "../../base/mesh-geometry.js";
import { quoted } from "../../base/spelling.js";
import type { SimplifySettings } from "./options.js";

/** The names of the groups whose cards are thinned. */
export function cardGroupsOf(mesh: MeshGeometry, { cards, lockBorders }: SimplifySettings): string[] {
  const names = groupsOf(mesh).map((group) => group.name);
  const unknown = cards?.find((card) => !names.includes(card));
  if (unknown !== undefined) throw invalidArgument("Each of cards", `one of ${quoted(names)}`, unknown);
  return cards ?? names.filter((group) => !lockBorders && mesh.materials?.[group]?.isCutOut);
}
