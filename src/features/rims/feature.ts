/** What a `lakes` layer needs on cells of over a metre. Finer cells hold the bank of the smallest lake. */
import { loadWorkerPart } from "../../jobs/embedded/rims.generated.js";
import type { Feature } from "../feature.js";
import { worker } from "./worker.js";

export const feature: Feature = { ...worker, loadWorkerPart };
