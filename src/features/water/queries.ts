/** The water at a point. It is blended from the nodes around it where those are simulated, and is else the natural water, exactly. */
import type { Vec3 } from "../../base/geometry.js";
import type { Ground } from "../../ground/ground.js";
import type { SampleGrid } from "../../kernels/workspace.js";
import { eachSample, useBlock, usePlace } from "../../world/surface-maps.js";
import { FILM, LAND, RIVER, UNITS } from "../../kernels/flow.js";
import { STEPS_PER_SECOND } from "./kernels.js";
import { isWet, type Tile } from "./tile.js";
import { columnOf, tileOf, type Site, type Tiles } from "./tiles.js";

/** Covers the rounding between a floor and its nodes. */
const SKIN = 1e-3;
/** Speeds are worked out as if water were at least this deep. */
const LEAST_DEPTH = 0.02 * UNITS;

/** Along x and z in turn, for each node, in metres a second. */
export function velocitiesOf(tile: Tile, cellSize: number): Float32Array {
  const flows = (tile.velocities ??= new Float32Array(2 * tile.volumes.length));
  if (tile.hasVelocities) return flows;
  tile.hasVelocities = true;
  flows.fill(0);
  const { starts, kinds, volumes, naturals, rooms, neighbours, nature } = tile;
  for (const pipes of [...tile.pipes, neighbours[2]?.pipes[0], neighbours[3]?.pipes[1]])
    pipes?.addFlows(tile, flows);
  for (let node = 0, column = 0; node < volumes.length; node++) {
    while (node >= starts[column + 1]) column++;
    const depth = Math.max(Math.min(volumes[node], rooms[node]), LEAST_DEPTH);
    // A river that is backed up slows down.
    const natural = kinds[node] === RIVER ? naturals[node] / volumes[node] : 0;
    for (let axis = 0, at = 2 * node; axis < 2; axis++, at++)
      flows[at] = (flows[at] * cellSize * STEPS_PER_SECOND) / depth + natural * nature.flows[axis][column];
  }
  return flows;
}

/** The wet corners of a point's cell that share its air, each with a weight. Undefined where they hold only natural water. */
function cornersAt(tiles: Tiles, { x, y, z }: Vec3): (Site & { weight: number })[] | undefined {
  const { cellSize } = tiles.ground;
  const wet: (Site & { weight: number })[] = [];
  let isSimulated = false;
  for (let corner = 0; corner < 4 && tiles.all.size > 0; corner++) {
    const [atX, atZ] = [Math.floor(x / cellSize) + (corner & 1), Math.floor(z / cellSize) + (corner >> 1)];
    const [tile, column] = [tiles.get(tileOf(atX), tileOf(atZ)), columnOf(atX, atZ)];
    const node = tile?.nodeAt(column, (y + SKIN) * UNITS) ?? -1;
    if (!tile || node < 0) continue;
    isSimulated ||= tile.kinds[node] < LAND || tile.ownAt(node) > FILM;
    const weight = (1 - Math.abs(x / cellSize - atX)) * (1 - Math.abs(z / cellSize - atZ));
    if (isWet(tile, node)) wet.push({ tile, column, node, weight: weight + 1e-9 });
  }
  return isSimulated ? wet : undefined;
}

function blend(corners: readonly (Site & { weight: number })[], valueOf: (site: Site) => number): number {
  const total = corners.reduce((sum, { weight }) => sum + weight, 0);
  return corners.reduce((sum, corner) => sum + (valueOf(corner) * corner.weight) / total, 0);
}

/** It counts only on a floor that the generated water would lie on, and so not in a tunnel under its bed. */
function naturalLevel(ground: Ground, x: number, z: number, floor: number): number | null {
  const { workspace, waters } = ground.terrain;
  if (waters.isEmpty) return null;
  usePlace(ground.terrain, x, z);
  const [bed] = workspace.height;
  const [level] = waters.survey(workspace, workspace.height).level;
  if (level <= bed) return null;
  return floor >= bed - SKIN || ground.heightAt(x, z, bed) === floor ? level : null;
}

/** In the air that holds a point, over that air's floor. */
function levelOver(tiles: Tiles, ground: Ground, point: Vec3, floor: number): number | null {
  const corners = cornersAt(tiles, point);
  if (corners?.length === 0) return null;
  const level = corners
    ? blend(corners, ({ tile, node }) => tile.heads[node] / UNITS)
    : naturalLevel(ground, point.x, point.z, floor);
  return level !== null && level > Math.fround(floor) ? level : null;
}

export function levelAt(tiles: Tiles, ground: Ground, x: number, z: number, belowY?: number): number | null {
  const y = ground.heightAt(x, z, belowY);
  return levelOver(tiles, ground, { x, y, z }, y);
}

export function depthAt(tiles: Tiles, ground: Ground, point: Vec3): number {
  const { x, y, z } = point;
  const floor = ground.heightAt(x, z, y);
  return floor > y ? 0 : Math.max((levelOver(tiles, ground, point, floor) ?? y) - y, 0);
}

/** Natural water is sampled in blocks. Only samples near an edit or a simulated tile are asked one by one. */
export function sampleLevels(tiles: Tiles, ground: Ground, grid: SampleGrid): Float32Array {
  const { terrain, cellSize } = ground;
  const { workspace, waters } = terrain;
  const { columns, rows, spacing } = grid;
  const levels = new Float32Array(columns * rows).fill(NaN);
  if (!waters.isEmpty) {
    eachSample(terrain, grid, (block) => {
      useBlock(terrain, block);
      const { level } = waters.survey(workspace, workspace.height);
      return (at, sample) => {
        if (level[at] > workspace.height[at]) levels[sample] = level[at];
      };
    });
  }
  if (tiles.all.size === 0 && ground.edits.isEmpty && terrain.volumes.isEmpty) return levels;
  for (let at = 0; at < levels.length; at++) {
    const [x, z] = [grid.x + (at % columns) * spacing, grid.z + Math.floor(at / columns) * spacing];
    const isSimulated = tiles.get(tileOf(x / cellSize), tileOf(z / cellSize));
    if (isSimulated || (levels[at] > -Infinity && !ground.isPlainIn({ minX: x, minZ: z, maxX: x, maxZ: z })))
      levels[at] = levelAt(tiles, ground, x, z) ?? NaN;
  }
  return levels;
}

/** The point must lie in water. */
export function flowAt(tiles: Tiles, { terrain, cellSize }: Ground, point: Vec3): Vec3 {
  const corners = cornersAt(tiles, point);
  if (!corners) {
    usePlace(terrain, point.x, point.z);
    const { flowX, flowZ } = terrain.waters.survey(terrain.workspace, terrain.workspace.height);
    return { x: flowX[0], y: 0, z: flowZ[0] };
  }
  const [x, z] = [0, 1].map((axis) =>
    blend(corners, ({ tile, node }) => velocitiesOf(tile, cellSize)[2 * node + axis]),
  );
  return { x, y: 0, z };
}
