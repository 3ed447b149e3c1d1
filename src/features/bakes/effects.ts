/** Runs effects on a raster. */
import { streamKey } from "../../base/hash.js";
import { asPart, type Progress } from "../../base/steps.js";
import { blur } from "../../raster/blur.js";
import { erodeHydraulically } from "../../raster/erosion/hydraulic.js";
import { erodeRivers } from "../../raster/erosion/rivers.js";
import { erodeThermally } from "../../raster/erosion/thermal.js";
import { Flood } from "../../raster/flood.js";
import { resample, sizeFor } from "../../raster/resample.js";
import { unterrace } from "../../raster/unterrace.js";
import type { Layer } from "../../terrain/layer.js";
import { compileLayers } from "../../terrain/layers.js";
import type { ResolvedEffect } from "./effect-schema.js";
import { weighSheet } from "./sheet-masks.js";
import { eachTile, type BakeContext, type Sheet } from "./sheet.js";

const USUAL_TREAD_SAMPLES = 16;

export function applyLayers(sheet: Sheet, layers: readonly Layer[], { workspace }: BakeContext): Progress {
  return eachTile(sheet, workspace, (tile) => {
    const heights = tile.load(sheet.data, workspace.height);
    for (const layer of layers) layer.apply(workspace, heights);
    tile.store(heights, sheet.data);
  });
}

function* fillDepressions(sheet: Sheet): Progress {
  const flood = new Flood(sheet);
  yield* flood.run();
  sheet.data.set(flood.filled);
}

/** In place, and everywhere. */
function change(
  sheet: Sheet,
  effect: Exclude<ResolvedEffect, { op: "resample" }>,
  context: BakeContext,
  path: string,
): Progress {
  const key = streamKey(context.seed, `effect/${effect.op}`);
  switch (effect.op) {
    case "smooth":
      return blur(sheet, effect.radius / 2);
    case "unterrace":
      return unterrace(sheet, effect.step, effect.tread ?? USUAL_TREAD_SAMPLES * sheet.spacing.x);
    case "thermal":
      return erodeThermally(sheet, effect);
    case "hydraulic":
      return erodeHydraulically(sheet, effect, key);
    case "rivers":
      return erodeRivers(sheet, effect, key);
    case "fillDepressions":
      return fillDepressions(sheet);
    default: {
      const unmasked = { ...effect, where: undefined };
      return applyLayers(sheet, compileLayers([unmasked], context, path), context);
    }
  }
}

function* applyEffect(
  sheet: Sheet,
  effect: ResolvedEffect,
  context: BakeContext,
  path: string,
): Progress<Sheet> {
  const { area, data } = sheet;
  if (effect.op === "resample") {
    const size = sizeFor(area.maxX - area.minX, area.maxZ - area.minZ, effect.spacing);
    return { ...(yield* resample(sheet, size)), area };
  }
  if (!effect.where) {
    yield* change(sheet, effect, context, path);
    return sheet;
  }
  const weights = yield* asPart(weighSheet(sheet, effect.where, context, `effect/${effect.op}`), 0, 2);
  const changed = data.slice();
  yield* asPart(change({ ...sheet, data: changed }, effect, context, path), 1, 2);
  for (let at = 0; at < data.length; at++) data[at] += weights[at] * (changed[at] - data[at]);
  return sheet;
}

/** The sheet that it is given is used up. `path` says where the list stands, for errors. */
export function* applyEffects(
  first: Sheet,
  effects: readonly ResolvedEffect[],
  context: BakeContext,
  path: string,
): Progress<Sheet> {
  // Iterations take nearly all of the time.
  const costs = effects.map((effect) => ("iterations" in effect ? effect.iterations : 1));
  const total = costs.reduce((sum, cost) => sum + cost, 0);
  let [sheet, spent] = [first, 0];
  for (const [index, effect] of effects.entries()) {
    const steps = applyEffect(sheet, effect, context, `${path}[${index}]`);
    sheet = yield* asPart(steps, spent / costs[index], total / costs[index]);
    spent += costs[index];
  }
  return sheet;
}
