/** What becomes of water when its ground is edited. It stays where there is still air, and the rest is pushed into the water around it. */
import type { Ground } from "../../ground/ground.js";
import { FILM, STILL } from "../../kernels/flow.js";
import { roomOf, share } from "./share.js";
import { COLUMNS, DRY, overlap, rangeOf, readSpans, surveyNature } from "./spans.js";
import { SIDES, Tile } from "./tile.js";
import type { Site, Tiles } from "./tiles.js";

/** Water that is pushed aside spreads over this many nodes at once, if there are so many. */
const SPREAD = 4096;
/** With no water left around it, it goes to a few of the nearest nodes. */
const DRY_SPREAD = 16;

function isSame(a: Int32Array, b: Int32Array): boolean {
  return a.length === b.length && a.every((value, at) => value === b[at]);
}

/** Of a tile's old nodes: the new one that each lives on in, or -1, and the water for which none has room. */
interface Legacy {
  readonly heirs: Int32Array;
  readonly displaced: Map<number, Site & { amount: number }>;
}

function inherit(old: Tile, tile: Tile): Legacy {
  const legacy: Legacy = { heirs: old.roofs.map(() => -1), displaced: new Map() };
  tile.volumes.fill(0);
  for (let column = 0; column < COLUMNS; column++) {
    for (let from = old.starts[column]; from < old.starts[column + 1]; from++) {
      const [floor, roof] = [old.floors[from], old.roofs[from]];
      let amount = old.volumes[from];
      const level = Math.min(floor + amount, roof);
      for (let node = tile.starts[column]; node < tile.starts[column + 1]; node++) {
        if (overlap(floor, roof, tile.floors[node], tile.roofs[node]) <= 0) continue;
        if (legacy.heirs[from] < 0) legacy.heirs[from] = node;
        const isWhole = tile.floors[node] <= floor && tile.roofs[node] >= roof;
        const kept = isWhole
          ? amount
          : Math.max(overlap(floor, level, tile.floors[node], tile.roofs[node]), 0);
        if (isWhole && tile.roofs[node] === roof) tile.pressures[node] = old.pressures[from];
        tile.volumes[node] += kept;
        amount -= kept;
      }
      // A sea, a lake or a river takes back its own.
      if (amount > 0 && old.kinds[from] < STILL)
        legacy.displaced.set(from, { tile: old, column, node: from, amount });
    }
  }
  tile.kinds.forEach((kind, node) => {
    const natural = tile.naturals[node];
    if (kind >= STILL) tile.volumes[node] = kind === STILL ? natural : Math.max(tile.volumes[node], natural);
  });
  return legacy;
}

/** It follows the ways that the old ground had, so no water crosses rock. Water that has no air left at all is gone. */
function displace(tiles: Tiles, old: Tile, tile: Tile, { heirs, displaced }: Legacy): void {
  const heirOf = (site: Site): Site => (site.tile === old ? { ...site, tile, node: heirs[site.node] } : site);
  const isWet = (site: Site): boolean => site.tile.volumes[site.node] > FILM;
  for (const first of displaced.values()) {
    let amount = 0;
    const gather = (
      passes: (site: Site) => boolean,
      takes: (heir: Site) => boolean,
      most: number,
    ): Site[] => {
      const takers: Site[] = [];
      for (const site of tiles.flood([first], passes)) {
        amount += (site.tile === old && displaced.get(site.node)?.amount) || 0;
        if (site.tile === old) displaced.delete(site.node);
        const heir = heirOf(site);
        if (heir.node >= 0 && takes(heir) && takers.push(heir) >= most) break;
      }
      return takers;
    };
    const wet = gather(isWet, isWet, SPREAD);
    const takers =
      wet.length > 0
        ? wet
        : gather(
            () => true,
            () => true,
            DRY_SPREAD,
          );
    if (takers.some((site) => site.tile.kinds[site.node] >= STILL)) continue;
    // What finds no room is squeezed in, and its pressure then drives it on.
    share(takers, share(takers, amount, roomOf), () => Infinity);
  }
}

/** Whether a sea, a lake or a river lies in a tile or right beside it. */
function isByWater(ground: Ground, x: number, z: number): boolean {
  if (ground.terrain.waters.isEmpty) return false;
  return surveyNature(ground, rangeOf(x, z, 2)).levels.some((level) => level !== DRY);
}

/** Has a tile and the four around it simulated, and awake. */
export function stir(tiles: Tiles, x: number, z: number): Tile {
  const tile = tiles.ensure(x, z);
  tiles.bringNear(tile, 0);
  for (const [dx, dz] of SIDES) tiles.ensure(x + dx, z + dz);
  tiles.wake(tile);
  return tile;
}

/** Brings a tile up to `tiles.ground`. One that no water can reach yet is not made. */
export function reshape(tiles: Tiles, x: number, z: number): void {
  const old = tiles.get(x, z);
  if (!old) return void (isByWater(tiles.ground, x, z) && stir(tiles, x, z));
  const spans = readSpans(tiles.ground, rangeOf(x, z), old.nature);
  if (isSame(spans.floors, old.floors) && isSame(spans.roofs, old.roofs)) return;
  stir(tiles, x, z);
  const tile = new Tile(x, z, old.nature, spans);
  displace(tiles, old, tile, inherit(old, tile));
  [tile.remoteness, tile.watch] = [0, old.watch];
  tile.refresh();
  tiles.put(tile);
}
