/** Worlds with scatter that several tests share. */
import { LAYERED, ROUGH } from "./worlds.js";

export const square = (x, z, side) => ({ minX: x, minZ: z, maxX: x + side, maxZ: z + side });
export const byId = (items) => items.toSorted((a, b) => (a.id < b.id ? -1 : 1));
export const idsOf = (items) => items.map(({ id }) => id).sort();
export const apart = (a, b) => Math.hypot(a.x - b.x, a.z - b.z);

/** One layer of each kind: trees, solid props, cover, and things that are not drawn. */
export const WOODED = {
  ...ROUGH,
  materials: LAYERED.materials,
  underground: LAYERED.underground.slice(0, 2),
  scatter: [
    { name: "trees", asset: { broadleaf: 3, conifer: 1 }, spacing: 6, scale: [0.8, 1.2] },
    { name: "rocks", asset: "rock", spacing: 3, density: 0.01, avoid: { trees: 2.5 }, align: 1 },
    { name: "grass", density: 1, materials: ["grass"] },
    { name: "chests", spacing: 15, range: 40 },
  ],
};

/** The same on level ground. */
export const ORCHARD = { ...WOODED, terrain: [] };
