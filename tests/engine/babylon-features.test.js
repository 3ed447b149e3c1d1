/** A stream in a scene that uses Babylon's own ways to draw, freeze and pick. */
import * as BABYLON from "@babylonjs/core";
import { describe, expect, it, vi } from "vitest";
import { DeformSession, DigSession, Structure, WorldStream } from "../../plugin/index.ts";
import { createFrameGraph } from "../support/frame-graph.js";
import { expectRefusal } from "../support/refusal.js";
import { createStage } from "../support/stage.js";
import { COAST, FLAT } from "../support/worlds.js";

const { CreateBox, FreeCamera, Frustum, Ray, ScenePerformancePriority, Vector3 } = BABYLON;

const WOODED_COAST = {
  ...COAST,
  cellSize: 2,
  assets: [{ name: "tree", recipe: "dead", variants: 1 }],
  scatter: [
    { name: "tree", spacing: 25 },
    { name: "grass", density: 0.02 },
  ],
};
const FENCE = { type: "fence", path: { points: [0, 700].map((z) => ({ x: 4, z })) }, viewDistance: 60 };

/** `drawn()` renders a frame, and returns the meshes of the camera's picture, once for each time that they were drawn. */
async function createScene(definition, prepare) {
  const stage = await createStage(definition, { camera: true, physics: false, stream: false });
  const { scene, world, engine } = stage;
  Object.assign(engine.getCaps(), { instancedArrays: true });
  // NullEngine lacks these, which frame graphs and cascades call.
  for (const name of ["buildTextureLayout", "bindAttachments", "createDepthStencilTexture"])
    engine[name] = () => null;
  prepare?.(scene);
  const stream = new WorldStream(scene, world, { viewDistance: 150, workers: 0, frameBudgetMs: 30 });
  const shown = new Map();
  stream.onMeshAddedObservable.add(({ mesh, kind }) => shown.set(mesh, kind));
  stream.onMeshRemovedObservable.add(({ mesh }) => shown.delete(mesh));
  const draws = [];
  scene.onNewMeshAddedObservable.add((mesh) => watch(mesh));
  const watched = new WeakSet();
  const watch = (mesh) => {
    if (!watched.has(mesh)) mesh.onBeforeDrawObservable.add(() => draws.push(mesh));
    watched.add(mesh);
  };
  const drawn = () => {
    scene.meshes.forEach(watch);
    draws.length = 0;
    scene.render();
    return [...draws];
  };
  return { ...stage, stream, shown, drawn };
}

const namesOf = (meshes) => meshes.map(({ name, uniqueId }) => `${name} ${uniqueId}`).sort();
const groundUnder = (scene, { x, z }) =>
  scene.pickWithRay(new Ray(new Vector3(x, 500, z), Vector3.Down())).pickedPoint?.y;

