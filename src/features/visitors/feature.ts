/** The code of scatter's `custom` nodes, which visit each point with the game's own code. */
import { loadWorkerPart } from "../../jobs/embedded/visitors.generated.js";
import type { Feature } from "../feature.js";
import { worker } from "./worker.js";

export const feature: Feature = { ...worker, loadWorkerPart };
