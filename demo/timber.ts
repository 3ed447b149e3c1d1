import {
  PhysicsBody,
  PhysicsMotionType,
  PhysicsShapeCapsule,
  PhysicsShapeContainer,
  PhysicsShapeSphere,
  Vector3,
  type Mesh,
} from "@babylonjs/core";
import type { ScatterItem, WorldStream } from "babylon-worldstream";
import type { Stage } from "./stage.js";

const MAX_FALLEN = 16;
/** Radians a second, away from the player. */
const NUDGE = 0.35;

/** Trees that lose their ground fall over as plain Havok bodies. */
export class Timber {
  readonly fallen = new Map<string, Mesh>();
  readonly #stage: Stage;

  constructor(stage: Stage) {
    this.#stage = stage;
  }

  attach(stream: WorldStream): void {
    const { world } = stream;
    const stopListening = world.on("change", (change) => {
      if (change.cause !== "edit") {
        for (const id of this.fallen.keys()) if (world.scatterItem(id)) this.#remove(id);
        return;
      }
      const isUndermined = ({ layer, position }: ScatterItem): boolean =>
        layer === "trees" && !world.isSolid(position);
      for (const tree of change.removedScatter.filter(isUndermined).slice(0, MAX_FALLEN))
        this.#fell(stream, tree);
    });
    stream.onDisposeObservable.add(() => {
      stopListening();
      for (const id of this.fallen.keys()) this.#remove(id);
    });
  }

  #fell(stream: WorldStream, tree: ScatterItem): void {
    const mesh = stream.createScatterMesh(tree);
    if (!mesh) return;
    const [oldest] = this.fallen.keys();
    if (this.fallen.size === MAX_FALLEN) this.#remove(oldest);
    this.fallen.set(tree.id, mesh);
    this.#stage.shadows.addShadowCaster(mesh);
    // Until the stream has caught up, the standing trunk's collider is in the way.
    stream.whenReady().then(
      () => mesh.isDisposed() || this.#topple(mesh),
      () => this.#remove(tree.id),
    );
  }

  #topple(mesh: Mesh): void {
    const { scene, camera } = this.#stage;
    const height = mesh.getBoundingInfo().maximum.y * mesh.scaling.y;
    const up = (share: number): Vector3 => new Vector3(0, share * height, 0);
    // The ball is the crown, which keeps the trunk's top off the ground.
    const parts = [
      new PhysicsShapeCapsule(up(0.03), up(0.8), 0.02 * height, scene),
      new PhysicsShapeSphere(up(0.65), 0.09 * height, scene),
    ];
    const shape = new PhysicsShapeContainer(scene);
    for (const part of parts) shape.addChild(part);
    mesh.onDisposeObservable.add(() => [shape, ...parts].forEach((part) => part.dispose()));

    const body = new PhysicsBody(mesh, PhysicsMotionType.DYNAMIC, false, scene);
    body.shape = shape;
    body.setMassProperties({ mass: 4 * height * height });
    body.setAngularDamping(0.5);
    const away = mesh.position.subtract(camera.position);
    body.setAngularVelocity(Vector3.Up().cross(away).normalize().scale(NUDGE));
  }

  #remove(id: string): void {
    this.fallen.get(id)?.dispose();
    this.fallen.delete(id);
  }
}
