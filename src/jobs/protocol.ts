/** The messages between a pool and its workers. Nothing is shared: the recipe is copied, and chunks' buffers are transferred. */
import type { TerrainRecipe } from "../terrain/terrain.js";
import type { Job, JobOutcome } from "./executor.js";

export type Request =
  { readonly type: "open"; readonly recipe: TerrainRecipe } | ({ readonly type: "job" } & Job);

export type Reply =
  { readonly status: "ready" } | { readonly status: "broken"; readonly reason: string } | JobOutcome;
