/** A chunk blends eight materials. In a world with more it keeps the heaviest, and each other joins the one most like it. */
import { asWords } from "../../base/bytes.js";
import { MATERIALS_PER_TEXEL, type ResolvedMaterial } from "../../terrain/materials.js";
import { CHUNK_VERTICES, PALETTE_GROUPS, PALETTE_SIZE, SPLAT_SIDE } from "./chunk-layout.js";

const TEXELS = SPLAT_SIDE * SPLAT_SIDE;
/** A vertex of a cut face stands for about one cell, which has this many texels. */
const TEXELS_PER_VERTEX = 4;

/** Weights in words of four: those of group `g` at place `p` are in `words[g * groupStride + p * placeStride]`. */
interface WeightTable {
  readonly words: Uint32Array;
  readonly places: number;
  readonly groupStride: number;
  readonly placeStride: number;
}

function tally({ words, places, groupStride, placeStride }: WeightTable, group: number): number[] {
  let [first, second, third, fourth] = [0, 0, 0, 0];
  for (let place = 0, at = group * groupStride; place < places; place++, at += placeStride) {
    const word = words[at] | 0;
    if (word === 0) continue;
    first += word & 0xff;
    second += (word >> 8) & 0xff;
    third += (word >> 16) & 0xff;
    fourth += word >>> 24;
  }
  return [first, second, third, fourth];
}

/** Adds a material to its slot. No byte overflows, since all weights of a place sum to 255 at most. */
function addToSlots(from: WeightTable, material: number, to: WeightTable, slots: Uint8Array): void {
  const { words, places, placeStride } = from;
  const slot = slots[material];
  const [shift, target] = [8 * (material % MATERIALS_PER_TEXEL), to.words];
  const [back, step] = [8 * (slot % MATERIALS_PER_TEXEL), to.placeStride];
  let source = Math.floor(material / MATERIALS_PER_TEXEL) * from.groupStride;
  let at = Math.floor(slot / MATERIALS_PER_TEXEL) * to.groupStride;
  for (let place = 0; place < places; place++, source += placeStride, at += step)
    target[at] += ((words[source] >>> shift) & 0xff) << back;
}

function colorDistance(a: ResolvedMaterial, b: ResolvedMaterial): number {
  const part = ({ color }: ResolvedMaterial, at: number): number => parseInt(color.slice(at, at + 2), 16);
  return [1, 3, 5].reduce((sum, at) => sum + Math.abs(part(a, at) - part(b, at)), 0);
}

function slotFor(materials: readonly ResolvedMaterial[], palette: number[], material: number): number {
  if (palette.includes(material)) return palette.indexOf(material);
  const distances = palette.map((kept) => colorDistance(materials[kept], materials[material]));
  return distances.indexOf(Math.min(...distances));
}

function mapTable(splat: Uint32Array): WeightTable {
  return { words: splat.subarray(TEXELS), places: TEXELS, groupStride: TEXELS, placeStride: 1 };
}

/** The usual vertices have no weights of their own. */
function vertexTable(weights: Uint8Array, groups: number): WeightTable {
  const words = asWords(weights).subarray(groups * CHUNK_VERTICES);
  return { words, places: words.length / groups, groupStride: 1, placeStride: groups };
}

interface Weighed<Volume> {
  readonly splat: Uint8Array;
  readonly volume?: Volume;
}

/** What has been worked out from one wide splat map. A dig leaves that map as it is. */
export interface MapMemory {
  totals?: number[][];
  narrowed?: { readonly slots: Uint8Array; readonly splat: Uint32Array };
}

/** Takes a chunk with a weight for every material, and writes its narrow splat map to `into`. The vertices' weights are narrowed in place. */
export function* narrowToPalette<Volume extends { readonly weights: Uint8Array }>(
  materials: readonly ResolvedMaterial[],
  { splat, volume }: Weighed<Volume>,
  into: Uint32Array,
  memory?: MapMemory,
): Generator<void, Weighed<Volume> & { palette: number[] }> {
  const groups = Math.ceil(materials.length / MATERIALS_PER_TEXEL);
  const map = mapTable(asWords(splat));
  const faces = volume && vertexTable(volume.weights, groups);
  const totals: number[] = [];
  const onMap = memory ? (memory.totals ??= []) : [];
  for (let group = 0; group < groups; group++) {
    const onFaces = faces ? tally(faces, group) : [0, 0, 0, 0];
    totals.push(
      ...(onMap[group] ??= tally(map, group)).map((total, at) => total + TEXELS_PER_VERTEX * onFaces[at]),
    );
    yield;
  }
  const present = [...materials.keys()].filter((material) => totals[material] > 0);
  const heaviest = [...present].sort((a, b) => totals[b] - totals[a] || a - b).slice(0, PALETTE_SIZE);
  const palette = present.filter((material) => heaviest.includes(material));

  const weights = new Uint8Array(((volume?.weights.length ?? 0) / groups) * PALETTE_GROUPS);
  const slots = new Uint8Array(materials.length);
  for (const material of present) slots[material] = slotFor(materials, palette, material);
  const earlier = memory?.narrowed;
  const known = earlier?.slots.every((slot, material) => slot === slots[material]) && earlier.splat;
  if (known) into.set(known);
  else into.fill(0, TEXELS).set(asWords(splat).subarray(0, TEXELS));
  for (const material of present) {
    if (!known) addToSlots(map, material, mapTable(into), slots);
    if (faces) addToSlots(faces, material, vertexTable(weights, PALETTE_GROUPS), slots);
    yield;
  }
  if (memory && !known) memory.narrowed = { slots, splat: into.slice() };
  volume?.weights.set(weights);
  const narrow = new Uint8Array(into.buffer, into.byteOffset, into.byteLength);
  return {
    palette,
    splat: narrow,
    ...(volume && { volume: { ...volume, weights: volume.weights.subarray(0, weights.length) } }),
  };
}
