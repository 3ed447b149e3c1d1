import { PhysicsShapeType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { Room } from "../../src/ground/escape.js";
import { along, clamp, isInWorld, lengthOf, toUnit, type Box, type Vec3 } from "../../src/base/geometry.js";
import type { Filter, Id } from "./havok-internals.js";

/** Havok lets a resting body sink a little. */
const PROBE_INSET = 0.04;
const PROBE_SPACING = 0.6;
const MAX_PROBES_PER_HALF = 5;

/** A shape that is no container. Havok goes by the filters and trigger flags of these alone. */
export interface ShapePart {
  readonly id: Id;
  readonly filter: Filter;
  readonly isTrigger: boolean;
}

export interface ShapeFacts {
  readonly id: Id;
  /** Undefined if the game's object for the shape is gone. */
  readonly type: PhysicsShapeType | undefined;
  readonly parts: readonly ShapePart[];
  /** Around all parts. */
  readonly bounds: Box;
  /** Around those that are not triggers. */
  readonly solidBounds: Box;
  /** Given for a hull, since the middle of its bounds may lie outside it, as in a wedge. */
  readonly centerOfMass: Vec3 | undefined;
}

function furthestCorner({ min, max }: Box, from: Vec3): number {
  const reach = (axis: keyof Vec3): number => Math.max(from[axis] - min[axis], max[axis] - from[axis]);
  return lengthOf(reach("x"), reach("y"), reach("z"));
}

/** What the guards know about a body's shape at one moment. */
export class BodyShape {
  readonly id: Id;
  readonly parts: readonly ShapePart[];
  readonly hasTrigger: boolean;
  /** A point well inside its solid parts, in the body's space. The body's origin may lie anywhere, even outside the shape. */
  readonly center: Vec3 = { x: 0, y: 0, z: 0 };
  /** Half the size of its solid parts' bounds. */
  readonly half: Vec3 = { x: 0, y: 0, z: 0 };
  /** A ball of this radius around the centre holds its solid parts. */
  readonly outerRadius: number = 0;
  /** And one of this radius holds its triggers too. */
  readonly reach: number = 0;
  /** About half its least width. */
  readonly innerRadius: number = 0;
  /** How far its centre may rightly lie under the ground: an arch can stand astride a ridge. */
  readonly allowedDepth: number = 0;
  readonly room: Room = { lift: 0, height: 0, width: 0 };
  readonly #isBox: boolean;
  #probes: Vec3[] | undefined;

  constructor({ id, type, parts, bounds, solidBounds, centerOfMass }: ShapeFacts) {
    this.id = id;
    this.parts = parts;
    this.hasTrigger = parts.some(({ isTrigger }) => isTrigger);
    this.#isBox = type === PhysicsShapeType.BOX;

    const { min, max } = solidBounds;
    const half = { x: (max.x - min.x) / 2, y: (max.y - min.y) / 2, z: (max.z - min.z) / 2 };
    // An empty container has its bounds inside out.
    if (!(half.x >= 0 && isInWorld(half))) return;
    const center = centerOfMass ?? along(min, half, 1);
    this.center = { x: center.x, y: center.y, z: center.z };
    this.half = half;
    this.outerRadius = type === PhysicsShapeType.SPHERE ? half.x : furthestCorner(solidBounds, center);
    this.reach = furthestCorner(bounds, center);
    this.innerRadius = Math.min(half.x, half.y, half.z) * (centerOfMass ? 0.5 : 1);
    this.room = { lift: this.outerRadius, height: this.innerRadius, width: this.innerRadius };
    if (type === undefined || type === PhysicsShapeType.CONTAINER || type === PhysicsShapeType.MESH) {
      this.allowedDepth = this.outerRadius;
    }
  }

  /** False if it has nothing that these colliders would stop. */
  meets(colliders: { collidesWith(filter: Filter): boolean }): boolean {
    return this.parts.some(({ isTrigger, filter }) => !isTrigger && colliders.collidesWith(filter));
  }

  /** Points just inside it on every side, in the body's space. For a rounded or unknown shape they lie on an ellipsoid. */
  get probes(): readonly Vec3[] {
    if (this.#probes) return this.#probes;
    const { half } = this;
    const [xs, ys, zs] = [half.x, half.y, half.z].map((reach) => {
      const count = clamp(Math.ceil(reach / PROBE_SPACING), 1, MAX_PROBES_PER_HALF);
      return Array.from({ length: 2 * count + 1 }, (_, index) => index / count - 1);
    });
    const onCube = xs
      .flatMap((x) => ys.flatMap((y) => zs.map((z) => ({ x, y, z }))))
      .filter(({ x, y, z }) => Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) === 1);
    return (this.#probes = onCube.map((point) => {
      const share = this.#isBox ? point : toUnit(point);
      const at = (axis: keyof Vec3): number =>
        this.center[axis] + share[axis] * Math.max(half[axis] - PROBE_INSET, 0);
      return { x: at("x"), y: at("y"), z: at("z") };
    }));
  }
}
