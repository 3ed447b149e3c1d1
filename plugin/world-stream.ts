import type { ShadowGenerator } from "@babylonjs/core/Lights/Shadows/shadowGenerator.js";
import type { PickingInfo } from "@babylonjs/core/Collisions/pickingInfo.js";
import type { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.pure.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Observable, type IObserver } from "@babylonjs/core/Misc/observable.pure.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { checkNumber, checkObject, invalidArgument } from "../src/base/arguments.js";
import { WorldError } from "../src/base/errors.js";
import { loadModule } from "../src/base/load-module.js";
import type { Vec2 } from "../src/base/polygon.js";
import type { ScatterItem } from "../src/features/scatter/items.js";
import type { WorldStructure } from "../src/features/structures/placed-structure.js";
import { PRIORITY } from "../src/streaming/job-queue.js";
import type { StreamStats } from "../src/streaming/settings.js";
import type { SourceOptions, WorldSource } from "../src/streaming/source.js";
import type { LayerHandle, StreamLayer, StreamTile } from "../src/streaming/stream-layer.js";
import { disposedError, follow, partsOf, Streamer, type StreamerParts } from "../src/streamer.js";
import { groundOf, type World } from "../src/world/world.js";
import { BabylonSink, type MeshEvent } from "./babylon-sink.js";
import { HeldErrors } from "./held-errors.js";
import { ItemEvents } from "./item-events.js";
import { LazyFoliage, type LazyFoliageParts } from "./lazy-foliage.js";
import { checkAssetNames, checkOwnAssets } from "./own-assets.js";
import { MeshPool } from "./surface/mesh-pool.js";
import { GroundBodies } from "./colliders/ground-bodies.js";
import { PhysicsLink } from "./colliders/physics-link.js";
import { tick } from "./colliders/tick.js";
import { Quality, type QualityLevel } from "./quality.js";
import type { PlantPick } from "./scatter/plant-pick.js";
import { createScatterMesh } from "./scatter-mesh.js";
import { Shadows, type ShadowOptions } from "./shadows.js";
import { ActiveCameraSources, createReader, isCharacter, type SourceTarget } from "./sources.js";
import { checkWind, defaultLook } from "./stream-look.js";
import { BabylonStructures, owners } from "./structures/babylon-structures.js";
import { Viewpoints } from "./viewpoints.js";
import { Views } from "./views.js";
import { checkStreamOptions, settingsOf, type WorldStreamOptions } from "./stream-options.js";

export interface StreamParts extends StreamerParts {
  readonly bodies: GroundBodies;
  readonly structures: BabylonStructures;
  /** These cast shadows with the ground. The list is replaced, never changed. */
  readonly fixtures: { meshes: readonly Mesh[] };
  readonly onUpdate: Observable<void>;
}

type StreamCalls = Pick<
  LazyFoliageParts,
  "models" | "runJob" | "report" | "ranges" | "places" | "viewpointOf" | "onMeshAdded" | "onMeshRemoved"
>;

const partsByStream = new WeakMap<WorldStream, StreamParts>();

/** For what is built on a stream, and for the benchmarks, which time each task apart. */
export function partsOfStream(stream: WorldStream): StreamParts {
  return partsByStream.get(stream) as StreamParts;
}

function warn(message: string): void {
  Logger.Warn(`worldstream: ${message}`);
}

/**
 * Shows a world in a Babylon scene, and makes it solid. It updates itself on each `scene.render()` and physics
 * step. Several streams may share a world.
 */
