/** Keeps a picture of each brick of one world's smoke that is near a camera. */
import type { Vec3 } from "../../src/base/geometry.js";
import { keyOf, SIDES, type SmokeBrick } from "../../src/features/smoke/brick.js";
import type { ResolvedSmoke } from "../../src/features/smoke/schema.js";
import type { Smoke } from "../../src/features/smoke/smoke.js";
import type { WaterFlow } from "../../src/features/water/flow.js";
import { SIDE } from "../../src/features/water/spans.js";
import type { Tile } from "../../src/features/water/tile.js";
import { BRICK_SIDE } from "../../src/ground/brick.js";
import type { Ground } from "../../src/ground/ground.js";
import { groundOf, waterOf } from "../../src/world/world.js";
import { latestCamerasOf } from "../cameras.js";
import type { ViewParts } from "../views.js";
import { SmokeAtlas, TILE_TEXELS } from "./atlas.js";
import { Puff } from "./puff.js";
import { createSmokeMaterial } from "./smoke-material.js";
import { distanceTo, FADE_SECONDS, SmokeMesh } from "./smoke-mesh.js";
import { shelterOf, wetnessOf } from "./surroundings.js";

/** In bricks. Further away, a chunk's cells are too coarse to hide what is under the ground. */
const RANGE = 128;
/** Seconds between two looks at water that is flowing. */
const WATER_INTERVAL = 0.5;
const CHECKS_PER_STEP = 32;

const texels = /* @__PURE__ */ new Uint8Array(4 * TILE_TEXELS);

export class SmokePicture {
  readonly smoke: Smoke;
  readonly mesh: SmokeMesh;
  readonly #parts: ViewParts;
  readonly #water: WaterFlow | undefined;
  readonly #atlas: SmokeAtlas;
  readonly #puffs = new Map<string, Puff>();
  /** The keys of the bricks that may have changed. */
  readonly #touched = new Set<string>();
  /** Those that need a new picture: now, and once they are in range. */
  readonly #stale = new Set<Puff>();
  readonly #parked = new Set<Puff>();
  /** The keys of the tiles of water that have changed. */
  readonly #stirred = new Set<string>();
  #painting: Generator<void> | undefined;
  #ground: Ground;
  #look: ResolvedSmoke;
  #eyes: Vec3[] = [];
  #range = 0;
  /** With the eyes, the range and the look. */
  #viewKey = "";
  #seconds = 0;
  #waterDueAt = 0;
  /** The mesh is arranged in each frame, until one at or after this time. */
  #movesUntil: number | undefined;
  /** Then it shows every change, and fades none. */
  #isCatchingUp = false;

