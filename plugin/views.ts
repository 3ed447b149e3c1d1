/** The parts of a stream that only some worlds need, such as the picture of flowing water. Each is downloaded when it is first needed. */
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { Observable } from "@babylonjs/core/Misc/observable.pure.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import type { WorldError } from "../src/base/errors.js";
import { distanceToArea } from "../src/base/geometry.js";
import { loadModule } from "../src/base/load-module.js";
import { nodeModule } from "../src/jobs/node-threads.js";
import type { StreamerParts } from "../src/streamer.js";
import type { Task } from "../src/streaming/frame-budget.js";
import { waterOf, type World } from "../src/world/world.js";
import type { BabylonSink } from "./babylon-sink.js";
import type { PhysicsLink } from "./colliders/physics-link.js";
import type { LazyFoliage } from "./lazy-foliage.js";
import type { WorldStreamOptions } from "./stream-options.js";
import { areaOf } from "./surface/drawn-chunk.js";
import type { LookParts } from "./look.js";
import type { MeshPool } from "./surface/mesh-pool.js";

export interface ViewParts extends StreamerParts {
  readonly scene: Scene;
  readonly world: World;
  readonly look: LookParts;
  readonly sink: BabylonSink;
  readonly pool: MeshPool;
  readonly foliage: LazyFoliage;
  readonly fixtures: { readonly meshes: readonly Mesh[] };
  readonly onUpdate: Observable<void>;
  readonly physics: PhysicsLink | undefined;
  readonly options: WorldStreamOptions;
}

/** Its steps share the frame budget. It lives as long as its stream, through changes of definition too. */
export interface View extends Task {
  /** Its meshes that cast shadows with the ground. The list is replaced, never changed. */
  readonly casters?: readonly Mesh[];
  /** At the start of each of the stream's frames, and before a wait runs all its steps. */
  onFrame?(isCatchingUp?: boolean): void;
  /** After each frame's steps. */
  onFrameEnd?(): void;
  dispose(): void;
}

interface ViewEntry {
  /** It is asked in every frame until it is true. */
  isNeeded(parts: ViewParts): boolean;
  load(): Promise<{ createView: (parts: ViewParts) => View }>;
}

/** Metres from a source. */
const NEAR_WATER = 150;

function seesWaterNear({ scene, sink, sources }: ViewParts): boolean {
  return (
    Boolean(scene.getEngine().getRenderingCanvas()) &&
    sink.meshes.some(
      ({ water, drawn }) =>
        water && sources.states(true).some(({ x, z }) => distanceToArea(x, z, areaOf(drawn)) < NEAR_WATER),
    )
  );
}

function seesFlow({ world, sink }: ViewParts): boolean {
  return sink.meshes.length > 0 && Boolean(waterOf(world)?.tiles.all.size);
}

/** By what an error calls them. */
const VIEWS: Record<string, ViewEntry> = {
  "drawing flowing water": {
    isNeeded: seesFlow,
    load: () => import("./water/flow-view.js"),
  },
  "floating bodies": {
    // Node downloads nothing. It loads this early, so that a server may add bodies in a plain loop.
    isNeeded: ({ world, physics, options }) =>
      options.buoyancy !== false &&
      Boolean(waterOf(world) && physics && (physics.hasBodies || nodeModule("node:os"))),
    load: () => import("./water/buoyancy.js"),
  },
  "the fog under water": {
    isNeeded: (parts) => parts.options.underwaterFog !== false && (seesWaterNear(parts) || seesFlow(parts)),
    load: () => import("./water/dive-fog.js"),
  },
  "the water's mirror": {
    isNeeded: (parts) => parts.pool.water.wantsMirror && seesWaterNear(parts),
    load: () => import("./water/mirror.js"),
  },
  "drawing smoke": {
    isNeeded: ({ world, sink }) => sink.meshes.length > 0 && Boolean(world.definition.smoke),
    load: () => import("./smoke/smoke-view.js"),
  },
  rubble: {
    isNeeded: ({ world, options }) => options.rubbleSeconds !== 0 && Boolean(world.definition.collapse),
    load: () => import("./collapse/rubble.js"),
  },
};

export class Views {
  readonly #parts: ViewParts;
  readonly #loads = new Map<string, Promise<void>>();
  #views: View[] | undefined = [];

  constructor(parts: ViewParts) {
    this.#parts = parts;
  }

  get casters(): (readonly Mesh[])[] {
    return this.#views?.flatMap(({ casters }) => (casters ? [casters] : [])) ?? [];
  }

  onFrame(): void {
    for (const [name, entry] of Object.entries(VIEWS)) {
      if (this.#loads.has(name) || !entry.isNeeded(this.#parts)) continue;
      const load = loadModule(name, () => entry.load()).then(({ createView }) => {
        if (!this.#views) return;
        const view = createView(this.#parts);
        this.#views.push(view);
        this.#parts.budget.addTasks(view);
      });
      this.#loads.set(name, load);
      load.catch((error: WorldError) => this.#views && this.#parts.look.report(error));
    }
    for (const view of this.#views ?? []) view.onFrame?.();
  }

  onFrameEnd(): void {
    for (const view of this.#views ?? []) view.onFrameEnd?.();
  }

  /** Resolves once all that is needed now has been downloaded, and shows the world as it is. */
  async catchUp(): Promise<void> {
    this.onFrame();
    await Promise.all(this.#loads.values());
    for (const view of this.#views ?? []) for (view.onFrame?.(true); view.hasStep;) view.step();
  }

  dispose(): void {
    for (const view of this.#views ?? []) view.dispose();
    this.#views = undefined;
  }
}