export class WorldStream {
  readonly #errors = new HeldErrors();
  readonly #items = new ItemEvents(this.#errors, () => this.scatterInRange());
  /** The one that it streams into. */
  readonly scene: Scene;
  /** The one that it shows. */
  readonly world: World;
  /** A mesh of ground, water, plants, a structure or rubble has come into the scene. */
  readonly onMeshAddedObservable: Observable<MeshEvent>;
  /** Such a mesh has left it. */
  readonly onMeshRemovedObservable: Observable<MeshEvent>;
  /** A job, a source or a texture has failed. With no listener, errors go to Babylon's log. */
  readonly onErrorObservable: Observable<WorldError> = this.#errors.createObservable();
  /** An item that has no recipe and no model has come within its layer's `range` of a source. A new listener hears at once of those in range. */
  readonly onScatterEnterObservable: Observable<ScatterItem> = this.#items.onEnter;
  /** Such an item has moved, or has another state. */
  readonly onScatterChangeObservable: Observable<ScatterItem> = this.#items.onChange;
  /** Such an item is out of range again, or gone. */
  readonly onScatterLeaveObservable: Observable<ScatterItem> = this.#items.onLeave;
  /** The stream is being disposed. */
  readonly onDisposeObservable: Observable<WorldStream> = this.#errors.createObservable();
  readonly #streamer: Streamer;
  readonly #viewpoints: Viewpoints;
  readonly #quality: Quality;
  readonly #pool: MeshPool;
  readonly #foliage: LazyFoliage;
  readonly #sink: BabylonSink;
  readonly #look = defaultLook();
  readonly #bodies: GroundBodies;
  readonly #physics: PhysicsLink | undefined;
  readonly #shadows = new Shadows(() => [
    this.#sink.meshes,
    this.#foliage.casters,
    partsOfStream(this).fixtures.meshes,
    ...this.#views.casters,
  ]);
  readonly #views: Views;
  readonly #sceneObservers: IObserver[];
  readonly #stopFollowing: () => void;

  constructor(scene: Scene, world: World, options: WorldStreamOptions = {}) {
    if (!checkObject("scene", scene, "a Babylon Scene").onBeforeRenderObservable) {
      throw invalidArgument("scene", "a Babylon Scene", scene);
    }
    if (scene.isDisposed) throw new WorldError("disposed", "The scene has been disposed.");
    // This refuses what is no `World`.
    groundOf(world);
    const {
      followActiveCamera = true,
      physics = true,
      pickablePlants = false,
      assets = {},
      materials = {},
    } = checkStreamOptions(options);
    const viewpoints = (this.#viewpoints = new Viewpoints(world));
    const cameras = followActiveCamera ? new ActiveCameraSources(scene, viewpoints) : undefined;

    this.scene = scene;
    this.world = world;
    this.#quality = new Quality(options);
    const calls = WorldStream.#callsTo(new WeakRef(this));
    const look = { ...calls, scene, definition: world.definition, settings: this.#look, warn };
    this.#pool = new MeshPool(look, materials);
    this.#foliage = new LazyFoliage({ ...look, assets, pickablePlants });
    this.#bodies = new GroundBodies(scene, typeof physics === "boolean" ? {} : physics);
    this.#sink = new BabylonSink(this.#pool, this.#bodies, this.#foliage, this.#errors);
    this.onMeshAddedObservable = this.#sink.onMeshAdded;
    this.onMeshRemovedObservable = this.#sink.onMeshRemoved;
    const structures = new BabylonStructures(this, this.#bodies, calls.report);
    this.#streamer = new Streamer(world, this.#sink, {
      ...settingsOf(options),
      colliders: false,
      structureSink: structures,
      ownAssets: Object.keys(checkObject("assets", assets)),
      ...this.#items.streamerOptions,
      onFrameStart: () => {
        this.#physics?.onFrame();
        cameras?.follow(this.#streamer);
        this.#sink.onFrame();
        this.#views.onFrame();
      },
      onFrameEnd: () => {
        this.#foliage.sink?.onFrame();
        this.#pool.water.onFrame();
        this.#views.onFrameEnd();
        this.#shadows.update();
        this.#errors.release();
      },
      onError: (error) => this.#report(error),
      onWarning: warn,
    });
    try {
      // A layer may place a recipe that the definition's assets do not list.
      const known = [...world.definition.assets, ...this.#streamer.foliageModels.map(({ asset }) => asset)];
      checkAssetNames(assets, new Set(known.map(({ name }) => name)));
      checkOwnAssets(assets, scene);
    } catch (error) {
      this.#streamer.dispose();
      throw error;
    }
    const own = {
      bodies: this.#bodies,
      structures,
      fixtures: { meshes: [] },
      onUpdate: new Observable<void>(),
    };
    partsByStream.set(this, { ...partsOf(this.#streamer), ...own });
    this.#quality.follow(({ detailDistance, ...settings }) => {
      this.#look.detailDistance = detailDistance;
      Object.assign(this.#streamer, settings);
    });
    partsOf(this.#streamer).budget.addTasks(this.#pool, this.#foliage);
    if (physics) {
      const parts = { ...partsOfStream(this), scene, ground: () => groundOf(world) };
      this.#physics = new PhysicsLink({ ...parts, update: () => this.#streamer.update(), warn });
    }
    const shown = { sink: this.#sink, pool: this.#pool, foliage: this.#foliage, physics: this.#physics };
    this.#views = new Views({
      ...partsOfStream(this),
      ...shown,
      scene,
      world,
      look,
      options: { ...options },
    });
    this.#stopFollowing = follow(world, async () => {
      const { prepareScene } = await loadModule("redefining", () => import("./redefine-scene.js"));
      const parts = { ...shown, look, streamer: this.#streamer, bodies: this.#bodies };
      return (redefinition) => prepareScene(parts, redefinition);
    });
    this.#sceneObservers = [
      scene.onBeforeRenderObservable.add(() => {
        this.#quality.onFrame();
        this.update(scene.getAnimationRatio() / 60);
      }),
      scene.onDisposeObservable.add(() => this.dispose()),
    ];
  }

  /** How far ground is drawn. */
  get viewDistance(): number {
    return this.#streamer.viewDistance;
  }

  set viewDistance(distance: number) {
    this.#streamer.viewDistance = distance;
  }

  /** Main-thread milliseconds per frame. */
  get frameBudgetMs(): number {
    return this.#streamer.frameBudgetMs;
  }

  set frameBudgetMs(milliseconds: number) {
    this.#streamer.frameBudgetMs = milliseconds;
  }

  /** Pixels by which a chunk's worst point may be off. */
  get maxScreenError(): number {
    return this.#quality.chosen.maxScreenError;
  }

  set maxScreenError(pixels: number) {
    this.#quality.set("maxScreenError", pixels);
  }

  /** The share of plants that is drawn, from 0 to 1. */
  get foliageDensity(): number {
    return this.#quality.chosen.foliageDensity;
  }

  set foliageDensity(share: number) {
    this.#quality.set("foliageDensity", share);
  }

  /** Multiplies the distances to which plants are drawn, from 0.1 to 4. */
  get foliageDistanceScale(): number {
    return this.#quality.chosen.foliageDistanceScale;
  }

  set foliageDistanceScale(scale: number) {
    this.#quality.set("foliageDistanceScale", scale);
  }

  /** Sets four settings at once. It reads "custom" while they match no level. */
  get quality(): QualityLevel | "custom" {
    return this.#quality.level;
  }

  set quality(level: QualityLevel | "custom") {
    this.#quality.level = level;
  }

  /** Frames a second that it lowers its quality to hold. At 0 it does not. */
  get targetFrameRate(): number {
    return this.#quality.targetFrameRate;
  }

  set targetFrameRate(framesPerSecond: number) {
    this.#quality.targetFrameRate = framesPerSecond;
  }

  /** How much of the chosen quality is in force: 1, or down to 0 while `targetFrameRate` is missed. */
  get qualityShare(): number {
    return this.#quality.share;
  }

  /** 0 to 1: how dark and glossy rain has made the ground. */
  get wetness(): number {
    return this.#look.wetness;
  }

  set wetness(share: number) {
    this.#look.wetness = checkNumber("wetness", share, 0, 1);
  }

  /** 0 to 1: how much of what faces the sky is under snow. */
  get snowCover(): number {
    return this.#look.snowCover;
  }

  set snowCover(share: number) {
    this.#look.snowCover = checkNumber("snowCover", share, 0, 1);
  }

  /** Metres at which the ground's textures have faded to the cheap far path. */
  get detailDistance(): number {
    return this.#quality.chosen.detailDistance;
  }

  set detailDistance(distance: number) {
    this.#quality.set("detailDistance", distance);
  }

  /** Metres a second, for plants and ripples. */
  get wind(): Vec2 {
    return this.#look.wind;
  }

  set wind(velocity: Vec2) {
    this.#look.wind = checkWind(velocity);
  }

  /** Whether it lets water flow, if it is the world's first stream that does. Set it to false for a pause. */
  get advancesWorld(): boolean {
    return this.#streamer.advancesWorld;
  }

  set advancesWorld(advances: boolean) {
    this.#streamer.advancesWorld = advances;
  }

  /** 0 to 1, toward `whenReady`. */
  get progress(): number {
    return this.#streamer.progress;
  }

  /** What it holds and what it costs now. */
  get stats(): StreamStats {
    return this.#streamer.stats;
  }

  /** The ground meshes now shown. They are pooled: hold one only until it is announced as removed. */
  get terrainMeshes(): readonly AbstractMesh[] {
    return this.#sink.meshes;
  }

  /** The material that all ground shares. Its colour and roughness multiply those of the world's materials. */
  get material(): PBRMaterial {
    if (this.isDisposed) throw disposedError();
    return this.#pool.look.material;
  }

  /** The material that all water shares. Its colour and alpha multiply the water's own. */
  get waterMaterial(): PBRMaterial {
    if (this.isDisposed) throw disposedError();
    return this.#pool.water.material;
  }

  /** Tints each chunk by its level of detail. */
  get showLodColors(): boolean {
    return !this.isDisposed && this.#pool.look.plugin.showsLevels;
  }

  set showLodColors(isShown: boolean) {
    if (!this.isDisposed) this.#pool.look.plugin.showsLevels = isShown;
  }

  /** Whether it has been disposed, by itself or with its scene. */
  get isDisposed(): boolean {
    return this.#streamer.isDisposed;
  }

  /** Keeps ground drawn and solid around a target. */
  addSource(target: SourceTarget, options?: SourceOptions): WorldSource {
    const read = createReader(target, this.#viewpoints);
    return this.#streamer.addSource(() => {
      if (isCharacter(target)) this.#physics?.liftCharacter(target);
      return read();
    }, options);
  }

  /** Streams something of the game's own along with the ground: around the sources, after edits, and inside the budget. */
  addLayer<Tile extends StreamTile, Content>(layer: StreamLayer<Tile, Content>): LayerHandle {
    return this.#streamer.addLayer(layer);
  }

  /** Makes the ground and all on it cast shadows in this generator. It receives them from every generator anyway. */
  addShadowGenerator(generator: ShadowGenerator, options: ShadowOptions = {}): { dispose(): void } {
    if (this.isDisposed) throw disposedError();
    return this.#shadows.add(generator, options, {
      budget: partsOf(this.#streamer).budget,
      viewpoints: this.#viewpoints,
    });
  }

  /** Whether a body in a collision or a ray hit is part of this stream's ground. */
  isGround(body: PhysicsBody): boolean {
    return this.#bodies.isGround(body);
  }

  /** The items that have no recipe and no model, and are in range of a source: those that have entered, and not left. */
  scatterInRange(): ScatterItem[] {
    return this.#streamer.scatterInRange();
  }

  /** The tree, boulder or other item that a body is the collider of, or that a `scene.pick` has met. */
  scatterItemOf(hit: PhysicsBody | PickingInfo): ScatterItem | null {
    return (
      this.#bodies.itemOf(hit as PhysicsBody) ??
      (hit as Partial<PlantPick> | null)?.itemIn?.(this.world) ??
      null
    );
  }

  /** The structure of the world that a body or a mesh in a hit is a section of. */
  structureOf(part: PhysicsBody | AbstractMesh | null | undefined): WorldStructure | null {
    const id = part && owners.get(part)?.deref()?.id;
    return id ? this.world.structure(id) : null;
  }

  /**
   * An ordinary mesh that looks and stands as an item does, say to topple it. It is the caller's to dispose, but its material
   * is not. Null for an item that is not drawn, and before the plants' models are made.
   */
  createScatterMesh(item: ScatterItem): Mesh | null {
    if (this.isDisposed) throw disposedError();
    return createScatterMesh(this.#foliage.sink, item);
  }

  /** The stream's work for one frame, for a program that steps physics by itself and never renders. Water flows for `seconds`, or else for the time since the last call. */
  update(seconds?: number): void {
    this.#physics?.noteGameFrame();
    this.#streamer.update(seconds);
    partsOfStream(this).onUpdate.notifyObservers();
  }

  /**
   * One frame for a server that never renders: `update()`, and then the scene's physics with its observables, as
   * `scene.render()` runs it. `seconds` defaults to the physics engine's time step. Call it on one stream of a scene.
   */
  tick(seconds?: number): void {
    tick(this.scene, seconds, (step) => this.update(step));
  }

  /**
   * Ground is shown and solid around every source, where it stands at the call, and shaders are compiled.
   * Needs no render loop, and never hangs: it rejects with "job-failed", "load-failed" or "disposed".
   */
  async whenReady(): Promise<void> {
    await this.#streamer.whenReady();
    await this.#views.catchUp();
  }

  /** No work is left, and no chunk is morphing. Settles as `whenReady` does. */
  async whenIdle(): Promise<void> {
    do await this.#streamer.whenIdle();
    while (this.#sink.isMorphing);
    await this.#views.catchUp();
  }

  /** Takes all that it made out of the scene. Safe to repeat, and runs when the scene is disposed. */
  dispose(): void {
    for (const observer of this.#sceneObservers.splice(0)) observer.remove(true);
    this.#stopFollowing();
    this.#shadows.dispose();
    this.#views.dispose();
    this.#physics?.dispose();
    this.onErrorObservable.clear();
    this.#streamer.dispose();
    this.onDisposeObservable.notifyObservers(this);
    this.onDisposeObservable.clear();
    this.#items.clear();
    this.#errors.release();
  }

  /** Babylon's cached shaders keep our materials after the stream is gone. If those held it, they would keep its world too. */
  static #callsTo(reference: WeakRef<WorldStream>): StreamCalls {
    const stream = (): WorldStream => reference.deref() as WorldStream;
    return {
      runJob: (request) => {
        const job = partsOfStream(stream()).jobs.add({ ...request, priority: PRIORITY.missing });
        return () => job.cancel();
      },
      models: () => stream().#streamer.foliageModels,
      report: (error) => stream().#report(error),
      ranges: () => stream().#streamer.foliageRanges,
      viewpointOf: (camera) => stream().#viewpoints.of(camera),
      places: () => partsOfStream(stream()).sources.states(true),
      onMeshAdded: (mesh) => stream().onMeshAddedObservable.notifyObservers({ mesh, kind: "foliage" }),
      onMeshRemoved: (mesh) => stream().onMeshRemovedObservable.notifyObservers({ mesh, kind: "foliage" }),
    };
  }

  #report(error: WorldError): void {
    if (this.onErrorObservable.hasObservers()) this.onErrorObservable.notifyObservers(error);
    else Logger.Error(`worldstream: ${error.message}`);
  }
}

/** For what is built on a stream. It goes before the game's listeners, one of which may throw. */
export function disposeWith(stream: WorldStream, dispose: () => void): IObserver {
  return stream.onDisposeObservable.add(dispose, undefined, true);
}

/** For what is built on a stream. */
export function checkStream(stream: WorldStream): WorldStream {
  if (!(stream instanceof WorldStream)) throw invalidArgument("stream", "a WorldStream", stream);
  if (stream.isDisposed) throw disposedError();
  return stream;
}
