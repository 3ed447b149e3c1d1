/** How saves grow with the number of changed items. A third each are added, given a state, and removed. */
import { World } from "../../src/core.ts";

export const ITEM_COUNTS = [10_000, 100_000];
const RUNS = 3;
const LIST_LENGTH = 1000;
const SPACING = 4;
const DEFINITION = {
  seed: 1,
  terrain: [],
  scatter: [{ name: "chests", nodes: [{ op: "grid", spacing: SPACING }] }],
};

/** Processor time, which other programs on the machine do not add to. */
async function msOf(action) {
  const start = process.cpuUsage();
  await action();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

function editOf({ id, position }, index) {
  const state = { isOpen: true, gold: index };
  return [
    { op: "addScatter", layer: "chests", position: { ...position, x: position.x + 1 }, state },
    { op: "setScatterState", id, state },
    { op: "removeScatter", id },
  ][index % 3];
}

async function measureOnce(count) {
  const [world, copy] = [await World.create(DEFINITION, { undoBytes: 0 }), await World.create(DEFINITION)];
  const side = SPACING * Math.ceil(Math.sqrt(count));
  const edits = world.scatterIn({ minX: 0, minZ: 0, maxX: side, maxZ: side }).slice(0, count).map(editOf);
  const editMs = await msOf(() => {
    for (let first = 0; first < count; first += LIST_LENGTH)
      world.edit(edits.slice(first, first + LIST_LENGTH));
  });
  let bytes;
  const saveMs = await msOf(async () => (bytes = await world.save()));
  const loadMs = await msOf(() => copy.load(bytes));
  const queryMs = await msOf(() => copy.scatterIn({ minX: 0, minZ: 0, maxX: 32, maxZ: 32 }));
  if (copy.checksum() !== world.checksum()) throw new Error("The save does not hold the world.");
  return {
    "edits, ms": editMs,
    "save(), ms": saveMs,
    "load(), ms": loadMs,
    "first query, ms": queryMs,
    kB: bytes.length / 1000,
  };
}

/** For each count, the least of each figure in a few runs. */
export async function measureItems() {
  const results = [];
  for (const count of ITEM_COUNTS) {
    const runs = [];
    while (runs.length < RUNS) runs.push(await measureOnce(count));
    results.push(
      Object.fromEntries(
        Object.keys(runs[0]).map((name) => [name, Math.min(...runs.map((run) => run[name]))]),
      ),
    );
  }
  return results;
}
