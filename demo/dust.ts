/** Puffs of dust, chips of stone and flames, as particles that need no file. */
import { Color3, Color4, DynamicTexture, ParticleSystem, type Scene } from "@babylonjs/core";
import { toVector3, type Vec3, type World } from "babylon-worldstream";

const EARTH = new Color3(0.6, 0.52, 0.42);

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

function paintChip(scene: Scene): DynamicTexture {
  const texture = new DynamicTexture("chip", 32, scene);
  const paint = texture.getContext() as CanvasRenderingContext2D;
  paint.fillStyle = "#999999";
  paint.fill(new Path2D("M3 13 12 3 26 6 30 20 19 30 7 25z"));
  paint.fillStyle = "#ffffff";
  paint.fill(new Path2D("M3 13 12 3 26 6 17 17z"));
  texture.update();
  return texture;
}

function createParticles(
  texture: DynamicTexture,
  settings: Partial<ParticleSystem>,
  fall: number,
): ParticleSystem {
  const particles = new ParticleSystem(texture.name, 900, texture.getScene() as Scene);
  particles.createSphereEmitter(0.4);
  Object.assign(particles, {
    particleTexture: texture,
    blendMode: ParticleSystem.BLENDMODE_STANDARD,
    updateSpeed: 1 / 60,
    emitRate: 0,
    ...settings,
  });
  particles.gravity.set(0, -fall, 0);
  particles.start();
  return particles;
}

/** Dark until its `emitRate` is raised. */
export function createFlames(scene: Scene, place: Vec3): ParticleSystem {
  const settings = { minLifeTime: 0.6, maxLifeTime: 1.3, minEmitPower: 0.2, maxEmitPower: 0.9 };
  const flames = createParticles(paintPuff(scene), { ...settings, emitter: toVector3(place) }, -4.5);
  flames.addSizeGradient(0, 1.2, 1.9).addSizeGradient(1, 0.25);
  flames.addColorGradient(0, new Color4(1, 0.9, 0.45, 0.8));
  flames.addColorGradient(0.4, new Color4(1, 0.45, 0.08, 0.8));
  flames.addColorGradient(1, new Color4(0.7, 0.1, 0.02, 0));
  return flames;
}

export class Dust {
  readonly #puffs: ParticleSystem;
  readonly #chips: ParticleSystem;

  constructor(scene: Scene) {
    this.#puffs = createParticles(paintPuff(scene), { minLifeTime: 0.5, maxLifeTime: 1.5 }, 1);
    const spin = { minAngularSpeed: -9, maxAngularSpeed: 9 };
    this.#chips = createParticles(paintChip(scene), { minLifeTime: 0.6, maxLifeTime: 1.2, ...spin }, 12);
  }

  /** In the colour of a material. A `size` of 1 suits the blow of a pick. */
  burst(world: World, point: Vec3, material: string | null, size: number): void {
    const hex = world.definition.materials.find(({ name }) => name === material)?.color ?? "#808080";
    const color = Color3.FromHexString(hex);
    const tint = Color3.Lerp(color, EARTH, 0.6);
    const emitter = toVector3(point);
    Object.assign(this.#puffs, {
      emitter,
      color1: Color4.FromColor3(tint, 0.35),
      color2: Color4.FromColor3(tint, Math.min(0.2 * size, 0.8)),
      colorDead: Color4.FromColor3(tint, 0),
      minSize: 0.4 * size,
      maxSize: size,
      minEmitPower: 0.2 * size,
      maxEmitPower: 1.4 * size,
      manualEmitCount: 9 * size,
    });
    const stone = Color4.FromColor3(color, 1);
    Object.assign(this.#chips, {
      emitter,
      color1: stone,
      color2: stone,
      colorDead: stone,
      minSize: 0.05,
      maxSize: 0.08 + 0.08 * size,
      minEmitPower: 1 + size,
      maxEmitPower: 2 + 3 * size,
      manualEmitCount: 12 * size,
    });
  }
}
