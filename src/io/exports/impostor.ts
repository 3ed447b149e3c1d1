import type { Progress } from "../../base/steps.js";
import type { Ground } from "../../ground/ground.js";
import type { SampleGrid } from "../../kernels/workspace.js";
import type { ResolvedDefinition } from "../../world/definition.js";
import { drawCanopy, type Canopy } from "./canopy.js";
import { bandsOf } from "./job.js";
import { surveyWater } from "./map-water.js";
import { shadesOf } from "./water-shades.js";

/** What an impostor has painted on its ground: the trees, and under them the water. */
export function* drawOverlay(
  ground: Ground,
  grid: SampleGrid,
  water: ResolvedDefinition["water"],
): Progress<Canopy> {
  const overlay = (yield* drawCanopy(ground, grid)) ?? new Float32Array(4 * grid.columns * grid.rows);
  const shadeAt = shadesOf(water);
  for (const band of bandsOf(grid, "south-to-north")) {
    const { covers, depths } = surveyWater(ground.terrain, band);
    for (let pixel = 0, at = 4 * band.first * grid.columns; pixel < covers.length; pixel++, at += 4) {
      const shade = shadeAt(depths[pixel]);
      const share = covers[pixel] * shade[3] * (1 - overlay[at + 3]);
      for (let part = 0; part < 4; part++) overlay[at + part] += share * (part < 3 ? shade[part] : 1);
    }
    yield 1;
  }
  return overlay;
}
