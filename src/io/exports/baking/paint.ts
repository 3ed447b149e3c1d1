import { lengthOf } from "../../../base/geometry.js";
import type { Progress } from "../../../base/steps.js";
import { computeTangents } from "../../formats/tangents.js";
import type { GroundMesh } from "../joined-mesh.js";
import { EMPTY, type Coverage } from "./coverage.js";
import { NORMAL, SHELTER, UP, type GroundShader } from "./ground-shader.js";
import type { SplatMaps } from "./splat-maps.js";

/** Finds the look of the ground at each pixel of a texture. */
export class Painter {
  readonly #mesh: Pick<GroundMesh, "origin" | "positions" | "normals" | "cuts">;
  readonly #coverage: Coverage;
  readonly #shader: GroundShader;
  readonly #maps: SplatMaps;
  readonly #tangents: Float32Array;
  /** The mesh's normal and its tangent. */
  readonly #frame = new Float64Array(7);

  constructor(
    mesh: Pick<GroundMesh, "origin" | "positions" | "normals" | "cuts">,
    coverage: Coverage,
    shader: GroundShader,
    maps: SplatMaps,
  ) {
    this.#mesh = mesh;
    this.#coverage = coverage;
    this.#shader = shader;
    this.#maps = maps;
    this.#tangents = computeTangents(mesh.positions, mesh.normals, coverage.places, coverage.indices);
  }

  /**
   * Calls `put` with each pixel's look, as a `GroundShader` gives it. A pixel without a triangle gets that of the one before it. The normal is in the
   * mesh's tangent space, as in glTF, unless `inWorld` is set.
   */
  *paint(put: (look: Float64Array, column: number, row: number) => void, inWorld = false): Progress {
    const { width, height, owners } = this.#coverage;
    let look: Float64Array = Float64Array.of(0.2, 0.2, 0.2, 1, 0, inWorld ? 1 : 0, inWorld ? 0 : 1, 1);
    for (let row = 0; row < height; row++) {
      for (let column = 0; column < width; column++) {
        const start = owners[row * width + column];
        if (start !== EMPTY) {
          this.#locate(start, column, row);
          look = this.#shader.shade();
          if (!inWorld) this.#toTangentSpace(look);
        }
        put(look, column, row);
      }
      yield row / height;
    }
  }

  #locate(start: number, column: number, row: number): void {
    const { origin, positions, normals, cuts } = this.#mesh;
    const { point, weights } = this.#shader;
    const { shares, indices } = this.#coverage;
    const frame = this.#frame;
    this.#coverage.weigh(start, column, row);
    const total = Math.max(shares[0], 0) + Math.max(shares[1], 0) + Math.max(shares[2], 0);
    for (let part = 0; part < 7; part++) point[part] = frame[part] = 0;
    for (let material = 0; material < weights.length; material++) weights[material] = 0;
    for (let corner = 0; corner < 3; corner++) {
      const vertex = indices[start + corner];
      const share = Math.max(shares[corner], 0) / total;
      for (let axis = 0; axis < 3; axis++) {
        point[axis] += share * positions[3 * vertex + axis];
        frame[axis] += share * normals[3 * vertex + axis];
      }
      for (let part = 0; part < 4; part++) frame[3 + part] += share * this.#tangents[4 * vertex + part];
      if (!cuts) continue;
      const first = (weights.length + 1) * vertex;
      for (let material = 0; material < weights.length; material++)
        weights[material] += (share / 255) * cuts[first + material];
      point[SHELTER] += (share / 255) * cuts[first + weights.length];
    }
    point[0] += origin.x;
    point[1] += origin.y;
    point[2] += origin.z;
    normalize(frame, 0);
    for (let axis = 0; axis < 3; axis++) point[UP + axis] = frame[axis];
    this.#maps.mixInto(point, weights);
    normalize(point, UP);
  }

  #toTangentSpace(look: Float64Array): void {
    const frame = this.#frame;
    normalize(frame, 3);
    const x = look[NORMAL];
    const y = look[NORMAL + 1];
    const z = look[NORMAL + 2];
    const across =
      x * (frame[1] * frame[5] - frame[2] * frame[4]) +
      y * (frame[2] * frame[3] - frame[0] * frame[5]) +
      z * (frame[0] * frame[4] - frame[1] * frame[3]);
    look[NORMAL] = x * frame[3] + y * frame[4] + z * frame[5];
    look[NORMAL + 1] = frame[6] < 0 ? -across : across;
    look[NORMAL + 2] = Math.max(x * frame[0] + y * frame[1] + z * frame[2], 0.05);
    normalize(look, NORMAL);
  }
}

/** A vector without length points up. */
function normalize(values: Float64Array, at: number): void {
  const length = lengthOf(values[at], values[at + 1], values[at + 2]);
  if (length === 0) values[at + 1] = 1;
  else for (let axis = at; axis < at + 3; axis++) values[axis] /= length;
}
