/** Collects a mesh. Recipes work at a height of about 1, and the mesh is scaled when it is finished. */
import { lengthOf, type Vec3 } from "../../base/geometry.js";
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
}

/** Gives its levels of detail, the finest first. */
export type Recipe = (specimen: Specimen) => Generator<void, PlantBuilder[]>;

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

/** Floats to a vertex: its position, its normal of any length, its colour, u, v, and how much of a leaf it is. */
export const STRIDE = 12;
/** Vertices or triangles between pauses. */
const STEP = 1024;

/** Memory that is never written costs little, and copying costs more, so a list grows in few and large steps. */
function withRoom<List extends Float32Array | Uint32Array>(list: List, length: number): List {
  if (length <= list.length) return list;
  const longer = new (list.constructor as new (length: number) => List)(4 * length + 1e5);
  longer.set(list);
  return longer;
}

/** It is not a `GeometryBuilder`, which the workers of a world with plants would have to download for this alone. */
export class PlantBuilder {
  /** The greatest height of a vertex. */
  top = 0;
  /** Code that adds vertices by the thousand calls `reserve`, and then writes this itself. */
  vertices = new Float32Array();
  #count = 0;
  #indices = new Uint32Array();
  triangleCount = 0;

  /** Adds vertices, and gives the index of the first. */
  reserve(count: number): number {
    this.vertices = withRoom(this.vertices, STRIDE * (this.#count += count));
    return this.#count - count;
  }

  /** `u` and `v` run from 0 to 1 over the region. Bark has no margin in `v`, which may go on. Gives the vertex's index. */
  vertex(point: Vec3, { normal, color, light, leaf }: Shading, region: Region, u: number, v: number): number {
    const { left, top, width, height } = region;
    const index = this.reserve(1);
    const { vertices } = this;
    const at = STRIDE * index;
    put(vertices, at, point, 1);
    put(vertices, at + 3, normal, 1);
    put(vertices, at + 6, color, light / ATLAS_ALBEDO);
    vertices[at + 9] = (left + MARGIN + u * (width - 2 * MARGIN)) / ATLAS_SIDE;
    vertices[at + 10] = height === ATLAS_SIDE ? v : (top + MARGIN + v * (height - 2 * MARGIN)) / ATLAS_SIDE;
    vertices[at + 11] = leaf;
    if (point.y > this.top) this.top = point.y;
    return index;
  }

  /** In any order: it is wound to face the way its normals point. */
  triangle(a: number, b: number, c: number): void {
    const at = 3 * this.triangleCount++;
    const indices = (this.#indices = withRoom(this.#indices, at + 3));
    indices[at] = a;
    indices[at + 1] = b;
    indices[at + 2] = c;
  }

  /** The corners are given in order around it. */
  quad(a: number, b: number, c: number, d: number): void {
    this.triangle(a, b, c);
    this.triangle(a, c, d);
  }

  /**
   * `stretch` scales heights and `scale` the rest. `pliancy` is 0 for what wind does not bend. The triangles after the first `loose`
   * keep their winding.
   */
  *finish(
    scale: number,
    stretch: number,
    pliancy: number,
    loose = this.triangleCount,
  ): Generator<void, PlantMesh> {
    const count = this.#count;
    const { vertices } = this;
    const [positions, normals, colors, uvs, sway] = [3, 3, 4, 2, 2].map(
      (size) => new Float32Array(size * count),
    );
    const copy = (index: number) => {
      const at = STRIDE * index;
      const y = vertices[at + 1];
      const length = lengthOf(vertices[at + 3], vertices[at + 4], vertices[at + 5]);
      for (let axis = 0; axis < 3; axis++) {
        positions[3 * index + axis] = vertices[at + axis] * (axis === 1 ? stretch : scale);
        normals[3 * index + axis] = vertices[at + 3 + axis] / length;
        colors[4 * index + axis] = vertices[at + 6 + axis];
      }
      colors[4 * index + 3] = 1;
      uvs[2 * index] = vertices[at + 9];
      uvs[2 * index + 1] = vertices[at + 10];
      // Bending depends on the place alone, so leaves stay on their twigs and the levels of detail move as one.
      sway[2 * index] = pliancy * clamp(y * lengthOf(vertices[at], y, vertices[at + 2]));
      sway[2 * index + 1] = vertices[at + 11];
    };
    const indices = new (count > 0xffff ? Uint32Array : Uint16Array)(
      this.#indices.subarray(0, 3 * this.triangleCount),
    );
    for (let index = 0; index < count; index++) {
      copy(index);
      if (index % STEP === 0) yield;
    }
    for (let index = 0; index < loose; index++) {
      wind(indices, 3 * index, positions, normals);
      if (index % STEP === 0) yield;
    }
    return { positions, normals, uvs, colors, sway, indices };
  }
}

/** Babylon's front is the side that (c - a) × (b - a) points to. */
function wind(
  indices: PlantMesh["indices"],
  first: number,
  positions: Float32Array,
  normals: Float32Array,
): void {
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
