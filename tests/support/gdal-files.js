/** The maps that tests/fixtures/gdal/write.py wrote, and what GDAL says of them. */
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const GDAL_FOLDER = fileURLToPath(new URL("../fixtures/gdal/files/", import.meta.url));
export const GDAL_FILES = Object.fromEntries(
  readdirSync(GDAL_FOLDER).map((name) => [name, readFileSync(GDAL_FOLDER + name)]),
);

const { files, grids } = JSON.parse(
  readFileSync(new URL("../fixtures/gdal/expected.json", import.meta.url), "utf8"),
);
export const GDAL_NAMES = Object.keys(files);

/** Says how a map differs from GDAL's. Its spacing is a distance on the ellipsoid, and ours is on a sphere or on the map. */
export function differenceFromGdal(name, { width, height, data, unit, spacing }) {
  const wanted = files[name];
  const rows = grids[wanted.grid].map((row) => row.split(" ").map(Number));
  if (width !== rows[0].length || height !== rows.length) return `it is ${width} × ${height}`;
  if (unit !== wanted.unit) return `its unit is ${unit}`;
  const heights = rows.flat();
  const at = heights.findIndex((value, at) =>
    Number.isNaN(value) ? !Number.isNaN(data[at]) : !(Math.abs(data[at] - value) <= 7e-7 * Math.abs(value)),
  );
  if (at >= 0) return `sample ${at} is ${data[at]}, not ${heights[at]}`;
  const slack = /degrees|grads|GTOPO|equidistant|web-mercator/.test(name) ? 0.005 : 0.0005;
  const fits = wanted.spacing
    ? [spacing?.x, spacing?.z].every((step, axis) => Math.abs(step / wanted.spacing[axis] - 1) < slack)
    : !spacing;
  return fits ? undefined : `its spacing is ${JSON.stringify(spacing)}, not ${wanted.spacing}`;
}
