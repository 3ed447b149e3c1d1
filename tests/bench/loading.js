/** Time to `whenReady` for `temperate`, beside the same ground with no scatter and with its textures already made. */
import { percentile } from "./flight.js";

const ROUNDS = 5;

export async function measureLoading({ BABYLON, World, WorldStream, presets, partsOfStream }, { engine }) {
  const textures = new Map();
  const load = async (isBare, viewDistance = 4000) => {
    const scene = new BABYLON.Scene(engine);
    new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene);
    const world = await World.create({ ...presets.temperate({ seed: 7 }), ...(isBare && { scatter: [] }) });
    new BABYLON.FreeCamera("camera", new BABYLON.Vector3(0, world.heightAt(0, 0) + 2, 0), scene);

    const started = performance.now();
    const stream = new WorldStream(scene, world, { viewDistance });
    const { jobs } = partsOfStream(stream);
    const add = jobs.add.bind(jobs);
    jobs.add = (request) => {
      const { kind, subject, onDone } = request;
      if (!kind.startsWith("ground")) return add(request);
      if (!isBare)
        return add({ ...request, onDone: (made) => onDone(textures.set(subject, made).get(subject)) });
      queueMicrotask(() => onDone(textures.get(subject)));
      return { cancel() {} };
    };
    await stream.whenReady();
    const readyMs = performance.now() - started;
    await stream.whenIdle();
    const idleMs = performance.now() - started;
    scene.dispose();
    return { readyMs, idleMs };
  };

  const [full, bare, far] = [[], [], []];
  for (let round = 0; round < ROUNDS; round++) {
    full.push(await load(false));
    bare.push(await load(true));
    if (round % 2 === 0) far.push(await load(false, 100_000));
  }
  const median = (loads, key) =>
    percentile(
      loads.map((one) => one[key]),
      0.5,
    );
  return {
    firstMs: full[0].readyMs,
    fullMs: median(full, "readyMs"),
    bareMs: median(bare, "readyMs"),
    fullIdleMs: median(full, "idleMs"),
    farMs: median(far, "readyMs"),
    farIdleMs: median(far, "idleMs"),
    bareIdleMs: median(bare, "idleMs"),
  };
}
