/** All of a stream's smoke in one draw call: an instance of a box for each pass over each brick, from the back to the front. */
import { Buffer } from "@babylonjs/core/Buffers/buffer.pure.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Material } from "@babylonjs/core/Materials/material.pure.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { Vec3 } from "../../src/base/geometry.js";
import { SIDES, STEPS_PER_SECOND } from "../../src/features/smoke/brick.js";
import { BRICK_SIDE, PLANE_LIFT } from "../../src/ground/brick.js";
import { prepareStreamedMesh } from "../streamed-mesh.js";
import type { Puff } from "./puff.js";
import { ATTRIBUTES } from "./smoke-shader.js";

/** Seconds in which a brick fades to its new picture. */
export const FADE_SECONDS = 1 / STEPS_PER_SECOND;

const FLOATS = 8;
const MAX_PASSES = 8;
/** A pass should hide no more than about this share, or its dither shows on what stands in the smoke. */
const PASS_COVER = 0.2;
/** A brick that is this many bricks away gets half the passes, and half the samples. */
const PASS_FALLOFF = 4;
const SAMPLE_FALLOFF = 16;
/** On the way through a near brick, and through the furthest. */
const [MOST_SAMPLES, LEAST_SAMPLES] = [10, 4];

export interface Arrangement {
  /** The bricks that the cameras are in, the main one first. */
  readonly eyes: readonly Vec3[];
  readonly cellSize: number;
  readonly clarity: number;
  readonly seconds: number;
}

/** In bricks. */
export function distanceTo(eyes: readonly Vec3[], { x, y, z }: Vec3): number {
  let least = Infinity;
  for (const eye of eyes) least = Math.min(least, (eye.x - x) ** 2 + (eye.y - y) ** 2 + (eye.z - z) ** 2);
  return Math.sqrt(least);
}

function setBox(mesh: Mesh): void {
  const [corners, normals, indices]: number[][] = [[], [], []];
  SIDES.forEach((normal, side) => {
    for (let vertex = 0; vertex < 4; vertex++) {
      const turned = [1 - (side & 1), vertex & 1, vertex >> 1];
      corners.push(...[3, 4, 5].map((axis) => turned[(axis - (side >> 1)) % 3]), 0);
      normals.push(...normal, 0);
    }
    indices.push(...[0, 1, 2, 2, 1, 3].map((vertex) => 4 * side + vertex));
  });
  // Depth maps, the geometry buffer and glow layers draw with shaders of their own. With these positions they draw nothing.
  mesh.setVerticesData("position", new Float32Array((3 * corners.length) / 4));
  mesh.setVerticesData(ATTRIBUTES[0], corners, false, 4);
  mesh.setVerticesData(ATTRIBUTES[1], normals, false, 4);
  mesh.setIndices(indices);
}

export class SmokeMesh extends Mesh {
  /** Babylon restores the buffer from it. */
  #instances = new Float32Array(0);
  #buffer: Buffer | undefined;

  /** It starts out disabled and empty. */
  constructor(material: Material) {
    super("smoke", material.getScene());
    this.setEnabled(false);
    this.material = material;
    prepareStreamedMesh(this, { isPickable: false });
    this.cullingStrategy = Constants.MESHES_CULLINGSTRATEGY_STANDARD;
    // After the water, which it lies over.
    this.alphaIndex = 2;
    setBox(this);
    this.#reserve(1);
    this.forcedInstanceCount = 1;
    this.onDisposeObservable.add(() => this.#buffer?.dispose());
  }

  /** Shows these, and sorts the list. Its position becomes the low corner of the main eye's brick. */
  arrange(puffs: Puff[], { eyes, cellSize, clarity, seconds }: Arrangement): void {
    this.setEnabled(puffs.length > 0);
    if (puffs.length === 0) return;
    const [eye] = eyes;
    const size = BRICK_SIDE * cellSize;
    // In a grid, a box can hide only those that are more steps from the eye.
    const stepsTo = ({ x, y, z }: Vec3): number =>
      Math.abs(x - eye.x) + Math.abs(y - eye.y) + Math.abs(z - eye.z);
    puffs.sort((a, b) => stepsTo(b) - stepsTo(a));
    this.#reserve(MAX_PASSES * puffs.length);
    const instances = this.#instances;
    const [low, high] = [new Vector3().setAll(Infinity), new Vector3().setAll(-Infinity)];
    let at = 0;
    for (const puff of puffs) {
      const distance = distanceTo(eyes, puff);
      const most = Math.ceil(MAX_PASSES / (1 + distance / PASS_FALLOFF));
      const passes = Math.min(Math.ceil((puff.peak * size) / clarity / PASS_COVER), most);
      const samples = Math.max(MOST_SAMPLES / (1 + distance / SAMPLE_FALLOFF), LEAST_SAMPLES);
      const x = puff.x - eye.x;
      const y = puff.y - eye.y;
      const z = puff.z - eye.z;
      low.minimizeInPlaceFromFloats(x * size, y * size, z * size);
      high.maximizeInPlaceFromFloats((x + 1) * size, (y + 1) * size, (z + 1) * size);
      for (let pass = passes - 1; pass >= 0; pass--) {
        instances[at++] = x;
        instances[at++] = y;
        instances[at++] = z;
        instances[at++] = puff.tile ?? 0;
        instances[at++] = pass;
        instances[at++] = passes;
        instances[at++] = Math.max(Math.round(samples / passes), 1);
        instances[at++] = Math.min((seconds - puff.paintedAt) / FADE_SECONDS, 1);
      }
    }
    this.#buffer?.update(instances);
    this.forcedInstanceCount = at / FLOATS;
    // A box reaches half a cell past its outermost samples.
    this.position
      .set(eye.x * size, eye.y * size + PLANE_LIFT, eye.z * size)
      .addInPlaceFromFloats(-cellSize / 2, -cellSize / 2, -cellSize / 2);
    this.freezeWorldMatrix();
    const bounds = this.getBoundingInfo();
    bounds.reConstruct(low, high, this.getWorldMatrix());
    this.subMeshes[0].setBoundingInfo(bounds);
    // Outside that mode, WebGPU records the number of instances and the textures in a bundle.
    if (!this.getEngine().compatibilityMode) this.resetDrawCache();
  }

  #reserve(count: number): void {
    if (count * FLOATS <= this.#instances.length) return;
    this.#instances = new Float32Array(Math.ceil(1.5 * count) * FLOATS);
    this.#buffer?.dispose();
    const buffer = (this.#buffer = new Buffer(this.getEngine(), this.#instances, true, FLOATS, false, true));
    this.setVerticesBuffer(buffer.createVertexBuffer(ATTRIBUTES[2], 0, 4));
    this.setVerticesBuffer(buffer.createVertexBuffer(ATTRIBUTES[3], 4, 4));
  }
}
