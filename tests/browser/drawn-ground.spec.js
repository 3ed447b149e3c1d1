/** The ground as it is drawn: plants on its coarse triangles, and chunks between two levels. */
import { CLIFFS } from "../support/worlds.js";
import { expect, openTestPage, testInSharedTab as test } from "./fixtures.js";

/** Bumps that only the finest chunks show, and one post, 8,000 km out. */
const BUMPS = {
  seed: 3,
  cellSize: 0.25,
  terrain: [{ op: "noise", wavelength: 0.8, amplitude: 36, octaves: 1 }],
  assets: [{ name: "post", kind: "tree", height: 4 }],
  scatter: [{ name: "post", nodes: [{ op: "grid", spacing: 2000.6 }] }],
};

/** Runs in the page. The plant is compared with an ordinary mesh that stands where a pick finds the ground. */
async function measureSeats([definition, backend]) {
  const { BABYLON, World, WorldStream, createStage } = globalThis.kit;
  const [width, height] = [48, 96];
  const engineOptions = { useLargeWorldRendering: true };
  const { scene, camera, sun, draw } = await createStage({ backend, width, height, engineOptions });
  const world = await World.create(definition);
  const [item] = world.scatterIn({ minX: 8e6, minZ: -2000, maxX: 8e6 + 2000, maxZ: 0 });
  const { x, y, z } = item.position;
  const post = BABYLON.CreateBox("post", { size: 2, height: 4 }, scene);
  post.bakeTransformIntoVertices(BABYLON.Matrix.Translation(0, 2, 0)).setEnabled(false);
  post.material = Object.assign(new BABYLON.PBRMaterial("green", scene), { metallic: 0, roughness: 1 });
  post.material.albedoColor.set(0, 1, 0);
  const stream = new WorldStream(scene, world, {
    assets: { post },
    followActiveCamera: false,
    maxScreenError: 1e6,
    viewDistance: 300,
    frameBudgetMs: 30,
    workers: 1,
  });
  stream.onMeshAddedObservable.add(({ mesh, kind }) => kind === "terrain" && (mesh.isVisible = false));
  let place = { x, y, z: z - 70 };
  const source = stream.addSource(() => place);

  // The sun shines level, so the post's shadow stands on the wall at the post's own height, to its right.
  const wall = BABYLON.CreatePlane("wall", { size: 60 }, scene);
  wall.position.set(x, y, z + 4);
  wall.receiveShadows = true;
  wall.material = new BABYLON.StandardMaterial("red", scene);
  wall.material.diffuseColor.set(1, 0, 0);
  wall.material.specularColor.set(0, 0, 0);
  sun.direction.set(1, 0.001, 1).normalize();
  const generator = Object.assign(new BABYLON.CascadedShadowGenerator(1024, sun), {
    numCascades: 2,
    bias: 0.002,
    usePercentageCloserFiltering: true,
  });
  stream.addShadowGenerator(generator);
  const depths = scene.enableDepthRenderer(camera, false, true, BABYLON.Texture.NEAREST_SAMPLINGMODE);

  /** The middle heights of the post in the picture, of its shadow, and of it in the depth map. */
  const measure = async (distance) => {
    camera.position.set(x + 2, y, z - distance);
    Object.assign(camera, { fov: 2 * Math.atan(12 / distance), minZ: distance - 10, maxZ: distance + 10 });
    await stream.whenIdle();
    await scene.whenReadyAsync(true);
    const pixels = draw();
    const map = await depths.getDepthMap().readPixels();
    const middle = (isIn) => {
      const rows = Array.from({ length: width * height }, (_, at) => at).filter(isIn);
      const row = rows.reduce((sum, at) => sum + Math.floor(at / width) + 0.5, 0) / rows.length;
      return 12 - (24 * row) / height;
    };
    const depthAt = (at) => map[(map.length / width / height) * at];
    return [
      middle((at) => pixels[4 * at + 1] > 60),
      middle((at) => pixels[4 * at + 1] <= 60 && pixels[4 * at] < 128),
      -middle((at) => depthAt(at) < depthAt(0) - 1.5 / (2 * distance)),
    ];
  };

  const seen = { mesh: await measure(50), impostor: await measure(150) };
  const ray = new BABYLON.Ray(new BABYLON.Vector3(x, 99, z), BABYLON.Vector3.Down());
  const drawnY = scene.pickWithRay(ray, (mesh) => stream.terrainMeshes.includes(mesh)).pickedPoint.y;
  // An item that was added off the ground keeps its own height.
  world.edit([
    { op: "removeScatter", id: item.id },
    { op: "addScatter", layer: "post", position: { x, y: y + 0.5, z } },
  ]);
  seen.aloft = await measure(50);
  world.undo();
  place = item.position;
  seen.finest = await measure(50);

  source.dispose();
  const plain = post.clone("plain");
  plain.setEnabled(true);
  generator.addShadowCaster(plain);
  const expected = {};
  for (const [name, distance, root] of [
    ["mesh", 50, drawnY],
    ["impostor", 150, drawnY],
    ["aloft", 50, y + 0.5],
    ["finest", 50, y],
  ]) {
    plain.position.set(x, root, z);
    expected[name] = await measure(distance);
  }
  return { seen, expected, lift: drawnY - y };
}

