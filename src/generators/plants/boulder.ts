/** A rock's form, which its mesh and its collider share. It uses only arithmetic that is the same on every engine. */
import { dot, type Vec3 } from "../../base/geometry.js";
import { cosine, sine } from "../../base/portable.js";
import { createRandom, GOLDEN_ANGLE, unit, vector } from "../vector.js";
import type { PlantShape } from "./shape.js";

/** The point of the skin that lies in a direction from the heart, for a rock about 1 high. */
export type Boulder = (direction: Vec3) => Vec3;

const FACETS = 14;
/** The heart's height. The rock goes on below the ground. */
const HEART = 0.14;

/** An ellipsoid, cut by planes as frost splits stone. The first is a sloping top. */
export function createBoulder(seed: number): Boulder {
  const random = createRandom(seed, "boulder");
  const [width, depth] = [random(1.1, 1.35), random(0.85, 1)];
  const facets = Array.from({ length: FACETS }, (_, index) => {
    const turn = index * GOLDEN_ANGLE + random(-0.6, 0.6);
    const rise = index === 0 ? random(2.5, 6) : index % 3 ? random(-0.3, 0.45) : random(0.6, 1.4);
    return { normal: unit(vector(cosine(turn), rise, sine(turn))), offset: random(0.6, 0.95) };
  });
  return (direction) => {
    const ray = unit(direction);
    let reach = 1.2;
    for (let index = 0; index < FACETS; index++) {
      const { normal, offset } = facets[index];
      const slope = dot(normal, ray);
      if (slope * reach > offset) reach = offset / slope;
    }
    return vector(
      ray.x * reach * width,
      ray.y * reach * (ray.y < 0 ? 0.8 : 1) + HEART,
      ray.z * reach * depth,
    );
  };
}

/** The cells of the finest mesh along x, y and z. It is a cube, pushed out to the skin. */
export const BOULDER_CELLS = [6, 5, 6] as const;

/** Where a line of that cube's grid lies, from -1 to 1. */
export const gridLine = (index: number, cells: number) => (2 * index) / cells - 1;

const HULL_POINTS = 40;

/** x, y and z of points whose convex hull is a rock's collider: the vertices of its mesh that stand out most. */
export function boulderHull({ height, seed }: PlantShape): Float32Array {
  const boulder = createBoulder(seed);
  const [columns, rows, layers] = BOULDER_CELLS;
  const points: Vec3[] = [];
  for (let x = 0; x <= columns; x++) {
    for (let y = 0; y <= rows; y++) {
      for (let z = 0; z <= layers; z += x % columns && y % rows ? layers : 1) {
        points.push(boulder(vector(gridLine(x, columns), gridLine(y, rows), gridLine(z, layers))));
      }
    }
  }
  const hull = new Float32Array(3 * HULL_POINTS);
  let top = 0;
  // The directions spiral down from straight up, and lie closest together above the ground.
  for (let index = 0; index < HULL_POINTS; index++) {
    const share = index / (HULL_POINTS - 1);
    const rise = 1 - share - share * share * share;
    const run = Math.sqrt(1 - rise * rise);
    const turn = index * GOLDEN_ANGLE;
    const { x, y, z } = takeFurthest(points, vector(run * cosine(turn), rise, run * sine(turn)));
    top ||= y;
    hull.set([x * height, (y * height) / top, z * height], 3 * index);
  }
  return hull;
}

function takeFurthest(points: Vec3[], direction: Vec3): Vec3 {
  let furthest = 0;
  let record = -Infinity;
  for (let index = 0; index < points.length; index++) {
    const reach = dot(points[index], direction);
    if (reach <= record) continue;
    furthest = index;
    record = reach;
  }
  return points.splice(furthest, 1)[0];
}
