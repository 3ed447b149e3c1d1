import {
  CreateBox,
  DynamicTexture,
  PBRMaterial,
  PhysicsAggregate,
  PhysicsShapeType,
  Vector3,
  type Mesh,
  type Scene,
} from "@babylonjs/core";
import type { Stage } from "../stage.js";

const MAX_CRATES = 100;
const SIZE = 0.8;
/** A cube that is much heavier floats on a corner. */
const MASS = 95;
const THROW_SPEED = 13;

function paintPlanks(scene: Scene): DynamicTexture {
  const texture = new DynamicTexture("planks", 128, scene);
  const paint = texture.getContext();
  ["#b98a52", "#ad7d47", "#c2945b", "#b3834c"].forEach((shade, plank) => {
    paint.fillStyle = "#5d4122";
    paint.fillRect(0, plank * 32, 128, 2);
    paint.fillStyle = shade;
    paint.fillRect(0, plank * 32 + 2, 128, 30);
  });
  paint.strokeStyle = "#84592c";
  paint.lineWidth = 16;
  paint.strokeRect(7, 7, 114, 114);
  paint.beginPath();
  paint.moveTo(8, 120);
  paint.lineTo(120, 8);
  paint.stroke();
  texture.update();
  return texture;
}

/** Plain Havok bodies. The stream is told nothing about them, and still keeps ground under each one. */
export class Crates {
  readonly thrown: Mesh[] = [];
  readonly #stage: Stage;
  readonly #wood: PBRMaterial;

  constructor(stage: Stage) {
    this.#stage = stage;
    this.#wood = new PBRMaterial("wood", stage.scene);
    this.#wood.albedoTexture = paintPlanks(stage.scene);
    this.#wood.metallic = 0;
    this.#wood.roughness = 0.85;
  }

  throwOne(): void {
    const { scene, camera, shadows } = this.#stage;
    if (this.thrown.length === MAX_CRATES) this.thrown.shift()?.dispose();
    const forward = camera.getDirection(Vector3.Forward());
    const crate = CreateBox("crate", { size: SIZE }, scene);
    crate.position = camera.position.add(forward.scale(1.5));
    crate.material = this.#wood;
    crate.receiveShadows = true;
    shadows.addShadowCaster(crate);
    this.thrown.push(crate);

    const { body } = new PhysicsAggregate(crate, PhysicsShapeType.BOX, { mass: MASS, friction: 0.7 }, scene);
    body.setLinearVelocity(forward.scale(THROW_SPEED).addInPlaceFromFloats(0, 2, 0));
    body.setAngularVelocity(Vector3.Random(-3, 3));
  }

  clear(): void {
    for (const crate of this.thrown.splice(0)) crate.dispose();
  }
}
