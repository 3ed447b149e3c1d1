/** Shapes and paints the ground under sites and roads that have been laid. */
import type { WorkerFeature } from "../../jobs/feature.js";
import { coatsOf, Earthworks } from "./earthworks.js";
import { fillFinestHeights } from "./finest-heights.js";

export const worker = {
  name: "roads",
  earthworks: (works) => Earthworks.of(works),
  coatsOf,
  fillFinestHeights,
} satisfies WorkerFeature;
