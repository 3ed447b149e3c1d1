/** The stages of generation, from the broadest to the finest, and stopping after one. */
import { describe, WorldError } from "../base/errors.js";

/** The first three are those of the `regions` layer, which also adds to the fourth. */
export const STAGES = [
  "regions",
  "groups",
  "borders",
  "support",
  "forms",
  "residual",
  "stamps",
  "water",
] as const;
export const LAYER_STAGES = ["support", "forms", "residual", "stamps"] as const;
/** A step in the making of the terrain, for a layer's `stage` and a definition's `stopAfter`. */
export type TerrainStage = (typeof STAGES)[number];

interface Staged {
  readonly op: string;
  readonly stage?: TerrainStage;
}

export function reaches(stopAfter: TerrainStage | undefined, stage: TerrainStage): boolean {
  return STAGES.indexOf(stopAfter ?? "water") >= STAGES.indexOf(stage);
}

export function isWaterLayer({ op }: Staged): boolean {
  return op === "rivers" || op === "lakes" || op === "endlessRivers";
}

/** A layer that names none belongs to the stage of the one before it. */
function stagesOf(layers: readonly Staged[]): TerrainStage[] {
  let last: TerrainStage = "support";
  return layers.map(({ op, stage }) => {
    if (op === "regions") return "regions";
    return isWaterLayer({ op }) ? "water" : (last = stage ?? (op === "stamps" ? "stamps" : last));
  });
}

/** Ground that changed after its water was laid could let that water out. */
function checkWaterIsLast(layers: readonly Staged[]): void {
  layers.slice(0, -1).forEach((layer, index) => {
    if (!isWaterLayer(layer) || (layer.op === "rivers" && isWaterLayer(layers[index + 1]))) return;
    throw new WorldError(
      "invalid-definition",
      `terrain[${index + 1}] comes after a ${describe(layer.op)} layer. The last layers must be any "rivers", and then one "lakes", or "endlessRivers".`,
    );
  });
}

export function checkStages(layers: readonly Staged[]): void {
  checkWaterIsLast(layers);
  stagesOf(layers).forEach((stage, index, stages) => {
    if (index === 0 || (stage !== "regions" && reaches(stage, stages[index - 1]))) return;
    throw new WorldError(
      "invalid-definition",
      stage === "regions"
        ? `terrain[${index}] is a "regions" layer, which must be the first.`
        : `terrain[${index}].stage must not come before that of the layer above it, ${describe(stages[index - 1])}, got ${describe(stage)}.`,
    );
  });
}

/** The layers that are generated. */
export function layersOf<Layer extends Staged>({
  terrain,
  stopAfter,
}: {
  terrain: readonly Layer[];
  stopAfter?: TerrainStage;
}): Layer[] {
  const stages = stagesOf(terrain);
  return terrain.filter((_, index) => reaches(stopAfter, stages[index]));
}
