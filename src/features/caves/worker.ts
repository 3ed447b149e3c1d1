/** Places caves, rocks and the tunnels of roads. */
import type { WorkerFeature } from "../../jobs/feature.js";
import { PlacedVolumes } from "./volumes.js";

export const worker = {
  name: "caves",
  volumes: (recipe, heightAt) => new PlacedVolumes(recipe, heightAt),
} satisfies WorkerFeature;
