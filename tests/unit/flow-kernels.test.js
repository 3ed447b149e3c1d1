import { expect, it, onTestFinished } from "vitest";
import { World } from "../../src/core.ts";
import { kernels, loadKernels, PlaneSet, scalesFor } from "../../src/features/water/kernels.ts";
import { flowTwin, NODE_PLANES } from "../../src/kernels/flow.ts";
import { waterOf } from "../../src/world/world.ts";
import { box, coast } from "../support/flooding.js";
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

it.each([0.25, 8])("the same where the sea bursts into a deep pit, with cells of %f m", async (cellSize) => {
  await loadKernels();
  const fast = kernels.now;
  onTestFinished(() => void (kernels.now = fast));
  const burst = async (chosen) => {
    const world = await coast({ cellSize });
    kernels.now = chosen;
    const side = 40 * cellSize;
    const pit = box("dig", [-side, 100 - side, -side / 8], [side, 100 + side, side]);
    world.edit({ ...pit, radius: cellSize });
    world.advance(6 + 5 * cellSize);
    return { checksum: world.waterChecksum(), tiles: [...waterOf(world).tiles.all.values()] };
  };
  const { checksum, tiles } = await burst(fast);
  expect(checksum).toBe((await burst(flowTwin)).checksum);
  const isFlowingGrid = (pipes) => pipes?.isGrid && pipes.momenta.some(Boolean);
  for (const side of [0, 1, 2]) {
    const flowing = tiles.filter(({ pipes }) => isFlowingGrid(pipes[side]));
    expect(new Set(flowing.map(({ hasNature }) => hasNature))).toEqual(new Set([true, false]));
  }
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
