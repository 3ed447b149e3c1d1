/** What sculpting and paint do to a chunk's heights and its splat map. */
import { heightInCell } from "../../ground/cell.js";
import { HEIGHT_STEPS_PER_METRE } from "../../base/geometry.js";
import { TOPSOIL } from "../../terrain/geology.js";
import { MATERIALS_PER_TEXEL } from "../../terrain/materials.js";
import type { Terrain } from "../../terrain/terrain.js";
import { SPLAT_SIDE } from "./chunk-layout.js";
import { SAMPLE_SIDE, SAMPLE_STRIDE, sampleIndex, type ChunkSamples } from "./chunk-samples.js";
import { CHUNK_MARGIN, planeOf, type Snapshot } from "./snapshot.js";

const ROWS_PER_STEP = 32;

/** For each of a chunk's samples, how far sculpting has moved it, in metres. */
export function spreadOffsets(offsets: Int32Array, level: number): Float32Array {
  const { side, perCell } = planeOf(level);
  const lifts = new Float32Array(SAMPLE_SIDE * SAMPLE_STRIDE);
  const corners = { h00: 0, h10: 0, h01: 0, h11: 0 };
  for (let row = -1; row < SAMPLE_SIDE - 1; row++) {
    const z = (row / 2 + CHUNK_MARGIN) * perCell;
    for (let column = -1; column < SAMPLE_SIDE - 1; column++) {
      const x = (column / 2 + CHUNK_MARGIN) * perCell;
      const [at, right, down] = [Math.floor(z) * side + Math.floor(x), x % 1 ? 1 : 0, z % 1 ? side : 0];
      corners.h00 = offsets[at];
      corners.h10 = offsets[at + right];
      corners.h01 = offsets[at + down];
      corners.h11 = offsets[at + right + down];
      lifts[sampleIndex(column, row)] = heightInCell(corners, x % 1, z % 1) / HEIGHT_STEPS_PER_METRE;
    }
  }
  return lifts;
}

/** Between the finest chunks' lattice points, sculpted ground keeps none of the generated bumps: flat is flat. */
export function applyLifts({ heights }: ChunkSamples, lifts: Float32Array, level: number): void {
  for (let at = 0; at < lifts.length; at++) heights[at] += lifts[at];
  if (level > 0) return;
  for (let row = 0; row < SAMPLE_SIDE - 1; row++) {
    for (let column = 0; column < SAMPLE_SIDE - 1; column++) {
      const at = sampleIndex(column, row);
      if (((column | row) & 1) === 0 || lifts[at] === 0) continue;
      const [across, down] = [column & 1, (row & 1) * SAMPLE_STRIDE];
      heights[at] = (heights[at - across + down] + heights[at + across - down]) / 2;
    }
  }
}

/** Gives a texel's share of weight to one material, and keeps their sum. */
function blendTexel(splat: Uint8Array, texel: number, groups: number, material: number, share: number): void {
  const byteOf = (index: number): number =>
    4 * ((1 + Math.floor(index / MATERIALS_PER_TEXEL)) * SPLAT_SIDE * SPLAT_SIDE + texel) +
    (index % MATERIALS_PER_TEXEL);
  let taken = 0;
  for (let index = 0; index < groups * MATERIALS_PER_TEXEL; index++) {
    const part = Math.round(splat[byteOf(index)] * share);
    splat[byteOf(index)] -= part;
    taken += part;
  }
  splat[byteOf(material)] += taken;
}

/** Shows paint, and what sculpting has laid bare. A texel between lattice points takes from those around it. */
export function* paintSplatMap(
  terrain: Terrain,
  { samples, splat, level }: { samples: ChunkSamples; splat: Uint8Array; level: number },
  { offsets, cover }: Snapshot,
): Generator<void> {
  if (!offsets && !cover) return;
  const { side, perCell } = planeOf(level);
  const reach = level === 0 ? 1 : 0;
  const materials = new Int8Array(SPLAT_SIDE * SPLAT_SIDE).fill(TOPSOIL);
  const top = { height: 0, generated: 0, cover: 0 };
  for (let row = 0; row < SPLAT_SIDE; row += 1 + reach) {
    for (let column = 0; column < SPLAT_SIDE; column += 1 + reach) {
      const at = ((row / 2 + CHUNK_MARGIN) * side + column / 2 + CHUNK_MARGIN) * perCell;
      const offset = (offsets?.[at] ?? 0) / HEIGHT_STEPS_PER_METRE;
      top.cover = cover?.[at] ?? 0;
      if (offset >= 0 && top.cover === 0) continue;
      top.height = samples.heights[sampleIndex(column, row)];
      top.generated = top.height - offset;
      const [x, z] = [samples.x + column * samples.spacing, samples.z + row * samples.spacing];
      materials[row * SPLAT_SIDE + column] = terrain.geology.materialAt(x, top.height, z, top);
    }
    if (row % ROWS_PER_STEP === 0) yield;
  }

  for (let row = 0, texel = 0; row < SPLAT_SIDE; row++) {
    for (let column = 0; column < SPLAT_SIDE; column++, texel++) {
      const across = column & reach;
      const down = (row & reach) * SPLAT_SIDE;
      const first = materials[texel - across + down];
      const second = materials[texel + across - down];
      if (first !== TOPSOIL)
        blendTexel(splat, texel, terrain.weightGroups, first, second === TOPSOIL ? 0.5 : 1);
      if (second !== TOPSOIL && second !== first) blendTexel(splat, texel, terrain.weightGroups, second, 0.5);
    }
    if (row % ROWS_PER_STEP === 0) yield;
  }
}
