/** Plants on the ground as it is drawn. Each is compared with an ordinary mesh that stands where a pick finds that ground. */
import { expect, openTestPage, test } from "./fixtures.js";

/** Bumps that only the finest chunks show, and one post, 8,000 km out. */
const BUMPS = {
  seed: 3,
  cellSize: 0.25,
  terrain: [{ op: "noise", wavelength: 0.8, amplitude: 36, octaves: 1 }],
  assets: [{ name: "post", kind: "tree", height: 4 }],
  scatter: [{ name: "post", nodes: [{ op: "grid", spacing: 2000.6 }] }],
};

/** Runs in the page. */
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
    ["finest", 50, y],
  ]) {
    plain.position.set(x, root, z);
    expected[name] = await measure(distance);
  }
  return { seen, expected, lift: drawnY - y };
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
}
