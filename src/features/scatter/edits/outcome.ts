/** What the edits of items share. */
import { describe, WorldError } from "../../../base/errors.js";
import { guessAt, quoted } from "../../../base/spelling.js";
import type { Ground } from "../../../ground/ground.js";
import type { ScatterEdit } from "../../../ground/scatter-edits.js";
import type { ScatterAsset } from "../assets.js";
import { isKnownId } from "../find-item.js";
import { Scatter } from "../scatter.js";

export type EditOf<Op extends ScatterEdit["op"]> = Extract<ScatterEdit, { op: Op }>;

export function checkId(ground: Ground, id: string, path: string): void {
  if (isKnownId(ground, id)) return;
  throw new WorldError(
    "invalid-edit",
    `${path}.id must be the id of one of this world's scatter items, as scatterIn gives it, got ${describe(id)}.`,
  );
}

function indexIn(names: readonly string[], name: string, path: string, expected: string): number {
  if (names.includes(name)) return names.indexOf(name);
  throw new WorldError(
    "invalid-edit",
    `${path} must be ${expected} (${quoted(names) || "it has none"}), got ${describe(name)}.${guessAt(name, names)}`,
  );
}

/** The layer that an edit names, and its assets: the one that the edit names, or else all. */
export function layerOf(
  { terrain }: Ground,
  edit: { layer: string; asset?: string },
  path: string,
): { layer: number; assets: ScatterAsset[] } {
  const { plan } = Scatter.of(terrain);
  const namesOf = (list: readonly { name: string }[]): string[] => list.map(({ name }) => name);
  const layer = indexIn(
    namesOf(plan.layers),
    edit.layer,
    `${path}.layer`,
    "one of the world's scatter layers",
  );
  const assets = plan.layers[layer].assets.map((asset) => plan.assets[asset]);
  if (edit.asset === undefined) return { layer, assets };
  return {
    layer,
    assets: [assets[indexIn(namesOf(assets), edit.asset, `${path}.asset`, "one that the layer places")]],
  };
}
