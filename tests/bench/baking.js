/** The time of one iteration of each erosion, on a raster and on one of ten times the samples, and of a cancellation. */
import { World } from "../../src/core.ts";
import { finish } from "../../src/base/steps.ts";
import { erodeHydraulically } from "../../src/raster/erosion/hydraulic.ts";
import { erodeRivers } from "../../src/raster/erosion/rivers.ts";
import { erodeThermally } from "../../src/raster/erosion/thermal.ts";
import { percentile } from "./flight.js";

export const SIDES = [513, 1622];
const ROUNDS = 5;
const SPACING = 8;
const SETTINGS = { strength: 1, angle: 0.65, bankAngle: 0.4, iterations: 2 };
const MOUNTAINS = { seed: 3, terrain: [{ op: "noise", wavelength: 1300, amplitude: 400, octaves: 7 }] };

async function timeCancellation() {
  const controller = new AbortController();
  let abortedAt;
  const onProgress = (fraction) => {
    if (fraction < 0.06) return;
    abortedAt = performance.now();
    controller.abort();
  };
  const bake = {
    op: "bake",
    area: { minX: 0, minZ: 0, maxX: 8192, maxZ: 8192 },
    spacing: SPACING,
    effects: [{ op: "rivers" }],
  };
  await World.create(
    { ...MOUNTAINS, terrain: [...MOUNTAINS.terrain, bake] },
    { signal: controller.signal, onProgress },
  ).catch(() => {});
  return performance.now() - abortedAt;
}

export async function measureBaking() {
  const world = await World.create(MOUNTAINS);
  const maps = SIDES.map((side) =>
    world.sampleHeightmap({ x: 0, z: 0, columns: side, rows: side, spacing: SPACING }),
  );
  const iterationMs = {};
  for (const [name, erode] of Object.entries({
    thermal: erodeThermally,
    hydraulic: erodeHydraulically,
    rivers: erodeRivers,
  })) {
    const times = maps.map(() => []);
    for (let round = 0; round < ROUNDS; round++) {
      maps.forEach((map, index) => {
        const raster = { ...map, data: map.data.slice() };
        const started = performance.now();
        finish(erode(raster, SETTINGS, round));
        times[index].push((performance.now() - started) / SETTINGS.iterations);
      });
    }
    iterationMs[name] = times.map((all) => percentile(all, 0.5));
  }
  return { iterationMs, cancelMs: await timeCancellation() };
}
