/** A definition's `volumes`. */
import { WorldError } from "../../base/errors.js";
import { loadWorkerPart } from "../../jobs/embedded/caves.generated.js";
import type { Feature } from "../feature.js";
import { floodCaves } from "./flood.js";
import { volumesSchema, type ResolvedVolume } from "./volumes.js";
import { worker } from "./worker.js";

/** Of all cave systems together, since every thread lays them out when it starts. */
const MAX_CAVE_LENGTH = 20_000;

function checkCaves(volumes: readonly ResolvedVolume[]): void {
  const length = volumes.reduce((sum, volume) => sum + (volume.op === "caves" ? volume.length : 0), 0);
  if (length > MAX_CAVE_LENGTH)
    throw new WorldError(
      "limit-exceeded",
      `The lengths of the cave systems must add up to ${MAX_CAVE_LENGTH} m at most, got ${length}.`,
    );
}

export const feature: Feature = {
  ...worker,
  loadWorkerPart,
  schemas: { volumes: volumesSchema },
  floodCaves,
  check: ({ volumes }) => checkCaves(volumes),
};
