import { toUnit, type Vec3 } from "../../base/geometry.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import type { Course } from "./course.js";

/** Collects vertices that count from the middle of a course. */
export class DrapedMesh {
  readonly origin: Vec3;
  readonly #positions: number[] = [];
  readonly #normals: number[] = [];
  readonly #uvs: number[] = [];
  readonly #indices: number[] = [];

  constructor({ stations }: Course, y: number) {
    const [x, z] = (["x", "z"] as const).map((axis) => {
      const least = stations.reduce((bound, station) => Math.min(bound, station[axis]), Infinity);
      const most = stations.reduce((bound, station) => Math.max(bound, station[axis]), -Infinity);
      return (least + most) / 2;
    });
    this.origin = { x: Math.round(x) + 0, y: Math.round(y) + 0, z: Math.round(z) + 0 };
  }

  /** Returns its index. The position counts from the origin. */
  addVertex({ x, y, z }: Vec3, u: number, v: number): number {
    this.#positions.push(x, y, z);
    this.#normals.push(0, 0, 0);
    return this.#uvs.push(u, v) / 2 - 1;
  }

  /** A vertex's normal is the direction of the sum of these. */
  addNormal(vertex: number, { x, y, z }: Vec3): void {
    this.#normals[3 * vertex] += x;
    this.#normals[3 * vertex + 1] += y;
    this.#normals[3 * vertex + 2] += z;
  }

  addTriangle(a: number, b: number, c: number): void {
    if (a !== b && b !== c && c !== a) this.#indices.push(a, b, c);
  }

  finish(): MeshGeometry {
    const normals = Float32Array.from(this.#normals);
    for (let at = 0; at < normals.length; at += 3) {
      const { x, y, z } = toUnit({ x: normals[at], y: normals[at + 1], z: normals[at + 2] });
      normals.set([x, y, z], at);
    }
    return {
      origin: this.origin,
      positions: Float32Array.from(this.#positions),
      normals,
      uvs: Float32Array.from(this.#uvs),
      indices: Uint32Array.from(this.#indices),
    };
  }
}
