/** The edit `water`. */
import type { Vec3 } from "../../base/geometry.js";
import { cubeRoot } from "../../base/portable.js";
import { FILM, STILL, UNITS } from "../../kernels/flow.js";
import { roomOf, share } from "./share.js";
import { siteNear } from "./springs.js";
import type { Site, Tiles } from "./tiles.js";

/** Poured water starts as a slab whose width is about this many times its depth. */
const FLATNESS = 4;
/** A scoop reaches this many metres from its middle, or further if it is large. */
const LEAST_REACH = 4;

function first(sites: Iterable<Site>, most: number): Site[] {
  const taken: Site[] = [];
  for (const site of sites) if (taken.push(site) >= most) break;
  return taken;
}

/** Lowers all nodes alike, as far as each has water. Returns what it has taken. */
function scoop(sites: Site[], wanted: number): number {
  if (sites.some(({ tile, node }) => tile.kinds[node] >= STILL)) return wanted;
  return wanted - share(sites, -wanted, ({ tile, node }) => tile.volumes[node]);
}

/** Returns the cubic metres that it has added, which are below 0 for a scoop, and 0 inside rock or a full cave. */
export function pour(tiles: Tiles, center: Vec3, volume: number): number {
  const start = siteNear(tiles, center);
  if (!start) return 0;
  const { cellSize } = tiles.ground;
  const perUnit = (cellSize * cellSize) / UNITS;
  const amount = Math.round(Math.abs(volume) / perUnit);
  const depth = cubeRoot(Math.abs(volume) / (FLATNESS * FLATNESS));
  const width = Math.max(FLATNESS * depth, volume < 0 ? 2 * LEAST_REACH : 0) / cellSize;
  const { tile, node } = start;
  if (volume < 0) {
    const wet = tiles.flood([start], (site) => site.tile.volumes[site.node] > FILM);
    return -scoop(first(wet, width * width), amount) * perUnit + 0;
  }
  // It spreads at the level at which it lands, so it stays in a pit that it is poured into.
  const level = Math.min(tile.floors[node] + Math.max(tile.volumes[node], FILM), tile.roofs[node] - 1);
  const top = level + Math.min(depth, cellSize) * UNITS;
  const isLevel = (site: Site): boolean =>
    site.tile.floors[site.node] <= top && site.tile.roofs[site.node] > level;
  const sites: Site[] = [];
  let room = 0;
  for (const site of tiles.flood([start], isLevel)) {
    room += roomOf(site);
    if (sites.push(site) >= width * width && room >= amount) break;
  }
  return (amount - share(sites, amount, roomOf)) * perUnit;
}
