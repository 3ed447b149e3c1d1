/** The code of scatter's `spline` nodes, which most worlds with scatter do without. */
import { loadWorkerPart } from "../../jobs/embedded/splines.generated.js";
import type { Feature } from "../feature.js";
import { measureSplineNode } from "./spline-node.js";
import { worker } from "./worker.js";

export const feature: Feature = { ...worker, loadWorkerPart, measureSplineNode };
