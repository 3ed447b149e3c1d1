/** Worlds and measures for the tests of flowing water. */
import { World } from "../../src/core.ts";
import { UNITS } from "../../src/kernels/flow.ts";
import { waterOf } from "../../src/world/world.ts";
import { at, COAST, FLAT } from "./worlds.js";

/** The sea stands at 100 m, and the shore lies at x = 0. */
export const coast = (keys) => World.create({ ...COAST, ...keys });

/** Level ground at 0, where water can be poured. */
export const plain = (keys) => World.create({ ...FLAT, water: {}, ...keys });

export function box(op, [minX, minY, minZ], [maxX, maxY, maxZ]) {
  const center = at((minX + maxX) / 2, (minY + maxY) / 2, (minZ + maxZ) / 2);
  return { op, center, radius: 2, shape: { type: "box", size: at(maxX - minX, maxY - minY, maxZ - minZ) } };
}

export const tunnel = (from, to, radius = 1.5) => ({
  op: "dig",
  center: from,
  radius,
  shape: { type: "capsule", to },
});

/** From the sea of `coast` to a ring around (35, 0), whose floor lies 3 m under the sea's level. */
export const MOAT = [
  box("dig", [-40, 97, -2], [24, 110, 2]),
  box("dig", [20, 97, -14], [50, 110, -10]),
  box("dig", [20, 97, 10], [50, 110, 14]),
  box("dig", [20, 97, -14], [24, 110, 14]),
  box("dig", [46, 97, -14], [50, 110, 14]),
];

/** Returns the seconds that it took. */
export function settle(world, most = 600) {
  let seconds = 0;
  for (; !world.isSettled; seconds++) {
    if (seconds >= most) throw new Error(`The water has not settled in ${most} s.`);
    world.advance(1);
  }
  return seconds;
}

/** The whole units that are simulated, in the spans that `counts` takes by their floor, x and z. */
export function unitsOf(world, counts = () => true) {
  let sum = 0;
  for (const tile of waterOf(world).tiles.all.values()) {
    for (let column = 0; column < 256; column++) {
      for (let node = tile.starts[column]; node < tile.starts[column + 1]; node++) {
        const [x, z] = [16 * tile.x + (column % 16), 16 * tile.z + (column >> 4)].map(
          (along) => along * world.definition.cellSize,
        );
        if (counts(tile.floors[node] / UNITS, x, z)) sum += tile.ownAt(node);
      }
    }
  }
  return sum;
}

export const cubicMetresOf = (world, counts) =>
  (unitsOf(world, counts) / UNITS) * world.definition.cellSize ** 2;
