import { MAX_SAMPLES } from "../../kernels/types.js";
import type { Workspace } from "../../kernels/workspace.js";
import { BIOMES, climatePlanes } from "../../terrain/climate.js";
import { maskWriterOf, type Sources } from "../../terrain/sources.js";

/** Returns the function that lays a game's biomes over the built-in ones, once those are weighed. It overwrites `workspace.mask`. */
export function compileBiomes(sources: Sources): (workspace: Workspace) => void {
  const { biomes = [] } = sources;
  const planes = climatePlanes().biomes;
  while (planes.length < BIOMES.length + biomes.length) planes.push(new Float32Array(MAX_SAMPLES));
  const writers = biomes.map(({ name, where }) => maskWriterOf(where, sources, `biome/${name}`));
  return (workspace) => {
    const { mask, count } = workspace;
    writers.forEach((write, index) => {
      write(workspace, workspace.height);
      for (const plane of planes.slice(0, BIOMES.length + index))
        for (let at = 0; at < count; at++) plane[at] *= 1 - mask[at];
      planes[BIOMES.length + index].set(mask.subarray(0, count));
    });
  };
}
