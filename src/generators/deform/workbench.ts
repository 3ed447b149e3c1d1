import { along, between, type Vec3 } from "../../base/geometry.js";
import { gather } from "./mesh-arrays.js";
import { scaled, setVector, vectorAt, ZERO, type Placement } from "./placement.js";
import type { Surface } from "./surface.js";
import type { DeformBrush, Shift } from "./tools.js";

/** A point that has less than this left to spring back is at rest. */
export const AT_REST = 1e-4;

/** What one change has done to a mesh. */
export interface Deformation {
  /**
   * The call or the brush that made it; "recovery" is springing back or wobbling, "load" is `setDents`, and "move" is a selection's
   * move, pull, push or grab.
   */
  readonly cause:
    | ("impact" | DeformBrush["op"] | "slide" | "impulse" | "move")
    | ("recovery" | "undo" | "redo" | "restore" | "load");
  /** Every vertex whose position or normal may have changed, in rising order. */
  readonly vertices: Uint32Array;
  /** The furthest that any of them moved. */
  readonly depth: number;
  /** Of the dent or the brush; otherwise 0. */
  readonly radius: number;
}

/** Offsets that move by themselves, as a jelly's do. */
export interface Motion {
  /** Those that are moving. */
  readonly points: readonly number[];
  /** 1 for each of those. */
  readonly isMoving: Uint8Array;
  /** Three numbers for each point of the mesh. */
  readonly offsets: Float32Array;
  advance(seconds: number): void;
  stop(): void;
  /** Returns the function that brings the present state back. */
  save(): () => void;
}

/** The lasting offsets that some points had on the other side of a change, and the motion. */
export interface Step {
  points: readonly number[];
  offsets: Float32Array;
  readonly resume: (() => void) | undefined;
}

/** The state of a mesh that is being deformed, and its undo steps. A `Deformer` and the sculpting tools work on it. */
export class Workbench {
  readonly surface: Surface;
  readonly maxDisplacement: number;
  readonly plasticity: number;
  readonly thickness: number | undefined;
  /** A point lies at its origin plus these three offsets and the motion's. All are in the mesh's space. */
  readonly baked: Float32Array;
  readonly lasting: Float32Array;
  readonly springing = new Map<number, Vec3>();
  readonly undone: Step[] = [];
  readonly done: Step[] = [];
  readonly #undoLimit: number;
  readonly #offset = { x: 0, y: 0, z: 0 };
  motion: Motion | undefined;
  placement: Placement;
  /** The step of the last change, to which a drag may add. */
  latest: Step | undefined;
  /** Counts the undos, redos, restores, bakes and loads. */
  rewinds = 0;

  constructor(
    parts: Pick<Workbench, "surface" | "placement" | "maxDisplacement" | "plasticity" | "thickness">,
    undoLimit: number,
  ) {
    this.surface = parts.surface;
    this.placement = parts.placement;
    this.maxDisplacement = parts.maxDisplacement;
    this.plasticity = parts.plasticity;
    this.thickness = parts.thickness;
    this.#undoLimit = undoLimit;
    this.baked = new Float32Array(this.surface.origins.length);
    this.lasting = this.baked.slice();
  }

  /** Those that spring back or wobble. One may come twice. */
  get movingPoints(): number[] {
    return [...this.springing.keys()].concat(this.motion?.points ?? []);
  }

  /** The result holds until the next call. */
  offsetOf(point: number): Vec3 {
    const { baked, lasting, springing, motion } = this;
    const at = 3 * point;
    const spring = (springing.size > 0 && springing.get(point)) || ZERO;
    const offset = this.#offset;
    offset.x = baked[at] + lasting[at] + spring.x;
    offset.y = baked[at + 1] + lasting[at + 1] + spring.y;
    offset.z = baked[at + 2] + lasting[at + 2] + spring.z;
    if (!motion?.isMoving[point]) return offset;
    const x = lasting[at] + spring.x + motion.offsets[at];
    const y = lasting[at + 1] + spring.y + motion.offsets[at + 1];
    const z = lasting[at + 2] + spring.z + motion.offsets[at + 2];
    const metres = this.placement.lengthOf(x, y, z);
    const share = metres > this.maxDisplacement ? this.maxDisplacement / metres : 1;
    offset.x = baked[at] + share * x;
    offset.y = baked[at + 1] + share * y;
    offset.z = baked[at + 2] + share * z;
    return offset;
  }

  limit(offset: Vec3): Vec3 {
    const metres = this.placement.metres(offset);
    return metres > this.maxDisplacement ? scaled(offset, this.maxDisplacement / metres) : offset;
  }

  setSpring(point: number, offset: Vec3): void {
    if (this.placement.metres(offset) < AT_REST) this.springing.delete(point);
    else this.springing.set(point, offset);
  }

  /**
   * Moves a point by `by`, of which `stays` lasts. Both the shape now and the one that it settles to are within the limit, and so is
   * every shape between them.
   */
  displace(point: number, by: Vec3, stays: Vec3): void {
    const before = vectorAt(this.lasting, point);
    const now = this.limit(along(along(before, this.springing.get(point) ?? ZERO, 1), by, 1));
    const lasting = this.limit(along(before, stays, 1));
    setVector(this.lasting, point, lasting);
    this.setSpring(point, between(lasting, now));
  }

  /** One undo step. */
  shift(cause: Deformation["cause"], all: readonly Shift[], plasticity = 1, radius = 0): Deformation | null {
    const shifts = all.filter(({ by }) => by.x !== 0 || by.y !== 0 || by.z !== 0);
    const points = shifts.map(({ point }) => point);
    if (points.length > 0) this.remember(points);
    for (const { point, by } of shifts) {
      const shift = this.placement.vectorToMesh(by);
      this.displace(point, shift, scaled(shift, plasticity));
    }
    return this.show(cause, points, radius);
  }

  /** Starts an undo step, before these points change. */
  remember(points: readonly number[]): Step {
    this.undone.length = 0;
    this.done.push((this.latest = this.#stepOf(points)));
    if (this.done.length > this.#undoLimit) this.done.shift();
    return this.latest;
  }

  /** Ends all motion, and every drag. */
  halt(): void {
    this.springing.clear();
    this.motion?.stop();
    this.#rewind();
  }

  travel(cause: "undo" | "redo", from: Step[], to: Step[]): Deformation | null {
    const step = from.pop();
    if (!step) return null;
    const { points, offsets, resume } = step;
    const wobbling = this.motion?.points ?? [];
    to.push(this.#stepOf(points));
    points.forEach((point, at) => {
      setVector(this.lasting, point, vectorAt(offsets, at));
      this.springing.delete(point);
    });
    this.motion?.stop();
    resume?.();
    this.#rewind();
    const shown = this.show(cause, [...points, ...wobbling, ...(this.motion?.points ?? [])]);
    return shown ?? { cause, vertices: new Uint32Array(0), depth: 0, radius: 0 };
  }

  /** Puts points where their offsets say. */
  show(cause: Deformation["cause"], points: readonly number[], radius = 0): Deformation | null {
    if (points.length === 0) return null;
    return { cause, ...this.surface.move(points, (point) => this.offsetOf(point), this.placement), radius };
  }

  #stepOf(points: readonly number[]): Step {
    return { points, offsets: gather(this.lasting, 3, points), resume: this.motion?.save() };
  }

  #rewind(): void {
    this.latest = undefined;
    this.rewinds++;
  }
}
