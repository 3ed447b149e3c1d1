/** An area's topmost heights as a 16-bit PNG, r16, float RAW or EXR. */
import * as v from "valibot";
import { SIDECAR_KEYWORD, viewOf } from "../formats/file.js";
import type { PngWriter } from "../formats/write-png.js";
import type { Ground } from "../../ground/ground.js";
import { sampleHeights } from "../../ground/sample-heights.js";
import type { SampleGrid } from "../../kernels/workspace.js";
import { invalidArgument } from "../../base/arguments.js";
import { WorldError } from "../../base/errors.js";
import { finiteNumber, listOf, oneOf } from "../../base/schema.js";
import { asPart, type Progress } from "../../base/steps.js";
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

const WHITE = 65535;

/** The options of `exportHeights`. */
export interface HeightExportOptions extends GridExportOptions {
  /** "png", the default, and "r16" hold 16-bit integers. "r32" and "exr" hold float32 metres. */
  format?: "png" | "r16" | "r32" | "exr";
  /**
   * The metres that 0 and 65535 stand for. Tiles that must join need the same, and one that would clip is refused.
   * Default: the area's lowest and highest.
   */
  heightRange?: readonly [low: number, high: number];
  /** Of "r16" and "r32". Default "little". */
  byteOrder?: "little" | "big";
}

/** The JSON that goes with exported heights. With it, `readHeightmap` gives the file back in metres. */
export interface HeightSidecar extends GridSidecar {
  readonly unit: "metres";
  /** How each sample is stored. */
  readonly sampleType: "uint16" | "float32";
  /** Of bare samples. */
  readonly byteOrder: "little" | "big";
  /** Of integers: a sample `s` is `low + (high - low) * s / 65535` metres. */
  readonly heightRange?: readonly [low: number, high: number];
}

/** What `exportHeights` gives. */
export interface HeightExport {
  /** The file. */
  readonly bytes: Uint8Array<ArrayBuffer>;
  /** Write it beside the file, as JSON. */
  readonly sidecar: HeightSidecar;
}

/** Rows run from south to north. */
export function* sampleInBands(ground: Ground, grid: SampleGrid): Progress<Float32Array> {
  const heights = new Float32Array(grid.columns * grid.rows);
  for (const band of bandsOf(grid, "south-to-north")) {
    sampleHeights(ground, band, heights.subarray(band.first * grid.columns));
    yield band.done;
  }
  return heights;
}

/** Flat ground gets a range of a metre, since other programs divide by it. */
function rangeOf(heights: Float32Array, wanted: HeightSidecar["heightRange"]): readonly [number, number] {
  let [low, high] = [Infinity, -Infinity];
  for (let at = 0; at < heights.length; at++) {
    if (heights[at] < low) low = heights[at];
    if (heights[at] > high) high = heights[at];
  }
  if (!wanted) return [low, high > low ? high : low + 1];
  if (low >= wanted[0] && high <= wanted[1]) return [wanted[0], wanted[1]];
  throw new WorldError(
    "invalid-argument",
    `The height range must hold the area's heights, which run from ${low} to ${high} m, got ${wanted[0]} to ${wanted[1]}. ` +
      "Widen it, or leave it out.",
  );
}

function packRow(heights: Float32Array, { heightRange, byteOrder }: HeightSidecar, into: Uint8Array): void {
  const [view, isLittle] = [viewOf(into), byteOrder === "little"];
  if (!heightRange) return heights.forEach((height, at) => view.setFloat32(4 * at, height, isLittle));
  const [low, high] = heightRange;
  for (let at = 0; at < heights.length; at++)
    view.setUint16(2 * at, Math.round(((heights[at] - low) / (high - low)) * WHITE), isLittle);
}

/** `line` counts the rows of the file. */
function rowOf(
  heights: Float32Array,
  { width, height, rowDirection }: GridSidecar,
  line: number,
): Float32Array {
  const start = width * (rowDirection === "north-to-south" ? height - 1 - line : line);
  return heights.subarray(start, start + width);
}

function* encode(
  heights: Float32Array,
  sidecar: HeightSidecar,
  png?: PngWriter,
): Progress<Uint8Array<ArrayBuffer>> {
  const { width, height, sampleType } = sidecar;
  const rowBytes = width * (sampleType === "uint16" ? 2 : 4);
  const bytes = new Uint8Array(png ? rowBytes : height * rowBytes);
  for (let line = 0; line < height; line++) {
    packRow(rowOf(heights, sidecar, line), sidecar, png ? bytes : bytes.subarray(line * rowBytes));
    png?.addRow(bytes);
    yield line / height;
  }
  return png?.finish() ?? bytes;
}

function checkHeightOptions(options: HeightExportOptions): void {
  checkExportOptions(options, {
    ...gridEntries(),
    format: v.optional(oneOf(["png", "r16", "r32", "exr"])),
    heightRange: v.optional(listOf(finiteNumber(), 2, 2)),
    byteOrder: v.optional(oneOf(["little", "big"])),
  });
  const { format = "png", heightRange, byteOrder } = options;
  if (heightRange && heightRange[1] <= heightRange[0])
    throw invalidArgument("options.heightRange[1]", `above ${heightRange[0]}`, heightRange[1]);
  if (heightRange && (format === "r32" || format === "exr"))
    throw invalidArgument("options.heightRange", `left out for "${format}", which holds metres`, heightRange);
  if (byteOrder === "big" && format === "exr")
    throw invalidArgument(
      "options.byteOrder",
      "left out for an EXR, which is always little-endian",
      byteOrder,
    );
  if (byteOrder === "little" && format === "png")
    throw invalidArgument("options.byteOrder", "left out for a PNG, which is always big-endian", byteOrder);
}

/** The topmost heights of an area as a file, with edits, at up to 8193 × 8193 samples. */
export async function exportHeights(world: World, options: HeightExportOptions): Promise<HeightExport> {
  const { ground, provenance } = snapshotOf(world);
  checkHeightOptions(options);
  const { format = "png", heightRange, byteOrder = format === "png" ? "big" : "little" } = options;
  const grid = planGrid(options, ground.cellSize);
  const placing = describeGrid(grid, provenance, options);
  const Png = format === "png" ? (await import("../formats/write-png.js")).PngWriter : undefined;
  const exr = format === "exr" ? await import("../formats/write-exr.js") : undefined;

  function* steps(): Progress<HeightExport> {
    const heights = yield* asPart(sampleInBands(ground, grid), 0, 2);
    const sidecar: HeightSidecar = {
      ...placing,
      unit: "metres",
      byteOrder,
      ...(format === "r32" || format === "exr"
        ? { sampleType: "float32" }
        : { sampleType: "uint16", heightRange: rangeOf(heights, heightRange) }),
    };
    if (exr) {
      const { width, height } = sidecar;
      const rowAt = (line: number): Float32Array => rowOf(heights, sidecar, line);
      return {
        bytes: yield* asPart(exr.writeExr({ width, height, channels: "Y", rowAt, stride: 1 }), 1, 2),
        sidecar,
      };
    }
    const note = { keyword: SIDECAR_KEYWORD, text: JSON.stringify(sidecar) };
    const png = Png && new Png({ width: grid.columns, height: grid.rows, pixel: "grey16", note });
    return { bytes: yield* asPart(encode(heights, sidecar, png), 1, 2), sidecar };
  }
  return runExport(steps(), options);
}
