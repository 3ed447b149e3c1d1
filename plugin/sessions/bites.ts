import type { Ray } from "../../src/ground/raycast.js";
import type { Checkpoint } from "../../src/world/editor.js";
import type { GroundHit } from "../../src/world/raycast.js";
import type { Gesture, GestureParts } from "./drag.js";

/** After a long frame, no more than this many bites are made up for. */
const MAX_BITES_PER_FRAME = 3;

/** A held fill grows toward the camera, and stops this far short of it. */
const CAMERA_CLEARANCE = 0.5;

/** A tool that bites at once, and again at a steady rate, wherever it now meets the ground. The bites are one undo step. */
export class Bites implements Gesture {
  isOpen = true;
  readonly #parts: GestureParts;
  readonly #rate: number;
  #due = 1;
  /** The ground before the latest run of bites that nothing else has come between, and the revision that ends that run. */
  #run: { readonly start: Checkpoint; readonly revision: number } | undefined;

  constructor(parts: GestureParts, rate: number) {
    this.#parts = parts;
    this.#rate = rate;
  }

  aim({ origin, direction }: Ray): GroundHit | null {
    return this.#parts.world.raycast(origin, direction, this.#parts.reach);
  }

  advance(ray: Ray, seconds: number): void {
    const { brush } = this.#parts;
    this.#due = Math.min(this.#due + seconds * this.#rate, MAX_BITES_PER_FRAME);
    while (this.isOpen && this.#due >= 1) {
      const hit = this.aim(ray);
      // With nothing in reach, the tool stays ready for one bite.
      if (!hit || (brush.op === "fill" && hit.distance < brush.radius + CAMERA_CLEARANCE))
        return void (this.#due = 1);
      this.#due--;
      this.#bite(hit);
    }
  }

  commit(): void {
    this.isOpen = false;
  }

  /** Bites that other edits have since been made on top of stay, since taking them back would take those too. */
  cancel(): boolean {
    this.isOpen = false;
    const run = this.#run?.revision === this.#parts.world.revision ? this.#run : undefined;
    run?.start.restore();
    return run !== undefined;
  }

  #bite({ point }: GroundHit): void {
    const { world, brush, tag } = this.#parts;
    const run = this.#run?.revision === world.revision ? this.#run : undefined;
    // Set ahead of the edit, whose listeners may cancel.
    this.#run = { start: run?.start ?? world.checkpoint(), revision: world.revision + 1 };
    const result = world.edit({ ...brush, center: point }, { tag, joinUndo: run !== undefined });
    if (!result.changed) this.#run = run;
    this.#parts.onEdit(result);
  }
}
