/** Any four masks as the channels of an image. */
import * as v from "valibot";
import { invalidArgument } from "../../base/arguments.js";
import { WorldError } from "../../base/errors.js";
import { flag } from "../../base/schema.js";
import { asPart, type Progress } from "../../base/steps.js";
import type { SampleGrid } from "../../kernels/workspace.js";
import type { World } from "../../world/world.js";
import { checkImageSize, imageEntries, type ImageExportOptions } from "./image-options.js";
import {
  areaOfGrid,
  bandsOf,
  checkExportOptions,
  cutsEntry,
  describeGrid,
  planGrid,
  runExport,
  snapshotOf,
  type GridSidecar,
} from "./job.js";
import { maskEntry, readMask, type ExportMask } from "./mask-sampler.js";

export const MASK_CHANNELS = ["red", "green", "blue", "alpha"] as const;

/** The options of `exportMasks`. A channel without a mask is 0. */
export interface MaskExportOptions extends ImageExportOptions {
  /** Its mask. */
  red?: ExportMask;
  /** Its mask. */
  green?: ExportMask;
  /** Its mask. */
  blue?: ExportMask;
  /** Its mask. A JPEG has none. */
  alpha?: ExportMask;
  /** From 0, the default, to 5. The area is cut this often along each axis, into equal tiles. `size` is then that of a tile. */
  cuts?: number;
  /** Lays the tiles side by side in one image. Default false. */
  atlas?: boolean;
}

/** Where one tile's samples lie, in the world and in its image. */
export interface MaskTile extends GridSidecar {
  /** Counts tiles toward +x. */
  readonly column: number;
  /** Counts tiles toward +z. */
  readonly row: number;
  /** Its place in `images`. */
  readonly image: number;
  /** Of its first pixel in that image. */
  readonly left: number;
  /** Of its first pixel in that image. */
  readonly top: number;
}

/** What `exportMasks` gives. */
export interface MaskExport {
  /** One file for each tile, or the atlas. */
  readonly images: readonly Uint8Array<ArrayBuffer>[];
  /** Row by row, from the least x and z. Neighbours both have the samples on their border. */
  readonly tiles: readonly MaskTile[];
}

/** The grid of the first tile. */
export function planMasks(options: MaskExportOptions, cellSize: number): SampleGrid {
  const { area, cuts = 0, format } = options;
  if (format === "jpeg" && options.alpha !== undefined)
    throw invalidArgument("options.alpha", "left out for a JPEG, which has no alpha", options.alpha);
  const [maxX, maxZ] = [
    area.minX + (area.maxX - area.minX) / (cuts + 1),
    area.minZ + (area.maxZ - area.minZ) / (cuts + 1),
  ];
  const grid = planGrid({ ...options, area: { ...area, maxX, maxZ } }, cellSize);
  checkImageSize((cuts + 1) * grid.columns, (cuts + 1) * grid.rows, format);
  return grid;
}

/** Up to four masks, packed as the red, green, blue and alpha of one image, of an image for each tile, or of an atlas. */
export async function exportMasks(world: World, options: MaskExportOptions): Promise<MaskExport> {
  const { ground, provenance } = snapshotOf(world);
  const channelEntries = Object.fromEntries(MASK_CHANNELS.map((name) => [name, maskEntry()]));
  checkExportOptions(options, {
    ...imageEntries(),
    ...channelEntries,
    cuts: cutsEntry(),
    atlas: v.optional(flag()),
  });
  const { format = "png", cuts = 0, atlas = false } = options;
  const samplers = MASK_CHANNELS.map((name) =>
    options[name] === undefined ? undefined : readMask(ground, options[name], `options.${name}`),
  );
  if (!samplers.some(Boolean))
    throw new WorldError("invalid-argument", "options must have a mask in red, green, blue or alpha.");
  const first = planMasks(options, ground.cellSize);
  const { minX, minZ, maxX, maxZ } = areaOfGrid(first);
  const { columns, rows } = first;
  const side = cuts + 1;
  const { ImageFile } = await import("../formats/write-image.js");
  const whole = atlas ? new ImageFile(format, side * columns, side * rows) : undefined;
  const [images, tiles]: [Uint8Array<ArrayBuffer>[], MaskTile[]] = [[], []];

  function* addTile(column: number, row: number): Progress {
    const grid = { ...first, x: minX + column * (maxX - minX), z: minZ + row * (maxZ - minZ) };
    const sidecar = describeGrid(grid, provenance, options);
    const place = sidecar.rowDirection === "north-to-south" ? cuts - row : row;
    const [left, top] = atlas ? [column * columns, place * rows] : [0, 0];
    const image = whole ?? new ImageFile(format, columns, rows);
    let line = top;
    for (const band of bandsOf(grid, sidecar.rowDirection)) {
      samplers.forEach((sample, channel) => {
        const shares = sample?.(band);
        band.order.forEach((own, index) => {
          for (let at = 0; shares && at < columns; at++)
            image.set(left + at, line + index, channel, shares[own * columns + at]);
        });
      });
      line += band.rows;
      yield band.done / 2;
    }
    tiles.push({ ...sidecar, column, row, image: images.length, left, top });
    if (!whole || tiles.length === side * side) images.push(yield* asPart(image.write(true), 1, 2));
  }
  function* steps(): Progress<MaskExport> {
    for (let tile = 0; tile < side * side; tile++)
      yield* asPart(addTile(tile % side, Math.floor(tile / side)), tile, side * side);
    return { images, tiles };
  }
  return runExport(steps(), options);
}
