/** Samples all that the maps show of one square of a world. */
import {
  findDrainage,
  measureTerrain,
  type SampleGrid,
  type TerrainStatistics,
  type World,
} from "babylon-worldstream/core";

/** Samples along a side. With a size that is a power of two they lie on the world's lattice, where sampling is fastest. */
export const SIDE = 513;
const STRIP_ROWS = 64;

/** A square, by its middle. */
export interface Extent {
  readonly x: number;
  readonly z: number;
  readonly size: number;
}

/** Its rasters are pictures: row 0 lies at the greatest z. */
export interface Survey {
  readonly extent: Extent;
  readonly heights: Float32Array;
  /** NaN where it is dry. */
  readonly waterLevels: Float32Array;
  readonly biomes: Uint8Array;
  readonly biomeNames: readonly string[];
  readonly materials: readonly { readonly name: string; readonly color: string }[];
  /** Of each material at each sample. A sample's sum to 255. */
  readonly weights: Uint8Array;
  readonly flow: Float32Array;
  /** The heights with the hollows filled. */
  readonly filled: Float32Array;
  readonly statistics: TerrainStatistics;
}

/** Times the work under that name, and throws instead if the survey is no longer wanted. */
export type Step = <Result>(name: string, work: () => Result) => Promise<Result>;

export function spacingOf({ size }: Extent): number {
  return size / (SIDE - 1);
}

export function positionOf(extent: Extent, column: number, row: number): { x: number; z: number } {
  const [spacing, middle] = [spacingOf(extent), (SIDE - 1) / 2];
  return { x: extent.x + (column - middle) * spacing, z: extent.z - (row - middle) * spacing };
}

/** The rise per metre toward +x and +z. */
export function gradientAt({ heights, extent }: Survey, at: number): [number, number] {
  const column = at % SIDE;
  const [west, east] = [column > 0 ? 1 : 0, column < SIDE - 1 ? 1 : 0];
  const [north, south] = [at >= SIDE ? 1 : 0, at < heights.length - SIDE ? 1 : 0];
  const spacing = spacingOf(extent);
  return [
    (heights[at + east] - heights[at - west]) / ((east + west) * spacing),
    (heights[at - north * SIDE] - heights[at + south * SIDE]) / ((north + south) * spacing),
  ];
}

export function slopeDegreesAt(survey: Survey, at: number): number {
  const [x, z] = gradientAt(survey, at);
  return (Math.atan(Math.sqrt(x * x + z * z)) * 180) / Math.PI;
}

export async function surveyWorld(world: World, extent: Extent, step: Step): Promise<Survey> {
  const spacing = spacingOf(extent);
  /** In strips, between which a newer request can cut in. */
  async function sample<Values extends Float32Array | Uint8Array>(
    name: string,
    into: Values,
    sampleStrip: (grid: SampleGrid) => Values,
  ): Promise<Values> {
    const rowLength = into.length / SIDE;
    for (let top = 0; top < SIDE; top += STRIP_ROWS) {
      const rows = Math.min(STRIP_ROWS, SIDE - top);
      const grid = { ...positionOf(extent, 0, top + rows - 1), columns: SIDE, rows, spacing };
      const strip = await step(name, () => sampleStrip(grid));
      for (let row = 0; row < rows; row++)
        into.set(strip.subarray(row * rowLength, (row + 1) * rowLength), (top + rows - 1 - row) * rowLength);
    }
    return into;
  }

  const count = SIDE * SIDE;
  const materials = world.definition.materials.map(({ name, color }) => ({ name, color }));
  const heights = await sample<Float32Array>("sampleHeights", new Float32Array(count), (grid) =>
    world.sampleHeights(grid),
  );
  const waterLevels = await sample<Float32Array>("sampleWaterLevels", new Float32Array(count), (grid) =>
    world.sampleWaterLevels(grid),
  );
  const biomes = await sample<Uint8Array>("sampleBiomes", new Uint8Array(count), (grid) =>
    world.sampleBiomes(grid),
  );
  const weights = await sample<Uint8Array>(
    "sampleMaterials",
    new Uint8Array(count * materials.length),
    (grid) => world.sampleMaterials(grid),
  );
  const map = {
    width: SIDE,
    height: SIDE,
    data: heights,
    unit: "metres",
    spacing: { x: spacing, z: spacing },
  } as const;
  const { flow, filled } = await step("findDrainage", () => findDrainage(map));
  const statistics = await step("measureTerrain", () => measureTerrain(map));
  return {
    extent,
    heights,
    waterLevels,
    biomes,
    biomeNames: world.biomes,
    materials,
    weights,
    flow,
    filled,
    statistics,
  };
}
