import { expect, it, onTestFinished } from "vitest";
import { World } from "../../src/core.ts";
import { kernels, loadKernels, PlaneSet, scalesFor } from "../../src/features/water/kernels.ts";
import { flowTwin, NODE_PLANES } from "../../src/kernels/flow.ts";
import { waterOf } from "../../src/world/world.ts";
import { randomEdit } from "../support/random-edit.js";
import { at, CAVERNOUS, seededRandom } from "../support/worlds.js";

async function flood(chosen, seed, between = () => {}) {
  const world = await World.create({ ...CAVERNOUS, cellSize: 1, water: { seaLevel: 1 } });
  const fast = kernels.now;
  onTestFinished(() => void (kernels.now = fast));
  kernels.now = chosen ?? fast;
  const random = seededRandom(seed);
  const checksums = [];
  for (let turn = 0; turn < 8; turn++) {
    const center = at(20 * random() - 10, 30, 20 * random() - 10);
    world.edit([
      randomEdit(world, random, 14),
      randomEdit(world, random, 14),
      { op: "water", center, volume: 80 },
    ]);
    world.advance(2);
    between();
    checksums.push(world.waterChecksum());
  }
  kernels.now = fast;
  return { checksums, tiles: [...waterOf(world).tiles.all.values()] };
}

it.each([1, 2, 3])("the SIMD kernels move water as their twins do (%i)", async (seed) => {
  await loadKernels();
  expect(kernels.now).not.toBe(flowTwin);
  const { checksums, tiles } = await flood(undefined, seed);
  expect(checksums).toEqual((await flood(flowTwin, seed)).checksums);
  expect(tiles.some(({ pipes }) => pipes[2].isGrid)).toBe(true);
  expect(tiles.some(({ pressures }) => pressures.some(Boolean))).toBe(true);
  expect(tiles.every(({ volumes }) => volumes.every((volume) => volume >= 0))).toBe(true);
});

it("keeps all water when their memory is full, and has to be cleared", async () => {
  const crowd = () => {
    for (const count of [500_000, 500_000, 1_000_000])
      kernels.now.settle(nodesOf(count), false, scalesFor(1));
  };
  const nodesOf = (count) => new PlaneSet(NODE_PLANES, count);
  expect((await flood(undefined, 1, crowd)).checksums).toEqual((await flood(undefined, 1)).checksums);
});