/** Runs in the page. Looks down on chunks that split and merge, and counts the pixels that change. */
async function measureMorphs([definition, backend]) {
  const { BABYLON, World, WorldStream, createStage } = globalThis.kit;
  const [width, height] = [128, 96];
  const { scene, camera, sun, draw } = await createStage({ backend, width, height });
  const world = await World.create(definition);
  const ground = (x, z) => new BABYLON.Vector3(x, world.heightAt(x, z), z);
  world.edit({ op: "dig", center: ground(250, 60), radius: 4 });
  camera.position = ground(256, 64).addInPlaceFromFloats(0, 150, -110);
  camera.setTarget(ground(256, 64));
  Object.assign(camera, { fov: 0.4, minZ: 20, maxZ: 500 });
  const stream = new WorldStream(scene, world, {
    followActiveCamera: false,
    maxScreenError: 1e6,
    viewDistance: 450,
    frameBudgetMs: 30,
    workers: 1,
  });
  stream.addSource(ground(32, 32));
  const shadows = { numCascades: 2, bias: 0.01, usePercentageCloserFiltering: true };
  stream.addShadowGenerator(Object.assign(new BABYLON.CascadedShadowGenerator(512, sun), shadows));
  const depths = scene.enableDepthRenderer(camera, false, true, BABYLON.Texture.NEAREST_SAMPLINGMODE);
  await stream.whenIdle();
  await scene.whenReadyAsync(true);
  if (backend === "WebGL2") stream.material.freeze();

  const shoot = async () => ({ pixels: draw(), map: await depths.getDepthMap().readPixels() });
  /** Frames that draw nothing, which is quicker. Each says that it took this long. */
  const pass = async (frames, milliseconds, isDone = () => true) => {
    scene.getAnimationRatio = () => (milliseconds * 60) / 1000;
    const hidden = scene.meshes.filter(({ isVisible }) => isVisible);
    const hide = stream.onMeshAddedObservable.add(({ mesh }) => (mesh.isVisible = !hidden.push(mesh)));
    for (const mesh of hidden) mesh.isVisible = false;
    for (let frame = 0; frame < frames || !isDone(); frame++) {
      draw();
      // Loading takes few frames, so that the morphs have hardly begun when it is done.
      if (!isDone()) await new Promise((resume) => setTimeout(resume, 150));
    }
    for (const mesh of hidden) mesh.isVisible = true;
    hide.remove();
    scene.getAnimationRatio = () => 0;
    return shoot();
  };
  const morphing = () => stream.terrainMeshes.filter((mesh) => mesh.morphTargetManager.influences[0] > 0);
  // One parent on either side of x = 256.
  const haveBegun = () =>
    [192, 256].every((x) => morphing().some(({ position }) => position.x === x && position.z === 0));
  const coarse = await pass(4, 0);
  const source = stream.addSource(ground(160, 32));
  const splitting = [await pass(0, 0, haveBegun), await pass(2, 80), await pass(4, 80)];
  source.dispose();
  const merging = [await pass(0, 0, haveBegun), await pass(2, 80), await pass(4, 80)];

  const all = Array.from({ length: width * height }, (_, at) => at);
  const apart = (a, b) => ({
    color: all.filter((at) => Math.abs(a.pixels[4 * at + 1] - b.pixels[4 * at + 1]) > 12).length,
    depth: all.filter(
      (at) =>
        Math.abs(a.map[(at * a.map.length) / all.length] - b.map[(at * b.map.length) / all.length]) > 5e-4,
    ).length,
  });
  const isHole = ({ pixels }, at) => pixels[4 * at] > 250 && pixels[4 * at + 1] < 5;
  const fine = splitting[2];
  return {
    pop: apart(coarse, fine),
    starts: [apart(coarse, splitting[0]), apart(fine, merging[0])],
    middles: [splitting[1], merging[1]].flatMap((middle) => [apart(coarse, middle), apart(fine, middle)]),
    end: apart(coarse, merging[2]),
    holes: [...splitting, ...merging].flatMap((shot) => all.filter((at) => isHole(shot, at))).length,
  };
}

for (const backend of ["WebGL2", "WebGPU"]) {
  test(`${backend}: a plant stands on the coarse triangle under it, in the picture, its shadow and the depth map`, async ({
    page,
  }) => {
    await openTestPage(page);
    const { seen, expected, lift } = await page.evaluate(measureSeats, [BUMPS, backend]);
    expect(Math.abs(lift)).toBeGreaterThan(2);
    for (const [name, heights] of Object.entries(expected))
      expect(seen[name], name).toEqual(heights.map((height) => expect.closeTo(height, 0)));
  });

  test(`${backend}: chunks, their shadows and their trees change their level without a pop or a crack`, async ({
    page,
  }) => {
    await openTestPage(page);
    const definition = {
      ...CLIFFS,
      cellSize: 1,
      assets: [{ name: "tree", recipe: "dead", variants: 1 }],
      scatter: [{ name: "tree", spacing: 18 }],
    };
    const { pop, starts, middles, end, holes } = await page.evaluate(measureMorphs, [definition, backend]);
    for (const part of ["color", "depth"]) {
      expect(pop[part]).toBeGreaterThan(1000);
      for (const start of [...starts, end]) expect(start[part]).toBeLessThan(pop[part] / 20);
      for (const middle of middles) {
        expect(middle[part]).toBeGreaterThan(pop[part] / 10);
        expect(middle[part]).toBeLessThan(pop[part] * 0.9);
      }
    }
    expect(holes).toBe(0);
  });
}
