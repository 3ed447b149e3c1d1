/** Places caves, rocks and the tunnels of roads. */
import type { WorkerFeature } from "../../jobs/feature.js";
import { generateStack } from "./generate-stack.js";
import { uneditedGround } from "./unedited-ground.js";
import { PlacedVolumes } from "./volumes.js";

export const worker = {
  name: "caves",
  volumes: (recipe, heightAt) => new PlacedVolumes(recipe, heightAt),
  generateStack,
  uneditedGround,
} satisfies WorkerFeature;
