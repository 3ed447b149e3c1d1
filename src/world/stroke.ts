import { Sweep } from "../ground/apply-edit.js";
import { MAX_STROKE_POINTS, type Brush, type Edit } from "../ground/edit.js";
import { checkPoint, Effort, isHeightBrush, sweptLength } from "../ground/edit-limits.js";
import type { Ground } from "../ground/ground.js";
import { checkFinite, checkVector } from "../base/arguments.js";
import { WorldError } from "../base/errors.js";
import type { Vec3 } from "../base/geometry.js";
import { emptyResult, type EditResult } from "./changes.js";
import { checkRay, hitGround, type GroundHit } from "./raycast.js";

/** A drag of one brush. Queries and streams show it as it grows; it becomes one edit and one undo step when it is committed. */
export interface Stroke {
  /** False once it has been committed or cancelled. Its methods then change nothing. */
  readonly isOpen: boolean;
  /** Sweeps the brush from the last point to this one. The first point is a dab. */
  lineTo(point: Vec3): void;
  /** Lifts the brush, and puts it down here. */
  moveTo(point: Vec3): void;
  /** As `world.raycast`, without this stroke. Aim with it, or the brush chases the ground that it moves. */
  raycast(origin: Vec3, direction: Vec3, maxDistance?: number): GroundHit | null;
  /** Makes it one edit, one event and one undo step. */
  commit(): EditResult;
  /** Takes it back. */
  cancel(): void;
}

export interface StrokeOwner {
  /** Closes the stroke, and keeps what it made if there is anything. */
  close(made?: { ground: Ground; edit: Edit }): EditResult;
}

export class OpenStroke implements Stroke {
  readonly #brush: Brush;
  readonly #owner: StrokeOwner;
  readonly #paths: Vec3[][] = [];
  readonly #effort: Effort;
  #start: Ground;
  readonly #sweep: Sweep;
  /** Whether the sweep is sure to have the bits that a peer gets from the finished edit. */
  #isExact = true;
  #points = 0;
  #ending: EditResult | undefined;

  constructor(start: Ground, brush: Brush, owner: StrokeOwner) {
    this.#brush = brush;
    this.#owner = owner;
    this.#effort = new Effort(start.terrain, brush, "a stroke");
    this.#start = start;
    this.#sweep = new Sweep(start, brush);
  }

  get isOpen(): boolean {
    return !this.#ending;
  }

  get ground(): Ground {
    return this.#sweep.ground;
  }

  lineTo(point: Vec3): void {
    this.#add(point, this.#paths.at(-1));
  }

  moveTo(point: Vec3): void {
    this.#add(point, undefined);
  }

  raycast(origin: Vec3, direction: Vec3, maxDistance?: number): GroundHit | null {
    return hitGround(this.#start, checkRay({ origin, direction, maxDistance }));
  }

  commit(): EditResult {
    if (this.#ending) return this.#ending;
    const { ground } = this.#isExact
      ? this.#sweep
      : new Sweep(this.#start, this.#brush).alongPaths(this.#paths);
    return this.#close({ ground, edit: { op: "stroke", brush: this.#brush, paths: this.#paths } });
  }

  cancel(): void {
    this.#close();
  }

  /** Makes it again over ground that something else has changed. */
  rebase(start: Ground): void {
    this.#start = start;
    if (!this.#sweep.moveOnto(start)) this.#isExact = false;
  }

  #close(made?: { ground: Ground; edit: Edit }): EditResult {
    if (this.#ending) return this.#ending;
    this.#ending = emptyResult();
    return (this.#ending = this.#owner.close(made));
  }

  #add(input: Vec3, path: Vec3[] | undefined): void {
    const isFlat = isHeightBrush(this.#brush);
    const { x, y, z } = checkVector("point", input, checkFinite);
    // Adding zero turns -0, which JSON cannot store, into 0.
    const point = { x: x + 0, y: y + 0, z: z + 0 };
    checkPoint("point", point, isFlat);
    const last = path?.at(-1);
    if (this.#ending || (last && sweptLength(last, point, isFlat) === 0)) return;
    if (this.#points === MAX_STROKE_POINTS) {
      throw new WorldError(
        "limit-exceeded",
        `A stroke holds at most ${MAX_STROKE_POINTS} points. Commit it, and begin another.`,
      );
    }

    this.#effort.add(last ?? point, point);
    this.#sweep.along(last ?? point, point);
    this.#points++;
    if (path) path.push(point);
    else this.#paths.push([point]);
  }
}
