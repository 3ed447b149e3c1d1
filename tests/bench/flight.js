/** A flight at 60 frames a second, with real workers and Havok. It runs in Node and in a page. */

const FRAME_MS = 1000 / 60;
const SPEED = 60;

export function percentile(values, share) {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.min(Math.floor(share * sorted.length), sorted.length - 1)];
}

export async function runFrames(count, frame) {
  let due = performance.now();
  for (let index = 0; index < count; index++) {
    frame(index);
    due = Math.max(due + FRAME_MS, performance.now());
    await new Promise((resume) => setTimeout(resume, due - performance.now()));
  }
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
  const flyTo = (distance) => {
    const [x, z] = [distance * 0.8, 300 * Math.sin(distance / 400)];
    camera.position.set(x, (world.waterLevelAt(x, z) ?? world.heightAt(x, z)) + altitude, z);
    camera.rotation.set(0.1, Math.atan2(0.8, 0.75 * Math.cos(distance / 400)), 0);
    return Math.hypot(0.8, 0.75 * Math.cos(distance / 400));
  };
  let distance = 1000;
  flyTo(distance);

  const stream = new WorldStream(scene, world, options);
  await stream.whenIdle();

  const [flyingMs, stillMs, drawn, resident, draws, triangles, instances] = [[], [], [], [], [], [], []];
  let coarseFrames = 0;
  await runFrames(2 * seconds * 60, (frame) => {
    distance += SPEED / 60 / flyTo(distance);
    const stats = tick(stream);
    flyingMs.push(stats.frameMs);
    if (frame % 10 !== 0) return;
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
  });
  await stream.whenIdle();
  await runFrames(300, () => stillMs.push(tick(stream).frameMs));

  const result = {
    budgetMs: stream.frameBudgetMs,
    p50Ms: percentile(flyingMs, 0.5),
    // At first the engine's compiler threads compete for the cores.
    p99Ms: [0, 1].map((half) =>
      percentile(flyingMs.slice(half * seconds * 60, (half + 1) * seconds * 60), 0.99),
    ),
    worstMs: Math.max(...flyingMs),
    overBudgetShare: flyingMs.filter((ms) => ms > stream.frameBudgetMs).length / flyingMs.length,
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
  scene.dispose();
  return result;
}
