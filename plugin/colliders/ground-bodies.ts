import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.pure.js";
import { PhysicsMotionType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import {
  PhysicsShapeBox,
  PhysicsShapeCapsule,
  PhysicsShapeContainer,
  PhysicsShapeHeightField,
  PhysicsShapeSphere,
  type PhysicsShape,
} from "@babylonjs/core/Physics/v2/physicsShape.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import {
  checkInteger,
  checkNumber,
  checkObject,
  checkOptions,
  type KeysOf,
} from "../../src/base/arguments.js";
import type { Vec3 } from "../../src/base/geometry.js";
import type { HeightfieldCollider, MeshCollider } from "../../src/features/colliders/collider.js";
import type { PlantCollider } from "../../src/features/scatter/plant-colliders.js";
import type { ScatterItem } from "../../src/features/scatter/items.js";
import { toVector3 } from "../to-vector3.js";
import { createHullShape, createMeshShape, swapShape, type Filter } from "./havok-internals.js";
import { OtherBodies } from "./other-bodies.js";

/** How the ground behaves in Havok. */
export interface GroundPhysics {
  /** For all ground. Default: each material's own. Havok uses the lower of two bodies' values. */
  friction?: number;
  /** Default 0. Havok uses the higher of two bodies' values. */
  restitution?: number;
  /** The groups that the ground belongs to. Default: every bit. */
  filterMembershipMask?: number;
  /** The groups that it collides with. Default: every bit. */
  filterCollideMask?: number;
}

const OPTION_KEYS: KeysOf<GroundPhysics> = {
  friction: true,
  restitution: true,
  filterMembershipMask: true,
  filterCollideMask: true,
};

export interface PreparedCollider {
  readonly key: string;
  readonly center: Vec3;
  /** The side of a square that covers a piece of ground. Undefined for what stands on the ground. */
  readonly size: number | undefined;
  readonly shape: PhysicsShape;
  /** Its own, with no shape yet, or that of the piece which it replaces. */
  readonly body: PhysicsBody;
}

/** A character loses its footing for a frame if the body that it last touched is gone, so that lives on this many steps. */
const RETIRED_STEPS = 2;
const MAX_RETIRED = 256;
const DISPOSALS_PER_STEP = 8;
const PLANT_FRICTION = 0.7;
/**
 * Bodies hop on the inner edges of a heightfield or a mesh, so level ground is a box. A thin one has sharp edges, over which they
 * roll on to the next piece, and leaves room for a tunnel under it.
 */
const SLAB_THICKNESS = 0.002;
/** A ray exactly between two boxes would miss both. */
const SLAB_OVERLAP = 0.001;

type SolidPiece = HeightfieldCollider | MeshCollider | PlantCollider;

function checkMask(name: string, mask = -1): number {
  return checkInteger(`physics.${name}`, mask, -0x80000000, 0xffffffff) >>> 0;
}

function sizeOf(piece: SolidPiece): number | undefined {
  if (piece.kind === "plant-collider") return undefined;
  if (piece.kind === "collider") return piece.size;
  return 2 * piece.positions.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
}

/** One static Havok body for each piece of solid ground, and for each trunk, boulder and section of a structure on it. */
export class GroundBodies {
  /** The filter groups that the ground belongs to. */
  readonly membership: number;
  readonly others = new OtherBodies((body) => this.has(body));
  readonly #scene: Scene;
  readonly #friction: number | undefined;
  readonly #restitution: number;
  readonly #collidesWith: number;
  readonly #pieces = new Map<string, PreparedCollider>();
  readonly #bodies = new WeakSet<PhysicsBody>();
  readonly #fixtures = new WeakSet<PhysicsBody>();
  #obstacles = 0;
  readonly #items = new WeakMap<PhysicsBody, ScatterItem>();
  /** A hull takes Havok most of a millisecond, so like items share their hull or their mesh. */
  readonly #hulls = new Map<Float32Array, PhysicsShape | undefined>();
  readonly #retired: { readonly body: PhysicsBody; readonly step: number }[] = [];
  /** The shape of retired bodies, which nothing collides with. */
  #nothing: PhysicsShape | undefined;
  #step = 0;
  #flipped = new Float32Array(0);

