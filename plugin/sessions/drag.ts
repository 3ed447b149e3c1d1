import type { Ray } from "../../src/ground/raycast.js";
import { WorldError } from "../../src/base/errors.js";
import { distanceBetween, type Vec3 } from "../../src/base/geometry.js";
import type { Brush } from "../../src/ground/edit.js";
import type { EditResult } from "../../src/world/changes.js";
import type { GroundHit } from "../../src/world/raycast.js";
import type { Stroke } from "../../src/world/stroke.js";
import type { World } from "../../src/world/world.js";
import { rayBetween } from "./aim.js";

/** A pointer's move is halved this often at most. What is still apart then lies on both sides of a ridge. */
const MAX_HALVINGS = 8;
/** Points are put this share of the radius apart at most, and a hand's tremor of less than the other adds none. */
const SPACING = 0.5;
const TREMOR = 0.01;

/** What a held tool does from press to release. */
export interface Gesture {
  /** False once something else has ended it. */
  readonly isOpen: boolean;
  aim(ray: Ray): GroundHit | null;
  /** `isJump` says that the ray did not get here by moving. */
  advance(ray: Ray, seconds: number, isJump: boolean): void;
  commit(): void;
  /** Returns whether it took anything back. */
  cancel(): boolean;
}

export interface GestureParts {
  readonly world: World;
  readonly brush: Brush;
  readonly reach: number;
  readonly tag: unknown;
  onEdit(result: EditResult): void;
}

/** One stroke, which follows the ground between two frames' rays however far apart they are. */
export class Drag implements Gesture {
  readonly #parts: GestureParts;
  #stroke: Stroke;
  #lastRay: Ray | undefined;
  #lastPoint: Vec3 | undefined;

  constructor(parts: GestureParts) {
    this.#parts = parts;
    this.#stroke = parts.world.beginStroke(parts.brush, { tag: parts.tag });
  }

  get isOpen(): boolean {
    return this.#stroke.isOpen;
  }

  aim({ origin, direction }: Ray): GroundHit | null {
    return this.#stroke.raycast(origin, direction, this.#parts.reach);
  }

  advance(ray: Ray, _seconds: number, isJump: boolean): void {
    if (isJump) this.#lastPoint = undefined;
    this.#follow(this.#lastRay ?? ray, ray, MAX_HALVINGS);
    this.#lastRay = ray;
  }

  commit(): void {
    this.#parts.onEdit(this.#stroke.commit());
  }

  cancel(): boolean {
    this.#stroke.cancel();
    return true;
  }

  #follow(from: Ray, to: Ray, halvings: number): void {
    const { radius } = this.#parts.brush;
    const hit = this.aim(to);
    // From inside rock there is nothing to see, and nothing to aim at.
    const point = hit && hit.distance > 0 ? hit.point : undefined;
    const gap = point && this.#lastPoint ? distanceBetween(point, this.#lastPoint) : undefined;
    if (gap !== undefined && gap < TREMOR * radius) return;
    const isApart = gap !== undefined && gap > SPACING * radius;
    if (isApart && halvings > 0) {
      const middle = rayBetween(from, to);
      this.#follow(from, middle, halvings - 1);
      return this.#follow(middle, to, halvings - 1);
    }
    if (point) this.#add(point, gap !== undefined && gap < 2 * radius);
    this.#lastPoint = point;
  }

  /** A drag too long for one stroke goes on as another in the same undo step. */
  #add(point: Vec3, isJoined: boolean): void {
    try {
      this.#stroke[isJoined ? "lineTo" : "moveTo"](point);
    } catch (error) {
      if (!(error instanceof WorldError && error.code === "limit-exceeded")) throw error;
      const { world, brush, tag } = this.#parts;
      const result = this.#stroke.commit();
      this.#stroke = world.beginStroke(brush, { tag, joinUndo: result.changed });
      this.#stroke.moveTo(point);
      this.#parts.onEdit(result);
    }
  }
}
