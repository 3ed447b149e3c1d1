/** Weighs the game's own biomes. */
import type { WorkerFeature } from "../../jobs/feature.js";
import { compileBiomes } from "./weigh-biomes.js";

export const worker = { name: "biomes", compileBiomes } satisfies WorkerFeature;
