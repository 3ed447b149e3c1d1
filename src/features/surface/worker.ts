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
    ) => {
      // The cache keeps the samples, and the stream uses its own again.
      const kept = snapshot && { ...snapshot, samples: snapshot.samples.slice() };
      return buildChunk(terrain, address, { rowsPerStep, spare, snapshot: kept, isCached: true });
    },
    groundLayer: bakeLayer,
    groundMottle: bakeMottle,
  },
} satisfies WorkerFeature;
