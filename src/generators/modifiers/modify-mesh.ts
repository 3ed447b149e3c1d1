import { checkCallbacks, checkOptions, invalidArgument } from "../../base/arguments.js";
import { WorldError } from "../../base/errors.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { parseArgument } from "../../base/schema.js";
import { isBoolean } from "../booleans/operations.js";
import { readMesh, type MeshInput } from "../meshes/read-mesh.js";
import { isPerVertex, modifierSchema, type Modifier } from "./modifiers.js";
import { areWithinByKernel } from "./move-vertices.js";
import { runPass, statsOf, type ModifierStats, type Stage } from "./pass.js";

export const MAX_MODIFIERS = 1024;

/** The options of `modifyMesh`. */
export interface ModifyOptions {
  /** Is told how many passes were run, and how many modifiers were fused. */
  onStats?: (stats: ModifierStats) => void;
}

function stageOf(given: Modifier, index: number): Stage {
  const path = `modifiers[${index}]`;
  if (isBoolean(given?.op))
    throw new WorldError(
      "invalid-argument",
      `${path} is a Boolean, which loads code first. Use booleanMesh or a MeshGraph.`,
    );
  const modifier = parseArgument(path, modifierSchema, given);
  return { modifier, path, read: (other) => readMesh(other, `${path}.other`) };
}

/** Applies up to 1,024 modifiers in order. The input is left as it is, and the result shares the arrays that did not change. */
export function modifyMesh(
  mesh: MeshInput,
  modifiers: readonly Modifier[],
  options: ModifyOptions = {},
): MeshGeometry {
  const { onStats } = checkCallbacks(checkOptions(options, { onStats: true }), "onStats");
  const isList: boolean = Array.isArray(modifiers);
  if (!isList || modifiers.length > MAX_MODIFIERS)
    throw invalidArgument("modifiers", `a list of at most ${MAX_MODIFIERS} modifiers`, modifiers);
  const passes: Stage[][] = [];
  for (const stage of Array.from(modifiers, stageOf)) {
    const last = passes.at(-1);
    if (last && isPerVertex(last[0].modifier) && isPerVertex(stage.modifier)) last.push(stage);
    else passes.push([stage]);
  }
  const result = passes.reduce(runPass, readMesh(mesh, "mesh", areWithinByKernel));
  onStats?.(statsOf(passes.map(({ length }) => length)));
  return result;
}
