/** Makes its own world of a definition, and surveys and paints it. Each request cancels the one before. */
import type { World } from "babylon-worldstream/core";
import { createWorld, type Assets } from "../assets.js";
import { messageOf } from "./format.js";
import { MAP_NAMES, paintMap, shadeHills, type MapName, type PaintedMap } from "./maps.js";
import { surveyWorld, type Extent, type Step, type Survey } from "./survey.js";

export interface SurveyRequest {
  readonly id: number;
  readonly json: string;
  readonly extent: Extent;
}

export interface Atlas {
  readonly survey: Survey;
  readonly maps: ReadonlyMap<MapName, PaintedMap>;
  readonly timingsMs: ReadonlyMap<string, number>;
}

/** "accepted" comes first, as soon as the world is made. */
export type SurveyReply = { readonly id: number } & (
  | { readonly status: "accepted" }
  | { readonly status: "surveyed"; readonly atlas: Atlas }
  | { readonly status: "refused"; readonly message: string }
);

/** Milliseconds of work after which waiting requests are heard. */
const SLICE_MS = 40;

let assets: Assets = {};
let running: AbortController | undefined;
/** Kept, so that another extent does not repeat its bakes. */
let last: { json: string; world: World; createMs: number } | undefined;

function reply(message: SurveyReply): void {
  postMessage(message);
}

async function createAtlas({ id, json, extent }: SurveyRequest, signal: AbortSignal): Promise<Atlas> {
  let pausedAt = performance.now();
  if (last?.json !== json) {
    const world = await createWorld(JSON.parse(json) as object, assets, { signal });
    signal.throwIfAborted();
    last = { json, world, createMs: performance.now() - pausedAt };
  }
  reply({ id, status: "accepted" });
  const timingsMs = new Map([["World.create", last.createMs]]);
  const step: Step = async (name, work) => {
    if (performance.now() - pausedAt > SLICE_MS) {
      await new Promise((resume) => setTimeout(resume));
      pausedAt = performance.now();
    }
    signal.throwIfAborted();
    const start = performance.now();
    const result = work();
    timingsMs.set(name, (timingsMs.get(name) ?? 0) + performance.now() - start);
    return result;
  };

  const survey = await surveyWorld(last.world, extent, step);
  const light = await step("Hill shading", () => shadeHills(survey));
  const maps = new Map<MapName, PaintedMap>();
  for (const name of MAP_NAMES)
    maps.set(name, await step(`Paint ${name}`, () => paintMap(name, survey, light)));
  return { survey, maps, timingsMs };
}

addEventListener("message", ({ data: request }: MessageEvent<SurveyRequest | { assets: Assets }>) => {
  running?.abort();
  if ("assets" in request) {
    [assets, last] = [request.assets, undefined];
    return;
  }
  const { signal } = (running = new AbortController());
  const { id } = request;
  createAtlas(request, signal).then(
    (atlas) => reply({ id, status: "surveyed", atlas }),
    (error: unknown) => signal.aborted || reply({ id, status: "refused", message: messageOf(error) }),
  );
});