  constructor(scene: Scene, options: GroundPhysics) {
    const { friction, restitution = 0 } = checkOptions(
      checkObject("physics", options, "true, false or an object"),
      OPTION_KEYS,
      "physics",
    );
    this.#scene = scene;
    this.#friction = friction === undefined ? undefined : checkNumber("physics.friction", friction, 0, 1e6);
    this.#restitution = checkNumber("physics.restitution", restitution, 0, 1);
    this.membership = checkMask("filterMembershipMask", options.filterMembershipMask);
    this.#collidesWith = checkMask("filterCollideMask", options.filterCollideMask);
  }

  has(body: PhysicsBody): boolean {
    return this.#bodies.has(body);
  }

  isGround(body: PhysicsBody): boolean {
    return this.#bodies.has(body) && !this.#items.has(body) && !this.#fixtures.has(body);
  }

  itemOf(body: PhysicsBody): ScatterItem | undefined {
    return this.#items.get(body);
  }

  /** Whether any trunk, boulder or section of a structure is solid. */
  get hasObstacles(): boolean {
    return this.#obstacles > 0;
  }

  /** False for a filter that lets a shape pass through the ground. */
  collidesWith([membership, collidesWith]: Filter): boolean {
    return (membership & this.#collidesWith) !== 0 && (collidesWith & this.membership) !== 0;
  }

  /** The pieces of ground within `reach` of a point, along either horizontal axis. */
  near({ x, z }: Vec3, reach: number): PreparedCollider[] {
    const pieces: PreparedCollider[] = [];
    for (const piece of this.#pieces.values()) {
      const { center, size } = piece;
      if (size && Math.max(Math.abs(center.x - x), Math.abs(center.z - z)) <= size / 2 + reach)
        pieces.push(piece);
    }
    return pieces;
  }

  /** Undefined for a mesh so small that Havok welds it away. */
  prepare(piece: SolidPiece): PreparedCollider | undefined {
    const { key, center } = piece;
    const shape = this.#shapeOf(piece);
    if (!shape) return undefined;
    const item = piece.kind === "plant-collider" ? piece.item : undefined;
    const old = this.#pieces.get(key);
    const body = old && old.center.y === center.y ? old.body : this.#createBody(key, center, item);
    if (item) this.#items.set(body, item);
    return { key, center, size: sizeOf(piece), shape, body };
  }

  discard(collider: PreparedCollider): void {
    if (this.#pieces.get(collider.key)?.body !== collider.body) this.#disposeBody(collider.body);
    collider.shape.dispose();
  }

  /** A piece that is replaced keeps its body, unless another definition has moved its centre. */
  add(collider: PreparedCollider): void {
    if (this.#pieces.get(collider.key)?.body !== collider.body) this.remove(collider.key, true);
    swapShape(collider.body, collider.shape);
    if (collider.size === undefined && !this.#pieces.has(collider.key)) this.#obstacles++;
    // A body does not free its shape.
    this.#pieces.get(collider.key)?.shape.dispose();
    this.#pieces.set(collider.key, collider);
  }

  /** Takes over the shape of a structure's section, whose `center` never changes. */
  addFixture(key: string, center: Vec3, shape: PhysicsShape): PhysicsBody {
    const body = this.#pieces.get(key)?.body ?? this.#createBody(key, center);
    this.#fixtures.add(body);
    this.add({ key, center, size: undefined, shape, body });
    return body;
  }

  /** `isReplaced` says that other pieces take its place. */
  remove(key: string, isReplaced = false): void {
    const piece = this.#pieces.get(key);
    if (!piece) return;
    this.#pieces.delete(key);
    if (piece.size === undefined) this.#obstacles--;
    if (isReplaced && this.#retired.length < MAX_RETIRED) {
      swapShape(piece.body, (this.#nothing ??= this.#createNothing()));
      this.#retired.push({ body: piece.body, step: this.#step });
    } else {
      this.#disposeBody(piece.body);
    }
    piece.shape.dispose();
  }

  afterStep(): void {
    this.#step++;
    let count = 0;
    while (count < DISPOSALS_PER_STEP && this.#retired[count]?.step + RETIRED_STEPS < this.#step) count++;
    if (count > 0) this.#disposeRetired(count);
  }

  removeAll(): void {
    for (const key of this.#pieces.keys()) this.remove(key);
    this.#disposeRetired(Infinity);
    this.releaseHulls();
    this.others.clear();
  }

  /** Havok keeps each for as long as a boulder has it. */
  releaseHulls(): void {
    for (const shape of this.#hulls.values()) shape?.dispose();
    this.#hulls.clear();
  }

  #disposeBody(body: PhysicsBody): void {
    this.others.noteRemoved(body);
    body.dispose();
    body.transformNode.dispose();
  }

  #disposeRetired(count: number): void {
    for (const { body } of this.#retired.splice(0, count)) this.#disposeBody(body);
    if (this.#retired.length > 0) return;
    this.#nothing?.dispose();
    this.#nothing = undefined;
  }

  #shapeOf(piece: SolidPiece): PhysicsShape | undefined {
    if (piece.kind === "collider") return this.dress(this.#createHeightfield(piece), piece.friction);
    if (piece.kind === "mesh-collider")
      return this.dress(createMeshShape(this.#scene, piece), piece.friction);
    return this.dress(this.#createPlantShape(piece), PLANT_FRICTION);
  }

  /** Gives a shape the ground's options. */
  dress(shape: PhysicsShape | undefined, friction: number): PhysicsShape | undefined {
    if (!shape) return undefined;
    shape.material = { friction: this.#friction ?? friction, restitution: this.#restitution };
    shape.filterMembershipMask = this.membership;
    shape.filterCollideMask = this.#collidesWith;
    return shape;
  }

  #createPlantShape({ shape, item: { scale } }: PlantCollider): PhysicsShape | undefined {
    if (shape.type === "capsule") {
      const top = new Vector3(0, Math.max((shape.height - shape.radius) * scale.y, 0.01), 0);
      return new PhysicsShapeCapsule(Vector3.Zero(), top, shape.radius * scale.x, this.#scene);
    }
    if (!this.#hulls.has(shape.points)) {
      const shared =
        shape.type === "hull"
          ? createHullShape(this.#scene, shape.points)
          : createMeshShape(this.#scene, { positions: shape.points, indices: shape.indices });
      this.#hulls.set(shape.points, this.dress(shared, PLANT_FRICTION));
    }
    const hull = this.#hulls.get(shape.points);
    if (!hull) return undefined;
    const scaled = new PhysicsShapeContainer(this.#scene);
    scaled.addChild(hull, undefined, undefined, toVector3(scale));
    return scaled;
  }

  #createBody(key: string, center: Vec3, item?: ScatterItem): PhysicsBody {
    const node = new TransformNode(key, this.#scene);
    node.doNotSerialize = true;
    node.position.set(center.x, center.y, center.z);
    if (item)
      node.rotationQuaternion = new Quaternion(
        item.rotation.x,
        item.rotation.y,
        item.rotation.z,
        item.rotation.w,
      );
    node.freezeWorldMatrix();
    const body = new PhysicsBody(node, PhysicsMotionType.STATIC, false, this.#scene);
    body.disableSync = true;
    this.#bodies.add(body);
    return body;
  }

  #createHeightfield({ size, side, heights }: HeightfieldCollider): PhysicsShape {
    const [level] = heights;
    if (heights.every((height) => height === level)) {
      const extents = new Vector3(size + 2 * SLAB_OVERLAP, SLAB_THICKNESS, size + 2 * SLAB_OVERLAP);
      const center = new Vector3(0, level - SLAB_THICKNESS / 2, 0);
      return new PhysicsShapeBox(center, Quaternion.Identity(), extents, this.#scene);
    }
    // Babylon wants the row with the largest z first.
    if (this.#flipped.length < heights.length) this.#flipped = new Float32Array(heights.length);
    for (let row = 0; row < side; row++) {
      this.#flipped.set(heights.subarray(row * side, (row + 1) * side), (side - 1 - row) * side);
    }
    return new PhysicsShapeHeightField(size, size, side, side, this.#flipped, this.#scene);
  }

  #createNothing(): PhysicsShape {
    const shape = new PhysicsShapeSphere(Vector3.Zero(), 0.001, this.#scene);
    shape.filterMembershipMask = shape.filterCollideMask = 0;
    return shape;
  }
}
