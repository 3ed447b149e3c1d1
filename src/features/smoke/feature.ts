/** Smoke that rises, fills caves and vents. It has no part in the workers. */
import { checkPoint } from "../../ground/edit-limits.js";
import type { Feature } from "../feature.js";
import { outcomeAt } from "../outcome.js";
import type { WaterFlow } from "../water/flow.js";
import { rowSchema } from "./rows.js";
import { smokeSchema } from "./schema.js";
import { Smoke } from "./smoke.js";

export const feature: Feature = {
  name: "smoke",
  schemas: { smoke: smokeSchema },
  simulate: (ground, { all }) => new Smoke(ground, () => (all.get("water") as WaterFlow | undefined)?.tiles),
  tables: { smoke: rowSchema },
  edits: {
    smoke(ground, { center, volume }, path) {
      checkPoint(`${path}.center`, center, false);
      if (volume === 0) return undefined;
      return {
        ...outcomeAt(ground, center, ground.cellSize),
        pour: ({ all }, after) => (all.get("smoke") as Smoke).release(after, center, volume),
      };
    },
  },
};
