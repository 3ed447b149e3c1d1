/** What places and their roads cost in `temperate`, beside the same ground without them. */
import { presets, World } from "../../src/core.ts";
import { areaAround as around } from "../../src/base/geometry.ts";
import { gapBetween as gap } from "../../src/base/polygon.ts";
import { bufferOf } from "../../src/features/surface/chunk-buffer.ts";
import { CHUNK_CELLS } from "../../src/features/surface/chunk-layout.ts";
import { buildChunkNow } from "../../src/features/surface/chunk.ts";
import { groundOf } from "../../src/world/world.ts";
import { percentile } from "./flight.js";
import { race } from "./generation.js";

const WILD = presets.temperate({ seed: 7 });
const PLACES = [
  { name: "camp", spacing: 700, radius: 16, roads: true },
  { name: "ruin", spacing: 1100, radius: 10 },
];
export const SETTLED = { ...WILD, places: PLACES };
const ROUNDS = 5;

function timed(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

function chunksOf(world, keys) {
  let [spare, count] = [undefined, 0];
  return () =>
    (spare = bufferOf(buildChunkNow(groundOf(world).terrain, keys[count++ % keys.length], { spare })));
}

/** Finest chunks whose middle is at least 200 m from every road and place. */
function remoteChunks(world) {
  const size = CHUNK_CELLS * world.definition.cellSize;
  const taken = [
    ...world.placesIn(around(0, 0, 2300)).map(({ position }) => position),
    ...world
      .roadsIn(around(0, 0, 2300))
      .flatMap(({ spline }) => spline.sample(20).map(({ position }) => position)),
  ];
  return Array.from({ length: 900 }, (_, at) => ({
    level: 0,
    x: 2 * (at % 30) - 30,
    z: 2 * Math.floor(at / 30) - 30,
  })).filter(({ x, z }) =>
    taken.every((point) => gap(point, { x: (x + 0.5) * size, z: (z + 0.5) * size }) > 200),
  );
}

export async function measurePlaces() {
  const [scout, settled, wild] = await Promise.all([SETTLED, SETTLED, WILD].map((one) => World.create(one)));
  const keys = remoteChunks(scout);
  const [remoteNs, wildNs] = race([chunksOf(settled, keys), chunksOf(wild, keys)], 10);

  // Each is 20 km from the last, so nothing of it is known.
  const spots = Array.from({ length: 15 }, (_, at) => 20_000 * (at + 1));
  const listing = (reach, z) => spots.map((x) => timed(() => settled.placesIn(around(x, z, reach))));
  const besideRoads = spots
    .flatMap((x) => scout.roadsIn(around(x, -20_000, 500)).slice(0, 1))
    .map(({ spline }) => spline.pointAt(spline.length / 2));
  const heightMs = besideRoads.map(({ x, z }) => timed(() => settled.heightAt(x + 4, z)));
  return {
    remoteChunkMs: remoteNs / 1e6,
    wildChunkMs: wildNs / 1e6,
    listingMs: [listing(2500, 20_000), listing(7906, 60_000)].map((times) => percentile(times, 0.5)),
    heightMs: [0.5, 1].map((share) => percentile(heightMs, share)),
  };
}

/** Milliseconds to `whenReady` with places and without, standing on a road. */
export async function measureSettledLoading({ BABYLON, WorldStream }, { engine }) {
  const [{ spline }] = (await World.create(SETTLED)).roadsIn(around(0, 0, 500));
  const { x, y, z } = spline.pointAt(spline.length / 2);
  const load = async (definition) => {
    const scene = new BABYLON.Scene(engine);
    const world = await World.create(definition);
    new BABYLON.FreeCamera("camera", new BABYLON.Vector3(x, y + 2, z), scene);
    const started = performance.now();
    await new WorldStream(scene, world, { viewDistance: 4000 }).whenReady();
    const ms = performance.now() - started;
    scene.dispose();
    return ms;
  };
  const times = [[], []];
  for (let round = 0; round < ROUNDS; round++)
    for (const [index, definition] of [SETTLED, WILD].entries()) times[index].push(await load(definition));
  return times.map((values) => percentile(values, 0.5));
}
