/** Collects a mesh. Recipes work at a height of about 1, and the mesh is scaled when it is finished. */
import { ATLAS_ALBEDO, ATLAS_SIDE, MARGIN, type Region } from "./regions.js";
import type { PlantMesh, PlantShape } from "./shape.js";
import { add, at, clamp, cross, dot, unit, vector, type Random, type Vector } from "./vector.js";

/** What a recipe grows from. Colours are linear, with red, green and blue as x, y and z. */
export interface Specimen {
  readonly shape: PlantShape;
  readonly random: Random;
  readonly color: Vector;
  readonly accent: Vector;
  /** The trunk's radius at chest height. */
  readonly girth: number;
  /** The height up to which the trunk must stand on the origin. */
  readonly upright: number;
}

/** Gives its levels of detail, the finest first. */
export type Recipe = (specimen: Specimen) => Generator<void, MeshBuilder[]>;

/** How a vertex takes light. `light` is 1 in the open and less where the plant shades itself. */
export interface Shading {
  readonly normal: Vector;
  readonly color: Vector;
  readonly light: number;
  readonly leaf: number;
}

export function linearColor(hex: string): Vector {
  const channel = (start: number) => {
    const value = parseInt(hex.slice(start, start + 2), 16) / 255;
    return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
  };
  return vector(channel(1), channel(3), channel(5));
}

/** No two boughs are quite the same green. */
export function varyColor({ x, y, z }: Vector, random: Random, amount: number): Vector {
  const gain = 1 + random(-amount, amount);
  const warmth = random(-amount, amount);
  return vector(x * gain * (1 + warmth), y * gain, z * gain * (1 - warmth));
}

export class MeshBuilder {
  /** The greatest height of a vertex. */
  top = 0;
  private readonly points: Vector[] = [];
  private readonly shadings: Shading[] = [];
  private readonly uvs: number[] = [];
  private readonly indices: number[] = [];

  get triangleCount(): number {
    return this.indices.length / 3;
  }

  /** `u` and `v` run from 0 to 1 over the region. Bark has no margin in `v`, which may go on. Gives the vertex's index. */
  vertex(point: Vector, shading: Shading, region: Region, u: number, v: number): number {
    const { left, top, width, height } = region;
    this.uvs.push(
      (left + MARGIN + u * (width - 2 * MARGIN)) / ATLAS_SIDE,
      height === ATLAS_SIDE ? v : (top + MARGIN + v * (height - 2 * MARGIN)) / ATLAS_SIDE,
    );
    if (point.y > this.top) this.top = point.y;
    this.shadings.push(shading);
    return this.points.push(point) - 1;
  }

  /** In any order: the triangle is wound to face the way its normals point. */
  triangle(a: number, b: number, c: number): void {
    this.indices.push(a, b, c);
  }

  /** The corners are given in order around it. */
  quad(a: number, b: number, c: number, d: number): void {
    this.indices.push(a, b, c, a, c, d);
  }

  /** `stretch` scales heights and `scale` the rest. `pliancy` is 0 for what wind does not bend. */
  *finish(scale: number, stretch: number, pliancy: number): Generator<void, PlantMesh> {
    const count = this.points.length;
    const mesh = {
      positions: new Float32Array(3 * count),
      normals: new Float32Array(3 * count),
      uvs: new Float32Array(this.uvs),
      colors: new Float32Array(4 * count).fill(1),
      sway: new Float32Array(2 * count),
      indices: new Uint16Array(this.indices),
    };
    for (let index = 0; index < count; index++) {
      const { x, y, z } = at(this.points, index);
      const { normal, color, light, leaf } = at(this.shadings, index);
      const gain = light / ATLAS_ALBEDO;
      put(mesh.positions, 3 * index, x * scale, y * stretch, z * scale);
      const facing = unit(normal);
      put(mesh.normals, 3 * index, facing.x, facing.y, facing.z);
      put(mesh.colors, 4 * index, color.x * gain, color.y * gain, color.z * gain);
      // Bending depends on the place alone, so leaves stay on their twigs and the levels of detail move as one.
      mesh.sway[2 * index] = pliancy * clamp(y * Math.sqrt(x * x + y * y + z * z));
      mesh.sway[2 * index + 1] = leaf;
      if (index % 256 === 255) yield;
    }
    for (let first = 0; first < mesh.indices.length; first += 3) {
      this.wind(mesh.indices, first);
      if (first % 768 === 0) yield;
    }
    return mesh;
  }

  /** Babylon's front is the side that (c - a) × (b - a) points to. */
  private wind(indices: Uint16Array, first: number): void {
    const { points, shadings } = this;
    const i = at(indices, first);
    const j = at(indices, first + 1);
    const k = at(indices, first + 2);
    const a = at(points, i);
    const ahead = add(at(points, k), a, -1);
    const front = cross(ahead, add(at(points, j), a, -1));
    const facing = dot(front, at(shadings, i).normal) + dot(front, at(shadings, j).normal);
    if (facing + dot(front, at(shadings, k).normal) >= 0) return;
    indices[first + 1] = k;
    indices[first + 2] = j;
  }
}

function put(array: Float32Array, start: number, x: number, y: number, z: number): void {
  array[start] = x;
  array[start + 1] = y;
  array[start + 2] = z;
}
