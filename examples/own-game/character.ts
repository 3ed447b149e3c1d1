/** An ordinary Babylon character controller, which knows nothing of the terrain. */
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateCapsule } from "@babylonjs/core/Meshes/Builders/capsuleBuilder.js";
import {
  CharacterSupportedState,
  PhysicsCharacterController,
} from "@babylonjs/core/Physics/v2/characterController.js";
import { camera, scene } from "../scene.js";

export const GRAVITY = new Vector3(0, -9.81, 0);
const SPEED = 6;

export function createCharacter(position: Vector3): PhysicsCharacterController {
  const character = new PhysicsCharacterController(
    position,
    { capsuleHeight: 1.8, capsuleRadius: 0.4 },
    scene,
  );
  const mesh = CreateCapsule("player", { height: 1.8, radius: 0.4 }, scene);
  mesh.material = Object.assign(new PBRMaterial("coat", scene), {
    albedoColor: new Color3(0.8, 0.15, 0.05),
    metallic: 0,
    roughness: 0.7,
  });
  mesh.position.copyFrom(position);
  camera.target.copyFrom(position);

  const held = new Set<string>();
  addEventListener("keydown", ({ code }) => held.add(code));
  addEventListener("keyup", ({ code }) => held.delete(code));
  const axis = (less: string, more: string): number => Number(held.has(more)) - Number(held.has(less));

  scene.onAfterPhysicsObservable.add(() => {
    const seconds = Math.min(scene.getEngine().getDeltaTime() / 1000, 0.05);
    if (!(seconds > 0)) return;
    const wanted = camera.getDirection(new Vector3(axis("KeyA", "KeyD"), 0, axis("KeyS", "KeyW")));
    const velocity = wanted.multiplyByFloats(1, 0, 1).normalize().scale(SPEED);
    const support = character.checkSupport(seconds, Vector3.Down());
    const normal = support.averageSurfaceNormal;
    velocity.y =
      support.supportedState === CharacterSupportedState.SUPPORTED
        ? -Vector3.Dot(velocity, normal) / normal.y
        : character.getVelocity().y + GRAVITY.y * seconds;
    character.setVelocity(velocity);
    character.integrate(seconds, support, GRAVITY);
    mesh.position.copyFrom(character.getPosition());
    camera.target.copyFrom(mesh.position);
  });
  return character;
}
