/** Runs in the page: a stage with a stream, and ways to read its picture. */
export function installStudio() {
  const { BABYLON, World, WorldStream, createStage } = globalThis.kit;
  globalThis.openStudio = async (definition, settings, worldOptions) => {
    const stage = await createStage(settings);
    const { scene, camera, width, height } = stage;
    const stream = new WorldStream(scene, await World.create(definition, worldOptions), {
      viewDistance: 300,
      frameBudgetMs: 20,
      ...(await settings.streamOptions?.(stage)),
    });
    const settleUnread = async () => {
      await stream.whenIdle();
      stage.drawUnread();
      await scene.whenReadyAsync(true);
    };
    const settle = async () => {
      await settleUnread();
      return stage.draw();
    };
    /** The mean colour of a few pixels around where a point of the world is drawn. */
    const colorAt = (pixels, x, y, z) => {
      const transform = camera.getViewMatrix().multiply(camera.getProjectionMatrix());
      const clip = BABYLON.Vector3.TransformCoordinates(new BABYLON.Vector3(x, y, z), transform);
      const centre = Math.round(((1 - clip.y) * height) / 2) * width + Math.round(((1 + clip.x) * width) / 2);
      const around = [-2, 0, 2].flatMap((row) => [-2, 0, 2].map((column) => centre + row * width + column));
      return [0, 1, 2].map(
        (channel) => around.reduce((sum, at) => sum + pixels[at * 4 + channel], 0) / around.length,
      );
    };
    const lookDownFrom = (x, y, z) => {
      camera.position.set(x, y, z);
      camera.rotation.set(1.5, 0, 0);
    };
    return { ...stage, BABYLON, stream, settle, settleUnread, colorAt, lookDownFrom };
  };
  globalThis.meanDifference = (a, b) =>
    a.reduce((sum, value, at) => sum + Math.abs(value - b[at]), 0) / a.length;
}
