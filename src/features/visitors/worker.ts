/** Runs scatter's `custom` nodes, which visit each point with the game's own code. */
import type { WorkerFeature } from "../../jobs/feature.js";
import { compileCustom } from "./custom-node.js";

export const worker = { name: "visitors", nodes: { custom: compileCustom } } satisfies WorkerFeature;