  /** It is for that smoke and the world's present terrain and water. */
  constructor(parts: ViewParts, smoke: Smoke, look: ResolvedSmoke) {
    [this.#parts, this.smoke, this.#look] = [parts, smoke, look];
    [this.#ground, this.#water] = [groundOf(parts.world), waterOf(parts.world)];
    this.#atlas = new SmokeAtlas(parts.scene);
    this.mesh = new SmokeMesh(
      createSmokeMaterial(parts.scene, () => ({
        look: this.#look,
        atlas: this.#atlas.texture,
        cellSize: this.#ground.cellSize,
        origin: this.mesh.position,
        seconds: this.#seconds,
      })),
    );
    smoke.watchers.add(this.#onSmoke);
    this.#water?.watchers.add(this.#onWater);
    smoke.grid.all.forEach(this.#onSmoke);
  }

  get hasStep(): boolean {
    return this.#painting !== undefined || this.#touched.size + this.#stale.size > 0;
  }

  /** False after a change of definition that it cannot follow. */
  get isCurrent(): boolean {
    const { world } = this.#parts;
    const isSameGround = groundOf(world).terrain.groundToken === this.#ground.terrain.groundToken;
    return isSameGround && waterOf(world) === this.#water && !this.mesh.isDisposed();
  }

  onFrame(look: ResolvedSmoke, isCatchingUp: boolean): void {
    [this.#look, this.#isCatchingUp] = [look, isCatchingUp];
    if (isCatchingUp) {
      for (const puff of this.#puffs.values()) puff.paintedAt = -Infinity;
      this.#rearrange();
    }
    this.#followGround();
    this.#followCameras();
    if (this.#stirred.size > 0 && (isCatchingUp || this.#seconds >= this.#waterDueAt)) this.#followWater();
  }

  step(): void {
    if (!this.#painting && this.#touched.size > 0) return this.#checkSome();
    const [puff] = this.#stale;
    if ((this.#painting ??= this.#paint(puff)).next().done) this.#painting = undefined;
  }

  /** After the frame's steps, and before it is drawn. */
  show(seconds: number): void {
    this.#seconds += seconds;
    if (this.#movesUntil === undefined) return;
    if (this.#seconds >= this.#movesUntil) this.#movesUntil = undefined;
    const [eyes, { cellSize }] = [this.#eyes, this.#ground];
    const shown: Puff[] = [];
    for (const puff of this.#puffs.values())
      if (puff.tile !== undefined && distanceTo(eyes, puff) < this.#range) shown.push(puff);
    this.mesh.arrange(shown, { eyes, cellSize, clarity: this.#look.clarity, seconds: this.#seconds });
  }

  dispose(): void {
    this.smoke.watchers.delete(this.#onSmoke);
    this.#water?.watchers.delete(this.#onWater);
    this.mesh.material?.dispose(true);
    this.mesh.dispose();
    this.#atlas.dispose();
  }

  readonly #onSmoke = ({ key }: SmokeBrick): void => {
    // A stream that is not updated must not keep a key for each brick that has come and gone.
    if (this.smoke.grid.all.has(key) || this.#puffs.has(key)) this.#touched.add(key);
    else this.#touched.delete(key);
  };

  readonly #onWater = ({ x, z }: Tile): void => {
    if (this.#puffs.size > 0) this.#stirred.add(keyOf(x, z));
  };

  #rearrange(seconds = 0): void {
    this.#movesUntil = Math.max(this.#movesUntil ?? 0, this.#seconds + seconds);
  }

  #followGround(): void {
    const [before, ground] = [this.#ground, groundOf(this.#parts.world)];
    this.#ground = ground;
    if (ground.edits === before.edits || this.#puffs.size === 0) return;
    const stacks = new Set<string>();
    for (const { x, z } of ground.edits.changesFrom(before.edits))
      for (let at = 0; at < 9; at++) stacks.add(keyOf(x + (at % 3) - 1, z + Math.floor(at / 3) - 1));
    for (const puff of this.#puffs.values()) {
      if (!stacks.has(keyOf(puff.x, puff.z))) continue;
      [puff.shelter, puff.isWetnessKnown] = [undefined, false];
      this.#stale.add(puff);
    }
  }

  #followWater(): void {
    for (const puff of this.#puffs.values()) {
      const [x, z] = [puff.x, puff.z].map((along) => Math.floor((along * BRICK_SIDE) / SIDE));
      if (!this.#stirred.has(keyOf(x, z))) continue;
      puff.isWetnessKnown = false;
      this.#stale.add(puff);
    }
    this.#stirred.clear();
    this.#waterDueAt = this.#seconds + WATER_INTERVAL;
  }

  #followCameras(): void {
    if (this.#puffs.size + this.#touched.size === 0) return;
    const { scene, sources } = this.#parts;
    const { cellSize } = this.#ground;
    const brickOf = (along: number): number => Math.floor((along / cellSize + 0.5) / BRICK_SIDE);
    const eyes = latestCamerasOf(scene).map((camera) => {
      const { x, y, z } = camera.getWorldMatrix().getTranslation();
      return { x: brickOf(x), y: brickOf(y), z: brickOf(z) };
    });
    const radius = Math.max(0, ...sources.states(true).map(({ viewRadius }) => viewRadius));
    const range = Math.min(radius / (BRICK_SIDE * cellSize), RANGE);
    const key = JSON.stringify([eyes, range, this.#look.clarity]);
    if (key === this.#viewKey) return;
    [this.#eyes, this.#range, this.#viewKey] = [eyes, range, key];
    for (const puff of this.#parked)
      if (distanceTo(eyes, puff) < range && this.#parked.delete(puff)) this.#stale.add(puff);
    this.#rearrange();
  }

  #checkSome(): void {
    let count = 0;
    for (const key of this.#touched) {
      if (count++ === CHECKS_PER_STEP) return;
      this.#touched.delete(key);
      const brick = this.smoke.grid.all.get(key);
      const known = this.#puffs.get(key);
      if (!brick) {
        if (known) this.#drop(key, known);
        continue;
      }
      const puff = known ?? new Puff(brick);
      this.#puffs.set(key, puff);
      if (!puff.noteChange(brick, !brick.isAwake || this.#isCatchingUp) && known) continue;
      this.#stale.add(puff);
      // Their tiles end in this brick.
      for (let side = 0; side < SIDES.length; side++) {
        const other = this.#puffs.get(brick.neighbours[side]?.key ?? "");
        if (other) this.#stale.add(other);
      }
    }
  }

  #drop(key: string, puff: Puff): void {
    this.#puffs.delete(key);
    this.#stale.delete(puff);
    this.#parked.delete(puff);
    this.#hide(puff);
  }

  #hide(puff: Puff): void {
    if (puff.tile === undefined) return;
    this.#atlas.giveBack(puff.tile);
    puff.tile = undefined;
    this.#rearrange();
  }

  *#paint(puff: Puff): Generator<void> {
    this.#stale.delete(puff);
    if (distanceTo(this.#eyes, puff) >= this.#range) return void this.#parked.add(puff);
    const [ground, water] = [this.#ground, this.#water];
    const shelter = puff.shelter ?? (yield* shelterOf(ground, puff));
    if (ground === this.#ground) puff.shelter = shelter;
    if (water && !puff.isWetnessKnown) {
      puff.isWetnessKnown = true;
      puff.wetness = yield* wetnessOf(water, ground, puff);
    }
    puff.paint(this.smoke.grid, shelter, texels);
    if (puff.peak === 0) return this.#hide(puff);
    this.#atlas.write((puff.tile ??= this.#atlas.take()), texels);
    puff.paintedAt = this.#isCatchingUp ? -Infinity : this.#seconds;
    this.#rearrange(FADE_SECONDS);
  }
}
