/** What one stamp does to the ground. */
import { smoothStep } from "../../math/portable.js";
import { findMap, readPlacedMap, type Sources } from "../placed-maps.js";
import type { Stamp } from "./placing.js";
import type { StampChoice } from "./schema.js";

/** From 0 to 1, or a little below 0. `u` and `v` run from -1 to 1 over the stamp, and `r` from 0 in its middle to 1 on its outline. */
type Profile = (r: number, u: number, v: number) => number;

const SHAPES: Record<StampChoice["shape"], Profile> = {
  hill: (r) => (1 - r * r) * (1 - r * r) * (1 - r * r),
  peak: (r) => (1 - r) * (1 - r),
  // A level top, a cliff, and an apron of scree.
  mesa: (r) => 0.55 * smoothStep((0.6 - r) / 0.1) + 0.45 * Math.min(4 * (1 - r) * (1 - r), 1),
  // Its rim is a quarter as high as its bowl is deep.
  crater: (r) => (r < 0.6 ? 1.25 * (r / 0.6) * (r / 0.6) - 1 : 0.25 * ((1 - r) / 0.4) * ((1 - r) / 0.4)),
  // A long back, and a slip face between two horns, which point toward +v.
  dune: (r, u, v) => (1 - r * r) * (1 - r * r) * Math.min(1, Math.max(0.75 - 2.2 * (v - 0.9 * u * u), 0)),
  flat: () => 1,
};

/** The height that a stamp makes of another in full. */
const MODES: Record<StampChoice["mode"], (height: number, stamp: Stamp, profile: number) => number> = {
  add: (height, stamp, profile) => height + stamp.height * profile,
  subtract: (height, stamp, profile) => height - stamp.height * profile,
  raise: (height, stamp, profile) => Math.max(height, stamp.ground + stamp.height * profile),
  lower: (height, stamp, profile) => Math.min(height, stamp.ground - stamp.height * profile),
  set: (_, stamp, profile) => stamp.ground + stamp.height * profile,
  blend: (height, stamp, profile) => height + Math.max(profile, 0) * (stamp.ground + stamp.height - height),
};

const UNIT_SQUARE = { minX: -1, minZ: -1, maxX: 1, maxZ: 1 };

/** The height that a stamp makes of another, that far from its middle along x and z. */
export type StampPen = (stamp: Stamp, height: number, dx: number, dz: number) => number;

export function createPen({ shape, source, mode, falloff }: StampChoice, sources: Sources): StampPen {
  const map = source === undefined ? undefined : { ...findMap(sources, source), area: UNIT_SQUARE };
  const profileAt: Profile = map
    ? (_, u, v) => (readPlacedMap(map, u, v) - map.min) / (map.max - map.min || 1)
    : SHAPES[shape];
  const apply = MODES[mode];
  return (stamp, height, dx, dz) => {
    const u = (dx * stamp.cos - dz * stamp.sin) / stamp.radius;
    const v = (dx * stamp.sin + dz * stamp.cos) / (stamp.radius * stamp.narrowing);
    const square = u * u + v * v;
    if (square >= 1) return height;
    const r = Math.sqrt(square);
    return height + smoothStep((1 - r) / falloff) * (apply(height, stamp, profileAt(r, u, v)) - height);
  };
}
