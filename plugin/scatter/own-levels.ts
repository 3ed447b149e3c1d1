/** Makes levels of detail for a game's tree. Only a game whose tree needs them downloads this. */
import { DEFAULT_GROUP } from "../../src/base/mesh-geometry.js";
import { gather } from "../../src/generators/deform/mesh-arrays.js";
import type { Reduction } from "../../src/generators/simplifying/rebuild.js";
import { makeLevelsInWorker } from "../../src/jobs/generators/simplifier-thread.js";
import { createModel, type Model, type Part } from "./model.js";

/** A level keeps a share of the triangles, or the most if that is less. Its error, a share of the height, is a few pixels where it starts. */
const LEVELS = [
  { share: 0.35, most: 6000, error: 0.006 },
  { share: 0.1, most: 1500, error: 0.015 },
];

/** Whatever the material, many small loose sheets on a tree are its leaves. */
const SETTINGS = {
  aggressiveness: 0.8,
  lockBorders: false,
  lockSeams: false,
  lockFolds: false,
  curvature: 0.02,
  linkDistance: 0,
  cards: [DEFAULT_GROUP],
};

function partOf(whole: Part, { mesh: { positions, normals, uvs, indices }, sources }: Reduction): Part {
  const pick = (values: Float32Array): Float32Array =>
    gather(values, (3 * values.length) / whole.positions.length, sources);
  const extras = Object.entries(whole.extras ?? {}).map(([kind, values]) => [kind, pick(values)] as const);
  const picked = { colors: pick(whole.colors), sway: pick(whole.sway), extras: Object.fromEntries(extras) };
  return { ...whole, ...picked, positions, normals, uvs, indices };
}

export async function withLevels(model: Model, triangles: number): Promise<Model> {
  const [finest] = model.lods;
  const levels = LEVELS.map(({ share, most, error }) => ({
    ratio: Math.min(share, most / triangles),
    maxError: error * model.height,
  }));
  const lods: Part[][] = levels.map(() => []);
  for (const part of finest) {
    const { positions, normals, uvs, colors } = part;
    const mesh = {
      origin: { x: 0, y: 0, z: 0 },
      positions,
      normals,
      uvs,
      colors,
      indices: new Uint32Array(part.indices),
    };
    for (const [level, made] of (await makeLevelsInWorker({ mesh, settings: SETTINGS, levels })).entries())
      if (made.sources.length > 0) lods[level].push(partOf(part, made));
  }
  return createModel(model.asset, [finest, ...lods]);
}
