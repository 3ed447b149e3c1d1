/** Runs in the page: a stage with a stream whose ground is hidden unless it `showsGround`, so that all but the magenta is plants. */
export function installGarden() {
  const { BABYLON, World, WorldStream, createStage } = globalThis.kit;
  globalThis.openGarden = async (definition, settings, createAssets = () => ({})) => {
    const stage = await createStage({ width: 160, height: 120, ...settings });
    const { scene, camera } = stage;
    camera.maxZ = 500;
    const options = { viewDistance: 400, frameBudgetMs: 20, workers: 1, assets: await createAssets(stage) };
    const stream = new WorldStream(scene, await World.create(definition), options);
    stream.wind = { x: 0, z: 0 };
    stream.onMeshAddedObservable.add(
      ({ mesh, kind }) => kind === "terrain" && (mesh.isVisible = settings.showsGround ?? false),
    );
    const look = (from, at) => {
      camera.position.fromArray(from);
      camera.setTarget(BABYLON.Vector3.FromArray(at));
    };
    const settle = async (draw = stage.draw) => {
      await stream.whenReady();
      await stream.whenIdle();
      return draw();
    };
    const settleUnread = () => settle(stage.drawUnread);
    const tiers = () => {
      const { data, length } = scene.getActiveMeshes();
      return [...new Set(data.slice(0, length).flatMap(({ metadata }) => metadata?.tier ?? []))].sort();
    };
    return { ...stage, BABYLON, stream, look, settle, settleUnread, tiers };
  };

  const isPlant = (pixels, at) => pixels[4 * at] < 250 || pixels[4 * at + 1] > 5 || pixels[4 * at + 2] < 250;
  const indicesOf = (pixels) => Array.from({ length: pixels.length / 4 }, (_, at) => at);
  globalThis.pictures = {
    plantsIn: (pixels) => indicesOf(pixels).filter((at) => isPlant(pixels, at)),
    meanColor: (pixels, places) =>
      [0, 1, 2].map((part) => places.reduce((sum, at) => sum + pixels[4 * at + part], 0) / places.length),
    difference: (a, b) => a.reduce((sum, value, at) => sum + Math.abs(value - b[at]), 0) / a.length,
    /** The pixels that are plants in both, over those that are in either. */
    overlap(a, b) {
      const count = (test) => indicesOf(a).filter(test).length;
      return (
        count((at) => isPlant(a, at) && isPlant(b, at)) / count((at) => isPlant(a, at) || isPlant(b, at))
      );
    },
  };
}
