/** The `where` lists of layers and materials. Their schema is the core's, since the schemas of other features hold it. */
import { loadWorkerPart } from "../../jobs/embedded/masks.generated.js";
import type { Feature } from "../feature.js";
import { worker } from "./worker.js";

export const feature: Feature = { ...worker, loadWorkerPart };
