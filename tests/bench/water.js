/** Flowing water: a basin that floods from the sea, and a step beside a plain pipe model. */
import { World } from "../../src/core.ts";
import { waterOf } from "../../src/world/world.ts";
import { box, plain } from "../support/flooding.js";
import { COAST } from "../support/worlds.js";
import { createRig, percentile, runFrames } from "./flight.js";
import { race } from "./generation.js";

/** The second has ten times the area. */
export const BASIN_SIDES = [64, 202];

/** It lies 4 m under the sea's level, and is open to the sea along its west side. */
function digBasin(world, side) {
  for (let x = -40; x < side - 40; x += 32) {
    for (let z = 0; z < side; z += 32)
      world.edit(box("dig", [x, 95, z], [Math.min(x + 33, side - 40), 120, Math.min(z + 33, side)]));
  }
}

/** The virtual pipes of Mei, Decaudin and Hu (2007), on one layer of floats, as a game would write them. */
function createPipeModel(side) {
  const width = side + 2;
  const [bed, depth, left, right, down, up] = Array.from(
    { length: 6 },
    () => new Float32Array(width * width),
  );
  depth.forEach((_, at) => (depth[at] = 1 + (at % width) / width));
  const [pull, seconds] = [0.08, 1 / 30];
  return () => {
    for (let row = 1; row <= side; row++) {
      for (let at = row * width + 1; at <= row * width + side; at++) {
        const level = bed[at] + depth[at];
        const a = Math.max(0, left[at] * 0.99 + pull * (level - bed[at - 1] - depth[at - 1]));
        const b = Math.max(0, right[at] * 0.99 + pull * (level - bed[at + 1] - depth[at + 1]));
        const c = Math.max(0, down[at] * 0.99 + pull * (level - bed[at - width] - depth[at - width]));
        const d = Math.max(0, up[at] * 0.99 + pull * (level - bed[at + width] - depth[at + width]));
        const share = Math.min(1, depth[at] / ((a + b + c + d) * seconds + 1e-9));
        left[at] = a * share;
        right[at] = b * share;
        down[at] = c * share;
        up[at] = d * share;
      }
    }
    for (let row = 1; row <= side; row++) {
      for (let at = row * width + 1; at <= row * width + side; at++) {
        const inflow = right[at - 1] + left[at + 1] + up[at - width] + down[at + width];
        depth[at] += seconds * (inflow - left[at] - right[at] - down[at] - up[at]);
      }
    }
  };
}

/** Nanoseconds a step of a closed basin, all of which is wet and moving. */
export async function measureWaterSteps(side) {
  const world = await plain();
  for (let at = 0; at < side; at += 32) {
    for (let z = 0; z < side; z += 32)
      world.edit(
        box(
          "dig",
          [at - 0.25, -6, z - 0.25],
          [Math.min(at + 33, side) - 0.25, 1, Math.min(z + 33, side) - 0.25],
        ),
      );
  }
  for (let x = 4; x < side; x += 16)
    for (let z = 4; z < side; z += 16) world.edit({ op: "water", center: { x, y: 0, z }, volume: 500 });
  world.advance(8);
  const [oursNs, peerNs] = race([() => world.advance(1 / 30), createPipeModel(side / 0.5)], 20);
  return { oursNs, peerNs, tiles: waterOf(world).tiles.awake.size };
}

/** The stream's time in each frame: without water, while the basin floods and is drawn, and once it has settled. */
export async function measureFlood({ BABYLON, WorldStream }, { side, ...rig }) {
  const { scene, camera, tick } = createRig(BABYLON, rig);
  const world = await World.create(COAST);
  camera.position.set(-10, 110, side / 2);
  digBasin(world, side);
  const stream = new WorldStream(scene, world, { viewDistance: 1000, advancesWorld: false });
  const sample = async (frames) => {
    await stream.whenIdle();
    const times = [];
    await runFrames(
      frames,
      () => times.push(tick(stream).frameMs),
      () => false,
    );
    return [0.5, 0.99].map((share) => percentile(times, share));
  };
  const before = await sample(180);
  world.advance(1);
  stream.advancesWorld = true;
  // Each step ends by telling the watchers of the tiles that have moved, and this one is by the sea.
  const { tiles, watchers } = waterOf(world);
  const watched = tiles.get(-5, 2);
  let steps = 0;
  watchers.add((tile) => (steps += tile === watched));
  const flooding = await sample(900);
  const pace = steps / 450;
  // The large basin would take minutes to get there.
  if (side > BASIN_SIDES[0]) return (scene.dispose(), { before, flooding, pace });
  while (!world.isSettled) world.advance(10);
  const settled = await sample(180);
  scene.dispose();
  return { before, flooding, pace, settled };
}
