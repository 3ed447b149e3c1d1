/** The climate and the materials of the surface: at one place, or on a grid. */
import { heightInCell } from "../ground/cell.js";
import { GeneratedGround } from "../ground/generated-ground.js";
import type { Ground } from "../ground/ground.js";
import { materialInGround } from "../ground/materials.js";
import { sampleGenerated } from "../ground/sample-heights.js";
import type { SampleGrid } from "../kernels/workspace.js";
import { WorldError } from "../base/errors.js";
import { biomeNamesOf, climatePlanes, type Biome } from "../terrain/climate.js";
import { MATERIALS_PER_TEXEL } from "../terrain/materials.js";
import type { Terrain } from "../terrain/terrain.js";

const BLOCK = 128;
/** The side of the squares of samples that are checked for edits at once. */
const RUN = 16;
const MAX_WEIGHTS = 1 << 29;

/** The climate at one place of the generated ground. */
export interface LocalClimate {
  /** In °C. */
  readonly temperature: number;
  /** From 0 to 1. */
  readonly moisture: number;
  /** How much of each biome there is. They sum to 1. */
  readonly biomes: Readonly<Record<Biome, number>>;
}

/** Sets the workspace to one place, with its generated height. */
export function usePlace(terrain: Terrain, x: number, z: number): void {
  const { workspace, cellSize } = terrain;
  const [cellX, cellZ] = [Math.floor(x / cellSize), Math.floor(z / cellSize)];
  const corners = { h00: 0, h10: 0, h01: 0, h11: 0 };
  GeneratedGround.of(terrain).readCorners(cellX, cellZ, corners);
  workspace.useGrid({ x, z, columns: 1, rows: 1, spacing: 1 });
  workspace.fill(workspace.height, heightInCell(corners, x / cellSize - cellX, z / cellSize - cellZ));
}

/** The same for a grid that fits it. */
export function useBlock(terrain: Terrain, block: SampleGrid): void {
  const { workspace } = terrain;
  const { columns, rows } = block;
  const heights = new Float32Array(columns * rows);
  sampleGenerated(terrain, block, heights);
  workspace.useGrid(block);
  for (let row = 0; row < rows; row++)
    workspace.height.set(heights.subarray(row * columns, (row + 1) * columns), row * workspace.stride);
}

/** `prepare` sets the workspace to each block of a grid in turn. What it returns is called for each of the block's samples. */
export function eachSample(
  terrain: Terrain,
  grid: SampleGrid,
  prepare: (block: SampleGrid) => (at: number, sample: number) => void,
): void {
  const { workspace } = terrain;
  for (let top = 0; top < grid.rows; top += BLOCK) {
    for (let left = 0; left < grid.columns; left += BLOCK) {
      const [columns, rows] = [Math.min(BLOCK, grid.columns - left), Math.min(BLOCK, grid.rows - top)];
      const block = {
        ...grid,
        x: grid.x + left * grid.spacing,
        z: grid.z + top * grid.spacing,
        columns,
        rows,
      };
      const visit = prepare(block);
      for (let row = 0; row < rows; row++) {
        for (let column = 0; column < columns; column++)
          visit(row * workspace.stride + column, (top + row) * grid.columns + left + column);
      }
    }
  }
}

function heaviestBiome(at: number, count: number): number {
  const { biomes } = climatePlanes();
  let heaviest = 0;
  for (let biome = 1; biome < count; biome++) if (biomes[biome][at] > biomes[heaviest][at]) heaviest = biome;
  return heaviest;
}

export function biomeAt(terrain: Terrain, x: number, z: number): Biome {
  usePlace(terrain, x, z);
  terrain.measureBiomes();
  const names = biomeNamesOf(terrain.recipe);
  return names[heaviestBiome(0, names.length)];
}

export function climateAt(terrain: Terrain, x: number, z: number): LocalClimate {
  usePlace(terrain, x, z);
  terrain.measureBiomes();
  const { temperature, moisture, biomes } = climatePlanes();
  const shares = Object.fromEntries(
    biomeNamesOf(terrain.recipe).map((biome, index) => [biome, biomes[index][0]]),
  );
  return { temperature: temperature[0], moisture: moisture[0], biomes: shares as Record<Biome, number> };
}

export function sampleBiomes(terrain: Terrain, grid: SampleGrid): Uint8Array {
  const { length } = biomeNamesOf(terrain.recipe);
  const indices = new Uint8Array(grid.columns * grid.rows);
  eachSample(terrain, grid, (block) => {
    useBlock(terrain, block);
    terrain.measureBiomes();
    return (at, sample) => (indices[sample] = heaviestBiome(at, length));
  });
  return indices;
}

export function weighGenerated(terrain: Terrain, grid: SampleGrid): Uint8Array {
  const { workspace, cellSize } = terrain;
  const count = terrain.recipe.materials.length;
  if (grid.columns * grid.rows * count > MAX_WEIGHTS) {
    throw new WorldError(
      "limit-exceeded",
      `grid.columns × grid.rows × the ${count} materials must be at most ${MAX_WEIGHTS}, got ${grid.columns * grid.rows * count}. Sample it in parts.`,
    );
  }
  const weights = new Uint8Array(grid.columns * grid.rows * count);
  const groups: Uint32Array[] = [];
  eachSample(terrain, grid, (block) => {
    workspace.useGrid(block);
    // The rules are weighed on the lattice, as `materialAt` and the scatter weigh them.
    const snap = (place: number): number => Math.round(place / cellSize) * cellSize;
    for (const axis of [workspace.xs, workspace.zs]) axis.set(axis.map(snap));
    terrain.generateHeights();
    terrain.weighMaterials((group) => (groups[group] = workspace.texels.slice(0, workspace.count)));
    return (at, sample) => {
      for (let material = 0; material < count; material++) {
        const texel = groups[Math.floor(material / MATERIALS_PER_TEXEL)][at];
        weights[sample * count + material] = texel >>> (8 * (material % MATERIALS_PER_TEXEL));
      }
    };
  });
  return weights;
}

/** The generated weights, except that a sample goes wholly to the material that an edit or a volume has put on top there. */
export function weighTopmost(ground: Ground, grid: SampleGrid): Uint8Array {
  const weights = weighGenerated(ground.terrain, grid);
  const count = ground.terrain.recipe.materials.length;
  const { columns, rows, spacing } = grid;
  const isPlain = (column: number, row: number, more: number): boolean => {
    const [minX, minZ] = [grid.x + column * spacing, grid.z + row * spacing];
    return ground.isPlainIn({ minX, minZ, maxX: minX + more * spacing, maxZ: minZ + more * spacing });
  };
  for (let top = 0; top < rows; top += RUN) {
    for (let left = 0; left < columns; left += RUN) {
      if (isPlain(left, top, RUN - 1)) continue;
      for (let at = 0; at < RUN * RUN; at++) {
        const [column, row] = [left + (at % RUN), top + Math.floor(at / RUN)];
        if (column >= columns || row >= rows || isPlain(column, row, 0)) continue;
        const [x, z] = [grid.x + column * spacing, grid.z + row * spacing];
        const material = materialInGround(ground, { x, y: ground.heightAt(x, z), z });
        const own = weights.subarray((row * columns + column) * count, (row * columns + column + 1) * count);
        if (own[material] < Math.max(...own)) own.fill(0)[material] = 255;
      }
    }
  }
  return weights;
}
