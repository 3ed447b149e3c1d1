/** What the shaders of one stream's plants are told: where the eyes are, how far they see, and the weather. */
import type { Camera } from "@babylonjs/core/Cameras/camera.pure.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.pure.js";
import type { UniformBuffer } from "@babylonjs/core/Materials/uniformBuffer.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import type { Vec3 } from "../../src/base/geometry.js";
import {
  foliageRanges,
  type FoliageRanges,
  type Thinning,
} from "../../src/features/scatter/foliage/foliage-cell.js";
import { camerasOf, drawingCameraOf } from "../cameras.js";
import type { LookParts } from "../look.js";
import { VARIATION_PERIOD } from "../surface/variation.js";
import { MAX_EYES, SLACK } from "./fades.js";

export interface FoliageViewParts extends LookParts {
  ranges(): FoliageRanges;
  /** Where the sources that want a picture stand, for a scene without a camera. */
  places(): readonly Vec3[];
}

export type Uniforms = Pick<UniformBuffer, "updateFloat4" | "updateFloatArray" | "setTexture">;

/** The uniforms of a shader that has no material, and so no buffer for them. */
export class EffectUniforms implements Uniforms {
  effect: Effect | undefined;

  updateFloat4(name: string, x: number, y: number, z: number, w: number): void {
    this.effect?.setFloat4(name, x, y, z, w);
  }

  updateFloatArray(name: string, values: Float32Array): void {
    this.effect?.setFloatArray4(name, values);
  }

  setTexture(name: string, texture: BaseTexture | null): void {
    this.effect?.setTexture(name, texture);
  }
}

/** The wind in one frame: how far plants lean, how far the gusts have travelled, and the clock of the swings. */
interface Air {
  leanX: number;
  leanZ: number;
  gustX: number;
  gustZ: number;
  clock: number;
}

/** A point round which meshes have been gathered, up to `range`. */
export interface Centre extends Vec3 {
  readonly range: number;
}

/** Gusts repeat after this many metres, which divide `VARIATION_PERIOD`. */
export const GUST_PERIOD = 1024;
/** Gusts outrun the air. */
const GUST_SPEED = 1.6;
/** Every swing's frequency is a multiple of 0.01 a second, in radians, so the clock can start again here. */
const CLOCK_PERIOD = 200 * Math.PI;
/** Plants lean half as far as they can in a wind of this speed. */
const HALF_LEAN_SPEED = 7;
const NOWHERE: Centre = { x: 1e12, y: 0, z: 0, range: 1 };

/** What `bind` sets, beside the array `plantEyes`. */
export const VIEW_VECTORS = [
  "plantCamera",
  "plantGaze",
  "plantThinning",
  "plantWind",
  "plantWindBefore",
  "plantWeather",
  "plantOrigin",
];

/** The meshes that are plants. A shader's foliage code is off for all others. */
export const viewsByMesh = new WeakMap<AbstractMesh, FoliageView>();

function isSame(a: Thinning, b: Thinning): boolean {
  return a.full === b.full && a.last === b.last;
}

export class FoliageView {
  /** The viewpoints of the scene's cameras, or else the sources' places. */
  readonly eyes: Vector3[] = [];
  ranges = foliageRanges(1, 0);
  centres: readonly Centre[] = [];
  /** Whether the last `refresh` found other eyes or ranges. */
  hasChanged = true;
  readonly #parts: FoliageViewParts;
  readonly #packedEyes = new Float32Array(4 * MAX_EYES);
  readonly #air: Air = { leanX: 0, leanZ: 0, gustX: 0, gustZ: 0, clock: 0 };
  /** In the last frame, for velocities. */
  readonly #airBefore = { ...this.#air };
  #frameId = -1;

  constructor(parts: FoliageViewParts) {
    this.#parts = parts;
  }

