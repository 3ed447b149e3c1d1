/** Lays slabs of rubble from under the player's feet, as steep as they look. */
import { CreateBox, Quaternion, Vector3, type Mesh, type Scene } from "@babylonjs/core";
import type { EditResult, World } from "babylon-worldstream";
import { createGlow } from "./models.js";

const SIZE = { x: 3, y: 1, z: 7 };
/** Of the slab, behind the feet. */
const OVERLAP = 1.5;
const STEEPEST = 0.4;

export class Ramp {
  /** Shows where the next slab will lie. */
  readonly ghost: Mesh;

  constructor(scene: Scene) {
    this.ghost = CreateBox("ghost", { width: SIZE.x, height: SIZE.y, depth: SIZE.z }, scene);
    this.ghost.material = createGlow(scene, "#f2c14e", 0.3);
    this.ghost.setEnabled(false);
  }

  aim(feet: Vector3, look: Vector3): void {
    const rotation = Quaternion.FromEulerAngles(Math.max(Math.min(look.x, 0), -STEEPEST), look.y, 0);
    this.ghost.rotationQuaternion = rotation;
    // A character hovers a little above the ground.
    const middle = new Vector3(0, -SIZE.y / 2 - 0.12, SIZE.z / 2 - OVERLAP);
    this.ghost.position = feet.add(middle.applyRotationQuaternion(rotation));
  }

  lay(world: World): EditResult {
    const shape = { type: "box", size: SIZE, rotation: this.ghost.rotationQuaternion as Quaternion } as const;
    return world.edit({ op: "fill", material: "rubble", center: this.ghost.position, radius: 1, shape });
  }
}
