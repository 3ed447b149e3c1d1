/** A crater: a bowl dug square to the ground, a rim thrown up around it, and a scorch mark. */
import { along, growArea, growBox, lengthOf, toUnit, type Vec3 } from "../../base/geometry.js";
import { mixHash } from "../../base/hash.js";
import { Noise3 } from "../../base/noise3.js";
import { cubeRoot, smoothStep } from "../../base/portable.js";
import { Capsule, type Solid } from "../../base/solids.js";
import { directions } from "../escape.js";
import type { Ground } from "../ground.js";
import { materialAt } from "../materials.js";
import { dig } from "./dig.js";
import { paint } from "./paint.js";
import { Sculpture } from "./sculpt.js";

/** The energy that makes a crater of radius 1 m in ground of hardness 1. */
const JOULES_PER_CUBIC_METRE = 5000;

/** These are shares of the radius. */
const DEPTH = 0.5;
const RIM_HEIGHT = 0.13;
const RIM_END = 1.7;
const SCORCH_REACH = 0.55;
/** How far a slanting blow tips the bowl. */
const SLANT = 0.35;

/** 0 in unbreakable ground. */
export function craterRadius(ground: Ground, center: Vec3, energy: number): number {
  const { hardness, unbreakable } = ground.terrain.recipe.materials[materialAt(ground, center)];
  return unbreakable ? 0 : cubeRoot(energy / (JOULES_PER_CUBIC_METRE * hardness));
}

/** Toward the air around a point. Undefined where that lies on no side more than another: deep in rock, or in the sky. */
function findOutward(ground: Ground, center: Vec3, radius: number): Vec3 | undefined {
  let sum = { x: 0, y: 0, z: 0 };
  for (const direction of directions()) {
    for (const reach of [0.5, 1])
      if (!ground.isSolid(along(center, direction, reach * radius))) sum = along(sum, direction, 1);
  }
  return lengthOf(sum.x, sum.y, sum.z) > 1e-6 ? toUnit(sum) : undefined;
}

/** The ball around the centre, less what lies under a shallow bowl. The ball spares the far wall of a tunnel. */
function bowlOf(center: Vec3, outward: Vec3, radius: number, margin = 0): Solid {
  const curve = (radius * (1 + DEPTH * DEPTH)) / (2 * DEPTH);
  const middle = along(center, outward, curve - DEPTH * radius);
  const [ball, bowl] = [new Capsule(center, center, 1.1 * radius), new Capsule(middle, middle, curve)];
  return {
    bounds: growBox(ball.bounds, margin),
    distance: (x, y, z) => Math.max(ball.distance(x, y, z), bowl.distance(x, y, z)) - margin,
  };
}

/** Raises a ring of the topmost surface, as far as that passes near the centre. */
function throwUpRim(ground: Ground, center: Vec3, radius: number): Ground {
  const { cellSize } = ground;
  const rim = new Sculpture(ground, {
    targetsIn: () => (x, z, height) => {
      const distance = lengthOf(x * cellSize - center.x, height - center.y, z * cellSize - center.z) / radius;
      const profile =
        distance < 1 ? smoothStep(3 * distance - 2) : smoothStep((RIM_END - distance) / (RIM_END - 1));
      return height + RIM_HEIGHT * radius * profile;
    },
  });
  const area = { minX: center.x, minZ: center.z, maxX: center.x, maxZ: center.z };
  return rim.pass(ground, growArea(area, RIM_END * radius), () => 1);
}

/** Swells a solid by up to `reach`, unevenly from one direction to the next. */
function withStreaks(solid: Solid, center: Vec3, reach: number): Solid {
  const key = [center.x, center.y, center.z].reduce((hash, part) => mixHash(hash, Math.floor(part * 16)), 0);
  const noise = new Noise3({ wavelength: 0.25, amplitude: 0.9, octaves: 1 }, key);
  return {
    bounds: growBox(solid.bounds, reach),
    distance(x, y, z) {
      const distance = solid.distance(x, y, z);
      if (distance <= 0 || distance > reach) return distance <= 0 ? distance : distance - reach;
      const toward = toUnit({ x: x - center.x, y: y - center.y, z: z - center.z });
      return distance - reach * smoothStep(0.35 + noise.at(toward.x, toward.y, toward.z));
    },
  };
}

export interface Blow {
  readonly center: Vec3;
  readonly radius: number;
  readonly direction?: Vec3 | undefined;
  /** The material that the crater is lined with. */
  readonly scorch?: number | undefined;
}

export function strike(start: Ground, { center, radius, direction, scorch }: Blow): Ground {
  let outward = findOutward(start, center, radius);
  if (outward && direction) outward = toUnit(along(outward, toUnit(direction), -SLANT));
  const shape = (margin: number): Solid =>
    outward ? bowlOf(center, outward, radius, margin) : new Capsule(center, center, radius + margin);

  // A rim needs something to have been thrown out.
  const floor = outward && along(center, outward, -DEPTH * radius);
  const breaksGround = floor && start.isSolid(floor) && craterRadius(start, center, 1) > 0;
  const rimmed = breaksGround ? throwUpRim(start, center, radius) : start;
  const ground = dig(rimmed, rimmed, shape(0));
  if (scorch === undefined) return ground;
  const least = 1.2 * start.cellSize;
  return paint(ground, withStreaks(shape(least), center, SCORCH_REACH * radius), scorch);
}
