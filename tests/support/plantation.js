/** A foliage sink with cells of the test's own making, so that every plant stands where the test put it. */
import { FoliageSink } from "../../plugin/scatter/foliage-sink.ts";
import { OwnModelReader } from "../../plugin/scatter/own-model-reader.ts";
import { startWork } from "../../src/jobs/work.ts";
import { finish } from "../../src/base/steps.ts";
import { resolveGrownAsset } from "../../src/features/trees/resolve-asset.ts";
import {
  foliageRanges,
  NEAR_CELL_SIZE,
  RANK_STEPS,
  rankAt,
} from "../../src/features/scatter/foliage/foliage-cell.ts";

const results = new Map();

function runJob({ kind, input }) {
  if (kind === "impostors") return finish(startWork({ kind, input }, {}));
  const key = JSON.stringify([kind, input]);
  if (!results.has(key)) results.set(key, finish(startWork({ kind, input }, {})));
  return results.get(key);
}

/** A plant is `{ x, z, y, scale, yaw, tint, model, rank }`, in the world, and needs only the first two. */
export function cellOf(tier, x, z, size, plants, band = 0) {
  const inside = plants
    .filter((plant) => plant.x >= x && plant.x < x + size && plant.z >= z && plant.z < z + size)
    .map((plant) => ({ y: 0, scale: 1, yaw: 0, tint: [1, 1, 1], model: 0, rank: 0, ...plant }))
    .sort((a, b) => (tier === "far" ? 0 : a.model - b.model) || a.rank - b.rank);
  const instances = inside.flatMap((plant) => [
    ...[plant.x - x, plant.y, plant.z - z, plant.scale],
    ...[0, Math.sin(plant.yaw / 2), 0, Math.cos(plant.yaw / 2)],
    ...[...plant.tint, plant.model + rankAt(Math.floor(plant.rank * RANK_STEPS), false)],
  ]);
  const heights = inside.length > 0 ? inside.map(({ y }) => y) : [0];
  return {
    kind: "foliage",
    key: `foliage ${tier} ${band} ${x} ${z}`,
    tier,
    origin: { x, y: 0, z },
    size,
    minY: Math.min(...heights),
    maxY: Math.max(...heights),
    instances: new Float32Array(instances),
  };
}

/** All the cells of a grid that come within `reach` of `centre` along both axes. */
export function cellsOf(
  tier,
  plants,
  { size = NEAR_CELL_SIZE, reach = 256, centre = { x: 0, z: 0 }, band } = {},
) {
  const first = (value) => Math.floor((value - reach) / size) * size;
  const cells = [];
  for (let x = first(centre.x); x < centre.x + reach; x += size) {
    for (let z = first(centre.z); z < centre.z + reach; z += size)
      cells.push(cellOf(tier, x, z, size, plants, band));
  }
  return cells;
}

/** A chunk of 64 m times 2 to the `level`, as a sink's `ground` is told of it. `heightAt` takes a place in the world. */
export function drawnChunkOf(level, x, z, heightAt = () => 0, error = 0) {
  const size = 64 * 2 ** level;
  const positions = new Float32Array(3 * 65 * 65);
  for (let vertex = 0; vertex < 65 * 65; vertex++) {
    const [localX, localZ] = [vertex % 65, Math.floor(vertex / 65)].map((cells) => (cells * size) / 64);
    positions.set([localX, heightAt(x * size + localX, z * size + localZ) - 7, localZ], 3 * vertex);
  }
  return { level, x, z, size, originY: 7, positions, error, morphShare: 0 };
}

/** `definitions` are those of a world's `assets`. */
export function createPlantation(scene, definitions, assets = {}) {
  const models = definitions
    .map((definition) => resolveGrownAsset(definition, 1))
    .flatMap((asset) =>
      Array.from({ length: asset.shapes.length || 1 }, (_, variant) => ({ asset, variant })),
    );
  const plantation = {
    models,
    settings: { wetness: 0, snowCover: 0, detailDistance: 160, wind: { x: 0, z: 0 } },
    ranges: foliageRanges(1, 4000),
    viewpoints: [],
    jobs: new Set(),
    announced: new Set(),
    errors: [],
    warnings: [],
  };
  const sink = new FoliageSink({
    OwnModelReader,
    scene,
    models,
    assets,
    settings: plantation.settings,
    ranges: () => plantation.ranges,
    places: () => plantation.viewpoints,
    viewpointOf: ({ globalPosition }) => ({ position: globalPosition }),
    runJob: (job) => {
      plantation.jobs.add(job);
      return () => plantation.jobs.delete(job);
    },
    report: (error) => plantation.errors.push(error),
    warn: (message) => plantation.warnings.push(message),
    onMeshAdded: (mesh) => plantation.announced.add(mesh),
    onMeshRemoved: (mesh) => plantation.announced.delete(mesh),
  });

  // Level ground lies under all of it, at the height 0.
  const ground = [-1, 0].flatMap((x) => [-1, 0].map((z) => drawnChunkOf(8, x, z)));
  for (const chunk of ground) sink.ground.onChunkShown(chunk);

  return Object.assign(plantation, {
    sink,
    /** Draws these chunks in place of the present ones. */
    setGround(chunks) {
      for (const chunk of ground.splice(0, ground.length, ...chunks)) sink.ground.onChunkHidden(chunk);
      for (const chunk of chunks) sink.ground.onChunkShown(chunk);
    },
    send(cells, removedKeys = []) {
      const transaction = sink.begin();
      for (const cell of cells) transaction.add(cell);
      for (const key of removedKeys) transaction.remove(key);
      while (transaction.advance() === "working");
      transaction.commit();
    },
    /** Runs frames of the stream, but draws none, until the sink is ready. */
    async settle(afterFrame) {
      for (;;) {
        sink.onFrame();
        while (sink.hasStep) sink.step();
        sink.onFrame();
        afterFrame?.();
        if (sink.isReady()) return;
        for (const job of plantation.jobs) job.onDone(runJob(job));
        plantation.jobs.clear();
        await new Promise((resolve) => setTimeout(resolve));
      }
    },
  });
}