describe("a frame graph", () => {
  it("keeps the world round its cameras, and round the last one while it has none", async () => {
    const { scene, stream, camera, drawn } = await createScene(FLAT);
    scene.frameGraph = new BABYLON.FrameGraph(scene);
    await stream.whenIdle();
    const before = namesOf(stream.terrainMeshes);
    expect(groundUnder(scene, camera.position)).toBeCloseTo(0);

    const { graph, tasks } = await createFrameGraph(BABYLON, scene, [camera], { isCulled: true });
    scene.frameGraph = graph;
    expect(drawn().length).toBeGreaterThan(3);
    await stream.whenIdle();
    expect(namesOf(stream.terrainMeshes)).toEqual(before);

    // It looks at the sky, so culling leaves its task no mesh.
    camera.rotation.x = -1.5;
    expect(namesOf(drawn())).toEqual([]);
    camera.position.x = 5000;
    await stream.whenIdle();
    camera.rotation.x = 0;
    expect(drawn().length).toBeGreaterThan(3);

    tasks[0].disabled = true;
    drawn();
    await stream.whenIdle();
    expect(groundUnder(scene, camera.position)).toBeCloseTo(0);

    const pair = [-3000, 9000].map((x) => new FreeCamera("player", new Vector3(x, 2, 0), scene));
    scene.frameGraph = (await createFrameGraph(BABYLON, scene, pair)).graph;
    await stream.whenIdle();
    const hasGround = ({ position }) => groundUnder(scene, position) !== undefined;
    expect([...pair, camera].map(hasGround)).toEqual([true, true, false]);
  });

  it("gives a DigSession its aim, and plants and shadows their eye", async () => {
    const { scene, stream, camera, shown, drawn } = await createScene(WOODED_COAST);
    const sun = new BABYLON.DirectionalLight("sun", new Vector3(1, -1, 0), scene);
    const casters = { meshes: [], particleSystems: [] };
    let shadows;
    const extend = ({ graph, add }) => {
      const task = new BABYLON.FrameGraphShadowGeneratorTask("shadows", graph);
      shadows = add(task, { camera, light: sun, objectList: casters });
      return { shadowGenerators: [shadows] };
    };
    scene.frameGraph = (await createFrameGraph(BABYLON, scene, [camera], { extend })).graph;
    stream.addShadowGenerator(shadows.shadowGenerator, { distance: 20 });
    const createEffect = vi.spyOn(scene.getEngine(), "createEffect");
    const countShaders = () =>
      new Set(createEffect.mock.results.map(({ value }) => value).filter(({ name }) => name === "pbr")).size;
    camera.position.set(300, stream.world.heightAt(300, 900) + 2, 900);
    camera.rotation.x = 0.3;
    await stream.whenIdle();
    await stream.whenReady();
    const compiled = countShaders();

    expect(new Set(drawn().map(({ metadata }) => metadata?.tier))).toEqual(
      new Set([undefined, "near", "cover", "far"]),
    );
    expect(countShaders()).toBe(compiled);
    const dig = new DigSession(stream, { aim: "crosshair" });
    drawn();
    expect(dig.target.point.x).toBeCloseTo(300);
    expect(dig.target.distance).toBeCloseTo(2 / Math.sin(0.3), 1);
    const underFoot = scene.pickWithRay(new Ray(camera.position, Vector3.Down())).pickedMesh;
    expect(casters.meshes).toContain(underFoot);
    expect(casters.meshes.filter((mesh) => !shown.has(mesh))).toEqual([]);

    // A task may be given the scene's own list.
    shadows.objectList = { ...casters, meshes: scene.meshes };
    drawn();
    camera.position.z += 100;
    await stream.whenIdle();
    drawn();
    expect(new Set(scene.meshes).size).toBe(scene.meshes.length);
    expect(namesOf([...shown.keys()].filter((mesh) => !scene.meshes.includes(mesh)))).toEqual([]);
  });
});

const freeze = (scene, keepsCulling = false) =>
  new Promise((resolve, reject) => scene.freezeActiveMeshes(false, resolve, reject, true, keepsCulling));
const beAggressive = (scene) => (scene.performancePriority = ScenePerformancePriority.Aggressive);
const freezeGraph = (isCulled) => async (scene) => {
  const { graph } = await createFrameGraph(BABYLON, scene, [scene.activeCamera], { isCulled });
  scene.frameGraph = graph;
  await freeze(scene);
};

