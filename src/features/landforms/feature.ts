/** The `regions`, `gullies` and `stamps` layers, and the "region" mask. */
import { describe, WorldError } from "../../base/errors.js";
import { quoted } from "../../base/spelling.js";
import { MAX_GULLY_LAYERS, MAX_STAMP_LAYERS } from "../../kernels/workspace.js";
import type { ResolvedLayer } from "../../terrain/layers.js";
import { staged } from "../../terrain/staged.js";
import { loadWorkerPart } from "../../jobs/embedded/landforms.generated.js";
import type { Feature } from "../feature.js";
import { findAll } from "../../world/references.js";
import { gulliesSchema } from "./gullies.js";
import { regionsSchema, type RegionsLayer } from "./regions.js";
import { stampsSchema } from "./stamps/schema.js";
import { worker } from "./worker.js";

function checkCount(layers: readonly ResolvedLayer[], op: string, most: number): void {
  const count = layers.filter((layer) => layer.op === op).length;
  if (count > most)
    throw new WorldError(
      "limit-exceeded",
      `terrain may have ${most} entries of the op ${describe(op)} at most, got ${count}.`,
    );
}

function checkRegionNames(parts: object, regions: RegionsLayer | undefined): void {
  const known = regions?.kinds.map(({ name }) => name) ?? [];
  const check = (name: string, path: string): void => {
    if (known.includes(name)) return;
    const kinds = regions
      ? `one of the kinds of region (${quoted(known)})`
      : 'a kind of a "regions" layer, and there is none';
    throw new WorldError("invalid-definition", `${path} must be ${kinds}, got ${describe(name)}.`);
  };
  if (regions?.origin !== undefined) check(regions.origin, "terrain[0].origin");
  for (const { path, owner } of findAll(parts, "by", "region"))
    (owner as { kinds: string[] }).kinds.forEach((name, index) => check(name, `${path}.kinds[${index}]`));
}

export const feature: Feature = {
  ...worker,
  loadWorkerPart,
  layerSchemas: [regionsSchema, staged(gulliesSchema), staged(stampsSchema)],
  check({ terrain }) {
    checkCount(terrain, "gullies", MAX_GULLY_LAYERS);
    checkCount(terrain, "stamps", MAX_STAMP_LAYERS);
  },
  prepare(draft) {
    const regions = draft.definition.terrain.find((layer) => layer.op === "regions");
    checkRegionNames(draft.parts, regions);
    draft.recipe = { ...draft.recipe, regions };
  },
};
