/** What a feature's `worker.ts` gives a worker. Every part is optional. */
import type { serveBake } from "../features/bakes/serve-bake.js";
import type { TileInbox } from "../features/heightmaps/tile-inbox.js";
import { requireHook, type TerrainFeature } from "../terrain/feature.js";
import type { Terrain } from "../terrain/terrain.js";
import type { Work } from "./work.js";

export interface JobContext {
  readonly terrain: Terrain;
  /** Rows of samples between pauses. Default: all of them. */
  readonly rowsPerStep?: number;
  /** The buffer of an earlier result that is done with. */
  readonly spare?: ArrayBuffer;
}

export interface WorkerFeature extends TerrainFeature {
  /** By their kind. Each pauses often enough to run inside a frame budget, and returns arrays that nothing else holds. */
  readonly jobs?: Readonly<Record<string, (input: never, context: JobContext) => Generator<void, unknown>>>;
  readonly serveBake?: typeof serveBake;
  readonly createTileInbox?: () => TileInbox;
}

export function startJob(
  features: readonly WorkerFeature[],
  { kind, input }: Work,
  context: JobContext,
): Generator<void, unknown> {
  return requireHook(features, kind, ({ jobs }) => jobs?.[kind])(input as never, context);
}
