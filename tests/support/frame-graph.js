/**
 * A frame graph that clears the canvas and draws the scene's meshes from each camera. `extend` may add tasks
 * before the drawing ones, and return further settings for those. It takes Babylon as an argument, so that the test page can use it too.
 */
export async function createFrameGraph(BABYLON, scene, cameras, { isCulled = false, extend } = {}) {
  const graph = new BABYLON.FrameGraph(scene);
  const add = (task, settings) => {
    graph.addTask(Object.assign(task, settings));
    return task;
  };
  let last = add(new BABYLON.FrameGraphClearTextureTask("clear", graph), {
    color: scene.clearColor,
    clearDepth: true,
    targetTexture: BABYLON.backbufferColorTextureHandle,
    depthTexture: BABYLON.backbufferDepthStencilTextureHandle,
  });
  const all = { meshes: scene.meshes, particleSystems: [] };
  const settings = extend?.({ graph, add, all });
  const tasks = cameras.map((camera) => {
    const culling =
      isCulled &&
      add(new BABYLON.FrameGraphCullObjectsTask("cull", graph, scene), { camera, objectList: all });
    return (last = add(new BABYLON.FrameGraphObjectRendererTask("draw", graph, scene), {
      camera,
      objectList: culling ? culling.outputObjectList : all,
      targetTexture: last.outputTexture,
      depthTexture: last.outputDepthTexture,
      ...settings,
    }));
  });
  await graph.buildAsync();
  return { graph, tasks };
}
