import { checkFinite, checkObject } from "../../base/arguments.js";
import { WorldError } from "../../base/errors.js";
import { along, between, cross, dot, lengthOf, type Vec3 } from "../../base/geometry.js";

export const ZERO: Vec3 = { x: 0, y: 0, z: 0 };
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

type Axes = readonly [Vec3, Vec3, Vec3];

export function scaled(vector: Vec3, factor: number): Vec3 {
  return along(ZERO, vector, factor);
}

export function vectorAt(list: ArrayLike<number>, item: number, size = 3): Vec3 {
  return { x: list[size * item], y: list[size * item + 1], z: list[size * item + 2] };
}

export function setVector(list: Float32Array, item: number, { x, y, z }: Vec3, size = 3): void {
  list[size * item] = x;
  list[size * item + 1] = y;
  list[size * item + 2] = z;
}

/** Zero stays zero. */
export function unitOrZero(vector: Vec3): Vec3 {
  return scaled(vector, 1 / (lengthOf(vector.x, vector.y, vector.z) || 1));
}

function combine([a, b, c]: Axes, { x, y, z }: Vec3): Vec3 {
  return { x: a.x * x + b.x * y + c.x * z, y: a.y * x + b.y * y + c.y * z, z: a.z * x + b.z * y + c.z * z };
}

/** Where a mesh stands in the world. Dents are round, and measured in metres, however it is stretched. */
export class Placement {
  readonly matrix: readonly number[];
  /** The most that a metre in the world can be along each of the mesh's own axes. */
  readonly unitsPerMetre: Vec3;
  readonly #axes: Axes;
  readonly #inverseRows: Axes;
  readonly #origin: Vec3;

  constructor(name: string, matrix: ArrayLike<number> = IDENTITY) {
    const { length } = checkObject(name, matrix, "a list of 16 numbers");
    if (length !== 16)
      throw new WorldError("invalid-argument", `${name} must hold 16 numbers, got ${length}.`);
    this.matrix = Array.from(matrix, (value, at) => checkFinite(`${name}[${at}]`, value));
    const [a, b, c, origin] = [0, 1, 2, 3].map((row) => vectorAt(matrix, row, 4));
    const volume = dot(a, cross(b, c));
    if (!Number.isFinite(1 / volume)) {
      throw new WorldError("invalid-argument", `${name} must not flatten the mesh, got a scale of 0.`);
    }
    const rows = [cross(b, c), cross(c, a), cross(a, b)].map((row) => scaled(row, 1 / volume));
    const [x, y, z] = rows.map((row) => Math.sqrt(dot(row, row)));
    this.unitsPerMetre = { x, y, z };
    this.#axes = [a, b, c];
    this.#inverseRows = [rows[0], rows[1], rows[2]];
    this.#origin = origin;
  }

  vectorToWorld(vector: Vec3): Vec3 {
    return combine(this.#axes, vector);
  }

  pointToWorld(point: Vec3): Vec3 {
    return along(this.#origin, this.vectorToWorld(point), 1);
  }

  normalToWorld(normal: Vec3): Vec3 {
    return unitOrZero(combine(this.#inverseRows, normal));
  }

  vectorToMesh(vector: Vec3): Vec3 {
    const rows = this.#inverseRows;
    return { x: dot(rows[0], vector), y: dot(rows[1], vector), z: dot(rows[2], vector) };
  }

  pointToMesh(point: Vec3): Vec3 {
    return this.vectorToMesh(between(this.#origin, point));
  }

  /** The length in the world of a vector in the mesh's space. */
  metres({ x, y, z }: Vec3): number {
    return this.lengthOf(x, y, z);
  }

  /** The same, for loops that make no objects. */
  lengthOf(x: number, y: number, z: number): number {
    const m = this.matrix;
    return lengthOf(
      m[0] * x + m[4] * y + m[8] * z,
      m[1] * x + m[5] * y + m[9] * z,
      m[2] * x + m[6] * y + m[10] * z,
    );
  }

  /**
   * The same stretch, rounded and without the rotation. Turning a mesh changes the last bits of its lengths, and by
   * those it would be cut into other triangles, which saved dents would not fit.
   */
  unturned(): Placement {
    const [a, b, c] = this.#axes;
    const [p, q, r] = this.#axes.map((axis) => Number(Math.sqrt(dot(axis, axis)).toPrecision(4)));
    const cosine = (u: Vec3, v: Vec3): number => Math.round(1000 * dot(unitOrZero(u), unitOrZero(v))) / 1000;
    const rest = (square: number): number => Math.sqrt(Math.max(1 - square, 1e-6));
    const [bx, cx] = [cosine(a, b), cosine(a, c)];
    const by = rest(bx * bx);
    const cy = (cosine(b, c) - bx * cx) / by;
    const cz = rest(cx * cx + cy * cy);
    const rows = [
      [p, 0, 0, 0],
      [q * bx, q * by, 0, 0],
      [r * cx, r * cy, r * cz, 0],
      [0, 0, 0, 1],
    ];
    return new Placement("transform", rows.flat());
  }
}
