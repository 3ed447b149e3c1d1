/** Builds chunks and the textures of the ground. Every stream has it. */
import type { WorkerFeature } from "../../jobs/feature.js";
import { bakeLayer } from "../../generators/textures/bake.js";
import { bakeMottle } from "../../generators/textures/mottle.js";
import { buildChunk } from "./chunk.js";
import { chunkKey, type ChunkAddress } from "./chunk-layout.js";
import { unpackSnapshot, type SnapshotMessage } from "./snapshot-mail.js";

export const worker = {
  name: "surface",
  jobs: {
    /** Gives nothing if the message must be sent again, whole. */
    *chunk(
      { address, message, isDraft }: { address: ChunkAddress; message?: SnapshotMessage; isDraft?: boolean },
      { terrain, rowsPerStep, spare },
    ) {
      if (isDraft) {
        const slack = terrain.earthworks?.leftOut?.(Infinity);
        return yield* buildChunk(terrain.draft, address, { rowsPerStep, spare, slack });
      }
      const snapshot = message && unpackSnapshot(message, chunkKey(address), terrain);
      if (message && !snapshot) return undefined;
      return yield* buildChunk(terrain, address, { rowsPerStep, spare, snapshot, isCached: true });
    },
    groundLayer: bakeLayer,
    groundMottle: bakeMottle,
  },
} satisfies WorkerFeature;