describe("a scene that has stopped choosing its meshes", () => {
  it.each([
    ["the aggressive priority", beAggressive, undefined],
    ["frozen active meshes", undefined, freeze],
    ["both", beAggressive, freeze],
    ["a frozen frame graph", undefined, freezeGraph(false)],
    ["a frozen frame graph that culls", undefined, freezeGraph(true)],
    ["a selection octree", undefined, (scene) => scene.createOrUpdateSelectionOctree()],
  ])("draws what a stream shows, once, and no more: %s", async (_name, prepare, stop) => {
    const { scene, stream, world, camera, shown, drawn } = await createScene(WOODED_COAST, prepare);
    const { y } = camera.position;
    const crate = CreateBox("crate", {}, scene);
    crate.position.set(0, y, 5);
    new Structure(stream, FENCE);
    const dig = new DigSession(stream, { aim: "crosshair", isEnabled: false });
    camera.rotation.x = 0.1;
    await stream.whenIdle();
    await scene.whenReadyAsync();
    drawn();
    await stop?.(scene);

    const expectPicture = async () => {
      await stream.whenIdle();
      const picture = drawn().filter((mesh) => mesh !== crate);
      const planes = Frustum.GetPlanes(camera.getTransformationMatrix());
      const visible = [...shown.keys(), ...(dig.target ? [dig.ring] : [])].filter((mesh) => mesh.isVisible);
      const inView = visible.filter((mesh) => mesh.isInFrustum(planes));
      expect(namesOf(picture.filter((mesh) => mesh.isInFrustum(planes)))).toEqual(namesOf(inView));
      expect(namesOf(picture.filter((mesh) => !visible.includes(mesh)))).toEqual([]);
      return new Set(picture.map((mesh) => shown.get(mesh) ?? mesh.name));
    };
    await expectPicture();
    world.edit({ op: "dig", center: { x: 0, y: y - 2, z: 12 }, radius: 5 });
    await expectPicture();
    camera.position.z = 500;
    dig.isEnabled = true;
    drawn();
    expect(await expectPicture()).toEqual(
      new Set(["terrain", "water", "foliage", "structure", "brush ring"]),
    );
    dig.isEnabled = false;
    camera.rotation.y = Math.PI;
    await expectPicture();

    // The stream has disposed meshes meanwhile. The game's own must not have suffered.
    camera.position.z = camera.rotation.y = 0;
    await expectPicture();
    expect(drawn().filter((mesh) => mesh === crate)).toHaveLength(1);
    stream.dispose();
    expect(namesOf(drawn())).toEqual(namesOf([crate]));
  });

  it("gives the first ground and structures their shadows under a performance priority", async () => {
    const { scene, stream, camera, shown, drawn } = await createScene(FLAT, beAggressive);
    const sun = new BABYLON.DirectionalLight("sun", new Vector3(1, -1, 0), scene);
    new Structure(stream, FENCE);
    await stream.whenIdle();
    stream.addShadowGenerator(new BABYLON.ShadowGenerator(64, sun));
    await stream.whenIdle();
    drawn();
    await scene.whenReadyAsync();
    drawn();
    scene.getEngine().currentRenderPassId = camera.renderPassId;
    const unshaded = [...shown.keys()].filter(({ subMeshes }) => !subMeshes[0].materialDefines.SHADOW0);
    expect(new Set(shown.values())).toEqual(new Set(["terrain", "structure"]));
    expect(namesOf(unshaded)).toEqual([]);
  });

  it.each([
    ["the aggressive priority", beAggressive, undefined],
    ["frozen active meshes", undefined, freeze],
  ])("draws all of a mesh that a DeformSession has subdivided, once: %s", async (_name, prepare, stop) => {
    const { scene, engine } = await createStage(FLAT, { camera: true, physics: false, stream: false });
    prepare?.(scene);
    const crate = CreateBox("crate", {}, scene);
    crate.position.set(0, 2, 5);
    await scene.whenReadyAsync();
    scene.render();
    await stop?.(scene);
    new DeformSession(crate, { maxEdge: 0.3 });
    const draw = vi.spyOn(engine, "drawElementsType");
    scene.render();
    expect(draw.mock.calls.map(([, , count]) => count)).toEqual([crate.getTotalIndices()]);
  });
});

describe("effect layers", () => {
  it("have the plants' shaders ready, and leave the stream whole when they are disposed", async () => {
    const { scene, stream, shown } = await createScene(WOODED_COAST);
    new BABYLON.HighlightLayer("gone", scene).dispose();
    const { renderPassId } = new BABYLON.GlowLayer("glow", scene).mainTexture;
    await stream.whenReady();
    scene.getEngine().currentRenderPassId = renderPassId;
    const trees = [...shown.keys()].filter(({ metadata }) => metadata?.tier === "near");
    const isReady = ({ subMeshes: [{ effect }] }) => effect.isReady() && effect.defines.includes("PLANT");
    expect(new Set(trees.map(isReady))).toEqual(new Set([true]));
  });
});

