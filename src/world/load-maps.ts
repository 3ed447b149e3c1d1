/** Checks and surveys the heightmaps that a definition names. */
import { checkInteger, checkNumber, checkObject, invalidArgument } from "../math/arguments.js";
import { describe, WorldError } from "../math/errors.js";
import { MAX_HEIGHTMAP_SAMPLES, type Heightmap } from "../raster/heightmap.js";
import { surveyMap, type SurveyedMap } from "../raster/survey.js";
import type { ResolvedDefinition } from "./definition.js";

export interface WorldOptions {
  /** What `heightmap` layers name as `source`. The world keeps its own copy. */
  heightmaps?: Record<string, Heightmap>;
  /** Oldest steps are dropped past this. Default 16 MB; 0 turns undo off. */
  undoBytes?: number;
  /** Makes `World.create` reject with the signal's reason. */
  signal?: AbortSignal;
  /** Rises to 1. */
  onProgress?: (fraction: number) => void;
}

export function checkWorldOptions(options: WorldOptions): WorldOptions {
  const { signal, onProgress, undoBytes = 0 } = checkObject("options", options);
  checkNumber("options.undoBytes", undoBytes, 0, Infinity);
  if (signal && typeof signal.throwIfAborted !== "function") {
    throw invalidArgument("options.signal", "an AbortSignal, such as `controller.signal`", signal);
  }
  if (onProgress && typeof onProgress !== "function")
    throw invalidArgument("options.onProgress", "a function", onProgress);
  return options;
}

function checkMap(name: string, map: Heightmap): void {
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

/** A map that is named but not given is left out here, and refused by its layer. */
export async function loadMaps(
  definition: ResolvedDefinition,
  options: WorldOptions,
): Promise<Map<string, SurveyedMap>> {
  const heightmaps = checkObject("options.heightmaps", options.heightmaps ?? {});
  const named = definition.terrain.flatMap((layer) => (layer.op === "heightmap" ? [layer.source] : []));
  const sources = [...new Set(named)].filter((source) => Object.hasOwn(heightmaps, source));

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
