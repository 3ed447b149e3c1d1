/** Loose cards along the twigs, each with the picture of a leafy spray. There may be very many, so no vectors are made. */
import { lengthOf } from "../../../base/geometry.js";
import { mixHash, streamKey } from "../../../base/hash.js";
import { STRIDE, type PlantBuilder } from "../../plants/builder.js";
import { ATLAS_ALBEDO, ATLAS_SIDE, MARGIN, REGIONS } from "../../plants/regions.js";
import { lightIn, type Branch, type Leaves, type Tree } from "../../plants/tree.js";
import { lerp } from "../../vector.js";

export const CARDS_PER_TUFT = 13;
/** A coarser level keeps one card in this many, and enlarges it by that much. */
const THINNING = 3;
const ENLARGING = 1.5;
/** Of a usual limb. */
const WOOD_VERTICES = 20;
const CARDS_PER_STEP = 128;
/** Each card takes this many random numbers. */
const DRAWS = 10;

const place = { x: 0.5, y: 0.5, z: 0.5 };

/** `chance` has numbers from -1 to 1. */
function addCard(
  mesh: PlantBuilder,
  { habit, color }: Tree,
  { points }: Branch,
  chance: Float64Array,
  gain: number,
) {
  const along = lerp(habit.foliageStart, 1, 0.5 + 0.5 * chance[0]) * (points.length - 1);
  const joint = Math.min(Math.floor(along), points.length - 2);
  const from = points[joint];
  const to = points[joint + 1];
  const x = (place.x = lerp(from.x, to.x, along - joint));
  const y = (place.y = lerp(from.y, to.y, along - joint));
  const z = (place.z = lerp(from.z, to.z, along - joint));
  const rise = y - habit.crownStart;

  // Outward from the foot of the crown. The card points more or less that way, and faces more or less the sky.
  const distance = lengthOf(x, rise, z) + 1e-9;
  const outX = x / distance;
  const outY = rise / distance;
  const outZ = z / distance;
  const headX = chance[2] + 0.6 * outX;
  const headY = chance[3] + 0.5 * outY;
  const headZ = chance[4] + 0.6 * outZ;
  const faceX = chance[5] + 0.5 * outX;
  const faceY = chance[6] + 0.5 * outY + 0.5;
  const faceZ = chance[7] + 0.5 * outZ;
  const sideX = headY * faceZ - headZ * faceY;
  const sideY = headZ * faceX - headX * faceZ;
  const sideZ = headX * faceY - headY * faceX;
  const length = habit.leafSize * habit.crownRadius * (1 + 0.15 * chance[8]);
  const perHead = 1 / (lengthOf(headX, headY, headZ) + 1e-9);
  const perSide = 1 / (lengthOf(sideX, sideY, sideZ) + 1e-9);
  const light = (lightIn(habit, place) * (1 + 0.15 * chance[9])) / ATLAS_ALBEDO;
  const warmth = 0.03 + 0.12 * chance[1];

  const { left, top, width, height } = REGIONS.leafSpray;
  const first = mesh.reserve(4);
  const { vertices } = mesh;
  for (let corner = 0, at = STRIDE * first; corner < 4; corner++, at += STRIDE) {
    const v = corner >> 1;
    const u = (corner & 1) ^ v;
    const ahead = (0.5 + (v - 0.5) * gain) * perHead;
    const aside = (u - 0.5) * gain * perSide;
    const offsetX = ahead * headX + aside * sideX;
    const offsetY = ahead * headY + aside * sideY;
    const offsetZ = ahead * headZ + aside * sideZ;
    const shade = light * (0.95 + 0.2 * v);
    vertices[at] = x + length * offsetX;
    vertices[at + 1] = y + length * offsetY;
    vertices[at + 2] = z + length * offsetZ;
    vertices[at + 3] = outX + 0.55 * offsetX;
    vertices[at + 4] = outY + 0.55 * offsetY + 0.55;
    vertices[at + 5] = outZ + 0.55 * offsetZ;
    vertices[at + 6] = color.x * shade * (1 + warmth);
    vertices[at + 7] = color.y * shade;
    vertices[at + 8] = color.z * shade * (1 - warmth);
    vertices[at + 9] = (left + MARGIN + u * (width - 2 * MARGIN)) / ATLAS_SIDE;
    vertices[at + 10] = (top + MARGIN + v * (height - 2 * MARGIN)) / ATLAS_SIDE;
    vertices[at + 11] = 1;
    if (vertices[at + 1] > mesh.top) mesh.top = vertices[at + 1];
  }
  mesh.quad(first, first + 1, first + 2, first + 3);
}

export const cards: Leaves = function* (mesh, tree, lod) {
  const { habit, shape } = tree;
  const twigs = tree.limbs.filter(({ isTwig }) => isTwig);
  const count = CARDS_PER_TUFT * habit.tufts * habit.leafDensity;
  const key = streamKey(shape.seed, "cards");
  const chance = new Float64Array(DRAWS);
  const [stride, gain] = [THINNING ** lod, ENLARGING ** lod];
  // The mesh is still empty. One array with room for the wood too spares it the copies of growing.
  mesh.vertices = new Float32Array(
    STRIDE * Math.ceil((4 * count) / stride + WOOD_VERTICES * tree.limbs.length),
  );
  const addCards = (start: number, end: number) => {
    for (let index = start; index < end; index += stride) {
      // Each hash gives three numbers of ten bits.
      for (let draw = 0, hash = 0; draw < DRAWS; draw++, hash >>= 10) {
        if (draw % 3 === 0) hash = mixHash(key, DRAWS * index + draw);
        chance[draw] = ((hash & 1023) + 0.5) / 512 - 1;
      }
      addCard(mesh, tree, twigs[Math.floor((index / count) * twigs.length)], chance, gain);
    }
  };
  for (let start = 0; start < count; start += stride * CARDS_PER_STEP)
    yield addCards(start, Math.min(start + stride * CARDS_PER_STEP, count));
};
