/** From a definition to all that its ground is made of. */
import type { Workspace } from "../kernels/workspace.js";
import type { TerrainRecipe } from "../terrain/terrain.js";
import type { ResolvedDefinition } from "./definition.js";
import type { Draft, Feature, LoadStep } from "../features/feature.js";
import { withoutEffects } from "./references.js";
import type { WorldOptions } from "./world-options.js";

/** With every feature's plan made. Without `options.operators`, a plan can be read but not run. */
export function draftOf(
  definition: ResolvedDefinition,
  features: readonly Feature[],
  options: WorldOptions,
): Draft {
  const { terrain, materials, water } = definition;
  const sources = { features, seaLevel: water.seaLevel, maps: new Map(), bakes: new Map(), operators: [] };
  const draft = {
    definition,
    options,
    parts: { terrain, materials },
    steps: [],
    recipe: { ...definition, ...sources },
  };
  for (const feature of features) feature.plan?.(draft);
  return draft;
}

export async function loadRecipe(
  definition: ResolvedDefinition,
  features: readonly Feature[],
  options: WorldOptions,
  workspace: Workspace,
  stepsOf = (draft: Draft): LoadStep[] => draft.steps,
): Promise<TerrainRecipe> {
  const draft = draftOf(definition, features, { ...options, operators: options.operators ?? [] });
  for (const feature of features) feature.prepare?.(draft);
  let recipe = { ...draft.recipe, ...options.archive?.sourcesFor(definition, withoutEffects(draft.parts)) };

  const steps = stepsOf(draft);
  const total = steps.reduce((sum, { weight }) => sum + weight, 0);
  let done = 0;
  for (const step of steps) {
    const onProgress = (fraction: number): void =>
      options.onProgress?.((done + fraction * step.weight) / total);
    recipe = { ...recipe, ...(await step.run(recipe, { ...options, onProgress }, workspace)) };
    done += step.weight;
  }
  return recipe;
}
