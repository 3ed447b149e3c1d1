/** Checks and surveys the heightmaps that a definition names. */
import type { BakeOptions } from "../jobs/run-bake.js";
import { checkInteger, checkNumber, checkObject, invalidArgument } from "../math/arguments.js";
import { describe, WorldError } from "../math/errors.js";
import { MAX_HEIGHTMAP_SAMPLES, type Heightmap } from "../raster/heightmap.js";
import { surveyMap, type SurveyedMap } from "../raster/survey.js";
import { findAll } from "./references.js";

export interface WorldOptions extends BakeOptions {
  /** What layers and masks name as `source`. The world keeps its own copy. */
  heightmaps?: Record<string, Heightmap>;
  /** Oldest steps are dropped past this. Default 16 MB; 0 turns undo off. */
  undoBytes?: number;
}

export function checkWorldOptions<Options extends WorldOptions>(options: Options): Options {
  const { signal, undoBytes = 0 } = checkObject("options", options);
  checkNumber("options.undoBytes", undoBytes, 0, Infinity);
  if (signal && typeof signal.throwIfAborted !== "function") {
    throw invalidArgument("options.signal", "an AbortSignal, such as `controller.signal`", signal);
  }
  for (const key of ["onProgress", "createWorker"] as const) {
    if (options[key] && typeof options[key] !== "function")
      throw invalidArgument(`options.${key}`, "a function", options[key]);
  }
  return options;
}

export function checkMap(name: string, map: Heightmap): void {
  const { width, height, data } = checkObject(name, map, "a heightmap, as readHeightmap gives");
  const samples = checkInteger(`${name}.width`, width, 2) * checkInteger(`${name}.height`, height, 2);
  if (samples > MAX_HEIGHTMAP_SAMPLES) {
    throw new WorldError(
      "limit-exceeded",
      `${name} is ${width} × ${height}, more than the limit of 8193 × 8193 samples.`,
    );
  }
  if (!(data instanceof Float32Array)) throw invalidArgument(`${name}.data`, "a Float32Array", data);
  if (data.length !== samples) {
    throw invalidArgument(`${name}.data.length`, `width × height, which is ${samples}`, data.length);
  }
}

/** Surveys the heightmaps that anything in `parts` names as its `source`. */
export async function loadMaps(parts: object, options: WorldOptions): Promise<Map<string, SurveyedMap>> {
  const heightmaps = checkObject("options.heightmaps", options.heightmaps ?? {});
  const named = [...findAll(parts, "source")];
  for (const { path, value } of named) {
    if (Object.hasOwn(heightmaps, value as string)) continue;
    throw new WorldError(
      "invalid-definition",
      `${path}.source names the heightmap ${describe(value)}, which was not given. ` +
        `Pass it in the options as { heightmaps: { ${describe(value)}: map } }.`,
    );
  }

  const sources = [...new Set(named.map(({ value }) => value as string))];
  const maps = new Map<string, SurveyedMap>();
  for (const source of sources) {
    const name = `heightmaps[${describe(source)}]`;
    checkMap(name, heightmaps[source]);
    const survey = surveyMap(heightmaps[source], name);
    let step = survey.next();
    for (; !step.done; step = survey.next()) {
      options.onProgress?.((maps.size + step.value) / sources.length);
      await new Promise((resume) => setTimeout(resume));
      options.signal?.throwIfAborted();
    }
    maps.set(source, step.value);
  }
  return maps;
}
