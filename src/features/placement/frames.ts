/** Where points stand and how they are turned, in three dimensions. */
import { along, toUnit, type Vec3 } from "../../base/geometry.js";
import { angleOf, cosine, sine } from "../../base/portable.js";
import { axesOf, type Rotation } from "../../base/solids.js";
import type { Ground } from "../../ground/ground.js";
import type { Terrain } from "../../terrain/terrain.js";
import { rotationOf } from "../scatter/generated-stand.js";
import type { Points } from "../scatter/points.js";
import { Scatter } from "../scatter/scatter.js";
import { withHeights } from "../scatter/survey.js";

export const ZERO: Vec3 = { x: 0, y: 0, z: 0 };
/** A face whose normal points further down than this is a roof. */
export const ROOF = -0.5;

/** With this feature, every world has it. */
export function uneditedOf(terrain: Terrain): Ground {
  return Scatter.of(terrain).unedited as Ground;
}

/** The height of each root. It surveys the ground only if some point stands on that. */
export function* rootsOf(
  terrain: Terrain,
  input: Points,
): Generator<undefined, { points: Points; roots: Float64Array }> {
  const own = input.read("y");
  const points = own.some(Number.isNaN) ? yield* withHeights(terrain, input) : input;
  const [ground, lift] = [points.read("height"), points.read("lift")];
  return { points, roots: own.map((y, at) => (Number.isNaN(y) ? ground[at] : y) + lift[at]) };
}

/** The second, and then the first. */
export function compose(a: Rotation, b: Rotation): Rotation {
  return {
    x: a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
    y: a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
    z: a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
    w: a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
  };
}

export function rotate(rotation: Rotation, { x, y, z }: Vec3): Vec3 {
  const [right, up, forward] = axesOf(rotation);
  return along(along(along(ZERO, right, x), up, y), forward, z);
}

/** By a point's scale, and its width over its height. */
export function stretched({ x, y, z }: Vec3, scale: number, width: number): Vec3 {
  return { x: x * scale * width, y: y * scale, z: z * scale * width };
}

/** As a Babylon mesh's `rotation`: about z, then x, then y. */
export function fromAngles(angles: Vec3): Rotation {
  const about = (axis: keyof Vec3): Rotation => ({
    ...ZERO,
    [axis]: sine(angles[axis] / 2),
    w: cosine(angles[axis] / 2),
  });
  return compose(about("y"), compose(about("x"), about("z")));
}

/** A copy of the columns that turn some points. */
export class Turns {
  readonly columns: Record<"yaw" | "leanX" | "leanY" | "leanZ", Float64Array>;

  constructor(points: Points) {
    const [yaw, leanX, leanY, leanZ] = ["yaw", "leanX", "leanY", "leanZ"].map((name) =>
      points.read(name).slice(),
    );
    this.columns = { yaw, leanX, leanY, leanZ };
  }

  get(at: number): Rotation {
    const { yaw, leanX, leanY, leanZ } = this.columns;
    return rotationOf(sine(yaw[at] / 2), cosine(yaw[at] / 2), leanX[at], leanZ[at], leanY[at]);
  }

  set(at: number, rotation: Rotation): void {
    const { yaw, leanX, leanY, leanZ } = this.columns;
    this.#lean(at, axesOf(rotation)[1]);
    const swing = rotationOf(0, 1, leanX[at], leanZ[at], leanY[at]);
    const twist = compose({ ...swing, w: -swing.w }, rotation);
    yaw[at] = 2 * angleOf(-twist.y, -twist.w);
  }

  /** At an amount of 0 it stands upright, or hangs straight down from a roof. */
  align(at: number, normal: Vec3, amount: number): void {
    const plumb = { ...ZERO, y: (normal.y < ROOF ? -1 : 1) * (1 - amount) };
    this.#lean(at, toUnit(along(plumb, normal, amount)));
  }

  #lean(at: number, { x, y, z }: Vec3): void {
    const { leanX, leanY, leanZ } = this.columns;
    // Straight down, no way of turning over is the shortest.
    const isDown = y < 0 && x * x + z * z < 1e-12;
    [leanX[at], leanY[at], leanZ[at]] = isDown ? [0, -1, 1e-9] : [x, y, z];
  }
}

/** A point on a face. */
export interface Spot {
  readonly y: number;
  readonly normal: Vec3;
}

/** Puts each point that has a spot there, and leans it by that amount. */
export function onSpots(points: Points, spots: readonly (Spot | undefined)[], amount: number): Points {
  const turns = new Turns(points);
  const [y, lift, normalX, normalY, normalZ] = ["y", "lift", "normalX", "normalY", "normalZ"].map((name) =>
    points.read(name).slice(),
  );
  spots.forEach((spot, at) => {
    if (!spot) return;
    const { normal } = spot;
    [y[at], lift[at], normalX[at], normalY[at], normalZ[at]] = [spot.y, 0, normal.x, normal.y, normal.z];
    if (amount > 0 || normal.y < ROOF) turns.align(at, normal, amount);
  });
  return points.with({ ...turns.columns, y, lift, normalX, normalY, normalZ });
}
