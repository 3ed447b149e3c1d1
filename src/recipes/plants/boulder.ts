/** A rock's form, which its mesh and its collider share. It uses only arithmetic that is the same on every engine. */
import type { PlantShape } from "./shape.js";
import { add, anyDirection, createRandom, dot, ORIGIN, unit, UP, vector, type Vector } from "./vector.js";

/** A point of the skin, for a rock of height 1, and the way the facet there faces. */
export type Boulder = (direction: Vector) => { readonly point: Vector; readonly facing: Vector };

const FACETS = 22;
/** The height of the point that directions start from. The rock goes on below the ground. */
const HEART = 0.2;

/** An ellipsoid, cut by planes as frost splits stone. */
export function createBoulder(seed: number): Boulder {
  const random = createRandom(seed, "boulder");
  const [width, depth] = [random(1, 1.2), random(0.78, 0.95)];
  const facets = Array.from({ length: FACETS }, () => {
    const normal = unit(add(anyDirection(random), UP, 0.2));
    return { normal, offset: normal.y > 0.8 ? random(0.78, 0.85) : random(0.62, 0.88) };
  });
  return (direction) => {
    let facing = unit(direction);
    let reach = 1;
    const ray = facing;
    for (const { normal, offset } of facets) {
      const slope = dot(normal, ray);
      if (slope * reach <= offset) continue;
      reach = offset / slope;
      facing = normal;
    }
    const { x, y, z } = add(ORIGIN, ray, reach);
    return {
      point: vector(x * width, y + HEART, z * depth),
      facing: unit(vector(facing.x / width, facing.y, facing.z / depth)),
    };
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
  const points: Vector[] = [];
  const directions: Vector[] = [];
  for (let x = 0; x <= columns; x++) {
    for (let y = 0; y <= rows; y++) {
      for (let z = 0; z <= layers; z += x % columns && y % rows ? layers : 1) {
        const direction = vector(gridLine(x, columns), gridLine(y, rows), gridLine(z, layers));
        points.push(boulder(direction).point);
        if ((x + y + z) % 2 === 0) directions.push(direction);
      }
    }
  }
  const furthest = (direction: Vector) =>
    points.reduce((best, point) => (dot(point, direction) > dot(best, direction) ? point : best));
  const top = furthest(UP);
  directions.sort((a, b) => b.y - a.y);
  const corners = [...new Set([top, furthest(vector(0, -1, 0)), ...directions.map(furthest)])];
  return Float32Array.from(
    corners.slice(0, HULL_POINTS).flatMap(({ x, y, z }) => [x * height, (y * height) / top.y, z * height]),
  );
}
