/** What endless rivers cost in `temperate`, beside the same preset without them. */
import { MemorySink, presets, Streamer, World } from "../../src/core.ts";
import { bufferOf } from "../../src/features/surface/chunk-buffer.ts";
import { chunkSize } from "../../src/features/surface/chunk-layout.ts";
import { buildChunkNow } from "../../src/features/surface/chunk.ts";
import { groundOf } from "../../src/world/world.ts";
import { findRivers, spreadOf } from "../support/rivers.js";

const DEFINITIONS = [true, false].map((rivers) => presets.temperate({ seed: 7, rivers }));
const VIEW_DISTANCE = 4000;
/** Each is 20 km from the last, so nothing of it is known. */
const VIEWPOINTS = Array.from({ length: 4 }, (_, at) => ({ x: 20_000 * (at + 1), z: 7000 }));
/** Each job is timed in so many new worlds, and its least time counts. */
const ROUNDS = 3;

function addressAt({ x, z }, level) {
  const size = chunkSize(level, DEFINITIONS[0].cellSize);
  return { level, x: Math.floor(x / size), z: Math.floor(z / size) };
}

/** Those that a stream shows from each viewpoint, the coarsest first. */
async function streamedChunks() {
  const world = await World.create({ ...DEFINITIONS[0], scatter: [] });
  const chunks = [];
  for (const { x, z } of VIEWPOINTS) {
    const sink = new MemorySink();
    const streamer = new Streamer(world, sink, {
      viewDistance: VIEW_DISTANCE,
      frameBudgetMs: 50,
      colliders: false,
    });
    streamer.addSource(() => ({ position: { x, y: world.heightAt(x, z) + 2, z } }));
    await streamer.whenIdle();
    const shown = [...sink.pieces.values()].filter(({ kind }) => kind === "chunk");
    chunks.push(...shown.map(({ level, x, z }) => ({ level, x, z })).sort((a, b) => b.level - a.level));
    streamer.dispose();
  }
  return chunks;
}

/** The processor's milliseconds for each job, with rivers and without. */
async function timeJobs(jobs, run) {
  const times = jobs.map(() => [Infinity, Infinity]);
  for (let round = 0; round < ROUNDS; round++) {
    const worlds = await Promise.all(DEFINITIONS.map((definition) => World.create(definition)));
    jobs.forEach((job, at) => {
      worlds.forEach((world, index) => {
        const start = process.cpuUsage();
        run(world, job);
        const { user, system } = process.cpuUsage(start);
        times[at][index] = Math.min(times[at][index], (user + system) / 1000);
      });
    });
  }
  return times;
}

function meansOf(times) {
  return [0, 1].map((index) => times.reduce((sum, pair) => sum + pair[index], 0) / times.length);
}

/** By what was timed: the mean milliseconds with rivers and without. */
export async function measureRivers() {
  let spare;
  const build = (world, address) =>
    (spare = bufferOf(buildChunkNow(groundOf(world).terrain, address, { spare })));
  const chunks = await streamedChunks();
  const levels = [...new Set(chunks.map(({ level }) => level))].sort();
  const times = await timeJobs(chunks, build);
  const rivers = findRivers(await World.create(DEFINITIONS[0]), { x: 0, z: 0, side: 4000 });
  const crossed = spreadOf(rivers, 100).map((place) => addressAt(place, 0));
  return {
    [`a chunk, of the ${chunks.length} in ${VIEWPOINTS.length} views`]: meansOf(times),
    ...Object.fromEntries(
      levels.map((level) => [`level ${level}`, meansOf(times.filter((_, at) => chunks[at].level === level))]),
    ),
    "level 0, with a river through it": meansOf(await timeJobs(crossed, build)),
    "first heightAt in new land": meansOf(
      await timeJobs(VIEWPOINTS, (world, { x, z }) => world.heightAt(x, z)),
    ),
  };
}
