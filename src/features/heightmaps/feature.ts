/** The `heightmap` layer, and all else that names a map as its `source`. */
import { WorldError } from "../../base/errors.js";
import { staged } from "../../terrain/staged.js";
import type { ResolvedDefinition } from "../../world/definition.js";
import { loadWorkerPart } from "../../jobs/embedded/heightmaps.generated.js";
import type { Feature } from "../feature.js";
import { findAll, withoutEffects } from "../../world/references.js";
import { heightmapSchema } from "./heightmap.js";
import { tilesFor } from "./job-tiles.js";
import { loadMaps } from "./load-maps.js";
import { terrain } from "./terrain.js";
import { packTileBatch } from "./tile-batches.js";

function checkFlowMasks(parts: Pick<ResolvedDefinition, "terrain">): void {
  const first = parts.terrain.findIndex(({ op }) => op === "bake" || op === "rivers");
  for (const { path } of findAll(
    first < 0 ? parts : { terrain: parts.terrain.slice(0, first) },
    "by",
    "flow",
  ))
    throw new WorldError(
      "invalid-definition",
      `${path} is a flow mask, which needs a "bake" or "rivers" layer before it.`,
    );
}

export const feature: Feature = {
  ...terrain,
  loadWorkerPart,
  archiveTiles: { tilesFor, packTileBatch },
  layerSchemas: [staged(heightmapSchema)],
  prepare({ parts, options: { archive }, steps }) {
    checkFlowMasks(parts);
    // An archive has the bakes, so the maps that only their effects read are not needed.
    const readers = archive ? withoutEffects(parts) : parts;
    steps.push({
      weight: 1,
      run: async ({ maps }, options) => ({ maps: await loadMaps(readers, options, maps) }),
    });
  },
};
