/** Brings a stream's layers and workers to a new definition. It is downloaded when a streamed world is first redefined. */
import { differsAsJson } from "./base/plain-json.js";
import type { ChunkLayer } from "./features/surface/chunk-layer.js";
import { PALETTE_SIZE } from "./features/surface/chunk-layout.js";
import { Quadtree, type QuadNode } from "./features/surface/quadtree.js";
import { StaleChunks } from "./features/surface/stale-chunks.js";
import type { Executor } from "./jobs/executor.js";
import type { FrameBudget } from "./streaming/frame-budget.js";
import { addFeatureLayers, type FeatureLayers } from "./streaming/feature-layers.js";
import type { LayerRunner } from "./streaming/layer-runner.js";
import { removePieces } from "./streaming/scene-sink.js";
import type { StreamContext } from "./streaming/stream-context.js";
import type { Terrain } from "./terrain/terrain.js";
import type { Difference } from "./world/redefine/difference.js";
import type { Preparation, Redefinition } from "./world/redefine/follower.js";

/** What a streamer has that depends on the definition. */
export interface DefinedParts {
  readonly context: Omit<StreamContext, "terrain">;
  readonly budget: FrameBudget;
  readonly chunks: ChunkLayer;
  features: FeatureLayers;
  startExecutor(terrain: Terrain): Executor;
}

function shownUnder(nodes: readonly QuadNode[]): QuadNode[] {
  return nodes.flatMap((node) => (node.isSplit ? shownUnder(node.children) : node.isShown ? [node] : []));
}

/** A merge must not be decided by the errors that the old ground had. */
function forgetErrors(nodes: readonly QuadNode[]): void {
  for (const node of nodes.filter(({ isSplit }) => isSplit)) {
    node.error = undefined;
    forgetErrors(node.children);
  }
}

function redefineChunks({ chunks, context }: DefinedParts, redefinition: Redefinition): void {
  const { terrain, difference, hasOtherCellSize } = redefinition;
  const { layers } = context;
  const shown = shownUnder(chunks.tree.roots);
  if (hasOtherCellSize) {
    // No new chunk has the square of an old one, so none can take its place.
    for (const node of shown) node.isShown = false;
    [chunks.tree, chunks.stale, chunks.chunks] = [new Quadtree(terrain.cellSize), new StaleChunks(), 0];
    chunks.rebuild([], layers.changes.time);
    removePieces(
      layers.sink,
      shown.map(({ key }) => key),
    );
  } else if (difference.ground) {
    forgetErrors(chunks.tree.roots);
    chunks.rebuild(shown, layers.changes.time);
  } else if (difference.colors && terrain.recipe.materials.length > PALETTE_SIZE) {
    // A material that finds no room in a chunk's palette goes to the nearest colour there.
    const crowded = shown.filter(({ paletteSize }) => paletteSize === PALETTE_SIZE);
    chunks.rebuild(crowded, layers.changes.time);
  }
}

/** Whether a layer has its tiles built again in place. Those of the game may read the items as well as the ground. */
function isOutdated(runner: LayerRunner, parts: DefinedParts, difference: Difference): boolean {
  if (runner === parts.chunks.runner) return difference.ground;
  if (runner === parts.context.colliders.ground.runner) return difference.ground || difference.friction;
  const takesColors = runner.layer.isDrawn === true && parts.features.runners.includes(runner);
  return difference.items || (difference.colors && takesColors);
}

/** Plants of the same models stay in the scene until the new layer has its own. */
function handOver(old: FeatureLayers, heirs: FeatureLayers): void {
  for (const runner of old.runners.filter(({ layer }) => layer.isOnePiecePerTile)) {
    const heir = heirs.runners.find(({ layer }) => layer.constructor === runner.layer.constructor);
    if (heir) heir.leftovers = runner.abandon();
  }
}

/** A listener of one may throw. */
function removeAll(runners: readonly LayerRunner[], context: DefinedParts["context"]): void {
  try {
    if (runners.length > 0) context.colliders.remove(runners[0]);
  } finally {
    if (runners.length > 1) removeAll(runners.slice(1), context);
  }
}

export function prepareStreamer(parts: DefinedParts, redefinition: Redefinition): Preparation {
  const { context, budget, chunks, features: old } = parts;
  const { layers, colliders } = context;
  const { terrain, features, difference, hasOtherCellSize } = redefinition;
  const added = difference.items ? addFeatureLayers(features, { ...context, terrain }) : undefined;
  return {
    abort: () => removeAll(added?.runners ?? [], context),
    commit() {
      // A listener of another stream may have disposed this one.
      if (chunks.runner.isDisposed) return;
      const keepsModels = !hasOtherCellSize && !differsAsJson(old.models, (added ?? old).models);
      if (added) parts.features = keepsModels ? { ...added, models: old.models } : added;
      if (added && keepsModels) handOver(old, added);
      for (const runner of layers.runners) if (isOutdated(runner, parts, difference)) runner.restart();
      if (difference.items || difference.colors) layers.jobs.replaceExecutor(parts.startExecutor(terrain));
      budget.hasUnevenSteps = terrain.callsOperators;
      if (hasOtherCellSize) colliders.replaceGround(terrain);
      try {
        redefineChunks(parts, redefinition);
      } finally {
        if (added) removeAll(old.runners, context);
      }
    },
  };
}
