import { TransformNode } from "@babylonjs/core/Meshes/transformNode.pure.js";
import { PhysicsMotionType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import { PhysicsShapeHeightField, type PhysicsShape } from "@babylonjs/core/Physics/v2/physicsShape.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { checkInteger, checkNumber, checkObject } from "../../src/math/arguments.js";
import type { Vec3 } from "../../src/math/geometry.js";
import type { Collider } from "../../src/meshing/collider.js";
import { isShapeDisposed } from "./havok-internals.js";

/** How the ground behaves in Havok. */
export interface GroundPhysics {
  /** Default 0.8. Havok uses the lower of two bodies' values. */
  friction?: number;
  /** Default 0. Havok uses the higher of two bodies' values. */
  restitution?: number;
  /** Default: every bit. */
  filterMembershipMask?: number;
  /** Default: every bit. */
  filterCollideMask?: number;
}

export interface PreparedCollider {
  readonly key: string;
  readonly center: Vec3;
  readonly size: number;
  readonly shape: PhysicsShape;
}

function checkMask(name: string, mask = -1): number {
  return checkInteger(`physics.${name}`, mask, -0x80000000, 0xffffffff) >>> 0;
}

/** One static Havok body with a heightfield for each collider tile. */
export class GroundBodies {
  /** The filter groups that the ground belongs to. */
  readonly membership: number;
  readonly #scene: Scene;
  readonly #material: { friction: number; restitution: number };
  readonly #collidesWith: number;
  readonly #tiles = new Map<string, PreparedCollider & { body: PhysicsBody }>();
  readonly #bodies = new WeakSet<PhysicsBody>();
  #flipped = new Float32Array(0);

  constructor(scene: Scene, options: GroundPhysics) {
    const { friction = 0.8, restitution = 0 } = checkObject("physics", options, "true, false or an object");
    this.#scene = scene;
    this.#material = {
      friction: checkNumber("physics.friction", friction, 0, 1e6),
      restitution: checkNumber("physics.restitution", restitution, 0, 1),
    };
    this.membership = checkMask("filterMembershipMask", options.filterMembershipMask);
    this.#collidesWith = checkMask("filterCollideMask", options.filterCollideMask);
  }

  has(body: PhysicsBody): boolean {
    return this.#bodies.has(body);
  }

  /** False for a shape whose filters let it pass through the ground. */
  filtersMatch(shape: PhysicsShape): boolean {
    if (isShapeDisposed(shape)) return false;
    return (
      (shape.filterMembershipMask & this.#collidesWith) !== 0 &&
      (shape.filterCollideMask & this.membership) !== 0
    );
  }

  /** The tiles within `reach` of a point, along either horizontal axis. */
  near({ x, z }: Vec3, reach: number): PhysicsBody[] {
    const bodies: PhysicsBody[] = [];
    for (const { center, size, body } of this.#tiles.values()) {
      if (Math.max(Math.abs(center.x - x), Math.abs(center.z - z)) <= size / 2 + reach) bodies.push(body);
    }
    return bodies;
  }

  prepare({ key, center, size, side, heights }: Collider): PreparedCollider {
    // Babylon wants the row with the largest z first.
    if (this.#flipped.length !== heights.length) this.#flipped = new Float32Array(heights.length);
    for (let row = 0; row < side; row++) {
      this.#flipped.set(heights.subarray(row * side, (row + 1) * side), (side - 1 - row) * side);
    }
    const shape = new PhysicsShapeHeightField(size, size, side, side, this.#flipped, this.#scene);
    shape.material = this.#material;
    shape.filterMembershipMask = this.membership;
    shape.filterCollideMask = this.#collidesWith;
    return { key, center, size, shape };
  }

  add(collider: PreparedCollider): void {
    const { key, center, shape } = collider;
    const node = new TransformNode(key, this.#scene);
    node.doNotSerialize = true;
    node.position.set(center.x, center.y, center.z);
    node.freezeWorldMatrix();
    const body = new PhysicsBody(node, PhysicsMotionType.STATIC, false, this.#scene);
    body.shape = shape;
    this.#bodies.add(body);
    this.#tiles.set(key, { ...collider, body });
  }

  remove(key: string): void {
    const tile = this.#tiles.get(key);
    if (!tile) return;
    this.#tiles.delete(key);
    tile.body.dispose();
    tile.body.transformNode.dispose();
    // A body does not free its shape.
    tile.shape.dispose();
  }

  removeAll(): void {
    for (const key of this.#tiles.keys()) this.remove(key);
  }
}
