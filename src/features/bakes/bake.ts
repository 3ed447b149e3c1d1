/** The whole-map jobs. They are done once, before there is a stream, so they are loaded only where they run. */
import type { Workspace } from "../../kernels/workspace.js";
import type { Area } from "../../base/geometry.js";
import { streamKey } from "../../base/hash.js";
import { asPart, type Progress } from "../../base/steps.js";
import { sizeFor } from "../../raster/resample.js";
import { surveyMap } from "../../raster/survey.js";
import type { ResolvedRelief } from "../../terrain/climate.js";
import type { ResolvedRasterMask } from "../../terrain/mask-schema.js";
import type { BakeLayer } from "./baked-heights.js";
import { compileLayers, type ResolvedLayer } from "../../terrain/layers.js";
import type { RiversLayer } from "../rivers/rivers.js";
import type { Bake, ClimateBake, Sources } from "../../terrain/sources.js";
import type { ResolvedEffect } from "./effect-schema.js";
import { applyEffects, applyLayers } from "./effects.js";
import { shapeClimate } from "./shape-climate.js";
import { flowOf, weighSheet } from "./sheet-masks.js";
import type { BakeContext, Sheet } from "./sheet.js";
import { traceRivers } from "./trace-rivers.js";

/** What comes before and after a bake's effects each counts for one part in this many. */
const PARTS = 20;

function* sampleGround(
  layers: readonly ResolvedLayer[],
  { area, spacing: most }: { area: Area; spacing: number },
  context: BakeContext,
): Progress<Sheet> {
  const [extentX, extentZ] = [area.maxX - area.minX, area.maxZ - area.minZ];
  const { width, height } = sizeFor(extentX, extentZ, most);
  const spacing = { x: extentX / (width - 1), z: extentZ / (height - 1) };
  const ground = { width, height, spacing, area, data: new Float32Array(width * height) };
  yield* applyLayers(ground, compileLayers(layers, context), context);
  return ground;
}

function* bakeClimate(
  { below, relief }: { below: readonly ResolvedLayer[]; relief: ResolvedRelief },
  context: BakeContext,
): Progress<ClimateBake> {
  const ground = yield* asPart(sampleGround(below, relief, context), 0, 2);
  return yield* asPart(shapeClimate(ground, relief), 1, 2);
}

function* bakeEffects(ground: Sheet, layer: BakeLayer, context: BakeContext, path: string): Progress<Bake> {
  const effects = applyEffects(ground, layer.effects, context, `${path}.effects`);
  const baked = yield* asPart(effects, 1 / (PARTS - 3), PARTS / (PARTS - 3));
  const flow = yield* asPart(flowOf(baked), PARTS - 2, PARTS);
  const heights = yield* asPart(surveyMap(baked, path), PARTS - 1, PARTS);
  return { area: layer.area, heights, flow: { width: baked.width, height: baked.height, data: flow } };
}

function* bakeLayer(
  { below, layer }: { below: readonly ResolvedLayer[]; layer: BakeLayer | RiversLayer },
  context: BakeContext,
): Progress<Bake> {
  const { area } = layer;
  const path = `terrain[${below.length}]`;
  const ground = yield* asPart(sampleGround(below, layer, context), 0, PARTS);
  if (layer.op === "bake") return yield* bakeEffects(ground, layer, context, path);

  const tracing = {
    layer,
    path,
    seaLevel: context.seaLevel ?? -Infinity,
    key: streamKey(context.seed, "rivers"),
  };
  const { rivers, flow } = yield* asPart(traceRivers(ground, tracing), 1 / (PARTS - 1), PARTS / (PARTS - 1));
  return { area, rivers, flow: { width: ground.width, height: ground.height, data: flow } };
}

const BAKES = {
  layer: bakeLayer,
  climate: bakeClimate,
  effects: ({ sheet, effects }: { sheet: Sheet; effects: readonly ResolvedEffect[] }, context: BakeContext) =>
    applyEffects(sheet, effects, context, "effects"),
  mask: ({ sheet, where }: { sheet: Sheet; where: readonly ResolvedRasterMask[] }, context: BakeContext) =>
    weighSheet(sheet, where, context, "mask"),
};

export type BakeKind = keyof typeof BAKES;
export type Baked<Kind extends BakeKind> =
  ReturnType<(typeof BAKES)[Kind]> extends Progress<infer Result> ? Result : never;

/** Plain data, so that it can be sent to a worker. */
export interface BakeOrder<Kind extends BakeKind = BakeKind> {
  readonly kind: Kind;
  readonly input: Parameters<(typeof BAKES)[Kind]>[0];
  readonly sources: Sources;
}

export function startBake({ kind, input, sources }: BakeOrder, workspace: Workspace): Progress<unknown> {
  const start = BAKES[kind] as (input: unknown, context: BakeContext) => Progress<unknown>;
  return start(input, { ...sources, workspace });
}
