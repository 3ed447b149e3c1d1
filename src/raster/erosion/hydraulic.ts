/** Raindrops cut gullies and leave fans, after Beyer, "Implementation of a Method for Hydraulic Erosion" (2015). */
import { hashToUnit, mixHash } from "../../base/hash.js";
import { asPart, type Progress } from "../../base/steps.js";
import { eachLine, type Raster } from "../raster.js";

/** In each iteration one drop falls on every square of this many samples a side. */
const RAIN_CELL = 4;
/** Of a sample each. Its water dries up evenly over them. */
const LIFE_STEPS = 48;
const INERTIA = 0.25;
/** The shares of what a drop could still take up, and of what it cannot hold, that change hands in a step. */
const PICK_UP = 0.25;
const DROP_OFF = 0.2;
/** Metres of a sample's height that a drop holds for each metre that it falls in a step. */
const CAPACITY = 0.6;

/** Adds to the 3 × 3 samples around a place, with the weights of a quadratic B-spline. */
function pour({ width, data }: Raster, x: number, y: number, amount: number): void {
  const column = Math.round(x);
  const row = Math.round(y);
  const left = 0.5 * (0.5 + column - x) * (0.5 + column - x);
  const right = 0.5 * (0.5 - column + x) * (0.5 - column + x);
  const above = 0.5 * (0.5 + row - y) * (0.5 + row - y);
  const below = 0.5 * (0.5 - row + y) * (0.5 - row + y);
  for (let line = -1; line <= 1; line++) {
    const at = (row + line) * width + column;
    const share = amount * (line < 0 ? above : line > 0 ? below : 1 - above - below);
    data[at - 1] += share * left;
    data[at] += share * (1 - left - right);
    data[at + 1] += share * right;
  }
}

/** A drop that runs off the border takes its load along. */
function runDrop(raster: Raster, startX: number, startY: number, capacity: number): void {
  const { width, height, data, spacing } = raster;
  const stretch = (spacing.x * spacing.x) / (spacing.z * spacing.z);
  let [x, y, headingX, headingY, load] = [startX, startY, 0, 0, 0];
  let [lastX, lastY, lastHeight] = [x, y, 0];
  for (let step = 0; step < LIFE_STEPS; step++) {
    if (x < 0.5 || y < 0.5 || x >= width - 1.5 || y >= height - 1.5) return;
    const at = Math.floor(y) * width + Math.floor(x);
    const u = x - Math.floor(x);
    const v = y - Math.floor(y);
    const riseAbove = data[at + 1] - data[at];
    const riseBelow = data[at + width + 1] - data[at + width];
    const riseY = data[at + width] - data[at] + u * (riseBelow - riseAbove);
    const here = data[at] + u * riseAbove + v * riseY;
    if (step > 0) {
      const fall = lastHeight - here;
      const room = Math.max(fall, 0) * capacity * (1 - step / LIFE_STEPS) - load;
      // It never digs below where it is going, and fills a hollow no higher than the rim.
      const taken =
        fall < 0 ? -Math.min(load, -fall) : room < 0 ? DROP_OFF * room : Math.min(PICK_UP * room, fall);
      pour(raster, lastX, lastY, -taken);
      load += taken;
    }

    const downX = -(riseAbove + v * (riseBelow - riseAbove));
    const downY = -riseY * stretch;
    const steepness = Math.sqrt(downX * downX + downY * downY) || 1;
    headingX = INERTIA * headingX + ((1 - INERTIA) * downX) / steepness;
    headingY = INERTIA * headingY + ((1 - INERTIA) * downY) / steepness;
    const speed = Math.sqrt(headingX * headingX + headingY * headingY);
    lastX = x;
    lastY = y;
    lastHeight = here;
    if (speed === 0) break;
    x += headingX / speed;
    y += headingY / speed;
  }
  pour(raster, lastX, lastY, load);
}

/** In place. Drops fall row by row, so that each finds the last one's ground in the processor's cache. */
export function* erodeHydraulically(
  raster: Raster,
  { strength, iterations }: { strength: number; iterations: number },
  key: number,
): Progress {
  const [columns, rows] = [raster.width, raster.height].map((side) => Math.ceil(side / RAIN_CELL));
  for (let iteration = 0; iteration < iterations; iteration++) {
    const rainOn = (line: number): void => {
      const row = iteration & 1 ? rows - 1 - line : line;
      for (let column = 0; column < columns; column++) {
        const hash = mixHash(mixHash(key, iteration), row * columns + column);
        const [x, y] = [column + hashToUnit(hash), row + hashToUnit(mixHash(hash, 0))];
        runDrop(raster, x * RAIN_CELL, y * RAIN_CELL, strength * CAPACITY);
      }
    };
    yield* asPart(eachLine(rows, columns * LIFE_STEPS, rainOn), iteration, iterations);
  }
}
