import { clamp, type Area } from "../../../base/geometry.js";
import type { Progress } from "../../../base/steps.js";
import { chunkSize, SPLAT_SIDE } from "../../../features/surface/chunk-layout.js";
import type { Chunk } from "../../../features/surface/chunk.js";
import type { Ground } from "../../../ground/ground.js";
import { chunksUnder, type MeshPlan } from "../triangles.js";
import { UP } from "./ground-shader.js";

const BAND = 4 * SPLAT_SIDE * SPLAT_SIDE;

/** The splat maps of the chunks under an area: the normals and the materials of its uncut surface. */
export class SplatMaps {
  readonly #maps: Pick<Chunk, "splat" | "palette">[] = [];
  readonly #size: number;
  readonly #firstX: number;
  readonly #firstZ: number;
  readonly #columns: number;
  readonly #rows: number;

  private constructor({ minX, minZ, maxX, maxZ }: Area, size: number) {
    this.#size = size;
    this.#firstX = Math.floor(minX / size);
    this.#firstZ = Math.floor(minZ / size);
    this.#columns = Math.ceil(maxX / size) - this.#firstX;
    this.#rows = Math.ceil(maxZ / size) - this.#firstZ;
  }

  /** They are finer than the plan's mesh where a texture of that pixel size can show it. */
  static *under(ground: Ground, plan: MeshPlan, pixelSize: number): Progress<SplatMaps> {
    let { level } = plan;
    while (level > 0 && chunkSize(level, ground.cellSize) / (SPLAT_SIDE - 1) > 3 * pixelSize) level--;
    const maps = new SplatMaps(plan.area, chunkSize(level, ground.cellSize));
    for (const [{ x, z, splat, palette }, done] of chunksUnder(ground, plan.area, level)) {
      if (x - maps.#firstX < maps.#columns)
        maps.#maps[(z - maps.#firstZ) * maps.#columns + x - maps.#firstX] = { splat: splat.slice(), palette };
      yield done;
    }
    return maps;
  }

  /** Gives the maps what `weights` has left of 1, and turns the point's normal toward theirs by as much. */
  mixInto(point: Float64Array, weights: Float64Array): void {
    let share = 1;
    for (let material = 0; material < weights.length; material++) share -= weights[material];
    if (share < 1e-3) return;
    const x = point[0] / this.#size - this.#firstX;
    const z = point[2] / this.#size - this.#firstZ;
    const chunkX = clamp(Math.floor(x), 0, this.#columns - 1);
    const chunkZ = clamp(Math.floor(z), 0, this.#rows - 1);
    const { splat, palette } = this.#maps[chunkZ * this.#columns + chunkX];
    const u = clamp(x - chunkX, 0, 1 - 1e-9) * (SPLAT_SIDE - 1);
    const v = clamp(z - chunkZ, 0, 1 - 1e-9) * (SPLAT_SIDE - 1);
    const right = u - Math.floor(u);
    const ahead = v - Math.floor(v);
    const first = 4 * (Math.floor(v) * SPLAT_SIDE + Math.floor(u));
    for (let slot = -3; slot < palette.length; slot++) {
      const at = first + (slot < 0 ? slot + 3 : BAND * (1 + (slot >> 2)) + (slot & 3));
      const near = splat[at] + (splat[at + 4] - splat[at]) * right;
      const next = at + 4 * SPLAT_SIDE;
      const value = near + (splat[next] + (splat[next + 4] - splat[next]) * right - near) * ahead;
      if (slot >= 0) weights[palette[slot]] += (share * value) / 255;
      else point[UP + slot + 3] += share * ((value - 128) / 127 - point[UP + slot + 3]);
    }
  }
}
