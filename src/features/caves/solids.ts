/** The shapes of a cave system: its hollows, the ledges on their walls, and the dripstones in its chambers. */
import { growBox, type Box, type Vec3 } from "../../base/geometry.js";
import { createSequence } from "../../base/hash.js";
import { Noise3 } from "../../base/noise3.js";
import { cosine, sine } from "../../base/portable.js";
import { Capsule, NO_ROTATION, type Roughness, type Solid } from "../../base/solids.js";
import type { Caves, CaveSystem } from "./layout.js";
import { Ellipsoid, unionOf } from "./shapes.js";

/** Metres from one ledge to the next. */
const BED_THICKNESS = 1.7;
/** A stalactite's width at its root over its length, and the share of them that have a stalagmite below. */
const TAPER = 0.3;
const PAIRED = 0.6;
/** A root is sought this many times the walls' roughness deep. */
const ROOT_STEPS = 4;

/** An upright cone. No column of samples meets it in two pieces, so it leaves no speck in the air. */
class Spike implements Solid {
  readonly bounds;
  readonly #tip: Vec3;
  readonly #rootY: number;

  constructor(tip: Vec3, rootY: number) {
    const radius = (TAPER / 2) * Math.abs(rootY - tip.y);
    this.#tip = tip;
    this.#rootY = rootY;
    this.bounds = {
      min: { x: tip.x - radius, y: Math.min(tip.y, rootY), z: tip.z - radius },
      max: { x: tip.x + radius, y: Math.max(tip.y, rootY), z: tip.z + radius },
    };
  }

  distance(x: number, y: number, z: number): number {
    const tip = this.#tip;
    const toward = Math.sign(this.#rootY - tip.y);
    const along = (y - tip.y) * toward;
    const aside = Math.sqrt((x - tip.x) * (x - tip.x) + (z - tip.z) * (z - tip.z));
    return Math.max(0.98 * (aside - (TAPER / 2) * along), -along, (y - this.#rootY) * toward);
  }
}

export function wallsOf({ ledges }: Caves, { passages: [{ radius }] }: CaveSystem, key: number): Roughness {
  const noise = new Noise3({ wavelength: 1.8 * radius, amplitude: 0.2 * radius, octaves: 3 }, key);
  const depth = ledges * radius;
  return {
    reach: noise.reach + depth,
    at(x, y, z) {
      const bump = noise.at(x, y, z);
      const beds = (y + bump) / BED_THICKNESS;
      return bump + depth * (4 * Math.abs(beds - Math.round(beds)) - 1);
    },
  };
}

export function capsulesOf({ passages }: CaveSystem): Solid[] {
  return passages.flatMap(({ points, radius }) =>
    points.slice(1).map((to, index) => new Capsule(points[index], to, radius)),
  );
}

export function ellipsoidsOf({ chambers }: CaveSystem): Solid[] {
  return chambers.map(({ center, size }) => new Ellipsoid(center, size, NO_ROTATION));
}

function overlaps(a: Box, b: Box): boolean {
  return (["x", "y", "z"] as const).every((axis) => a.min[axis] <= b.max[axis] && b.min[axis] <= a.max[axis]);
}

/** Each is rooted in rock, behind the roughest wall, and none stands in a passage's way. */
export function dripstonesOf(
  { stalactites }: Caves,
  system: CaveSystem,
  walls: Roughness,
  key: number,
): Solid[] {
  const random = createSequence(key);
  const [capsules, ellipsoids] = [capsulesOf(system), ellipsoidsOf(system)];
  return system.chambers.flatMap(({ center, size }, index) => {
    const around = growBox(ellipsoids[index].bounds, (ROOT_STEPS + 1) * walls.reach + (TAPER / 2) * size.y);
    const isNear = ({ bounds }: Solid): boolean => overlaps(bounds, around);
    const ways = unionOf(capsules.filter(isNear));
    const hollows = unionOf([ways, ...ellipsoids.filter(isNear)]);
    const spikes: Solid[] = [];
    const grow = (x: number, z: number, wallY: number, length: number): void => {
      let rootY = wallY;
      for (let step = 0; step < ROOT_STEPS && hollows.distance(x, rootY, z) < walls.reach; step++)
        rootY -= Math.sign(length) * walls.reach;
      const heights = [0, 0.25, 0.5, 0.75, 1].map((share) => wallY + share * length);
      const isInTheWay = heights.some((y) => ways.distance(x, y, z) < (TAPER / 2) * Math.abs(length));
      if (!isInTheWay && hollows.distance(x, rootY, z) >= walls.reach)
        spikes.push(new Spike({ x, y: wallY + length, z }, rootY));
    };
    for (let count = 0; count < stalactites; count++) {
      const [angle, share] = [2 * Math.PI * random(), 0.2 + 0.6 * Math.sqrt(random())];
      const [x, z] = [
        center.x + (share * size.x * sine(angle)) / 2,
        center.z + (share * size.z * cosine(angle)) / 2,
      ];
      const half = (size.y / 2) * Math.sqrt(1 - share * share);
      const length = half * (0.5 + 0.6 * random());
      grow(x, z, center.y + half, -length);
      if (random() < PAIRED) grow(x, z, center.y - half, 0.7 * length);
    }
    return spikes;
  });
}
