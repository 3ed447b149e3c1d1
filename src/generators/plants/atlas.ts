/** Paints the one texture that all plants share. It is nearly grey: colour comes from the vertices. */
import { createRandom } from "../vector.js";
import { ATLAS_SIDE, MARGIN, REGIONS, type Region } from "./regions.js";
import type { PlantImage } from "./shape.js";
import {
  blooms,
  fernFrond,
  grass,
  leafClump,
  leafSpray,
  needleBough,
  needleSpray,
  palmFrond,
  stalks,
  type Stroke,
} from "./strokes.js";
import { BARK_PERIOD, createNoise, furrowedBark, ringedBark, scalyBark, stone } from "./surfaces.js";

/** `ATLAS_ALBEDO` as an sRGB byte. */
const GREY = 178;
const ROW_BYTES = ATLAS_SIDE * 4;
/** About a tenth of a millisecond of painting. */
const TEXELS_PER_STEP = 2000;

const SOLIDS = { furrowedBark, scalyBark, ringedBark, stone };
const CUT_OUTS = {
  leafSpray,
  leafClump,
  needleSpray,
  needleBough,
  palmFrond,
  fernFrond,
  grass,
  stalks,
  blooms,
};

function paintRow(texels: Uint8ClampedArray, region: Region, y: number, toneAt: (x: number) => number) {
  const start = (region.top + y) * ROW_BYTES + region.left * 4;
  for (let x = 0, index = start; x < region.width; x++, index += 4) {
    const tone = toneAt(x);
    // Hollows are browner, and what stands out has weathered to grey.
    texels[index] = GREY * (0.04 + 0.96 * tone);
    texels[index + 1] = GREY * tone;
    texels[index + 2] = GREY * (1.08 * tone - 0.08);
    texels[index + 3] = 255;
  }
  if (region.height === ATLAS_SIDE) {
    texels.copyWithin(start + BARK_PERIOD * ROW_BYTES, start, start + region.width * 4);
  }
}

/** Walks along whichever axis the stroke follows more closely, and fills a span across it at each texel. */
function paintStroke(texels: Uint8ClampedArray, region: Region, stroke: Stroke) {
  const { length, isLeaf, curl, tone, warmth } = stroke;
  const runX = Math.sin(stroke.angle) * length;
  const runY = Math.cos(stroke.angle) * length;
  const isSteep = Math.abs(runY) > Math.abs(runX);
  const start = isSteep ? stroke.y : stroke.x;
  const run = isSteep ? runY : runX;
  const sideStart = isSteep ? stroke.x : stroke.y;
  const sideRun = isSteep ? runX : runY;
  const stride = isSteep ? ROW_BYTES : 4;
  const sideStride = isSteep ? 4 : ROW_BYTES;
  const end = Math.min(Math.max(start, start + run), (isSteep ? region.height : region.width) - MARGIN - 2);
  const sideEnd = (isSteep ? region.width : region.height) - MARGIN - 2;
  const corner = region.top * ROW_BYTES + region.left * 4;
  const widest = (stroke.width * length) / Math.abs(2 * run);

  for (let step = Math.ceil(Math.max(Math.min(start, start + run), MARGIN - 2)); step < end; step++) {
    const share = (step - start) / run;
    const half = widest * (isLeaf ? 2.6 * Math.sqrt(Math.abs(share)) * (1 - share) : 1 - 0.9 * share * share);
    const middle = sideStart + (sideRun + curl * share) * share;
    const last = Math.min(middle + half + 1, sideEnd);
    for (let side = Math.ceil(Math.max(middle - half - 1, MARGIN + 1)); side < last; side++) {
      const index = corner + step * stride + side * sideStride;
      const alpha = Math.min(128 + 160 * (half - Math.abs(side - middle)), 255);
      const under = texels[index + 3];
      if (alpha > under) texels[index + 3] = alpha;
      else if (alpha < 128) continue;
      // A leaf is folded along its midrib, so one half is the brighter.
      const shade = GREY * tone * (side < middle ? 0.9 : 1) * (0.98 + 0.14 * share);
      texels[index] = shade * (1 + warmth);
      texels[index + 1] = shade * (1 - 0.2 * warmth);
      texels[index + 2] = shade * (1 - 1.2 * warmth);
    }
  }
}

export function* paintAtlas(): Generator<void, PlantImage> {
  const texels = new Uint8ClampedArray(ATLAS_SIDE * ROW_BYTES);
  // Clear texels have the mean colour, so that mipmaps grow no dark or bright fringe.
  for (let index = 0; index < ROW_BYTES; index++) texels[index] = index % 4 < 3 ? GREY : 0;
  for (let row = 1; row < ATLAS_SIDE; row++) {
    texels.copyWithin(row * ROW_BYTES, 0, ROW_BYTES);
    if (row % 32 === 0) yield;
  }

  const noise = createNoise(createRandom(0, "surfaces"));
  for (const [name, surface] of Object.entries(SOLIDS)) {
    const region = REGIONS[name as keyof typeof SOLIDS];
    for (let y = 0; y < Math.min(region.height, BARK_PERIOD); y++) {
      paintRow(texels, region, y, (x) => surface(noise, x, y));
      yield;
    }
  }

  let painted = 0;
  for (const [name, picture] of Object.entries(CUT_OUTS)) {
    const region = REGIONS[name as keyof typeof CUT_OUTS];
    for (const stroke of picture(region, createRandom(0, name))) {
      paintStroke(texels, region, stroke);
      painted += 40 + stroke.length * (stroke.width + 2);
      if (painted < TEXELS_PER_STEP) continue;
      painted = 0;
      yield;
    }
  }
  return { side: ATLAS_SIDE, texels: new Uint8Array(texels.buffer) };
}
