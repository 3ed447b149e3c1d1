/** What a 10 km road over `temperate` costs, beside the same ground without it. */
import { presets, World } from "../../src/core.ts";
import { CHUNK_CELLS } from "../../src/features/surface/chunk-layout.ts";
import { buildChunkNow } from "../../src/features/surface/chunk.ts";
import { bufferOf } from "../../src/features/surface/chunk-buffer.ts";
import { groundOf } from "../../src/world/world.ts";
import { percentile } from "./flight.js";
import { race } from "./generation.js";

const POINTS = Array.from({ length: 51 }, (_, step) => ({ x: 200 * step, z: 60 * Math.sin(step) }));
/** Of the chunks that it does not cross. */
const ASIDE = 1000;

async function create(roads) {
  const start = performance.now();
  const world = await World.create({ ...presets.temperate({ seed: 7 }), roads });
  return { world, ms: performance.now() - start };
}

export async function measureRoads() {
  const laid = [];
  for (let round = 0; round < 3; round++) laid.push(await create([{ points: POINTS }]));
  const [{ world }, { world: bare }] = [laid[0], await create([])];
  const [{ spline }] = world.roads;
  const size = CHUNK_CELLS * world.definition.cellSize;
  const chunksOf = (owner, aside) => {
    let spare;
    let count = 0;
    return () => {
      const { x, z } = spline.pointAt(100 * ++count);
      const key = { level: 0, x: Math.floor(x / size), z: Math.floor((z + aside) / size) };
      spare = bufferOf(buildChunkNow(groundOf(owner).terrain, key, { spare }));
    };
  };
  const compare = (aside) => race([chunksOf(world, aside), chunksOf(bare, aside)], 2);
  return {
    layingMs: percentile(
      laid.map(({ ms }) => ms),
      0.5,
    ),
    crossed: compare(0),
    aside: compare(ASIDE),
  };
}
