import {
  Color3,
  CreateSphere,
  PBRMaterial,
  PhysicsAggregate,
  PhysicsShapeType,
  Vector3,
  type Mesh,
} from "@babylonjs/core";
import { ImpactSession, type WorldStream } from "babylon-worldstream";
import type { Dust } from "./dust.js";
import type { Stage } from "./stage.js";

const MUZZLE_SPEED = 55;
const CHARGE_JOULES = 60_000;
const MAX_SHELLS = 16;

/** Fires plain Havok balls. An `ImpactSession` makes their craters and dents, and this adds the dust. */
export class Cannon {
  readonly shells: Mesh[] = [];
  readonly #stage: Stage;
  readonly #iron: PBRMaterial;
  readonly #dust: Dust;
  #impacts: ImpactSession | undefined;

  constructor(stage: Stage, dust: Dust) {
    this.#stage = stage;
    this.#dust = dust;
    this.#iron = new PBRMaterial("iron", stage.scene);
    Object.assign(this.#iron, { albedoColor: new Color3(0.03, 0.03, 0.035), metallic: 0, roughness: 0.4 });
  }

  attach(stream: WorldStream): ImpactSession {
    for (const shell of this.shells.splice(0)) shell.dispose();
    this.#impacts = new ImpactSession(stream, { minSpeed: 2 });
    this.#impacts.onImpactObservable.add(({ body, point, material }) => {
      const index = this.shells.findIndex((shell) => shell === body.transformNode);
      if (index >= 0) this.shells.splice(index, 1)[0].dispose();
      this.#dust.burst(stream.world, point, material, 3);
    });
    return this.#impacts;
  }

  fire(): void {
    const { scene, camera } = this.#stage;
    if (this.shells.length === MAX_SHELLS) this.shells.shift()?.dispose();
    const forward = camera.getDirection(Vector3.Forward());
    const shell = CreateSphere("shell", { diameter: 0.3, segments: 8 }, scene);
    shell.position = camera.position.add(forward.scale(0.7));
    shell.material = this.#iron;
    this.shells.push(shell);
    const { body } = new PhysicsAggregate(shell, PhysicsShapeType.SPHERE, { mass: 12 }, scene);
    body.setLinearVelocity(forward.scale(MUZZLE_SPEED));
    this.#impacts?.add(body, { energy: CHARGE_JOULES });
  }
}
