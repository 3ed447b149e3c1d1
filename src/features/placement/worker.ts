/** Runs the scatter nodes that work in three dimensions, or with a point's size. */
import type { WorkerFeature } from "../../jobs/feature.js";
import { uneditedGround } from "../caves/unedited-ground.js";
import { COMPILERS } from "./nodes.js";

export const worker = { name: "placement", nodes: COMPILERS, uneditedGround } satisfies WorkerFeature;