describe("a reverse depth buffer", () => {
  const HILLS = { seed: 1, cellSize: 4, terrain: [{ op: "noise", wavelength: 300, amplitude: 60 }] };

  it.each(["CascadedShadowGenerator", "ShadowGenerator"])("leaves a %s its casters", async (kind) => {
    const castersWith = async (useReverseDepthBuffer) => {
      const { scene, engine, stream, camera } = await createScene(HILLS);
      Object.assign(engine, { useReverseDepthBuffer });
      engine._features.supportCSM = true;
      stream.viewDistance = 1500;
      camera.maxZ = 100;
      const sun = new BABYLON.DirectionalLight("sun", new Vector3(1, -0.1, 0), scene);
      const generator = new BABYLON[kind](64, sun);
      stream.addShadowGenerator(generator, { distance: 1500 });
      await stream.whenIdle();
      scene.render();
      const map = generator.getShadowMap();
      const casters = map.getCustomRenderList(0, map.renderList, map.renderList.length);
      return casters.map(({ position }) => [position.x, position.z]).sort();
    };
    const casters = await castersWith(false);
    expect(Math.min(...casters.map(([x]) => x))).toBeLessThan(-500);
    expect(await castersWith(true)).toEqual(casters);
  });
});

describe("picks with a predicate, and a camera's collisions", () => {
  it("meet the ground and the structures that are shown, and nothing else of a stream's", async () => {
    const { scene, stream, world, camera, shown, drawn } = await createScene(WOODED_COAST);
    const dig = new DigSession(stream, { aim: "crosshair" });
    new Structure(stream, { ...FENCE, type: "wall" });
    camera.rotation.x = 0.3;
    const rays = [
      ...[-60, -20, 0, 4, 30].flatMap((x) =>
        [0.1, 20, 300, 600].map((z) => new Ray(new Vector3(x, 500, z), Vector3.Down())),
      ),
      new Ray(new Vector3(0, 1, -5), Vector3.Forward()),
    ];
    const kinds = new Set();
    const pickAll = () => {
      const edge =
        dig.target && new Vector3(dig.target.point.x + 0.975 * dig.radius, 500, dig.target.point.z);
      for (const ray of edge ? [...rays, new Ray(edge, Vector3.Down())] : rays) {
        const hits = [scene.pickWithRay(ray, () => true), ...scene.multiPickWithRay(ray, () => true)];
        for (const { pickedMesh } of hits)
          if (pickedMesh) kinds.add(shown.get(pickedMesh) ?? `hidden ${pickedMesh.name}`);
      }
    };
    for (const z of [0, 600]) {
      camera.position.z = z;
      await stream.whenIdle();
      drawn();
      pickAll();
    }
    expect(kinds).toEqual(new Set(["terrain", "structure"]));

    // A game may make water pickable. Even then, what has gone stays gone.
    for (const mesh of scene.meshes) if (mesh.name.startsWith("water")) mesh.isPickable = true;
    pickAll();
    expect(kinds).toEqual(new Set(["terrain", "structure", "water"]));

    const walker = CreateBox("walker", {}, scene);
    const fallAt = (z) => {
      walker.position.set(-20, 105, z);
      walker.computeWorldMatrix(true);
      walker.moveWithCollisions(new Vector3(0, -10, 0));
      return walker.position.y;
    };
    expect(fallAt(0)).toBeCloseTo(95);
    expect(fallAt(600) - world.heightAt(-20, 600)).toBeCloseTo(1, 0);
  });
});

describe("the options of sessions and of own materials", () => {
  it("are refused when misspelt", async () => {
    const { stream, scene, world } = await createScene({ ...FLAT, materials: [{ name: "grass" }] });
    expect(new DigSession(stream, { isEnabled: false }).isEnabled).toBe(false);
    await expectRefusal(() => new DigSession(stream, { radios: 2 }), "invalid-argument", 'mean "radius"');
    const collider = { intervalSeconds: 1, intervalSecond: 2 };
    const deform = () => new DeformSession(CreateBox("crate", {}, scene), { collider });
    await expectRefusal(deform, "invalid-argument", /^options.collider.intervalSecond is not/);
    const materials = { grass: { tilesize: 2 } };
    const dress = () => new WorldStream(scene, world, { materials });
    await expectRefusal(dress, "invalid-argument", /^materials.grass.tilesize is not .* mean "tileSize"/);
  });
});
