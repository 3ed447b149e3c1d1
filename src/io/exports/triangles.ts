/** An area's ground, with its edits, caves and overhangs, as one mesh. */
import type { Ground } from "../../ground/ground.js";
import { invalidArgument } from "../../base/arguments.js";
import { WorldError } from "../../base/errors.js";
import { scaleArea, type Area } from "../../base/geometry.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { finish, type Progress } from "../../base/steps.js";
import { CHUNK_CELLS, chunkSize } from "../../features/surface/chunk-layout.js";
import { buildChunkNow, type Chunk } from "../../features/surface/chunk.js";
import { takeSnapshot } from "../../features/surface/snapshot.js";
import { squaresUnder } from "../../features/scatter/scatter.js";
import { groundOf, type World } from "../../world/world.js";
import { checkExportOptions, runExport, spacingEntry, type ExportOptions } from "./job.js";
import { toGeometry } from "./mesh-parts.js";
import { JoinedMesh, type Cells, type GroundMesh } from "./joined-mesh.js";

/** Cells along the side of the largest square. Each result is then about 200 MB. */
const MAX_SIDES = { glb: 2048, obj: 1024, arrays: 1536, scene: 1024 };
const MAX_LEVEL = 10;

/** The options of `extractMesh`. */
export interface ExtractMeshOptions extends ExportOptions {
  /**
   * The world's `cellSize`, which is the default, times 2, 4, 8 and so on up to 1024 for a coarser level of
   * detail. Features under two of its cells can vanish.
   */
  spacing?: number;
}

export interface MeshPlan extends Cells {
  readonly level: number;
  /** That of its cells. */
  readonly area: Area;
  readonly maxVertices: number;
}

function levelOf(spacing: number, cellSize: number): number {
  const spacings = Array.from({ length: MAX_LEVEL + 1 }, (_, level) => cellSize * (1 << level));
  if (spacings.includes(spacing)) return spacings.indexOf(spacing);
  throw invalidArgument("A mesh's spacing", `that of a level of detail (${spacings.join(", ")})`, spacing);
}

/** The cells that cover the area, and the level of detail that has them. */
export function planMesh(
  options: ExtractMeshOptions & { format?: keyof typeof MAX_SIDES },
  cellSize: number,
): MeshPlan {
  const { area, format = "glb", spacing = cellSize } = options;
  const level = levelOf(spacing, cellSize);
  const [firstX, firstZ] = [Math.floor(area.minX / spacing), Math.floor(area.minZ / spacing)];
  const [columns, rows] = [Math.ceil(area.maxX / spacing) - firstX, Math.ceil(area.maxZ / spacing) - firstZ];
  const side = MAX_SIDES[format];
  // Whole chunks are built, so a thin strip costs as much as one of a chunk's width.
  if (Math.max(columns, CHUNK_CELLS) * Math.max(rows, CHUNK_CELLS) > side * side) {
    throw new WorldError(
      "limit-exceeded",
      `The area comes to ${columns} × ${rows} cells of ${spacing} m, more than the limit of ${side} × ${side} for ` +
        `"${format}". Raise the spacing, or take a smaller area.`,
    );
  }
  const [minX, minZ] = [firstX * spacing, firstZ * spacing];
  const covered = { minX, minZ, maxX: minX + columns * spacing, maxZ: minZ + rows * spacing };
  return { firstX, firstZ, columns, rows, spacing, level, area: covered, maxVertices: 2 * side * side };
}

/** Some of a plan's cells, counted from its first. */
export function partOfPlan(
  plan: MeshPlan,
  left: number,
  near: number,
  columns: number,
  rows: number,
): MeshPlan {
  const [firstX, firstZ, { spacing }] = [plan.firstX + left, plan.firstZ + near, plan];
  const area = scaleArea(
    { minX: firstX, minZ: firstZ, maxX: firstX + columns, maxZ: firstZ + rows },
    spacing,
  );
  return { ...plan, firstX, firstZ, columns, rows, area };
}

/** The least spacing of a level of detail that is no less than `least`, or else the greatest. */
export function spacingFrom(least: number, cellSize: number): number {
  let level = 0;
  while (level < MAX_LEVEL && cellSize * (1 << level) < least) level++;
  return cellSize * (1 << level);
}

/** The chunks of a level of detail that lie under an area, each with the fraction of them that came before it. */
export function* chunksUnder(
  { terrain, edits }: Ground,
  area: Area,
  level: number,
): Generator<[Chunk, number]> {
  const squares = [...squaresUnder(area, chunkSize(level, terrain.cellSize))];
  for (const [index, [x, z]] of squares.entries()) {
    const address = { level, x, z };
    const snapshot = finish(takeSnapshot(edits, address));
    yield [buildChunkNow(terrain, address, { snapshot }), index / squares.length];
  }
}

export function* joinChunks(ground: Ground, plan: MeshPlan): Progress<GroundMesh> {
  const joined = new JoinedMesh(plan, ground.terrain.recipe.materials, plan.maxVertices);
  for (const [chunk, done] of chunksUnder(ground, plan.area, plan.level)) {
    joined.add(chunk);
    yield done;
  }
  return joined.finish();
}

/** The very triangles that are drawn, joined, as arrays. Its colours are the materials' own, and linear. Its `uvs` are x and z in metres from `origin`. */
export async function extractMesh(world: World, options: ExtractMeshOptions): Promise<MeshGeometry> {
  const ground = groundOf(world);
  checkExportOptions(options, { spacing: spacingEntry() });
  const plan = planMesh({ ...options, format: "arrays" }, ground.cellSize);
  return toGeometry(await runExport(joinChunks(ground, plan), options));
}
