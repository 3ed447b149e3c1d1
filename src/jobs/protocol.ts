/** The messages between a pool and its workers. Nothing is shared: the recipe is copied, and chunks' buffers are transferred. */
import type { WorldErrorCode } from "../math/errors.js";
import type { BakeOrder } from "../terrain/bake/bake.js";
import type { TerrainRecipe } from "../terrain/terrain.js";
import type { Job, JobOutcome } from "./executor.js";

export type Request =
  | { readonly type: "open"; readonly recipe: TerrainRecipe }
  | ({ readonly type: "job" } & Job)
  | { readonly type: "bake"; readonly order: BakeOrder };

/** A bake needs no "open". It is answered by its progress, and then by one of these. */
export type BakeOutcome =
  | { readonly status: "baked"; readonly result: unknown }
  | { readonly status: "refused"; readonly code: WorldErrorCode; readonly reason: string };

export type Reply =
  | { readonly status: "ready" }
  | { readonly status: "broken"; readonly reason: string }
  | { readonly status: "baking"; readonly fraction: number }
  | BakeOutcome
  | JobOutcome;
