/** From a painted surface to the six maps. */
import type { MeshMaterial } from "../../base/mesh-geometry.js";
import type { SharedOptions } from "./shared-options.js";
import { toByte, type Relief, type Surface } from "./surface.js";

/** Six aligned maps. Each is square RGBA bytes, with its first row at v = 0. */
export interface BakedMaterial extends MeshMaterial {
  /** The side of the maps, in pixels. */
  readonly size: number;
  /** sRGB. */
  readonly albedo: Uint8Array;
  /** As in glTF: red points toward greater u, and green toward the first row. */
  readonly normal: Uint8Array;
  /** A grey map. */
  readonly roughness: Uint8Array;
  /** A grey map. */
  readonly metallic: Uint8Array;
  /** A grey map, from black at the lowest point to white at the highest. */
  readonly height: Uint8Array;
  /** A grey map. White is open to the sky. */
  readonly occlusion: Uint8Array;
  /** How far white lies above black in `height`, as a share of the texture's side. */
  readonly depth: number;
}

const OPAQUE = 255 << 24;
const grey = (value: number) => OPAQUE | (toByte(value) * 0x010101);

/** For each place from `-margin` to `size + margin`, the row or column that it reads. */
function placesOf({ size, isSeamless }: Surface, margin: number): Int32Array {
  return Int32Array.from({ length: size + 2 * margin + 1 }, (_, at) =>
    isSeamless ? (at - margin + size * margin) % size : Math.min(size - 1, Math.max(0, at - margin)),
  );
}

/** A box blur by running sums, whose cost does not depend on its radius. */
function blur(surface: Surface, source: Float32Array, target: Float32Array, radius: number): void {
  const { size } = surface;
  const places = placesOf(surface, radius);
  const span = 2 * radius + 1;
  const sums = new Float64Array(size);
  for (let step = 0; step < span; step++)
    for (let column = 0; column < size; column++) sums[column] += source[places[step] * size + column];
  const scale = 1 / (span * span);
  for (let row = 0; row < size; row++) {
    let sum = 0;
    for (let step = 0; step < span; step++) sum += sums[places[step]];
    for (let column = 0; column < size; column++) {
      target[row * size + column] = sum * scale;
      sum += sums[places[column + span]] - sums[places[column]];
    }
    const entering = places[row + span] * size;
    const leaving = places[row] * size;
    for (let column = 0; column < size; column++)
      sums[column] += source[entering + column] - source[leaving + column];
  }
}

function normalMap(surface: Surface, strength: number): Int32Array {
  const { size, heights } = surface;
  const map = new Int32Array(size * size);
  const places = placesOf(surface, 1);
  const slope = (strength * size) / 2;
  for (let row = 0; row < size; row++) {
    const [before, start, after] = [places[row] * size, row * size, places[row + 2] * size];
    for (let column = 0; column < size; column++) {
      const x = slope * (heights[start + places[column]] - heights[start + places[column + 2]]);
      const y = slope * (heights[after + column] - heights[before + column]);
      const scale = 127.49 / Math.sqrt(x * x + y * y + 1);
      map[start + column] = OPAQUE | (128 + x * scale) | ((128 + y * scale) << 8) | ((128 + scale) << 16);
    }
  }
  return map;
}

function occlusionMap(surface: Surface, relief: Relief, strength: number): Int32Array {
  const { size, heights, finish } = surface;
  const radius = Math.max(1, Math.round((relief.hollowWidth * size) / 2));
  const [once, around] = [new Float32Array(size * size), new Float32Array(size * size)];
  blur(surface, heights, once, radius);
  blur(surface, once, around, radius);
  const map = new Int32Array(once.buffer);
  const perDepth = 0.5 / relief.hollowDepth;
  for (let at = 0; at < map.length; at++) {
    const under = around[at] - heights[at];
    const light = finish[4 * at + 2] / (1 + (under + Math.abs(under)) * perDepth);
    map[at] = grey(255 + (light - 255) * strength);
  }
  return map;
}

function heightMap({ heights }: Surface, strength: number): { map: Int32Array; depth: number } {
  let low = heights[0];
  let high = low;
  for (let at = 0; at < heights.length; at++) {
    if (heights[at] < low) low = heights[at];
    if (heights[at] > high) high = heights[at];
  }
  const map = new Int32Array(heights.length);
  const [middle, scale] = [(low + high) / 2, high > low ? (255 * strength) / (high - low) : 0];
  for (let at = 0; at < map.length; at++) map[at] = grey(127.5 + (heights[at] - middle) * scale);
  return { map, depth: high - low };
}

/** One of the surface's finishes, stretched to lie between two values. */
function finishMap({ finish }: Surface, channel: number, from: number, to: number): Int32Array {
  const greys = Int32Array.from({ length: 256 }, (_, byte) => grey(255 * from + (to - from) * byte));
  const map = new Int32Array(finish.length / 4);
  for (let at = 0; at < map.length; at++) map[at] = greys[finish[4 * at + channel]];
  return map;
}

/** Repeats texels, without blending them. */
function enlarged(map: Int32Array, side: number, size: number): Uint8Array {
  if (side === size) return new Uint8Array(map.buffer);
  const places = Int32Array.from({ length: size }, (_, at) => Math.floor((at * side) / size));
  const large = new Int32Array(size * size);
  for (let row = 0; row < size; row++)
    for (let column = 0; column < size; column++)
      large[row * size + column] = map[places[row] * side + places[column]];
  return new Uint8Array(large.buffer);
}

export function mapsOf(surface: Surface, relief: Relief, options: SharedOptions): BakedMaterial {
  const { size } = options;
  const bytesOf = (map: Int32Array) => enlarged(map, surface.size, size);
  const { map: height, depth } = heightMap(surface, options.heightStrength);
  return {
    size,
    albedo: bytesOf(new Int32Array(surface.albedo.buffer)),
    normal: bytesOf(normalMap(surface, options.normalStrength)),
    roughness: bytesOf(finishMap(surface, 0, options.minRoughness, options.maxRoughness)),
    metallic: bytesOf(finishMap(surface, 1, 0, options.metallic)),
    height: bytesOf(height),
    occlusion: bytesOf(occlusionMap(surface, relief, options.occlusionStrength)),
    depth,
    ...(relief.isCutOut && { isCutOut: true, isTwoSided: true }),
  };
}
