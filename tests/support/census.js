/** Counts all that a stream could leave behind in a scene, its engine and Havok. */

function observersOf(owner, prefix) {
  const observables = Object.entries(owner).filter(([, value]) => Array.isArray(value?.observers));
  return observables.map(([name, { observers }]) => [`${prefix}.${name}`, observers.length]);
}

export async function census(scene, havok) {
  const engine = scene.getEngine();
  // Babylon frees shaders after a timer and the end of a frame, and takes observers off on another timer.
  for (let round = 0; round < 2; round++) {
    engine.beginFrame();
    engine.endFrame();
    await new Promise((resume) => setTimeout(resume, 5));
  }
  const [bodies, shapes, ...otherHavokObjects] = havok.HP_GetStatistics()[1];
  const lists = ["meshes", "transformNodes", "geometries", "materials", "multiMaterials", "textures"];
  const observers = [
    ...observersOf(scene, "scene"),
    ...observersOf(engine, "engine"),
    ...observersOf(scene.imageProcessingConfiguration, "imageProcessing"),
  ];
  return {
    ...Object.fromEntries(lists.map((name) => [name, scene[name].length])),
    gpuTextures: engine.getLoadedTexturesCache().length,
    bodies,
    shapes,
    otherHavokObjects,
    observers: Object.fromEntries(observers.filter(([, count]) => count > 0)),
  };
}
