/**
 * As much of a coordinate system as decides how long a step is on the ground. The projections are after Snyder, "Map Projections:
 * A Working Manual" (1987), chapters 7, 10 and 12.
 */
import { cosine, sine } from "../../../base/portable.js";
import type { Heightmap } from "../../../raster/heightmap.js";
import { isSideways, type Placing } from "./placing.js";

/** The mean radius of the Earth, and that times a degree. */
const [EARTH_RADIUS, METRES_PER_DEGREE] = [6_371_000, 111_195];
export const WGS_84 = { radius: 6_378_137, flattening: 1 / 298.257223563 };

/** A projection that stretches the ground more and more towards the poles. */
export interface Cylinder {
  readonly method: "mercator" | "equidistant" | "equal-area";
  /** The latitude at which it is true, in degrees. */
  readonly parallel: number;
  readonly scale: number;
  /** The y of the equator, in metres. */
  readonly equatorY: number;
  readonly radius: number;
  readonly flattening: number;
}

export type Grid =
  | { readonly degreesPerUnit: number; readonly radius?: number }
  | { readonly metresPerUnit: number; readonly cylinder?: Cylinder };

export interface Crs {
  readonly grid?: Grid;
  /** Why its grid cannot be read, as the end of a sentence about the file. */
  readonly gridFault?: string;
  /** Negative for depths. */
  readonly metresPerHeight?: number;
  readonly heightFault?: string;
}

export const DEGREES: Grid = { degreesPerUnit: 1 };
export const METRES: Grid = { metresPerUnit: 1 };
export const BACKWARDS = "has a coordinate system whose axes point west or south";

/** Files give the degree in 15 digits or so. */
export function degreesOf(radians: number): number {
  const degrees = (radians * 180) / Math.PI;
  return Math.abs(degrees - 1) < 1e-6 ? 1 : degrees;
}

/** In operations that give the same bits on every engine. */
function hyperbolicTangent(value: number): number {
  const small = value / 4096;
  let result = small - (small * small * small) / 3;
  for (let doubling = 0; doubling < 12; doubling++) result = (2 * result) / (1 + result * result);
  return result;
}

/** The metres of ground in a metre of the map, along x and along y. */
function groundScaleOf(
  { method, parallel, scale, equatorY, radius, flattening }: Cylinder,
  y: number,
): number[] {
  const squared = flattening * (2 - flattening);
  const parallelRadius = (sin: number): number => Math.sqrt((1 - sin * sin) / (1 - squared * sin * sin));
  const atEquator = scale * parallelRadius(sine((parallel * Math.PI) / 180));
  const rise = (y - equatorY) / radius;
  if (method === "equidistant") return [cosine(rise) / atEquator, 1];
  if (method === "equal-area") {
    let sin = 0;
    for (let round = 0; round < 6; round++)
      sin = (rise * atEquator) / (1 - squared) / (1 + (2 / 3) * squared * sin * sin);
    return [parallelRadius(sin) / atEquator, atEquator / parallelRadius(sin)];
  }
  let sin = 0;
  for (let round = 0; round < 6; round++)
    sin = hyperbolicTangent(rise / atEquator + squared * sin * (1 + (squared * sin * sin) / 3));
  return [parallelRadius(sin) / atEquator, parallelRadius(sin) / atEquator];
}

/** In metres on the ground, at the map's middle. Its x is along the east, however the rows run. */
export function spacingOf(placing: Placing, grid: Grid): NonNullable<Heightmap["spacing"]> {
  const lengths = [placing.column, placing.row].map(([x, y]) =>
    x * y === 0 ? Math.abs(x + y) : Math.sqrt(x * x + y * y),
  );
  const [x, z] = isSideways(placing) ? lengths.reverse() : lengths;
  if ("degreesPerUnit" in grid) {
    const { degreesPerUnit, radius = EARTH_RADIUS } = grid;
    // Every ellipsoid of the Earth counts as the one sphere.
    const size = Math.abs(radius / EARTH_RADIUS - 1) < 0.01 ? 1 : radius / EARTH_RADIUS;
    const metres = degreesPerUnit * size * METRES_PER_DEGREE;
    return { x: x * metres * cosine((placing.middleY * degreesPerUnit * Math.PI) / 180), z: z * metres };
  }
  const { metresPerUnit, cylinder } = grid;
  const [alongX, alongY] = cylinder ? groundScaleOf(cylinder, placing.middleY * metresPerUnit) : [1, 1];
  return { x: x * metresPerUnit * alongX, z: z * metresPerUnit * alongY };
}
