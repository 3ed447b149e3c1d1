/** Lowers the lakes whose banks slip between the samples of a coarse lattice. */
import type { WorkerFeature } from "../../jobs/feature.js";
import { sealLakes } from "./seal-lakes.js";

export const worker = { name: "rims", sealLakes } satisfies WorkerFeature;
