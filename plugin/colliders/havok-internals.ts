/** Every private name of Babylon's Havok plugin, and every raw Havok call, that this package uses, but for the queries that `havok-queries.ts` wraps. */
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import { PhysicsCharacterController } from "@babylonjs/core/Physics/v2/characterController.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import { PhysicsShape } from "@babylonjs/core/Physics/v2/physicsShape.js";
import type { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { dot, type Mutable, type Vec3 } from "../../src/base/geometry.js";

/** Havok's name for a body, a shape or a world. */
export type Id = readonly [bigint];

/** The groups that a shape belongs to, and those that it collides with. */
export type Filter = readonly [membership: number, collidesWith: number];

type Triple = readonly [number, number, number];
type Contact = readonly [body: Id, shape: Id, path: unknown, position: Triple, normal: Triple];

export const ALL_GROUPS: Filter = [-1, -1];
const NO_BODY: Id = [0n];
const ORIGIN: Triple = [0, 0, 0];
const UNTURNED = [0, 0, 0, 1];
/** Room for the hits of one cast, each of which may be one triangle. */
const CAST_HITS = 256;

/** One Havok body. A `PhysicsBody` on thin instances has many. */
export interface BodyHandle {
  readonly hpBodyId: Id;
  readonly worldRegion: { readonly world: Id; readonly floatingOrigin: Vec3 };
}

interface PluginInternals {
  readonly _useDeltaForWorldStep: boolean;
  _disableWorldRegions: boolean;
  _floatingOriginWorldRadius: number;
  readonly world: Id;
  readonly _bodies: Map<bigint, { readonly body: PhysicsBody }>;
  readonly _shapes: Map<bigint, PhysicsShape>;
  _notifyCollisions(world: Id): void;
  _reRegionBodyPluginData(handle: BodyHandle): void;
  readonly _hknp: {
    readonly HEAPF32: Float32Array;
    _malloc(bytes: number): number;
    _free(address: number): void;
    HP_Shape_CreateMesh(
      positions: number,
      vertices: number,
      indices: number,
      triangles: number,
    ): [unknown, Id];
    HP_Shape_CreateConvexHull(positions: number, vertices: number): [unknown, Id];
    HP_Body_SetShape(body: Id, shape: Id): unknown;
    HP_World_RemoveBody(world: Id, body: Id): unknown;
    HP_World_AddBody(world: Id, body: Id, startsAsleep: boolean): unknown;
    HP_World_GetBodyBuffer(world: Id): [unknown, number];
    HP_Body_GetWorldTransformOffset(body: Id): [unknown, number];
    HP_Body_SetPosition(body: Id, position: number[]): unknown;
    HP_Shape_GetChildShape(container: Id, index: number): [unknown, Id];
    readonly ShapeType: { readonly CONTAINER: unknown };
    HP_Shape_GetType(shape: Id): [unknown, unknown];
    HP_Shape_GetNumChildren(container: Id): [unknown, number];
    HP_Shape_GetFilterInfo(shape: Id): [unknown, Filter];
    HP_Shape_SetFilterInfo(shape: Id, filter: Filter): unknown;
    HP_Shape_CreateSphere(center: Triple, radius: number): [unknown, Id];
    HP_Shape_Release(shape: Id): unknown;
    HP_Body_Create(): [unknown, Id];
    HP_Body_GetShape(body: Id): [unknown, Id];
    HP_Body_Release(body: Id): unknown;
    HP_World_Create(): [unknown, Id];
    HP_World_Release(world: Id): unknown;
    HP_World_PointProximityWithCollector(world: Id, collector: Id, query: unknown[]): unknown;
    HP_World_ShapeCastWithCollector(world: Id, collector: Id, query: unknown[]): unknown;
    HP_QueryCollector_Create(capacity: number): [unknown, Id];
    HP_QueryCollector_Release(collector: Id): unknown;
    HP_QueryCollector_GetNumHits(collector: Id): [unknown, number];
    HP_QueryCollector_GetPointProximityResult(collector: Id, hit: number): [unknown, [number, Contact]];
    HP_QueryCollector_GetShapeCastResult(collector: Id, hit: number): [unknown, [number, Contact, Contact]];
  };
}

interface CharacterInternals {
  readonly _scene: Scene;
  readonly _body: PhysicsBody;
  readonly _lastDisplacement: Vector3;
  _integrateManifolds: (this: CharacterInternals, seconds: number, gravity: Vector3) => void;
  _createSurfaceConstraint: (this: CharacterInternals, seconds: number, ...rest: unknown[]) => unknown;
}

interface SceneInternals {
  _frameId: number;
  _advancePhysicsEngineStep?(milliseconds: number): void;
}

/** Where a handle's transform was last found. */
export interface TransformSlot {
  region: BodyHandle["worldRegion"] | undefined;
  byteOffset: number;
}

export function forEachHandle(
  body: PhysicsBody,
  visit: (body: PhysicsBody, handle: BodyHandle, index?: number) => void,
): void {
  const instances = body._pluginDataInstances as BodyHandle[];
  if (instances.length > 0) instances.forEach((handle, index) => visit(body, handle, index));
  else if (body._pluginData) visit(body, body._pluginData as BodyHandle);
}

/** False once the body or the thin instance has been removed, which a collision callback may do in mid-step. */
export function isHandleOf(body: PhysicsBody, handle: BodyHandle, index: number | undefined): boolean {
  return (index === undefined ? body._pluginData : body._pluginDataInstances[index]) === handle;
}

export function idOf(shape: PhysicsShape): Id {
  return shape._pluginData as Id;
}

export function isShapeDisposed(shape: PhysicsShape): boolean {
  return shape._pluginData === undefined;
}

function internalsOf(scene: Scene): PluginInternals {
  return scene.getPhysicsEngine()?.getPhysicsPlugin() as unknown as PluginInternals;
}

/**
 * Gives a static body another shape. Babylon's setter would also work out a mass, and until the next step it would leave
 * rays and characters going by the old bounds; putting the body back into its world renews those.
 */
export function swapShape(body: PhysicsBody, shape: PhysicsShape): void {
  const havok = internalsOf(body.transformNode.getScene())._hknp;
  const handle = body._pluginData as BodyHandle & { worldTransformOffset: number };
  havok.HP_World_RemoveBody(handle.worldRegion.world, handle.hpBodyId);
  havok.HP_Body_SetShape(handle.hpBodyId, shape._pluginData as Id);
  (body as unknown as { _shape: PhysicsShape })._shape = shape;
  havok.HP_World_AddBody(handle.worldRegion.world, handle.hpBodyId, false);
  handle.worldTransformOffset = havok.HP_Body_GetWorldTransformOffset(handle.hpBodyId)[1];
}

/** Gives any body another shape, and leaves its mass, its motion and its joints as they are. */
export function setShapeInPlace(body: PhysicsBody, shape: PhysicsShape): void {
  const havok = internalsOf(body.transformNode.getScene())._hknp;
  havok.HP_Body_SetShape((body._pluginData as BodyHandle).hpBodyId, shape._pluginData as Id);
  (body as unknown as { _shape: PhysicsShape })._shape = shape;
}

/** `PhysicsShapeMesh` wants a `Mesh`, and allocates for each vertex. Undefined if Havok finds no triangle worth keeping. */
export function createMeshShape(
  scene: Scene,
  { positions, indices }: { readonly positions: Float32Array; readonly indices: ArrayLike<number> },
): PhysicsShape | undefined {
  const havok = internalsOf(scene)._hknp;
  const address = havok._malloc(4 * (positions.length + indices.length));
  const indicesAt = address + positions.byteLength;
  havok.HEAPF32.set(positions, address / 4);
  // Havok winds its triangles the other way round.
  const triangles = new Int32Array(havok.HEAPF32.buffer, indicesAt, indices.length);
  triangles.set(indices);
  triangles.reverse();
  const [, id] = havok.HP_Shape_CreateMesh(address, positions.length / 3, indicesAt, indices.length / 3);
  havok._free(address);
  return wrapShape(scene, id);
}

/** `PhysicsShapeConvexHull` wants a `Mesh` too. */
export function createHullShape(scene: Scene, points: Float32Array): PhysicsShape | undefined {
  const havok = internalsOf(scene)._hknp;
  const address = havok._malloc(points.byteLength);
  havok.HEAPF32.set(points, address / 4);
  const [, id] = havok.HP_Shape_CreateConvexHull(address, points.length / 3);
  havok._free(address);
  return wrapShape(scene, id);
}

function wrapShape(scene: Scene, id: Id): PhysicsShape | undefined {
  if (id[0] === 0n) return undefined;
  const shape = new PhysicsShape({ pluginData: id }, scene);
  internalsOf(scene)._shapes.set(id[0], shape);
  return shape;
}

/** Collisions are reported before triggers, so this runs ahead of every callback of a step. */
export function runBeforeCallbacks(plugin: HavokPlugin, action: () => void): void {
  const internals = plugin as unknown as PluginInternals;
  const notifyCollisions = internals._notifyCollisions.bind(plugin);
  internals._notifyCollisions = (world) => {
    action();
    notifyCollisions(world);
  };
}

/** What `scene.render()` does for physics: it counts a frame, notes its length, and steps between the scene's two observables. */
export function advancePhysics(scene: Scene, milliseconds: number): void {
  const internals = scene as unknown as SceneInternals;
  // A character goes along with a moving platform only if the frames are counted.
  internals._frameId++;
  scene.incrementRenderId();
  scene.deltaTime = (scene.getEngine() as unknown as { _deltaTime: number })._deltaTime = milliseconds;
  // The method is missing until the game imports Babylon's physics.
  if (scene.physicsEnabled) internals._advancePhysicsEngineStep?.(milliseconds);
}

/** The animated body that stands for a character among other bodies. */
export function bodyOfCharacter(character: PhysicsCharacterController): PhysicsBody {
  return (character as unknown as CharacterInternals)._body;
}

/** Babylon's own move, for a share of the time that the game asked for. */
export type CharacterMove = (share: number) => void;

/**
 * Takes over the move that `integrate` and `moveWithCollisions` make, for all characters of all scenes. It is done on the class,
 * because neither the scene nor a character's body leads to the character. Call it once.
 */
export function wrapCharacterMoves(
  wrapper: (
    character: PhysicsCharacterController,
    scene: Scene,
    seconds: number,
    move: CharacterMove,
  ) => void,
): void {
  const prototype = PhysicsCharacterController.prototype as unknown as CharacterInternals;
  const { _integrateManifolds: integrate, _createSurfaceConstraint: constrain } = prototype;
  const moveSeconds = new WeakMap<CharacterInternals, number>();
  // A platform's speed is its way in a whole frame, divided by these seconds.
  prototype._createSurfaceConstraint = function (seconds, ...rest) {
    return constrain.call(this, moveSeconds.get(this) ?? seconds, ...rest);
  };
  prototype._integrateManifolds = function (seconds, gravity) {
    wrapper(this as unknown as PhysicsCharacterController, this._scene, seconds, (share) => {
      // This is the character's guess of how far it will get.
      this._lastDisplacement.scaleInPlace(share);
      moveSeconds.set(this, seconds);
      try {
        integrate.call(this, seconds * share, gravity);
      } finally {
        moveSeconds.delete(this);
        this._lastDisplacement.scaleInPlace(1 / share);
      }
    });
  };
}

function toVec3([x, y, z]: Triple): Vec3 {
  return { x, y, z };
}

export class HavokInternals {
  readonly #plugin: HavokPlugin;
  readonly #internals: PluginInternals;
  #bufferWorld: Id | undefined;
  #buffer = 0;

  constructor(plugin: HavokPlugin) {
    this.#plugin = plugin;
    this.#internals = plugin as unknown as PluginInternals;
  }

  /**
   * Under a floating origin the plugin spreads bodies over several Havok worlds. Those do not collide with each other, and
   * characters and rays know only the first. This ends that, and brings the bodies that are in other worlds into the first.
   */
  joinWorldRegions(bodies: readonly PhysicsBody[]): void {
    const internals = this.#internals;
    const radius = internals._floatingOriginWorldRadius;
    internals._disableWorldRegions = true;
    // Every body has left a region of this size.
    internals._floatingOriginWorldRadius = -1;
    for (const body of bodies) {
      forEachHandle(body, (_, handle) => {
        if (handle.worldRegion.world !== internals.world) internals._reRegionBodyPluginData(handle);
      });
    }
    internals._floatingOriginWorldRadius = radius;
  }

  /** False for a body that is disposed, or that belongs to another scene or to an earlier plugin. */
  has(body: PhysicsBody): boolean {
    return (
      !body.isDisposed && (body as unknown as { _physicsPlugin: unknown })._physicsPlugin === this.#plugin
    );
  }

  /** The seconds that a step will simulate when it is asked for `delta`. */
  stepLength(delta: number): number {
    return this.#internals._useDeltaForWorldStep ? delta : this.#plugin.getTimeStep();
  }

  /** Havok moves its table of transforms when bodies are added. Call this before each run of reads. */
  forgetBuffer(): void {
    this.#bufferWorld = undefined;
  }

  /** Where a body-local point is now. It reads Havok's memory: a call per body would cost twenty times as much. */
  transformPoint(handle: BodyHandle, slot: TransformSlot, local: Vec3, into: Mutable<Vec3>): void {
    const havok = this.#internals._hknp;
    const { world, floatingOrigin: origin } = handle.worldRegion;
    if (slot.region !== handle.worldRegion) {
      slot.region = handle.worldRegion;
      slot.byteOffset = havok.HP_Body_GetWorldTransformOffset(handle.hpBodyId)[1];
    }
    if (world !== this.#bufferWorld) {
      this.#bufferWorld = world;
      this.#buffer = havok.HP_World_GetBodyBuffer(world)[1];
    }
    const m = havok.HEAPF32;
    const at = (this.#buffer + slot.byteOffset) / 4;
    into.x = m[at] * local.x + m[at + 4] * local.y + m[at + 8] * local.z + m[at + 12] + origin.x;
    into.y = m[at + 1] * local.x + m[at + 5] * local.y + m[at + 9] * local.z + m[at + 13] + origin.y;
    into.z = m[at + 2] * local.x + m[at + 6] * local.y + m[at + 10] * local.z + m[at + 14] + origin.z;
  }

  /** A second wrapper for the body's shape, which works even if the game's has been disposed. It is never disposed. */
  liveShapeOf(body: PhysicsBody): PhysicsShape | null {
    return this.#plugin.getShape(body);
  }

  /** Undefined for a body that has never had a shape. After `body.shape = null` it still has one. */
  shapeIdOf(body: PhysicsBody): Id | undefined {
    const handle = (body._pluginDataInstances[0] ?? body._pluginData) as BodyHandle;
    const [, id] = this.#internals._hknp.HP_Body_GetShape(handle.hpBodyId);
    return id[0] === 0n ? undefined : id;
  }

  /** The game's object for a shape, unless the game has disposed it. */
  wrapperOf(shape: Id): PhysicsShape | undefined {
    return this.#internals._shapes.get(shape[0]);
  }

  /** Undefined for a shape that is no container. */
  childrenOf(shape: Id): Id[] | undefined {
    const havok = this.#internals._hknp;
    if (havok.HP_Shape_GetType(shape)[1] !== havok.ShapeType.CONTAINER) return undefined;
    const length = havok.HP_Shape_GetNumChildren(shape)[1];
    return Array.from({ length }, (_, index) => havok.HP_Shape_GetChildShape(shape, index)[1]);
  }

  filterOf(shape: Id): Filter {
    return this.#internals._hknp.HP_Shape_GetFilterInfo(shape)[1];
  }

  /** It only writes two numbers: no body wakes, and the contacts that exist stay. */
  setFilter(shape: Id, [membership, collidesWith]: Filter): void {
    this.#internals._hknp.HP_Shape_SetFilterInfo(shape, [membership >>> 0, collidesWith >>> 0]);
  }

  /**
   * Lends `use` a function that finds the point of a shape nearest to a given one, in the shape's own space. It leaves out
   * triggers, which is the only way that Havok tells of them, and parts that collide with nothing.
   */
  withSolidPoints<Result>(use: (nearest: (shape: Id, point: Vec3) => Vec3 | undefined) => Result): Result {
    const havok = this.#internals._hknp;
    let scratch: readonly [world: Id, body: Id, collector: Id] | undefined;
    try {
      return use((shape, { x, y, z }) => {
        scratch ??= [
          havok.HP_World_Create()[1],
          havok.HP_Body_Create()[1],
          havok.HP_QueryCollector_Create(1)[1],
        ];
        const [world, body, collector] = scratch;
        havok.HP_Body_SetShape(body, shape);
        havok.HP_World_AddBody(world, body, false);
        havok.HP_World_PointProximityWithCollector(world, collector, [
          [x, y, z],
          1e9,
          ALL_GROUPS,
          false,
          NO_BODY,
        ]);
        const isFound = havok.HP_QueryCollector_GetNumHits(collector)[1] > 0;
        // A result can be read only while its body is in the world.
        const hit = isFound ? havok.HP_QueryCollector_GetPointProximityResult(collector, 0)[1] : undefined;
        havok.HP_World_RemoveBody(world, body);
        return hit && (hit[0] > 0 ? toVec3(hit[1][3]) : { x, y, z });
      });
    } finally {
      if (scratch) {
        havok.HP_QueryCollector_Release(scratch[2]);
        havok.HP_Body_Release(scratch[1]);
        havok.HP_World_Release(scratch[0]);
      }
    }
  }

  /** The first of the wanted bodies that a ball runs into, with the share of its way that lies before that. */
  castBall(
    { from, to, radius }: { readonly from: Vec3; readonly to: Vec3; readonly radius: number },
    isWanted: (body: PhysicsBody) => boolean,
  ): { share: number; normal: Vec3 } | undefined {
    const { _hknp: havok, _bodies: bodies, world } = this.#internals;
    const [, ball] = havok.HP_Shape_CreateSphere(ORIGIN, radius);
    const [, collector] = havok.HP_QueryCollector_Create(CAST_HITS);
    const query = [ball, UNTURNED, [from.x, from.y, from.z], [to.x, to.y, to.z], false, NO_BODY];
    havok.HP_World_ShapeCastWithCollector(world, collector, query);
    let first: { share: number; normal: Vec3 } | undefined;
    for (let hit = havok.HP_QueryCollector_GetNumHits(collector)[1] - 1; hit >= 0; hit--) {
      const [share, , [[id], , , , normal]] = havok.HP_QueryCollector_GetShapeCastResult(collector, hit)[1];
      const body = bodies.get(id)?.body;
      const isAhead = dot(toVec3(normal), to) < dot(toVec3(normal), from);
      if (isAhead && share < (first?.share ?? Infinity) && body && isWanted(body))
        first = { share, normal: toVec3(normal) };
    }
    havok.HP_QueryCollector_Release(collector);
    havok.HP_Shape_Release(ball);
    return first;
  }

  setPosition({ hpBodyId, worldRegion }: BodyHandle, { x, y, z }: Vec3): void {
    const origin = worldRegion.floatingOrigin;
    this.#internals._hknp.HP_Body_SetPosition(hpBodyId, [x - origin.x, y - origin.y, z - origin.z]);
  }
}
