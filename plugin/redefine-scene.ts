/** Brings a stream's materials, textures and plants to a new definition. It is downloaded when a streamed world is first redefined. */
import type { Streamer } from "../src/streamer.js";
import type { ResolvedDefinition } from "../src/world/definition.js";
import type { Preparation, Redefinition } from "../src/world/redefine/follower.js";
import type { BabylonSink } from "./babylon-sink.js";
import type { GroundBodies } from "./colliders/ground-bodies.js";
import type { LazyFoliage } from "./lazy-foliage.js";
import type { MeshPool } from "./surface/mesh-pool.js";

export interface SceneParts {
  readonly look: { definition: ResolvedDefinition };
  readonly streamer: Streamer;
  readonly sink: BabylonSink;
  readonly pool: MeshPool;
  readonly foliage: LazyFoliage;
  readonly bodies: GroundBodies;
}

/** The old chunks keep their materials until they are replaced. One that is gone is drawn as the first. */
function renumberPalettes({ sink, look }: SceneParts, { materials }: ResolvedDefinition): void {
  const names = materials.map(({ name }) => name);
  const numbers = look.definition.materials.map(({ name }) => Math.max(names.indexOf(name), 0));
  for (const mesh of new Set(sink.meshes.flatMap((mesh) => [mesh, mesh.morphParent ?? mesh])))
    mesh.palette = mesh.palette.map((material) => numbers[material]);
}

/** It is committed after the streamer's part. */
export function prepareScene(parts: SceneParts, { definition }: Redefinition): Preparation {
  const { look, streamer, sink, pool, foliage, bodies } = parts;
  const models = streamer.foliageModels;
  return {
    commit() {
      if (streamer.isDisposed) return;
      renumberPalettes(parts, definition);
      look.definition = definition;
      pool.textures?.refresh();
      bodies.releaseHulls();
      if (streamer.foliageModels !== models) foliage.restart(sink.meshes.map(({ drawn }) => drawn));
    },
  };
}
