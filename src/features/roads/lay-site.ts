/** Fits a site to the land. */
import { WorldError } from "../../base/errors.js";
import { clamp, HEIGHT_STEPS_PER_METRE, lengthOf } from "../../base/geometry.js";
import { boundsOf, distanceToPolygon, type Vec2 } from "../../base/polygon.js";
import type { Terrain } from "../../terrain/terrain.js";
import { FREEBOARD, type LaidSite } from "./laid.js";
import { surveyLand } from "./land.js";
import type { ResolvedSite } from "./schema.js";

/** The most samples across a site, and along each edge. */
const SAMPLES = 32;
/** Metres of soft edge for each metre that the border is moved. A smooth step is half as steep again in its middle. */
const FALLOFF_PER_METRE = 2.5;
const FALLOFFS = [4, 250] as const;

function samplesOn(corners: readonly Vec2[]): Vec2[] {
  return corners.flatMap((to, index) => {
    const from = corners.at(index - 1) as Vec2;
    const [dx, dz] = [to.x - from.x, to.z - from.z];
    const length = Math.min(Math.ceil(lengthOf(dx, 0, dz)), SAMPLES);
    return Array.from({ length }, (_, at) => ({
      x: from.x + (dx * at) / length,
      z: from.z + (dz * at) / length,
    }));
  });
}

function samplesIn(corners: readonly Vec2[]): Vec2[] {
  const { minX, minZ, maxX, maxZ } = boundsOf(corners);
  const side = Math.min(Math.ceil(Math.max(maxX - minX, maxZ - minZ) / 2), SAMPLES);
  return Array.from({ length: side * side }, (_, at) => ({
    x: minX + ((maxX - minX) * ((at % side) + 0.5)) / side,
    z: minZ + ((maxZ - minZ) * (Math.floor(at / side) + 0.5)) / side,
  })).filter(({ x, z }) => distanceToPolygon(x, z, corners) < 0);
}

export function* laySite(
  site: ResolvedSite,
  terrain: Terrain,
  path: string,
): Generator<void, Omit<LaidSite, "material">> {
  const border = samplesOn(site.points);
  const places = [...border, ...samplesIn(site.points)];
  const { heights, levels } = yield* surveyLand(terrain, places.length, (at) => places[at]);
  const inside = places.length > border.length ? heights.subarray(border.length) : heights;
  const mean = inside.reduce((sum, height) => sum + height) / inside.length;
  const water = levels.reduce((most, level) => Math.max(most, level));
  const wanted = site.height ?? Math.max(mean, water + FREEBOARD);
  const height = Math.round(wanted * HEIGHT_STEPS_PER_METRE) / HEIGHT_STEPS_PER_METRE;
  if (height < water && water > terrain.waters.seaLevel)
    throw new WorldError(
      "invalid-definition",
      `${path}.height must be above the lake or river that it touches, at ${water.toFixed(2)}, got ${site.height}. Raise it, or move the site.`,
    );
  const depthOf = (some: Float64Array): number =>
    some.reduce((most, ground) => Math.max(most, Math.abs(ground - height)), 0);
  const falloff =
    site.falloff ?? clamp(FALLOFF_PER_METRE * depthOf(heights.subarray(0, border.length)), ...FALLOFFS);
  return { points: site.points, height, falloff, depth: depthOf(heights), clearance: site.clearance };
}
