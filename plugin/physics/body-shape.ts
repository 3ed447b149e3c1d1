import { PhysicsShapeType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { PhysicsShape } from "@babylonjs/core/Physics/v2/physicsShape.js";
import type { Room } from "../../src/ground/escape.js";
import { clamp, toUnit, type Vec3 } from "../../src/math/geometry.js";
import type { HavokInternals } from "./havok-internals.js";

/** Havok lets a resting body sink a little. */
const PROBE_INSET = 0.04;
const PROBE_SPACING = 0.6;
const MAX_PROBES_PER_HALF = 5;
const NO_PARTS: readonly PhysicsShape[] = [];

/** What the guards know about one body's shape. */
export class BodyShape {
  /** The game's own object. It may be disposed while bodies, clones above all, still use its shape. */
  readonly source: PhysicsShape;
  /** The same shape, safe to ask for as long as the body has it. */
  readonly live: PhysicsShape;
  /** A point well inside it, in the body's space. The body's origin may lie anywhere, even outside the shape. */
  readonly center: Vec3 = { x: 0, y: 0, z: 0 };
  /** A ball of this radius around the centre holds it. */
  readonly outerRadius: number = 0;
  /** About half its least width. */
  readonly innerRadius: number = 0;
  /** How far its centre may rightly lie under the ground: an arch can stand astride a ridge. */
  readonly allowedDepth: number = 0;
  readonly room: Room = { lift: 0, height: 0, width: 0 };
  /** The shapes inside a container, however deep. */
  readonly parts = NO_PARTS;
  #probes: Vec3[] | undefined;
  readonly #half: Vec3 = { x: 0, y: 0, z: 0 };

  constructor(body: PhysicsBody, source: PhysicsShape, havok: HavokInternals) {
    this.source = source;
    this.live = havok.liveShapeOf(body) ?? source;
    if (this.isContainer) this.parts = havok.partsOf(this.live);

    const { center: middle, extendSize: half } = this.live.getBoundingBox();
    // An empty container has its bounds inside out.
    if (!(half.x >= 0 && Number.isFinite(half.length()))) return;
    // The middle of a hull's bounds may lie outside the hull, as in a wedge.
    const isHull = source.type === PhysicsShapeType.CONVEX_HULL;
    const center = (isHull && body.computeMassProperties().centerOfMass) || middle;
    this.center = { x: center.x, y: center.y, z: center.z };
    this.outerRadius =
      source.type === PhysicsShapeType.SPHERE ? half.x : half.length() + center.subtract(middle).length();
    this.innerRadius = Math.min(half.x, half.y, half.z) * (isHull ? 0.5 : 1);
    this.#half = { x: half.x, y: half.y, z: half.z };
    this.room = { lift: this.outerRadius, height: this.innerRadius, width: this.innerRadius };
    if (this.isContainer || source.type === PhysicsShapeType.MESH) {
      this.allowedDepth = this.outerRadius;
    }
  }

  get isContainer(): boolean {
    return this.source.type === PhysicsShapeType.CONTAINER;
  }

  get hasTrigger(): boolean {
    return this.source.isTrigger || (this.parts.length > 0 && this.parts.some((part) => part.isTrigger));
  }

  /** Then it has nothing to stand on. */
  get isAllTrigger(): boolean {
    return this.source.isTrigger || (this.parts.length > 0 && this.parts.every((part) => part.isTrigger));
  }

  /** Points just inside it on every side, in the body's space. For a rounded or unknown shape they lie on an ellipsoid. */
  get probes(): readonly Vec3[] {
    if (this.#probes) return this.#probes;
    const half = this.#half;
    const isBox = this.source.type === PhysicsShapeType.BOX;
    const [xs, ys, zs] = [half.x, half.y, half.z].map((reach) => {
      const count = clamp(Math.ceil(reach / PROBE_SPACING), 1, MAX_PROBES_PER_HALF);
      return Array.from({ length: 2 * count + 1 }, (_, index) => index / count - 1);
    });
    const onCube = xs
      .flatMap((x) => ys.flatMap((y) => zs.map((z) => ({ x, y, z }))))
      .filter(({ x, y, z }) => Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) === 1);
    return (this.#probes = onCube.map((point) => {
      const share = isBox ? point : toUnit(point);
      const at = (axis: keyof Vec3): number =>
        this.center[axis] + share[axis] * Math.max(half[axis] - PROBE_INSET, 0);
      return { x: at("x"), y: at("y"), z: at("z") };
    }));
  }
}
