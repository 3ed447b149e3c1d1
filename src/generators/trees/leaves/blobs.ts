/** Solid, slightly lumpy ellipsoids. */
import { placeTufts } from "../../plants/leaves/tufts.js";
import { REGIONS } from "../../plants/regions.js";
import { lightIn, type Leaves } from "../../plants/tree.js";
import { add, swing, UP, vector } from "../../vector.js";

/** For each level of detail. A coarser blob is larger, to make up for its flat sides. */
const SHAPES = [
  { sides: 10, rings: 5, swell: 1 },
  { sides: 6, rings: 2, swell: 1.14 },
  { sides: 4, rings: 1, swell: 1.36 },
];
const FLATNESS = 0.78;

export const blobs: Leaves = function* (mesh, tree, lod, random) {
  const { habit } = tree;
  const { sides, rings, swell } = SHAPES[lod];
  const count = 0.7 * habit.tufts * habit.leafDensity;
  const places = yield* placeTufts(tree, count, habit.leafSize * habit.crownRadius, 0.7 / habit.leafDensity);
  for (const { centre, radius, color } of places) {
    const turn = random(0, 7);
    const addCorner = (ring: number, side: number) => {
      const { x, y, z } = swing(
        UP,
        (Math.PI * ring) / (rings + 1),
        turn + (Math.PI * (2 * side + ring)) / sides,
      );
      const point = add(centre, vector(x, FLATNESS * y, z), radius * swell * random(0.9, 1.1));
      const shading = { normal: vector(x, y / FLATNESS, z), color, light: lightIn(habit, point), leaf: 0.3 };
      return mesh.vertex(point, shading, REGIONS.stone, 0.5, 0.5);
    };
    const top = addCorner(0, 0);
    for (let index = 0; index < rings * sides; index++)
      addCorner(1 + Math.floor(index / sides), index % sides);
    const bottom = addCorner(rings + 1, 0);
    for (let side = 0; side < sides; side++) {
      const [here, next] = [top + 1 + side, top + 1 + ((side + 1) % sides)];
      mesh.triangle(top, here, next);
      for (let row = 0; row < (rings - 1) * sides; row += sides)
        mesh.quad(next + row, here + row, here + row + sides, next + row + sides);
      mesh.triangle(bottom, here + (rings - 1) * sides, next + (rings - 1) * sides);
    }
    yield;
  }
};
