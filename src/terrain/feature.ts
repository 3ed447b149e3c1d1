/** The part of a feature that decides the generated ground. The main thread and the workers run the same. */
import type { Area } from "../base/geometry.js";
import type { compileBiomes } from "../features/biomes/weigh-biomes.js";
import type { generateStack } from "../features/caves/generate-stack.js";
import type { uneditedGround } from "../features/caves/unedited-ground.js";
import type { pour } from "../features/collapse/heap.js";
import type { tilesFor } from "../features/heightmaps/job-tiles.js";
import type { packTileBatch } from "../features/heightmaps/tile-batches.js";
import type { PlacedMap } from "../features/heightmaps/placed-map.js";
import type { compileMasks } from "../features/masks/masks.js";
import type { startOperator } from "../features/operators/start.js";
import type { PlaceWorks } from "../features/places/place-works.js";
import type { PlannedRule } from "../features/places/rules.js";
import type { sealLakes } from "../features/rims/seal-lakes.js";
import type { coatsOf, Earthworks } from "../features/roads/earthworks.js";
import type { fillFinestHeights } from "../features/roads/finest-heights.js";
import type { LaidWorks } from "../features/roads/laid.js";
import type { NodeCompilers } from "../features/scatter/nodes/index.js";
import type { Clearing } from "../features/structures/clearing.js";
import type { Gridded } from "../raster/tiles/tiled-raster.js";
import type { Geology } from "./geology.js";
import type { Layer, LayerContext } from "./layer.js";
import type { ResolvedLayer } from "./layers.js";
import type { ResolvedMask } from "./mask-schema.js";
import type { Measure } from "./measure.js";
import type { Sources } from "./sources.js";
import type { Terrain, TerrainRecipe } from "./terrain.js";
import type { Volumes } from "./volumes.js";

/** Code of the embedded worker: statements in pieces of text, each with its rank among those of all parts. */
export interface WorkerPart {
  readonly chunks: readonly (readonly [rank: number, texts: readonly string[]])[];
}

export interface TerrainFeature {
  /** That of its folder. */
  readonly name: string;
  /** On the main thread. The build writes it, as `src/jobs/embedded/<name>.generated.ts`. */
  readonly loadWorkerPart?: () => Promise<WorkerPart>;
  /** By their `op`. */
  readonly layers?: {
    readonly [Op in ResolvedLayer["op"]]?: (
      layer: ResolvedLayer & { op: Op },
      context: LayerContext,
    ) => Layer;
  };
  /** By their `by`. `stream` names the mask's random streams. */
  readonly masks?: {
    readonly [By in ResolvedMask["by"]]?: (
      mask: ResolvedMask & { by: By },
      sources: Sources,
      stream: string,
    ) => Measure;
  };
  /** Of scatter, by their `op`. */
  readonly nodes?: NodeCompilers;

  // Services, through which the core and other features reach a feature without importing it.
  readonly compileMasks?: typeof compileMasks;
  readonly placeMap?: (map: Gridded, area: Area, sources: Sources) => PlacedMap;
  /** On the main thread, for a pool that sends its workers the tiles of an archive. */
  readonly archiveTiles?: {
    readonly tilesFor: typeof tilesFor;
    readonly packTileBatch: typeof packTileBatch;
  };
  readonly geology?: (terrain: Terrain) => Geology;
  readonly earthworks?: (works: LaidWorks) => Earthworks;
  readonly coatsOf?: typeof coatsOf;
  readonly fillFinestHeights?: typeof fillFinestHeights;
  /** `land` is the ground without places, on a workspace of its own. */
  readonly placeWorks?: (rules: readonly PlannedRule[], land: Terrain) => PlaceWorks;
  /** `heightAt` gives the generated ground. */
  readonly volumes?: (recipe: TerrainRecipe, heightAt: (x: number, z: number) => number) => Volumes;
  readonly generateStack?: typeof generateStack;
  readonly uneditedGround?: typeof uneditedGround;
  /** On the main thread. */
  readonly clearing?: Clearing;
  /** On the main thread. */
  readonly pour?: typeof pour;
  readonly startOperator?: typeof startOperator;
  readonly sealLakes?: typeof sealLakes;
  readonly compileBiomes?: typeof compileBiomes;
}

/** What `pick` finds in the first feature that has it. */
export function findHook<Feature, Hook>(
  features: readonly Feature[],
  pick: (feature: Feature) => Hook | undefined,
): Hook | undefined {
  return features.map(pick).find((hook) => hook !== undefined);
}

/** The same, where the table of features promises that one has it. */
export function requireHook<Feature, Hook>(
  features: readonly Feature[],
  name: string,
  pick: (feature: Feature) => Hook | undefined,
): Hook {
  const hook = findHook(features, pick);
  if (hook === undefined) throw new Error(`None of this thread's features has "${name}".`);
  return hook;
}
