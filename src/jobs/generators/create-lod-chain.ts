import { readMesh, type MeshInput } from "../../generators/meshes/read-mesh.js";
import {
  readChainOptions,
  type LodChain,
  type LodChainOptions,
} from "../../generators/simplifying/lod-chain.js";
import { cardGroupsOf } from "../../generators/simplifying/card-groups.js";
import { diagonalOf } from "../../generators/simplifying/triangles.js";
import type { GenerateOptions } from "./generator-thread.js";
import { makeLevelsInWorker } from "./simplifier-thread.js";

/** Makes up to four levels of detail in a worker. Each is simplified from the original. */
export async function createLodChain(
  mesh: MeshInput,
  options: LodChainOptions = {},
  settings?: GenerateOptions,
): Promise<LodChain> {
  const original = readMesh(mesh);
  const plan = readChainOptions(options);
  const { levels, fading } = plan;
  const goals = plan.goalsFor(diagonalOf(original.positions));
  const made = await makeLevelsInWorker(
    {
      mesh: original,
      settings: { ...plan.settings, cards: cardGroupsOf(original, plan.settings) },
      levels: goals.filter(({ ratio }) => ratio < 1),
    },
    settings,
  );
  const meshes = goals.map(({ ratio }) => (ratio < 1 ? made.splice(0, 1)[0].mesh : original));
  return { ...fading, levels: levels.map((level, at) => ({ ...level, mesh: meshes[at] })) };
}
