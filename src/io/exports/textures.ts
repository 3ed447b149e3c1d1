/** The ground's look from above, as an albedo and a packed normal map. */
import * as v from "valibot";
import { oneOf } from "../../base/schema.js";
import { asPart, type Progress } from "../../base/steps.js";
import type { SampleGrid } from "../../kernels/workspace.js";
import type { World } from "../../world/world.js";
import { createSrgbEncoder } from "../formats/srgb.js";
import { Coverage } from "./baking/coverage.js";
import { GroundBaker } from "./baking/ground-baker.js";
import { lookEntries, NORMAL, type GroundLookOptions } from "./baking/ground-shader.js";
import { OPENNESS, ROUGHNESS } from "./baking/projection.js";
import { checkImageSize, imageEntries, type ImageExportOptions } from "./image-options.js";
import {
  areaOfGrid,
  checkExportOptions,
  describeGrid,
  planGrid,
  runExport,
  snapshotOf,
  type GridSidecar,
} from "./job.js";
import { joinChunks, planMesh, spacingFrom } from "./triangles.js";

/** Pixels along the side of what is baked at once. */
const BLOCK = 512;
const USUAL_SIZE = 1024;

/** The options of `exportTextures`. Without a `spacing`, `size` is 1024. */
export interface TextureExportOptions extends ImageExportOptions, GroundLookOptions {
  /** "mesh", the default, is for a mesh of the same ground. "flat" also has the ground's slopes, for a plane or a much coarser mesh. */
  normalsFor?: "mesh" | "flat";
}

/** What `exportTextures` gives. */
export interface TextureExport {
  /** sRGB, or linear in an EXR. */
  readonly albedo: Uint8Array<ArrayBuffer>;
  /** Red and green are the normal toward +x and toward the first row, as `0.5 + 0.5 * n`. Blue is occlusion. Alpha is smoothness, except in a JPEG. */
  readonly normal: Uint8Array<ArrayBuffer>;
  /** Places the pixels of both. */
  readonly sidecar: GridSidecar;
}

export function planTextures(options: TextureExportOptions, cellSize: number): SampleGrid {
  const { size = options.spacing === undefined ? USUAL_SIZE : undefined } = options;
  const grid = planGrid({ ...options, size }, cellSize);
  checkImageSize(grid.columns, grid.rows, options.format);
  return grid;
}

/** Bakes the topmost ground of an area, unlit, with the textures and the blending of its materials as a stream draws them. */
export async function exportTextures(world: World, options: TextureExportOptions): Promise<TextureExport> {
  const { ground, provenance } = snapshotOf(world);
  checkExportOptions(options, {
    ...imageEntries(),
    ...lookEntries(),
    normalsFor: v.optional(oneOf(["mesh", "flat"])),
  });
  const grid = planTextures(options, ground.cellSize);
  const sidecar = describeGrid(grid, provenance, options);
  const { format = "png" } = options;
  const [isFlat, isNorthFirst] = [options.normalsFor === "flat", sidecar.rowDirection === "north-to-south"];
  const { ImageFile } = await import("../formats/write-image.js");
  const [albedo, normal] = [0, 1].map(() => new ImageFile(format, grid.columns, grid.rows));
  const baker = new GroundBaker(ground, grid.spacing, options);
  const toSrgb = createSrgbEncoder();

  /** `near` counts rows from the south. */
  function* bakeBlock(left: number, near: number): Progress {
    const [columns, rows] = [Math.min(BLOCK, grid.columns - left), Math.min(BLOCK, grid.rows - near)];
    const [x, z] = [grid.x + left * grid.spacing, grid.z + near * grid.spacing];
    const area = areaOfGrid({ ...grid, x, z, columns: Math.max(columns, 2), rows: Math.max(rows, 2) });
    const plan = planMesh({ area, spacing: spacingFrom(grid.spacing, ground.cellSize) }, ground.cellSize);
    const mesh = yield* asPart(joinChunks(ground, plan), 0, 4);
    const places = new Float32Array((2 * mesh.positions.length) / 3);
    for (let vertex = 0; vertex < places.length / 2; vertex++) {
      const row = (mesh.origin.z - z + mesh.positions[3 * vertex + 2]) / grid.spacing;
      places[2 * vertex] = (mesh.origin.x - x + mesh.positions[3 * vertex]) / grid.spacing;
      places[2 * vertex + 1] = isNorthFirst ? rows - 1 - row : row;
    }
    const painter = yield* asPart(
      baker.painterOf(mesh, plan, new Coverage(columns, rows, places, mesh.indices)),
      1,
      4,
    );
    const top = isNorthFirst ? grid.rows - near - rows : near;
    const put = (look: Float64Array, column: number, row: number): void => {
      for (let part = 0; part < 3; part++)
        albedo.set(left + column, top + row, part, format === "exr" ? look[part] : toSrgb(look[part]) / 255);
      const green = isFlat ? look[NORMAL + 2] * (isNorthFirst ? 1 : -1) : look[NORMAL + 1];
      normal.set(left + column, top + row, 0, 0.5 + 0.5 * look[NORMAL]);
      normal.set(left + column, top + row, 1, 0.5 + 0.5 * green);
      normal.set(left + column, top + row, 2, look[OPENNESS]);
      normal.set(left + column, top + row, 3, 1 - look[ROUGHNESS]);
    };
    yield* asPart(painter.paint(put, isFlat), 1, 2);
  }
  function* bake(): Progress {
    const [across, along] = [Math.ceil(grid.columns / BLOCK), Math.ceil(grid.rows / BLOCK)];
    for (let at = 0; at < across * along; at++)
      yield* asPart(bakeBlock(BLOCK * (at % across), BLOCK * Math.floor(at / across)), at, across * along);
  }
  function* steps(): Progress<TextureExport> {
    yield* asPart(bake(), 0, 2);
    return {
      albedo: yield* asPart(albedo.write(false), 2, 4),
      normal: yield* asPart(normal.write(true), 3, 4),
      sidecar,
    };
  }
  return runExport(steps(), options);
}
