/** Every private name of Babylon's Havok plugin, and every raw Havok call, that this package uses. */
import { PhysicsShapeType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import { PhysicsShape } from "@babylonjs/core/Physics/v2/physicsShape.js";
import type { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import type { Mutable, Vec3 } from "../../src/math/geometry.js";

type Id = readonly [bigint];

const NO_BODY: Id = [0n];

/** One Havok body. A `PhysicsBody` on thin instances has many. */
export interface BodyHandle {
  readonly hpBodyId: Id;
  readonly worldRegion: { readonly world: Id; readonly floatingOrigin: Vec3 };
}

interface PluginInternals {
  readonly _useDeltaForWorldStep: boolean;
  readonly _disableWorldRegions: boolean;
  readonly _shapes: Map<bigint, PhysicsShape>;
  _notifyCollisions(world: Id): void;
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
    HP_Constraint_Create(): [unknown, Id];
    HP_Constraint_SetParentBody(constraint: Id, body: Id): unknown;
    HP_Constraint_SetChildBody(constraint: Id, body: Id): unknown;
    HP_Constraint_SetCollisionsEnabled(constraint: Id, isEnabled: boolean): unknown;
    HP_Constraint_SetEnabled(constraint: Id, isEnabled: boolean): unknown;
    HP_Constraint_Release(constraint: Id): unknown;
  };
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

export class HavokInternals {
  readonly #plugin: HavokPlugin;
  readonly #internals: PluginInternals;
  #bufferWorld: Id | undefined;
  #buffer = 0;

  constructor(plugin: HavokPlugin) {
    this.#plugin = plugin;
    this.#internals = plugin as unknown as PluginInternals;
  }

  get allowsWorldRegions(): boolean {
    return !this.#internals._disableWorldRegions;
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

  /** The shapes inside a container, however deep, but for those that the game has disposed. */
  partsOf(container: PhysicsShape): PhysicsShape[] {
    const { _hknp: havok, _shapes: shapes } = this.#internals;
    return Array.from({ length: container.getNumChildren() }, (_, index) =>
      shapes.get(havok.HP_Shape_GetChildShape(container._pluginData as Id, index)[1][0]),
    ).flatMap((child) =>
      child?.type === PhysicsShapeType.CONTAINER && !child.isTrigger ? this.partsOf(child) : (child ?? []),
    );
  }

  /** Keeps two bodies from colliding, by a joint that holds no axis. Returns the function that undoes it. */
  ignorePair(a: BodyHandle, b: BodyHandle): () => void {
    const havok = this.#internals._hknp;
    const [, joint] = havok.HP_Constraint_Create();
    havok.HP_Constraint_SetParentBody(joint, a.hpBodyId);
    havok.HP_Constraint_SetChildBody(joint, b.hpBodyId);
    havok.HP_Constraint_SetCollisionsEnabled(joint, false);
    havok.HP_Constraint_SetEnabled(joint, true);
    return () => {
      havok.HP_Constraint_SetEnabled(joint, false);
      // A joint that still names its bodies is never freed.
      havok.HP_Constraint_SetParentBody(joint, NO_BODY);
      havok.HP_Constraint_SetChildBody(joint, NO_BODY);
      havok.HP_Constraint_Release(joint);
    };
  }

  setPosition({ hpBodyId, worldRegion }: BodyHandle, { x, y, z }: Vec3): void {
    const origin = worldRegion.floatingOrigin;
    this.#internals._hknp.HP_Body_SetPosition(hpBodyId, [x - origin.x, y - origin.y, z - origin.z]);
  }
}
