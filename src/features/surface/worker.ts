/** Builds chunks and the textures of the ground. Every stream has it. */
import type { WorkerFeature } from "../../jobs/feature.js";
import { bakeLayer } from "../../generators/textures/bake.js";
import { bakeMottle } from "../../generators/textures/mottle.js";
import { buildChunk } from "./chunk.js";
import type { ChunkAddress } from "./chunk-layout.js";
import type { Snapshot } from "./snapshot.js";

export const worker = {
  name: "surface",
  jobs: {
    chunk: (
      { address, snapshot }: { address: ChunkAddress; snapshot?: Snapshot },
      { terrain, rowsPerStep, spare },
    ) => buildChunk(terrain, address, { rowsPerStep, spare, snapshot, isCached: true }),
    groundLayer: bakeLayer,
    groundMottle: bakeMottle,
  },
} satisfies WorkerFeature;
