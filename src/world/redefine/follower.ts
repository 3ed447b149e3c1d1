/** How a world's streams take part in a change of its definition. */
import type { Feature } from "../../features/feature.js";
import type { Terrain } from "../../terrain/terrain.js";
import type { ResolvedDefinition } from "../definition.js";
import type { Difference } from "./difference.js";

export interface Redefinition {
  readonly definition: ResolvedDefinition;
  readonly features: readonly Feature[];
  readonly terrain: Terrain;
  readonly difference: Difference;
  readonly hasOtherCellSize: boolean;
}

/** One of the two is called before any frame runs. */
export interface Preparation {
  /** The world has its new ground by then. */
  commit(): void;
  abort?(): void;
}

/** Does all that may be refused, and shows nothing of it. The world is still the old one. */
export type Prepare = (redefinition: Redefinition) => Preparation;

/** Downloads its code. */
export type Follower = () => Promise<Prepare>;
