/** From a definition to all that its ground is made of. */
import { planScatter } from "../features/scatter/planner.js";
import type { ScatterRecipe } from "../features/scatter/scatter.js";
import { checkBakes, runBakes } from "./bakes.js";
import type { ResolvedDefinition } from "./definition.js";
import { loadMaps } from "./load-maps.js";
import { operatorsFor } from "./operator-uses.js";
import { checkFlowMasks, checkRegionNames, partsWithMasks, withoutEffects } from "./references.js";
import type { WorldOptions } from "./world-options.js";

/** Of the progress, in a world that has a bake. */
const MAPS_SHARE = 0.05;

export async function loadRecipe(
  definition: ResolvedDefinition,
  options: WorldOptions,
): Promise<ScatterRecipe> {
  const given = { seed: definition.seed, operators: options.operators ?? [] };
  // A plan knows a node only by its name, so those outside subgraphs are checked first, under their paths.
  operatorsFor({ scatter: definition.scatter }, given);
  const plan = planScatter(definition, given.operators);
  const parts = partsWithMasks(definition, plan);
  const read = withoutEffects(parts);
  const operators = operatorsFor(read, given);
  const regions = definition.terrain.find((layer) => layer.op === "regions");
  checkFlowMasks(parts);
  checkRegionNames(parts, regions);
  const sizes = checkBakes(definition);
  const setting = { seed: definition.seed, regions, seaLevel: definition.water.seaLevel };
  if (options.archive) {
    const archived = options.archive.sourcesFor(definition, read);
    return {
      ...definition,
      ...setting,
      ...archived,
      maps: await loadMaps(read, options, archived.maps),
      plan,
      operators,
    };
  }

  const forBakes = operatorsFor({ terrain: definition.terrain }, given);
  const mapsShare = sizes.length > 0 ? MAPS_SHARE : 1;
  const between = (from: number, to: number): WorldOptions => ({
    ...options,
    onProgress: (fraction) => options.onProgress?.(from + (to - from) * fraction),
  });
  const sources = { ...setting, maps: await loadMaps(parts, between(0, mapsShare)) };
  const baked = await runBakes(definition, { ...sources, sizes, operators: forBakes }, between(mapsShare, 1));
  return { ...definition, ...sources, ...baked, plan, operators };
}
