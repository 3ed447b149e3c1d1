/** An area's ground, with its edits, caves and overhangs, as one mesh. */
import type { ColoredMesh } from "../formats/mesh.js";
import type { Ground } from "../../ground/ground.js";
import { invalidArgument } from "../../base/arguments.js";
import { WorldError } from "../../base/errors.js";
import type { Area } from "../../base/geometry.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { finish, type Progress } from "../../base/steps.js";
import { CHUNK_CELLS } from "../../features/surface/chunk-layout.js";
import { buildChunkNow } from "../../features/surface/chunk.js";
import { takeSnapshot } from "../../features/surface/snapshot.js";
import { squaresUnder } from "../../features/scatter/scatter.js";
import { groundOf, type World } from "../../world/world.js";
import { checkExportOptions, runExport, spacingEntry, type ExportOptions } from "./job.js";
import { JoinedMesh, type Cells } from "./joined-mesh.js";

/** Cells along the side of the largest square. Each result is then about 200 MB. */
const MAX_SIDES = { glb: 2048, obj: 1024, arrays: 1536 };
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

export function* joinChunks({ terrain, edits }: Ground, plan: MeshPlan): Progress<ColoredMesh> {
  const { area, level } = plan;
  const joined = new JoinedMesh(plan, terrain.recipe.materials, plan.maxVertices);
  const squares = [...squaresUnder(area, CHUNK_CELLS * plan.spacing)];
  for (const [index, [x, z]] of squares.entries()) {
    const address = { level, x, z };
    joined.add(buildChunkNow(terrain, address, { snapshot: finish(takeSnapshot(edits, address)) }));
    yield index / squares.length;
  }
  return joined.finish();
}

/** The very triangles that are drawn, joined, as arrays. Its colours are the materials' own, and linear. Its `uvs` are x and z in metres from `origin`. */
export async function extractMesh(world: World, options: ExtractMeshOptions): Promise<MeshGeometry> {
  const ground = groundOf(world);
  checkExportOptions(options, { spacing: spacingEntry() });
  const plan = planMesh({ ...options, format: "arrays" }, ground.cellSize);
  const joined = await runExport(joinChunks(ground, plan), options);
  const { origin, positions, normals, indices } = joined;
  const colors = new Float32Array(joined.colors).map((part) => part / 65535);
  const uvs = new Float32Array((2 * positions.length) / 3).map((_, at) => positions[at + ((at + 1) >> 1)]);
  return { origin, positions, normals, uvs, indices, colors };
}
