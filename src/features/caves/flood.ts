/** Caves that are open to a sea, a lake or a river start full to its level. Only types come from the water, so dry worlds do not download it. */
import { BRICK_SIDE } from "../../ground/brick.js";
import type { Ground } from "../../ground/ground.js";
import type { Terrain } from "../../terrain/terrain.js";
import type { Tile } from "../water/tile.js";
import type { Site, Tiles } from "../water/tiles.js";

/** Cells along a tile of water. */
const SIDE = 2 * BRICK_SIDE;
/** Tiles along a square around the origin that holds every volume. */
const ALL_TILES = 1 << 26;
/** These bound the time that a world takes to start: the tiles that are searched for an opening, and those that are made. */
const [MAX_SEARCHED, MAX_MADE] = [16_384, 512];
/** Water is looked for in every second column, up to so many cells around a tile. */
const MARGIN = 4;

/** The tiles in a square that a cave may reach, each with the heights between which it does. */
function* tilesOfCaves(ground: Ground, x: number, z: number, count: number): Generator<number[]> {
  const { volumes, waters } = ground.terrain;
  const size = SIDE * ground.cellSize;
  const area = { minX: x * size, minZ: z * size, maxX: (x + count) * size, maxZ: (z + count) * size };
  const { minY, maxY } = volumes.spanIn(area);
  if (minY >= (waters.isInland ? maxY : waters.seaLevel)) return;
  const half = count / 2;
  if (count > 1) {
    for (let part = 0; part < 4; part++)
      yield* tilesOfCaves(ground, x + (part & 1) * half, z + (part >> 1) * half, half);
  } else if (volumes.massesIn(area).some(({ material }) => material === undefined)) {
    yield [x, z, minY, maxY];
  }
}

function mayBeOpen({ terrain, cellSize }: Ground, [x, z, minY, maxY]: number[]): boolean {
  const { workspace, waters } = terrain;
  const [columns, spacing] = [SIDE / 2 + MARGIN, 2 * cellSize];
  const [minX, minZ] = [x, z].map((along) => (along * SIDE - MARGIN) * cellSize);
  workspace.useGrid({ x: minX, z: minZ, columns, rows: columns, spacing });
  const beds = terrain.generateHeights();
  const { level } = waters.survey(workspace, beds);
  for (let at = 0; at < workspace.count; at++)
    if (level[at] > Math.max(beds[at], minY) && beds[at] < maxY + spacing) return true;
  return false;
}

const knownMouths = new WeakMap<Terrain, number[][]>();

/** The tiles in which a cave may meet water. */
function mouthsOf(ground: Ground): number[][] {
  let mouths = knownMouths.get(ground.terrain);
  if (mouths) return mouths;
  knownMouths.set(ground.terrain, (mouths = []));
  let searched = 0;
  for (const place of tilesOfCaves(ground, -ALL_TILES / 2, -ALL_TILES / 2, ALL_TILES)) {
    if (++searched > MAX_SEARCHED || mouths.length >= MAX_MADE / 2) break;
    if (mayBeOpen(ground, place)) mouths.push(place);
  }
  return mouths;
}

/** The nodes that a sea, a lake or a river lies in, each with its level. */
function sourcesIn(tile: Tile): (Site & { level: number })[] {
  const { starts, naturals, nature } = tile;
  const sources = [];
  for (let node = 0, column = 0; node < naturals.length; node++) {
    while (node >= starts[column + 1]) column++;
    if (naturals[node] > 0) sources.push({ tile, column, node, level: nature.levels[column] });
  }
  return sources;
}

/** Whether it lies under a level, and not on the generated surface. A flood over land is left to the simulation. */
function isHollow({ tile, column, node }: Site, level: number): boolean {
  return tile.floors[node] < Math.min(level, tile.nature.beds[column]);
}

/** Returns the tiles that it has added water to. It leaves out the cave with which there would be more than `most` tiles, and all later ones. */
function fill(tiles: Tiles, sources: readonly (Site & { level: number })[], most: number): Set<Tile> {
  const [filled, reached] = [new Set<Tile>(), new Map<Tile, Set<number>>()];
  const isNew = ({ tile, node }: Site): boolean => !reached.get(tile)?.has(node);
  for (const source of sources) {
    const { level } = source;
    const cave: Site[] = [];
    for (const site of tiles.flood([source], (next) => isHollow(next, level) && isNew(next))) {
      if (tiles.all.size > most) return filled;
      if (isHollow(site, level) && isNew(site)) cave.push(site);
    }
    for (const { tile, node } of cave) {
      reached.set(tile, (reached.get(tile) ?? new Set<number>()).add(node));
      tile.volumes[node] = Math.max(
        Math.min(level, tile.roofs[node]) - tile.floors[node],
        tile.volumes[node],
      );
      tile.pressures[node] = Math.max(level - tile.roofs[node], 0);
      filled.add(tile);
    }
  }
  return filled;
}

/** The tiles that it leaves are awake, so a cave with a lower way out starts to run. */
export function floodCaves(tiles: Tiles): void {
  const { ground } = tiles;
  if (ground.terrain.waters.isEmpty) return;
  const kept = new Set(tiles.all.values());
  const most = kept.size + MAX_MADE;
  const sources = mouthsOf(ground).flatMap(([x, z]) => sourcesIn(tiles.ensure(x, z)));
  // A cave between two levels starts at the lower one.
  sources.sort((a, b) => a.level - b.level);
  for (const tile of fill(tiles, sources, most)) {
    tile.refresh();
    for (let at = 0; at < 9; at++)
      kept.add(tiles.ensure(tile.x + (at % 3) - 1, tile.z + Math.floor(at / 3) - 1));
  }
  for (const tile of tiles.all.values()) if (!kept.has(tile)) tiles.remove(tile);
}
