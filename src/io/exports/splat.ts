/** The weights of an area's materials, as RGBA images. */
import type { Progress } from "../../base/steps.js";
import { MATERIALS_PER_TEXEL } from "../../terrain/materials.js";
import { weighTopmost } from "../../world/surface-maps.js";
import type { World } from "../../world/world.js";
import {
  bandsOf,
  checkExportOptions,
  describeGrid,
  gridEntries,
  planGrid,
  runExport,
  snapshotOf,
  type GridExportOptions,
  type GridSidecar,
} from "./job.js";

/** The JSON that goes with exported splat maps. */
export interface SplatSidecar extends GridSidecar {
  /** For each image, the material in each channel. A channel that is not named is 0. */
  readonly channels: readonly { red: string; green?: string; blue?: string; alpha?: string }[];
}

/** What `exportSplatMaps` gives. */
export interface SplatExport {
  /** 8-bit RGBA PNGs. A pixel's channels, over all of them, sum to 255. */
  readonly images: readonly Uint8Array<ArrayBuffer>[];
  /** Places the pixels, and names the channels. */
  readonly sidecar: SplatSidecar;
}

/**
 * The weights of an area's materials as images. Their pixels lie where those of `exportHeights` do, given the
 * same options.
 */
export async function exportSplatMaps(world: World, options: GridExportOptions): Promise<SplatExport> {
  const { ground, provenance } = snapshotOf(world);
  checkExportOptions(options, gridEntries());
  const grid = planGrid(options, ground.cellSize);
  const names = world.definition.materials.map(({ name }) => name);
  const channels = Array.from({ length: ground.terrain.weightGroups }, (_, image) => {
    const [red, green, blue, alpha] = names.slice(image * MATERIALS_PER_TEXEL);
    return { red, ...(green && { green }), ...(blue && { blue }), ...(alpha && { alpha }) };
  });
  const sidecar = { ...describeGrid(grid, provenance, options), channels };
  const { PngWriter } = await import("../formats/write-png.js");

  function* steps(): Progress<SplatExport> {
    const { columns } = grid;
    const writers = channels.map(() => new PngWriter({ width: columns, height: grid.rows, pixel: "rgba" }));
    const line = new Uint8Array(MATERIALS_PER_TEXEL * columns);
    for (const band of bandsOf(grid, sidecar.rowDirection)) {
      const weights = weighTopmost(ground, band);
      for (const row of band.order) {
        writers.forEach((writer, image) => {
          for (let at = 0; at < line.length; at++) {
            const material = image * MATERIALS_PER_TEXEL + (at & 3);
            line[at] =
              material < names.length ? weights[(row * columns + (at >> 2)) * names.length + material] : 0;
          }
          writer.addRow(line);
        });
      }
      yield band.done;
    }
    return { images: writers.map((writer) => writer.finish()), sidecar };
  }
  return runExport(steps(), options);
}
