/** Masks on a whole raster. */
import { asPart, type Progress } from "../../base/steps.js";
import { blendOf } from "../../kernels/surface.js";
import type { Blend } from "../../kernels/types.js";
import { blur } from "../../raster/blur.js";
import { Flood } from "../../raster/flood.js";
import { grow } from "../../raster/grow.js";
import { measureRelief } from "../../raster/relief.js";
import type { ResolvedRasterMask } from "../../terrain/mask-schema.js";
import { maskWriterOf } from "../../terrain/sources.js";
import { isOfRelief } from "../../terrain/measure.js";
import { eachTile, type BakeContext, type Sheet } from "./sheet.js";

function blendMask(into: Float32Array, own: Float32Array, count: number, blend: Blend = "multiply"): void {
  for (let at = 0; at < count; at++) into[at] = blendOf(into[at], own[at], blend);
}

/** The square metres that drain through each sample. */
export function* flowOf(sheet: Sheet): Progress<Float32Array> {
  const flood = new Flood(sheet);
  yield* flood.run();
  return flood.flow;
}

function* weighOne(
  sheet: Sheet,
  mask: ResolvedRasterMask,
  context: BakeContext,
  owner: string,
): Progress<Float32Array> {
  const { workspace } = context;
  const { by } = mask;
  const measured = by === "flow" ? flowOf(sheet) : isOfRelief(by) ? measureRelief(sheet, by) : undefined;
  const measures = measured ? yield* asPart(measured, 0, 4) : sheet.data;
  // The sheet's own flow takes the place of the heights.
  const write = maskWriterOf([by === "flow" ? { ...mask, by: "height" } : mask], context, owner);
  const weights = { ...sheet, data: new Float32Array(measures.length) };
  const tiles = eachTile(sheet, workspace, (tile) => {
    write(workspace, tile.load(measures, workspace[isOfRelief(by) ? by : "height"]));
    tile.store(workspace.mask, weights.data);
  });
  yield* asPart(tiles, 1, 4);
  if (mask.grow) yield* asPart(grow(weights, mask.grow), 2, 4);
  if (mask.soften) yield* asPart(blur(weights, mask.soften / 2), 3, 4);
  return weights.data;
}

/** From 0 to 1 for each sample. `owner` names the masks' random streams. */
export function* weighSheet(
  sheet: Sheet,
  masks: readonly ResolvedRasterMask[],
  context: BakeContext,
  owner: string,
): Progress<Float32Array> {
  const weights = new Float32Array(sheet.data.length).fill(1);
  for (const [index, mask] of masks.entries()) {
    const own = yield* asPart(weighOne(sheet, mask, context, owner), index, masks.length);
    blendMask(weights, own, weights.length, index > 0 ? mask.blend : undefined);
  }
  return weights;
}
