/** The messages between a pool and its workers. Nothing is shared: the recipe is copied, and chunks' buffers are transferred. */
import type { WorldErrorCode } from "../base/errors.js";
import type { BakeOrder } from "../features/bakes/bake.js";
import type { OperatorId } from "../terrain/custom/registry.js";
import type { Sources } from "../terrain/sources.js";
import type { TerrainRecipe } from "../terrain/terrain.js";
import type { Job, JobOutcome } from "./executor.js";

/** Stands for the ticket of "open", which may need tiles too. */
export const OPENING = -1;

/** Tiles of an archive, for the job that follows them. Each one's bytes end at its entry of `ends`. */
export interface TileBatch {
  readonly ticket: number;
  readonly tiles: readonly number[];
  readonly ends: readonly number[];
  readonly bytes: Uint8Array<ArrayBuffer>;
}

/** What a worker needs to start on a world or a bake. */
interface Setup {
  /** The kernels' WebAssembly, which so is downloaded only once. */
  readonly wasm: Uint8Array<ArrayBuffer>;
  /** Code cannot be sent, so this names the operators that the worker must have of its own. */
  readonly needs: readonly OperatorId[];
}

/** The parts of `Sources` that are no plain data. */
type Unsent = "features" | "operators" | "tiles";

export type Request =
  | (Setup & {
      readonly type: "open";
      readonly recipe: Omit<TerrainRecipe, Unsent>;
      readonly hasTiles: boolean;
    })
  | ({ readonly type: "tiles" } & TileBatch)
  | ({ readonly type: "job" } & Job)
  /** It gets no answer, but the job's own may be on its way. */
  | { readonly type: "cancel"; readonly ticket: number }
  | (Setup & {
      readonly type: "bake";
      readonly order: Omit<BakeOrder, "sources">;
      readonly sources: Omit<Sources, Unsent>;
    });

/** A bake needs no "open". It is answered by its progress, and then by one of these. */
export type BakeOutcome =
  | { readonly status: "baked"; readonly result: unknown }
  | { readonly status: "refused"; readonly code: WorldErrorCode; readonly reason: string };

export type Reply =
  | { readonly status: "ready" }
  | { readonly status: "broken"; readonly reason: string }
  /** It does not have what an "open" or a bake needs. */
  | { readonly status: "lacking"; readonly reason: string }
  /** The request is to be sent again, after these. The worker keeps those that it has for it. */
  | { readonly status: "wanting"; readonly ticket: number; readonly tiles: readonly number[] }
  | { readonly status: "baking"; readonly fraction: number }
  | BakeOutcome
  | JobOutcome;

export type Send = (reply: Reply, transfer?: ArrayBuffer[]) => void;
