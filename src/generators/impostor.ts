/** Pictures of trees from all sides, which stand in for them at a distance. */
import { mipsOf, type SurfaceImage } from "./impostor-image.js";
import { PIXEL_FLOATS, Raster, type Frame, type Surface } from "./impostor-raster.js";
import { AZIMUTHS, ELEVATION_STEP, ELEVATIONS } from "./impostor-views.js";

/** WebGL2 promises no larger texture. */
const ATLAS_SIDE = 2048;
const TILE_SIDES = [128, 96, 64, 48, 32, 16];
/** Keeps a model off the edge of its tile, where filtering reads the next one. */
const MARGIN = 1.04;

/**
 * Tiles run along the rows by model, then elevation, then azimuth. Empty texels are all zero, so both images are in effect
 * multiplied by the first one's alpha, and filter without fringes.
 */
export interface ImpostorAtlas {
  readonly width: number;
  readonly height: number;
  readonly tileSide: number;
  /** The square root of the linear colour, and coverage. */
  readonly colors: Uint8Array;
  /** The normal's right, up and toward, from -1 to 1, and how much of a leaf it is. */
  readonly normals: Uint8Array;
  readonly frames: readonly Frame[];
}

function frameOf(surfaces: readonly Surface[]): Frame {
  let [radius, low, high] = [1e-3, Infinity, -Infinity];
  for (const { positions } of surfaces) {
    for (let at = 0; at < positions.length; at += 3) {
      radius = Math.max(radius, Math.hypot(positions[at], positions[at + 2]));
      low = Math.min(low, positions[at + 1]);
      high = Math.max(high, positions[at + 1]);
    }
  }
  const halfHeight = Math.max((high - low) / 2, 1e-3);
  return { radius: radius * MARGIN, middle: (low + high) / 2, halfHeight: halfHeight * MARGIN };
}

function store(
  { side, depths, pixels }: Raster,
  { width, colors, normals }: ImpostorAtlas,
  tile: number,
): void {
  const perRow = width / side;
  const corner = Math.floor(tile / perRow) * side * width + (tile % perRow) * side;
  for (let at = 0; at < depths.length; at++) {
    if (depths[at] === -Infinity) continue;
    const from = at * PIXEL_FLOATS;
    const to = 4 * (corner + Math.floor(at / side) * width + (at % side));
    const length = Math.sqrt(pixels[from + 3] ** 2 + pixels[from + 4] ** 2 + pixels[from + 5] ** 2) || 1;
    for (let part = 0; part < 3; part++) {
      colors[to + part] = 255 * Math.sqrt(Math.min(pixels[from + part], 1)) + 0.5;
      normals[to + part] = 128 + (127.49 * pixels[from + 3 + part]) / length;
    }
    colors[to + 3] = 255;
    normals[to + 3] = 255 * pixels[from + 6];
  }
}

/** Each model is a list of surfaces. Tiles are as large as lets them all into one atlas. */
export function* bakeImpostors(models: readonly (readonly Surface[])[]): Generator<void, ImpostorAtlas> {
  const tiles = models.length * AZIMUTHS * ELEVATIONS;
  const tileSide = TILE_SIDES.find((side) => Math.floor(ATLAS_SIDE / side) ** 2 >= tiles) ?? 8;
  const perRow = Math.floor(ATLAS_SIDE / tileSide);
  const [width, height] = [perRow * tileSide, Math.ceil(tiles / perRow) * tileSide];
  const [colors, normals] = [0, 1].map(() => new Uint8Array(4 * width * height));
  const atlas = { width, height, tileSide, colors, normals, frames: models.map(frameOf) };

  const mips = new Map<SurfaceImage, SurfaceImage[]>();
  for (const image of models.flat().flatMap(({ image, mask }) => [image, mask])) {
    if (image && !mips.has(image)) mips.set(image, yield* mipsOf(image));
  }

  const raster = new Raster(tileSide, mips);
  for (let tile = 0; tile < tiles; tile++) {
    const model = Math.floor(tile / (AZIMUTHS * ELEVATIONS));
    const azimuth = ((tile % AZIMUTHS) * 2 * Math.PI) / AZIMUTHS;
    const elevation = (Math.floor(tile / AZIMUTHS) % ELEVATIONS) * ELEVATION_STEP;
    yield* raster.draw(models[model], atlas.frames[model], azimuth, elevation);
    yield;
    store(raster, atlas, tile);
  }
  return atlas;
}
