import { Vector3 } from "@babylonjs/core";
import { WorldError, type World } from "babylon-worldstream";
import { showNotice } from "../page.js";
import type { Stage } from "../stage.js";

/** From the ground that is aimed at, so that the water starts in the air. */
const CLEARANCE = 0.3;

/** Pours water where the player looks. */
export class Bucket {
  world: World | undefined;
  readonly #stage: Stage;
  readonly #reach: number;

  constructor(stage: Stage, reach: number) {
    this.#stage = stage;
    this.#reach = reach;
  }

  /** Pours about a quarter of what a dig of this radius holds. */
  pour(radius: number): void {
    const { camera } = this.#stage;
    const forward = camera.getDirection(Vector3.Forward());
    const hit = this.world?.raycast(camera.position, forward, this.#reach);
    if (!hit) return;
    const { x, y, z } = camera.position.add(forward.scale(hit.distance - CLEARANCE));
    try {
      this.world?.edit({ op: "water", center: { x, y, z }, volume: radius ** 3 });
    } catch (error) {
      if (!(error instanceof WorldError)) throw error;
      showNotice(error.message);
    }
  }
}
