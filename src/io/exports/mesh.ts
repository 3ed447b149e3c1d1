/** An area's ground, with its edits, caves and overhangs, as glTF or OBJ. */
import * as v from "valibot";
import type { ColoredMesh } from "../formats/mesh.js";
import type { Ground } from "../../ground/ground.js";
import { invalidArgument } from "../../base/arguments.js";
import { WorldError } from "../../base/errors.js";
import type { Area } from "../../base/geometry.js";
import { flag, oneOf } from "../../base/schema.js";
import { asPart, finish, type Progress } from "../../base/steps.js";
import { CHUNK_CELLS } from "../../features/surface/chunk-layout.js";
import { buildChunkNow } from "../../features/surface/chunk.js";
import { takeSnapshot } from "../../features/surface/snapshot.js";
import { squaresUnder } from "../../features/scatter/scatter.js";
import type { World } from "../../world/world.js";
import { checkExportOptions, runExport, snapshotOf, spacingEntry, type ExportOptions } from "./job.js";
import { JoinedMesh, type Cells } from "./joined-mesh.js";

/** Cells along the side of the largest square. Either file is then about 200 MB. */
const MAX_SIDES = { glb: 2048, obj: 1024 };
const MAX_LEVEL = 10;

/** The options of `exportMesh`. */
export interface MeshExportOptions extends ExportOptions {
  /** "glb", the default, is binary glTF 2.0. "obj" has an sRGB colour after each position. */
  format?: "glb" | "obj";
  /**
   * The world's `cellSize`, which is the default, times 2, 4, 8 and so on up to 1024 for a coarser level of
   * detail. Features under two of its cells can vanish.
   */
  spacing?: number;
  /** Set it for a scene with `useRightHandedSystem`: the file's x is then the world's x. Default false. */
  rightHanded?: boolean;
}

/** What `exportMesh` gives. */
export interface MeshExport {
  /** The file. */
  readonly bytes: Uint8Array<ArrayBuffer>;
  /** The area that was asked for, widened to whole cells. */
  readonly area: Area;
  /** How many it has. */
  readonly vertices: number;
  /** How many it has. */
  readonly triangles: number;
}

function levelOf(spacing: number, cellSize: number): number {
  const spacings = Array.from({ length: MAX_LEVEL + 1 }, (_, level) => cellSize * (1 << level));
  if (spacings.includes(spacing)) return spacings.indexOf(spacing);
  throw invalidArgument("A mesh's spacing", `that of a level of detail (${spacings.join(", ")})`, spacing);
}

/** The cells that cover the area, and the level of detail that has them. */
export function planMesh(options: MeshExportOptions, cellSize: number): Cells & { level: number } {
  const { area, format = "glb", spacing = cellSize } = options;
  const level = levelOf(spacing, cellSize);
  const [firstX, firstZ] = [Math.floor(area.minX / spacing), Math.floor(area.minZ / spacing)];
  const [columns, rows] = [Math.ceil(area.maxX / spacing) - firstX, Math.ceil(area.maxZ / spacing) - firstZ];
  const side = MAX_SIDES[format];
  // Whole chunks are built, so a thin strip costs as much as one of a chunk's width.
  if (Math.max(columns, CHUNK_CELLS) * Math.max(rows, CHUNK_CELLS) <= side * side)
    return { firstX, firstZ, columns, rows, spacing, level };
  throw new WorldError(
    "limit-exceeded",
    `The area comes to ${columns} × ${rows} cells of ${spacing} m, more than the limit of ${side} × ${side} for ` +
      `"${format}". Raise the spacing, or take a smaller area.`,
  );
}

function* joinChunks(
  { terrain, edits }: Ground,
  area: Area,
  level: number,
  into: JoinedMesh,
): Progress<ColoredMesh> {
  const squares = [...squaresUnder(area, CHUNK_CELLS * terrain.cellSize * (1 << level))];
  for (const [index, [x, z]] of squares.entries()) {
    const address = { level, x, z };
    into.add(buildChunkNow(terrain, address, { snapshot: finish(takeSnapshot(edits, address)) }));
    yield index / squares.length;
  }
  return into.finish();
}

/** Negates x and turns each triangle round, in the mesh's own arrays. */
function mirrored(mesh: ColoredMesh): ColoredMesh {
  const { origin, positions, normals, indices } = mesh;
  for (let at = 0; at < positions.length; at += 3) {
    positions[at] *= -1;
    normals[at] *= -1;
  }
  for (let at = 0; at < indices.length; at += 3) {
    const first = indices[at];
    indices[at] = indices[at + 1];
    indices[at + 1] = first;
  }
  return { ...mesh, origin: [-origin[0], origin[1], origin[2]] };
}

/** The very triangles that are drawn, joined, with normals and the materials' colours. By default the file's x is the world's −x. */
export async function exportMesh(world: World, options: MeshExportOptions): Promise<MeshExport> {
  const { ground, provenance } = snapshotOf(world);
  checkExportOptions(options, {
    format: v.optional(oneOf(["glb", "obj"])),
    spacing: spacingEntry(),
    rightHanded: v.optional(flag()),
  });
  const cells = planMesh(options, ground.cellSize);
  const [{ format = "glb" }, { spacing, level }] = [options, cells];
  const [minX, minZ] = [cells.firstX * spacing, cells.firstZ * spacing];
  const area = { minX, minZ, maxX: minX + cells.columns * spacing, maxZ: minZ + cells.rows * spacing };
  const facts = { area, spacing, ...provenance };
  const writer = await (format === "glb"
    ? import("../formats/write-glb.js")
    : import("../formats/write-obj.js"));

  function* steps(): Progress<MeshExport> {
    const joined = new JoinedMesh(
      cells,
      world.definition.materials,
      2 * MAX_SIDES[format] * MAX_SIDES[format],
    );
    let mesh = yield* asPart(joinChunks(ground, area, level, joined), 0, "writeGlb" in writer ? 1 : 2);
    if (options.rightHanded) mesh = mirrored(mesh);
    const bytes =
      "writeGlb" in writer
        ? writer.writeGlb(mesh, facts)
        : yield* asPart(writer.writeObj(mesh, `babylon-worldstream ${JSON.stringify(facts)}`), 1, 2);
    return { bytes, area, vertices: mesh.positions.length / 3, triangles: mesh.indices.length / 3 };
  }
  return runExport(steps(), options);
}
