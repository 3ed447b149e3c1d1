/** What an autosave costs after one more dig, as the world grows. It runs in Node and in a page. */
import { percentile } from "./flight.js";

export const DIG_COUNTS = [2000, 20_000];
const WRITES = 60;

async function msOf(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** Each dig is on fresh ground, in rows that fill a square. */
function dig(world, index) {
  const [x, z] = [4.1 * (index % 150), 4.1 * Math.floor(index / 150)];
  world.edit({ op: "dig", center: { x, y: world.heightAt(x, z), z }, radius: 1.5 });
}

export async function measureSaves({ Autosave, presets, World }, store) {
  await store.clear();
  const world = await World.create(presets.plains({ seed: 7 }), { undoBytes: 0 });
  const autosave = await Autosave.open(world, store, { delayMs: 1e9 });
  const results = [];
  let digs = 0;
  const timeWrites = async () => {
    const times = [];
    while (times.length < WRITES) {
      dig(world, digs++);
      times.push(await msOf(() => autosave.flush()));
    }
    return [0.5, 0.95, 1].map((share) => percentile(times, share));
  };
  for (const count of DIG_COUNTS) {
    while (digs < count) dig(world, digs++);
    await autosave.flush();
    // So many digs have doubled the save. It is now packed anew between the writes, and then written whole.
    const rewritingMs = await timeWrites();
    await world.save();
    const lastRewritingMs = await timeWrites();
    const writeMs = await timeWrites();
    const bytes = await store.read();
    const copy = await World.create(world.definition);
    const loadMs = await msOf(() => copy.load(bytes));
    if (copy.checksum() !== world.checksum()) throw new Error("The store does not hold the world.");
    results.push({
      writeMs,
      rewritingMs: [rewritingMs[0], Math.max(rewritingMs[2], lastRewritingMs[2])],
      wholeMs: await msOf(() => copy.save()),
      loadMs,
      bytes: bytes.length,
    });
  }
  await autosave.dispose();
  return results;
}
