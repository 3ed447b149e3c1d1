/** Collects a mesh. Recipes work at a height of about 1, and the mesh is scaled when it is finished. */
import { dot, type Vec3 } from "../../base/geometry.js";
import { linearColor } from "../../base/portable.js";
import { clamp, vector, type Random } from "../vector.js";
import { ATLAS_ALBEDO, ATLAS_SIDE, MARGIN, type Region } from "./regions.js";
import type { PlantMesh, PlantShape } from "./shape.js";

/** What a recipe grows from. Colours are linear, with red, green and blue as x, y and z. */
export interface Specimen {
  readonly shape: PlantShape;
  readonly random: Random;
  readonly color: Vec3;
  readonly accent: Vec3;
  /** The trunk's radius at chest height. */
  readonly girth: number;
  /** The height up to which the trunk must stand on the origin. */
  readonly upright: number;
}

/** Gives its levels of detail, the finest first. */
export type Recipe = (specimen: Specimen) => Generator<void, MeshBuilder[]>;

/** How a vertex takes light. `light` is 1 in the open and less where the plant shades itself. */
export interface Shading {
  readonly normal: Vec3;
  readonly color: Vec3;
  readonly light: number;
  readonly leaf: number;
}

/** Linear red, green and blue as x, y and z. */
export function colorVector(hex: string): Vec3 {
  const [red, green, blue] = linearColor(hex);
  return vector(red, green, blue);
}

/** No two boughs are quite the same green. */
export function varyColor({ x, y, z }: Vec3, random: Random, amount: number): Vec3 {
  const gain = 1 + random(-amount, amount);
  const warmth = random(-0.6 * amount, amount);
  return vector(x * gain * (1 + warmth), y * gain, z * gain * (1 - warmth));
}

/** The finest conifer has under 7,000. */
const MOST_VERTICES = 8192;

export class MeshBuilder {
  /** The greatest height of a vertex. */
  top = 0;
  #count = 0;
  readonly #positions = new Float32Array(3 * MOST_VERTICES);
  readonly #normals = new Float32Array(3 * MOST_VERTICES);
  readonly #uvs = new Float32Array(2 * MOST_VERTICES);
  readonly #colors = new Float32Array(4 * MOST_VERTICES);
  readonly #sway = new Float32Array(2 * MOST_VERTICES);
  readonly #indices: number[] = [];

  get triangleCount(): number {
    return this.#indices.length / 3;
  }

  /** `u` and `v` run from 0 to 1 over the region. Bark has no margin in `v`, which may go on. Gives the vertex's index. */
  vertex({ x, y, z }: Vec3, shading: Shading, region: Region, u: number, v: number): number {
    const { normal, color, light, leaf } = shading;
    const { left, top, width, height } = region;
    const index = this.#count++;
    const positions = this.#positions;
    positions[3 * index] = x;
    positions[3 * index + 1] = y;
    positions[3 * index + 2] = z;
    put(this.#normals, 3 * index, normal, 1 / Math.sqrt(dot(normal, normal)));
    put(this.#colors, 4 * index, color, light / ATLAS_ALBEDO);
    this.#colors[4 * index + 3] = 1;
    this.#uvs[2 * index] = (left + MARGIN + u * (width - 2 * MARGIN)) / ATLAS_SIDE;
    this.#uvs[2 * index + 1] =
      height === ATLAS_SIDE ? v : (top + MARGIN + v * (height - 2 * MARGIN)) / ATLAS_SIDE;
    // Bending depends on the place alone, so leaves stay on their twigs and the levels of detail move as one.
    this.#sway[2 * index] = clamp(y * Math.sqrt(x * x + y * y + z * z));
    this.#sway[2 * index + 1] = leaf;
    if (y > this.top) this.top = y;
    return index;
  }

  /** In any order: it is wound to face the way its normals point. */
  triangle(a: number, b: number, c: number): void {
    this.#indices.push(a, b, c);
  }

  /** The corners are given in order around it. */
  quad(a: number, b: number, c: number, d: number): void {
    this.#indices.push(a, b, c, a, c, d);
  }

  /** `stretch` scales heights and `scale` the rest. `pliancy` is 0 for what wind does not bend. */
  *finish(scale: number, stretch: number, pliancy: number): Generator<void, PlantMesh> {
    const count = this.#count;
    const positions = this.#positions.slice(0, 3 * count);
    const sway = this.#sway.slice(0, 2 * count);
    for (let index = 0; index < count; index++) {
      positions[3 * index] *= scale;
      positions[3 * index + 1] *= stretch;
      positions[3 * index + 2] *= scale;
      sway[2 * index] *= pliancy;
      if (index % 1024 === 0) yield;
    }
    const normals = this.#normals.slice(0, 3 * count);
    const indices = new Uint16Array(this.#indices);
    for (let first = 0; first < indices.length; first += 3) {
      wind(indices, first, positions, normals);
      if (first % 512 === 0) yield;
    }
    return {
      positions,
      normals,
      uvs: this.#uvs.slice(0, 2 * count),
      colors: this.#colors.slice(0, 4 * count),
      sway,
      indices,
    };
  }
}

/** Babylon's front is the side that (c - a) × (b - a) points to. */
function wind(indices: Uint16Array, first: number, positions: Float32Array, normals: Float32Array): void {
  const a = 3 * indices[first];
  const b = 3 * indices[first + 1];
  const c = 3 * indices[first + 2];
  let facing = 0;
  for (let axis = 0; axis < 3; axis++) {
    const next = (axis + 1) % 3;
    const last = (axis + 2) % 3;
    const normal = normals[a + axis] + normals[b + axis] + normals[c + axis];
    const s = positions[a + next];
    const t = positions[a + last];
    facing += normal * (positions[c + next] - s) * (positions[b + last] - t);
    facing -= normal * (positions[c + last] - t) * (positions[b + next] - s);
  }
  if (facing >= 0) return;
  indices[first + 1] = c / 3;
  indices[first + 2] = b / 3;
}

function put(array: Float32Array, start: number, { x, y, z }: Vec3, gain: number): void {
  array[start] = x * gain;
  array[start + 1] = y * gain;
  array[start + 2] = z * gain;
}
