/** Water that follows the digging. It has no part in the workers. */
import { checkPoint } from "../../ground/edit-limits.js";
import { nodeModule } from "../../jobs/node-threads.js";
import type { Feature } from "../feature.js";
import { outcomeAt } from "../outcome.js";
import type { Spring } from "../water-saves/feature.js";
import { WaterFlow } from "./flow.js";
import { loadKernels } from "./kernels.js";
import { SPRINGS } from "./springs.js";

export const feature: Feature = {
  name: "water",
  // Node downloads nothing, and a server may advance water in a plain loop.
  preload: () => nodeModule("node:os") && loadKernels(),
  simulate: (ground, simulations) =>
    new WaterFlow(ground, (tiles) => simulations.features.forEach(({ floodCaves }) => floodCaves?.(tiles))),
  edits: {
    water(ground, { center, volume }, path) {
      checkPoint(`${path}.center`, center, false);
      if (volume === 0) return undefined;
      return {
        ...outcomeAt(ground, center, ground.cellSize),
        pour: ({ all }, after) => (all.get("water") as WaterFlow).pour(after, center, volume),
      };
    },
    spring(ground, { center, rate }, path) {
      checkPoint(`${path}.center`, center, false);
      const { x, y, z } = center;
      const key = [x, y, z].map((along) => Math.round(along / ground.cellSize) + 0).join(" ");
      const text = rate === 0 ? undefined : JSON.stringify([x, y, z, rate] satisfies Spring);
      if (ground.edits.table(SPRINGS).get(key) === text) return undefined;
      return outcomeAt(ground.with(ground.edits.withRows(SPRINGS, [[key, text]])), center, ground.cellSize);
    },
  },
};
