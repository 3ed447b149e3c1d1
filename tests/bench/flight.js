/** A flight at 60 frames a second, with real workers and Havok. It runs in Node and in a page. */

const FRAME_MS = 1000 / 60;
const SPEED = 60;

export function percentile(values, share) {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.min(Math.floor(share * sorted.length), sorted.length - 1)];
}

const sleep = (ms) => new Promise((resume) => setTimeout(resume, ms));

const files = globalThis.process?.platform === "linux" && process.getBuiltinModule("node:fs");
/** It stays open, because opening it takes a tenth of a frame's budget. */
const schedule = files && files.openSync("/proc/thread-self/schedstat");
const line = files && Buffer.alloc(32);

/** The milliseconds that this thread has run. Linux brings the figure up to date when the thread sleeps. NaN elsewhere. */
export function processorMs() {
  if (!files) return NaN;
  return parseInt(line.toString("latin1", 0, files.readSync(schedule, line, 0, line.length, 0))) / 1e6;
}

/**
 * Returns the processor time of each frame: all that the thread did until the next, with messages, physics and garbage collection.
 * `between` is the game's own work before a frame. If it says that there was some, that is left out.
 */
export async function runFrames(count, frame, between = () => false) {
  const times = [];
  let due = performance.now();
  for (let index = 0, start = processorMs(); index < count; index++) {
    if (between(index)) start = (await sleep(1), processorMs());
    frame(index);
    due = Math.max(due + FRAME_MS, performance.now());
    await sleep(due - performance.now());
    times.push(-start + (start = processorMs()));
  }
  return times;
}

/** A lit scene with Havok. Its `tick` uploads buffers and textures, but draws nothing: a software rasteriser would take both cores. */
export function createRig(BABYLON, { engine, havok }) {
  const scene = new BABYLON.Scene(engine);
  scene.enablePhysics(undefined, new BABYLON.HavokPlugin(false, havok));
  new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene);
  const camera = new BABYLON.FreeCamera("camera", BABYLON.Vector3.Zero(), scene);

  function tick(stream) {
    scene.getPhysicsEngine()._step(FRAME_MS / 1000);
    stream.update();
    engine.flushFramebuffer?.();
    return stream.stats;
  }
  return { scene, camera, tick };
}

/** Two stretches of `seconds`. */
export async function measureFlight(
  { BABYLON, World, WorldStream, presets },
  { seconds, options, altitude = 40, preset = "temperate", createWorld, ...rig },
) {
  const { scene, camera, tick } = createRig(BABYLON, rig);
  const world = await (createWorld?.() ?? World.create(presets[preset]({ seed: 7 })));
  const course = [];
  for (let distance = 1000; course.length < 2 * seconds * 60;) {
    const [x, z, turn] = [distance * 0.8, 300 * Math.sin(distance / 400), 0.75 * Math.cos(distance / 400)];
    course.push([x, (world.waterLevelAt(x, z) ?? world.heightAt(x, z)) + altitude, z, Math.atan2(0.8, turn)]);
    distance += SPEED / 60 / Math.hypot(0.8, turn);
  }
  const flyTo = ([x, y, z, heading]) => {
    camera.position.set(x, y, z);
    camera.rotation.set(0.1, heading, 0);
  };
  flyTo(course[0]);

  const stream = new WorldStream(scene, world, options);
  await stream.whenIdle();

  const [flyingMs, stillMs, drawn, resident, draws, triangles, instances] = [[], [], [], [], [], [], []];
  let coarseFrames = 0;
  const takeCensus = (frame) => {
    if (frame % 20 !== 0) return false;
    const { stats } = stream;
    const frustum = BABYLON.Frustum.GetPlanes(camera.getViewMatrix().multiply(camera.getProjectionMatrix()));
    drawn.push(stream.terrainMeshes.filter((mesh) => mesh.isInFrustum(frustum)).length);
    resident.push(stats.chunks);
    const submitted = scene.meshes.filter(
      (mesh) => mesh.isEnabled() && mesh.isVisible && mesh.isInFrustum(frustum),
    );
    draws.push(submitted.reduce((sum, mesh) => sum + mesh.subMeshes.length, 0));
    triangles.push(
      submitted.reduce(
        (sum, mesh) =>
          sum + (mesh.getTotalIndices() / 3) * (mesh.forcedInstanceCount || mesh.thinInstanceCount || 1),
        0,
      ),
    );
    instances.push(stats.instances);
    const isUnder = ({ position, metadata }) =>
      [camera.position.x - position.x, camera.position.z - position.z].every(
        (at) => at >= 0 && at < metadata.size,
      );
    if (stream.terrainMeshes.find(isUnder)?.metadata.level !== 0) coarseFrames++;
    return true;
  };
  const fly = (frame) => {
    flyTo(course[frame]);
    flyingMs.push(tick(stream).frameMs);
  };
  const processor = await runFrames(course.length, fly, takeCensus);
  await stream.whenIdle();
  const stillProcessor = await runFrames(300, () => stillMs.push(tick(stream).frameMs));

  const result = {
    budgetMs: stream.frameBudgetMs,
    processorMs: [0.5, 0.99].map((share) => percentile(processor, share)),
    p50Ms: percentile(flyingMs, 0.5),
    // At first the engine's compiler threads compete for the cores.
    p99Ms: [0, 1].map((half) =>
      percentile(flyingMs.slice(half * seconds * 60, (half + 1) * seconds * 60), 0.99),
    ),
    worstMs: Math.max(...flyingMs),
    overBudgetShare: flyingMs.filter((ms) => ms > stream.frameBudgetMs).length / flyingMs.length,
    stillProcessorMs: percentile(stillProcessor, 0.5),
    stillMs: percentile(stillMs, 0.5),
    stillP99Ms: percentile(stillMs, 0.99),
    drawnMedian: percentile(drawn, 0.5),
    drawnMost: Math.max(...drawn),
    draws: [percentile(draws, 0.5), Math.max(...draws)],
    triangles: [percentile(triangles, 0.5), Math.max(...triangles)],
    instances: [Math.min(...instances), percentile(instances, 0.5)],
    residentMost: Math.max(...resident),
    coarseShare: coarseFrames / drawn.length,
  };
  globalThis.gc?.();
  result.memory = globalThis.process?.memoryUsage();
  // What such a frame costs any game: waking up, the camera's matrices and Havok's step.
  stream.dispose();
  const bare = await runFrames(300, (frame) => {
    flyTo(course[frame % course.length]);
    scene.getPhysicsEngine()._step(FRAME_MS / 1000);
    camera.getViewMatrix();
  });
  result.bareProcessorMs = percentile(bare, 0.5);
  scene.dispose();
  return result;
}