  refresh(): void {
    const { scene, settings } = this.#parts;
    const ranges = this.#parts.ranges();
    this.hasChanged = !isSame(ranges.cover, this.ranges.cover) || !isSame(ranges.far, this.ranges.far);
    this.ranges = ranges;
    let count = 0;
    for (const camera of camerasOf(scene)) this.#noteCamera(count++, camera);
    if (count === 0) for (const { x, y, z } of this.#parts.places()) this.#note(count++, x, y, z);
    this.hasChanged ||= count !== this.eyes.length;
    this.eyes.length = count;

    const air = this.#air;
    const { wind } = settings;
    if (this.#frameId !== scene.getFrameId()) {
      this.#frameId = scene.getFrameId();
      Object.assign(this.#airBefore, air);
      const seconds = Math.min(scene.getAnimationRatio() / 60, 0.25);
      air.clock = (air.clock + seconds) % CLOCK_PERIOD;
      air.gustX = (air.gustX + GUST_SPEED * wind.x * seconds) % GUST_PERIOD;
      air.gustZ = (air.gustZ + GUST_SPEED * wind.z * seconds) % GUST_PERIOD;
    }
    const lean = 1 / (Math.sqrt(wind.x ** 2 + wind.z ** 2) + HALF_LEAN_SPEED);
    air.leanX = wind.x * lean;
    air.leanZ = wind.z * lean;
  }

  bind(uniforms: Uniforms): void {
    const { scene, settings } = this.#parts;
    // With large-world rendering the shader's positions are relative to this.
    const origin = scene.floatingOriginOffset;
    for (let index = 0; index < MAX_EYES; index++) {
      // An eye that has run ahead of its meshes is held back, so that they and the impostors still agree on who draws what.
      const centre = this.centres.at(index) ?? NOWHERE;
      const eye = this.eyes.at(index) ?? centre;
      const x = eye.x - centre.x;
      const y = eye.y - centre.y;
      const z = eye.z - centre.z;
      const share = SLACK / Math.max(Math.sqrt(x * x + y * y + z * z), SLACK);
      this.#packedEyes[4 * index] = centre.x + x * share - origin.x;
      this.#packedEyes[4 * index + 1] = centre.y + y * share - origin.y;
      this.#packedEyes[4 * index + 2] = centre.z + z * share - origin.z;
      this.#packedEyes[4 * index + 3] = centre.range;
    }
    uniforms.updateFloatArray("plantEyes", this.#packedEyes);

    const drawing = drawingCameraOf(scene);
    const { position: camera, frame } = drawing ? this.#parts.viewpointOf(drawing) : { position: origin };
    const gaze = frame?.backward ?? origin;
    const { cover, far } = this.ranges;
    const [air, before] = [this.#air, this.#airBefore];
    uniforms.updateFloat4("plantCamera", camera.x - origin.x, camera.y - origin.y, camera.z - origin.z, 0);
    uniforms.updateFloat4("plantGaze", gaze.x, gaze.y, gaze.z, frame ? 1 : 0);
    uniforms.updateFloat4("plantThinning", cover.full, cover.last, far.full, far.last);
    uniforms.updateFloat4("plantWind", air.leanX, air.leanZ, air.gustX, air.gustZ);
    uniforms.updateFloat4("plantWindBefore", before.leanX, before.leanZ, before.gustX, before.gustZ);
    uniforms.updateFloat4("plantWeather", settings.snowCover, settings.wetness, air.clock, before.clock);
    uniforms.updateFloat4("plantOrigin", origin.x % VARIATION_PERIOD, origin.z % VARIATION_PERIOD, 0, 0);
  }

  #noteCamera(index: number, camera: Camera): void {
    // This brings its position up to date.
    camera.getViewMatrix();
    const { x, y, z } = this.#parts.viewpointOf(camera).position;
    this.#note(index, x, y, z);
  }

  #note(index: number, x: number, y: number, z: number): void {
    if (this.eyes.at(index)?.equalsToFloats(x, y, z)) return;
    (this.eyes[index] ??= new Vector3()).set(x, y, z);
    this.hasChanged = true;
  }
}
