/** Scree slides off what is too steep: Musgrave, Kolb and Mace, "The Synthesis and Rendering of Eroded Fractal Terrains" (1989). */
import { tangentOf } from "../../base/portable.js";
import { asPart, type Progress } from "../../base/steps.js";
import { eachLine, neighboursOf, type Raster } from "../raster.js";

/** Of the excess between two samples. A half would level them at once, and show the order in which they are visited. */
const SHARE_MOVED = 0.25;

/** In place. What one sample loses its neighbour gains, and nothing crosses the border. */
export function* erodeThermally(
  raster: Raster,
  { angle, iterations }: { angle: number; iterations: number },
): Progress {
  const { width, height, data } = raster;
  const { columns, rows, offsets, distances } = neighboursOf(raster);
  const stable = distances.map((distance) => distance * tangentOf(angle));
  const slideRow = (row: number, isBackward: boolean): void => {
    for (let step = 0; step < width; step++) {
      const column = isBackward ? width - 1 - step : step;
      const at = row * width + column;
      for (let way = 0; way < 4; way++) {
        if (row + rows[way] < 0 || column + columns[way] < 0 || column + columns[way] >= width) continue;
        const drop = data[at] - data[at + offsets[way]];
        const excess = Math.abs(drop) - stable[way];
        if (excess <= 0) continue;
        const moved = Math.sign(drop) * SHARE_MOVED * excess;
        data[at] -= moved;
        data[at + offsets[way]] += moved;
      }
    }
  };
  for (let iteration = 0; iteration < iterations; iteration++) {
    const sweep = (line: number): void =>
      slideRow(iteration & 1 ? height - 1 - line : line, ((iteration + 1) & 2) > 0);
    yield* asPart(eachLine(height, width, sweep), iteration, iterations);
  }
}
