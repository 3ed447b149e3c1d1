/** What the search for loose ground adds to a dig. */
import { World } from "../../src/core.ts";
import { ARCH, cutLeg, LEGS } from "../support/arch.js";
import { box, tunnel } from "../support/flooding.js";
import { at } from "../support/worlds.js";
import { percentile } from "./flight.js";

const COLLAPSES = [undefined, {}, { strength: 100 }];
const ROUNDS = 41;
const WARM_UP_ROUNDS = 20;

const dig = (center) => ({ op: "dig", center, radius: 1.5 });

/** Each has the edits that set the scene, and the dig that is timed. */
const CASES = {
  "on the surface": [[], dig(at(40, 0, 0))],
  "in a tunnel": [[tunnel(at(30, -8, 0), at(50, -8, 0))], dig(at(40, -8, 1.5))],
  "through the last leg of an arch": [[cutLeg(LEGS[0])], cutLeg(LEGS[1])],
  // The search goes on until it has met more than `maxVolume`.
  "in a floating slab of 72 × 72 × 2 m": [
    [0, 36].flatMap((x) => [0, 36].map((z) => box("fill", [x + 20, 20, z], [x + 56.5, 22, z + 36.5]))),
    dig(at(56, 22, 36)),
  ],
};

/** Median milliseconds of `world.edit` in each case: without `collapse`, with it, and with `strength` too. */
export async function measureCollapse() {
  const results = {};
  for (const [name, [scene, edit]] of Object.entries(CASES)) {
    const worlds = await Promise.all(COLLAPSES.map((collapse) => World.create({ ...ARCH, collapse })));
    for (const world of worlds) world.edit(scene);
    const times = worlds.map(() => []);
    for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      worlds.forEach((world, index) => {
        const start = performance.now();
        world.edit(edit);
        if (round >= 0) times[index].push(performance.now() - start);
        world.undo();
      });
    }
    results[name] = times.map((values) => percentile(values, 0.5));
  }
  return results;
}
