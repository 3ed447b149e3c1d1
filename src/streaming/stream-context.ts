import type { Colliders } from "../features/colliders/colliders.js";
import type { Terrain } from "../terrain/terrain.js";
import type { StreamerOptions } from "../streamer-options.js";
import type { Layers } from "./layers.js";

/** What a feature is given to add its layers to a stream. */
export interface StreamContext {
  readonly terrain: Terrain;
  readonly layers: Layers;
  readonly colliders: Colliders;
  readonly options: StreamerOptions;
  /** As they are now. A change counts as a move of the sources. */
  readonly settings: Readonly<
    Required<
      Pick<StreamerOptions, "viewDistance" | "maxScreenError" | "foliageDensity" | "foliageDistanceScale">
    >
  >;
  readonly warn: (message: string) => void;
}
