/** Generates the layers that give each height a new one. */
import type { WorkerFeature } from "../../jobs/feature.js";
import { compileShape } from "./shapes.js";

export const worker = {
  name: "shapes",
  layers: {
    terrace: compileShape,
    ridges: compileShape,
    contrast: compileShape,
    power: compileShape,
    curve: compileShape,
    arithmetic: compileShape,
  },
} satisfies WorkerFeature;
