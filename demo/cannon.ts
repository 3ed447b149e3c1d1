import {
  Color3,
  Color4,
  CreateSphere,
  DynamicTexture,
  ParticleSystem,
  PBRMaterial,
  PhysicsAggregate,
  PhysicsShapeType,
  Vector3,
  type Mesh,
  type Scene,
} from "@babylonjs/core";
import { ImpactSession, toVector3, type Impact, type WorldStream } from "babylon-worldstream";
import type { Stage } from "./stage.js";

const MUZZLE_SPEED = 55;
const CHARGE_JOULES = 60_000;
const MAX_SHELLS = 16;

function paintPuff(scene: Scene): DynamicTexture {
  const texture = new DynamicTexture("puff", 64, scene);
  const paint = texture.getContext();
  const glow = paint.createRadialGradient(32, 32, 2, 32, 32, 32);
  glow.addColorStop(0, "#ffffffff");
  glow.addColorStop(1, "#ffffff00");
  paint.fillStyle = glow;
  paint.fillRect(0, 0, 64, 64);
  texture.update();
  return texture;
}

function createDust(scene: Scene): ParticleSystem {
  const dust = new ParticleSystem("dust", 600, scene);
  dust.particleTexture = paintPuff(scene);
  dust.blendMode = ParticleSystem.BLENDMODE_STANDARD;
  dust.createSphereEmitter(0.6);
  Object.assign(dust, {
    emitRate: 0,
    minLifeTime: 0.4,
    maxLifeTime: 1.1,
    minSize: 0.6,
    maxSize: 2,
    minEmitPower: 1,
    maxEmitPower: 7,
  });
  dust.gravity.set(0, -3, 0);
  dust.start();
  return dust;
}

/** Fires plain Havok balls. An `ImpactSession` makes their craters, and this adds the dust. */
export class Cannon {
  readonly shells: Mesh[] = [];
  readonly #stage: Stage;
  readonly #iron: PBRMaterial;
  readonly #dust: ParticleSystem;
  #impacts: ImpactSession | undefined;

  constructor(stage: Stage) {
    this.#stage = stage;
    this.#iron = new PBRMaterial("iron", stage.scene);
    Object.assign(this.#iron, { albedoColor: new Color3(0.03, 0.03, 0.035), metallic: 0, roughness: 0.4 });
    this.#dust = createDust(stage.scene);
  }

  attach(stream: WorldStream): void {
    for (const shell of this.shells.splice(0)) shell.dispose();
    this.#impacts = new ImpactSession(stream, { minSpeed: 2 });
    this.#impacts.onImpactObservable.add((impact) => this.#burst(stream, impact));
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

  #burst({ world }: WorldStream, { body, point, material }: Impact): void {
    const index = this.shells.findIndex((shell) => shell === body.transformNode);
    if (index >= 0) this.shells.splice(index, 1)[0].dispose();

    const color = world.definition.materials.find(({ name }) => name === material)?.color ?? "#808080";
    const tint = Color3.Lerp(Color3.FromHexString(color), new Color3(0.6, 0.52, 0.42), 0.7);
    const dust = this.#dust;
    dust.color1 = dust.color2 = Color4.FromColor3(tint, 0.8);
    dust.colorDead = Color4.FromColor3(tint, 0);
    dust.emitter = toVector3(point);
    dust.manualEmitCount = 70;
  }
}
