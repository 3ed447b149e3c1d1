/* global BABYLON, WORLDSTREAM */
/** The shape of a Playground scene. */
async function createScene(engine) {
  const { presets, World, WorldStream } = WORLDSTREAM;
  const scene = new BABYLON.Scene(engine);
  new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(0.8, -0.6, 0.3), scene).intensity = 3;
  const world = await World.create(presets.temperate({ seed: 7 }));
  new BABYLON.FreeCamera("eyes", new BABYLON.Vector3(0, world.heightAt(0, 0) + 12, 0), scene);
  const stream = new WorldStream(scene, world);
  await stream.whenReady();
  globalThis.stream = stream;
  return scene;
}

void createScene(new BABYLON.Engine(document.querySelector("canvas"), true));
