/** Looks at rivers from outside: by the heights, levels and flows that a world reports. */
import { groundOf } from "../../src/world/world.ts";

/** The water at up to 256 places, each as `{ x, z, height, level, flowX, flowZ }`. */
export function surveyAt(world, places) {
  const { terrain } = groundOf(world);
  const { workspace, waters } = terrain;
  places.forEach(({ x, z }, at) => ([workspace.xs[at], workspace.zs[at]] = [x, z]));
  workspace.usePoints(places.length);
  const heights = terrain.generateHeights();
  const { level, flowX, flowZ } = waters.survey(workspace, heights);
  return places.map(({ x, z }, at) => ({
    x,
    z,
    height: heights[at],
    level: level[at],
    flowX: flowX[at],
    flowZ: flowZ[at],
  }));
}

export const speedOf = ({ flowX, flowZ }) => Math.hypot(flowX, flowZ);

/** Places in running water, at least `depth` deep, from a grid over the square around (x, z). */
export function findRivers(world, { x, z, side, spacing = 9, depth = 0.15 }) {
  const columns = Math.round(side / spacing);
  const grid = { x: x - side / 2, z: z - side / 2, columns, rows: columns, spacing };
  const levels = world.sampleWaterLevels(grid);
  const found = [];
  levels.forEach((level, at) => {
    if (Number.isNaN(level)) return;
    const place = { x: grid.x + (at % columns) * spacing, z: grid.z + Math.floor(at / columns) * spacing };
    const [water] = surveyAt(world, [place]);
    if (speedOf(water) > 0.3 && water.level - water.height > depth) found.push(water);
  });
  return found;
}

/** So many of a list, evenly spread. */
export function spreadOf(list, count) {
  return list.filter((_, at) => at % Math.ceil(list.length / count) === 0);
}

/**
 * Floats a leaf from each start, in steps of a metre, until it lies in still water or on land. `climb` is the most that it ever got
 * above the lowest level that it had passed.
 */
export function followFlow(world, starts, mostSteps = 40_000) {
  const trips = starts.map((start) => ({ start, end: start, lowest: start.level, climb: 0, length: 0 }));
  let moving = trips;
  for (let step = 0; step < mostSteps && moving.length > 0; step++) {
    const ahead = moving.map(({ end }) => ({
      x: end.x + end.flowX / speedOf(end),
      z: end.z + end.flowZ / speedOf(end),
    }));
    surveyAt(world, ahead).forEach((water, at) => {
      const trip = moving[at];
      if (water.level - trip.lowest > trip.climb)
        [trip.climb, trip.worst] = [water.level - trip.lowest, water];
      trip.lowest = Math.min(trip.lowest, water.level);
      trip.end = water;
      trip.length++;
      trip.fate = water.level <= water.height ? "aground" : speedOf(water) < 0.05 ? "still" : undefined;
    });
    moving = moving.filter(({ fate }) => !fate);
  }
  return trips;
}

/** For each wet sample beside a dry one, how far the water stands above both of them. Above 0 it ends in mid-air. */
export function wallsIn(world, grid) {
  const [levels, heights, { columns }] = [world.sampleWaterLevels(grid), world.sampleHeights(grid), grid];
  const placeOf = (at) => ({
    x: grid.x + (at % columns) * grid.spacing,
    z: grid.z + Math.floor(at / columns) * grid.spacing,
  });
  const walls = [];
  const compare = (a, b) => {
    const [wet, dry] = Number.isNaN(levels[a]) ? [b, a] : [a, b];
    if (Number.isNaN(levels[wet]) || !Number.isNaN(levels[dry])) return;
    walls.push({
      ...placeOf(wet),
      dry: placeOf(dry),
      height: levels[wet] - Math.max(heights[wet], heights[dry]),
    });
  };
  for (let at = 0; at < levels.length; at++) {
    if ((at + 1) % columns > 0) compare(at, at + 1);
    if (at + columns < levels.length) compare(at, at + columns);
  }
  return walls;
}
