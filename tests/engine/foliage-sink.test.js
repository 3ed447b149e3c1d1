import {
  AssetContainer,
  CreateBox,
  CreatePlane,
  DirectionalLight,
  FreeCamera,
  Matrix,
  Mesh,
  MultiMaterial,
  NullEngine,
  PBRMaterial,
  Quaternion,
  Ray,
  Scene,
  ShaderMaterial,
  ShadowGenerator,
  StandardMaterial,
  SubMesh,
  Vector3,
} from "@babylonjs/core";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { checkOwnAssets } from "../../plugin/own-assets.ts";
import { Shadows } from "../../plugin/shadows.ts";
import { Viewpoints } from "../../plugin/viewpoints.ts";
import { World } from "../../src/core.ts";
import { foliageRanges } from "../../src/features/scatter/foliage/foliage-cell.ts";
import { cellOf, cellsOf, createPlantation } from "../support/plantation.js";
import { expectRefusal } from "../support/refusal.js";
import "../support/stage.js";

const SPECIES = [
  { name: "pine", recipe: "conifer", variants: 1 },
  { name: "fern", recipe: "fern" },
  { name: "grass", recipe: "grass" },
];
const [PINE, FERN, GRASS] = [0, 1, 2];

function createScene() {
  const engine = new NullEngine();
  onTestFinished(() => engine.dispose());
  const scene = new Scene(engine);
  return { scene, camera: new FreeCamera("camera", new Vector3(0, 2, 0), scene) };
}

function createGarden(species = SPECIES) {
  const stage = createScene();
  return Object.assign(createPlantation(stage.scene, species), stage);
}

function drawn(scene, tier) {
  return scene.meshes.filter((mesh) => mesh.metadata?.tier === tier && mesh.isEnabled() && mesh.isVisible);
}

/** The world matrices that the GPU is given. */
function matricesOf(mesh, count = mesh.forcedInstanceCount) {
  const buffer = mesh.getVertexBuffer("world0");
  return Array.from({ length: count }, (_, index) =>
    Matrix.FromArray(buffer.getData(), (index * buffer.byteStride) / 4).multiply(mesh.getWorldMatrix()),
  );
}

const rootsOf = (mesh, count) => matricesOf(mesh, count).map((matrix) => matrix.getTranslation());
const nearXs = (scene, name) =>
  drawn(scene, "near")
    .filter((mesh) => mesh.name.includes(name))
    .flatMap((mesh) => rootsOf(mesh).map(({ x }) => Math.round(x)))
    .sort((a, b) => a - b);
const row = (count, plant) => Array.from({ length: count }, (_, index) => ({ z: 1, ...plant(index) }));
const meadow = (count = 400) =>
  row(count, (index) => ({ x: (index * 7) % 24, model: GRASS, rank: index / count }));
const contentOf = (scene) =>
  [scene.meshes, scene.materials, scene.textures, scene.geometries].map(({ length }) => length);

describe("the foliage sink", () => {
  it("draws the tree that an asset's own options grow", async () => {
    const tree = { leaves: "none", levels: 0 };
    const { definition } = await World.create({
      seed: 1,
      terrain: [],
      assets: [{ name: "pole", tree, variants: 1 }],
    });
    const garden = createGarden(definition.assets);
    garden.viewpoints.push({ position: garden.camera.position });
    garden.send(cellsOf("near", [{ x: 1, z: 8 }]));
    await garden.settle();
    garden.scene.render();
    const [mesh] = drawn(garden.scene, "near");
    // A bare trunk, where the recipe of its species has 3,450 triangles.
    expect(mesh.getTotalIndices() / 3).toBeLessThan(400);
    expect([nearXs(garden.scene, "pole"), garden.errors]).toEqual([[1], []]);
  });

  it("makes nothing before the first cell, and is then unready until it has models", async () => {
    const garden = createGarden();
    const { sink, scene } = garden;
    await garden.settle();
    expect([garden.jobs.size, ...contentOf(scene)]).toEqual([0, 0, 0, 0, 0]);
    expect(sink.createMesh("pine", 0)).toBeUndefined();

    garden.send([cellOf("cover", 0, 0, 24, meadow())]);
    expect(sink.isReady()).toBe(false);
    await garden.settle();
    expect(drawn(scene, "cover").map((mesh) => mesh.forcedInstanceCount)).toEqual([400]);
  });

  it("shows a transaction's cells at its commit, from copies, and nothing of an aborted one", async () => {
    const garden = createGarden();
    const { sink, scene } = garden;
    garden.send([cellOf("cover", 0, 0, 24, meadow(10))]);
    await garden.settle();
    const counts = () => drawn(scene, "cover").map((mesh) => mesh.forcedInstanceCount);

    for (const [end, after] of [
      ["abort", 10],
      ["commit", 3000],
    ]) {
      const cell = cellOf("cover", 0, 0, 24, meadow(3000));
      const transaction = sink.begin();
      transaction.add(cell);
      cell.instances.fill(NaN);
      while (transaction.advance() === "working");
      sink.onFrame();
      expect(counts()).toEqual([10]);
      transaction[end]();
      expect(counts()).toEqual([after]);
    }
    expect(rootsOf(drawn(scene, "cover")[0])[2].asArray()).toEqual([14, 0, 1]);
  });

  it("turns, scales and places a plant as Babylon would, inside its mesh's bounds", async () => {
    const garden = createGarden();
    const turn = Quaternion.FromEulerAngles(0.3, 2, -0.4);
    const cells = cellsOf("near", [{ x: -7, y: 3, z: 5, scale: 1.7 }]);
    cells.find(({ instances }) => instances.length > 0).instances.set(turn.asArray(), 4);
    garden.send(cells);
    await garden.settle();

    const [mesh] = drawn(garden.scene, "near");
    const expected = Matrix.Compose(Vector3.One().scale(1.7), turn, new Vector3(-7, 3, 5));
    expect([...matricesOf(mesh)[0].m]).toEqual([...expected.m].map((value) => expect.closeTo(value, 4)));
    const positions = mesh.getVerticesData("position");
    const points = Array.from({ length: positions.length / 3 }, (_, index) =>
      Vector3.TransformCoordinates(Vector3.FromArray(positions, 3 * index), expected),
    );
    expect(points.filter((point) => !mesh.getBoundingInfo().boundingBox.intersectsPoint(point))).toEqual([]);
  });

  it("draws every tree in range, in at most two levels, and casts each one's shadow once", async () => {
    const garden = createGarden();
    garden.send(
      cellsOf(
        "near",
        row(200, (x) => ({ x, model: PINE })),
      ),
    );
    await garden.settle();

    const xs = nearXs(garden.scene, "pine");
    const all = [...new Set(xs)];
    expect(all).toEqual(row(all.length, (x) => ({ x })).map(({ x }) => x));
    expect(all.length).toBeGreaterThan(110);
    expect(all.length).toBeLessThan(120);
    expect(xs.filter((x, index) => x === xs[index + 2])).toEqual([]);
    const casting = drawn(garden.scene, "near").flatMap((mesh) =>
      rootsOf(mesh, mesh.casterCount).map(({ x }) => Math.round(x)),
    );
    // Impostors cast from 99 m on.
    expect(casting.sort((a, b) => a - b)).toEqual(all.slice(0, casting.length));
    expect(casting.length).toBeGreaterThan(100);
    const trianglesAt = (x) =>
      drawn(garden.scene, "near")
        .find((mesh) => rootsOf(mesh).some((root) => root.x === x))
        .getTotalIndices();
    expect(trianglesAt(5)).toBeGreaterThan(2 * trianglesAt(38));
    expect(trianglesAt(38)).toBeGreaterThan(2 * trianglesAt(100));
  });

  it("draws a large prop further than a small one", async () => {
    const garden = createGarden();
    garden.send(
      cellsOf("near", [
        { x: 20, z: 0, model: FERN },
        { x: 80, z: 0, model: FERN },
        { x: 81, z: 0, model: FERN, scale: 4 },
      ]),
    );
    await garden.settle();
    expect([...new Set(nearXs(garden.scene, "fern"))]).toEqual([20, 81]);
  });

  it("follows a teleport, a second camera, a change of range, a felled tree, and viewpoints without a camera", async () => {
    const garden = createGarden();
    const { scene, camera } = garden;
    const trees = [-590, 10, 90, 610].map((x) => ({ x, z: 1 }));
    garden.send(cellsOf("near", trees, { reach: 800 }));
    const seen = async () => {
      await garden.settle();
      return [...new Set(nearXs(scene, "pine"))];
    };
    expect(await seen()).toEqual([10, 90]);
    camera.position.x = 600;
    expect(await seen()).toEqual([610]);
    scene.activeCameras = [camera, new FreeCamera("second", Vector3.Zero(), scene)];
    expect(await seen()).toEqual([10, 90, 610]);
    garden.ranges = foliageRanges(0.5, 4000);
    expect(await seen()).toEqual([10, 610]);
    garden.send([cellOf("near", 0, 0, 64, [])]);
    expect(await seen()).toEqual([610]);
    scene.activeCameras = [];
    scene.activeCamera = null;
    garden.viewpoints = [{ x: -600, y: 0, z: 0 }];
    expect(await seen()).toEqual([-590]);
  });

  it("becomes ready for a camera that never rests", async () => {
    const garden = createGarden();
    garden.send(cellsOf("near", [{ x: 0, z: 0 }]));
    await garden.settle();
    for (let frame = 0; frame < 3; frame++) {
      garden.camera.position.x += 20;
      while (garden.sink.hasStep) garden.sink.step();
      garden.sink.onFrame();
      expect(garden.sink.isReady()).toBe(frame > 0);
    }
  });

  it.each([
    ["cover", 24, GRASS],
    ["far", 768, PINE],
  ])("draws only the ranks of a %s cell that can be seen", async (tier, size, model) => {
    const garden = createGarden();
    garden.send([
      cellOf(
        tier,
        0,
        0,
        size,
        meadow(1000).map((plant) => ({ ...plant, model, rank: plant.rank + 0.0005 })),
      ),
    ]);
    const { full, last } = garden.ranges[tier];
    const counts = [];
    for (const distance of [0, full, 2 * full, 4 * full, last + 1]) {
      garden.camera.position.set(-distance, 0, 1);
      await garden.settle();
      counts.push(drawn(garden.scene, tier)[0]?.forcedInstanceCount);
    }
    expect(counts).toEqual([1000, 1000, 250, expect.closeTo(62.5, -0.1), undefined]);
  });

  it("draws far grass with fewer triangles", async () => {
    const garden = createGarden();
    garden.send([0, 48].map((x) => cellOf("cover", x, 0, 24, [{ x, z: 0, model: GRASS }])));
    await garden.settle();
    const [near, far] = drawn(garden.scene, "cover").map((mesh) => mesh.subMeshes[0].indexCount);
    expect(far).toBeLessThan(near);
  });

  it("reuses its meshes and shaders in a flight, announces them, and frees spares", async () => {
    const garden = createGarden();
    const { scene, sink } = garden;
    const cellAt = (step, count = 100 + ((step * 311) % 900)) =>
      cellOf(
        "cover",
        24 * step,
        0,
        24,
        meadow(count).map((plant) => ({ ...plant, x: plant.x + 24 * step })),
      );
    garden.send([cellAt(0)]);
    await garden.settle();
    const compile = vi.spyOn(scene.getEngine(), "createShaderProgram");
    const before = scene.meshes.length;
    for (let step = 1; step < 30; step++) {
      garden.send([cellAt(step)], [cellAt(step - 1, 0).key]);
      garden.camera.position.x = 24 * step;
      await garden.settle();
      scene.render();
    }
    expect(scene.meshes.length).toBe(before + 1);
    expect(compile.mock.calls.length).toBe(0);
    expect([...garden.announced].map(({ name }) => name).sort()).toEqual(
      scene.meshes
        .filter((mesh) => mesh.isEnabled())
        .map(({ name }) => name)
        .sort(),
    );

    const many = Array.from({ length: 60 }, (_, step) => cellAt(step, 1));
    garden.send(many);
    garden.send(
      [],
      many.map(({ key }) => key),
    );
    while (sink.isUntidy) sink.tidy();
    expect(scene.meshes.length).toBeLessThan(before + 40);
  });

  it("lets picks through, even with a predicate of their own", async () => {
    const garden = createGarden();
    garden.send([...cellsOf("near", [{ x: 0, z: 0 }]), cellOf("cover", 0, 0, 24, meadow())]);
    await garden.settle();
    const ray = new Ray(new Vector3(0, 3, -20), Vector3.Forward());
    const hits = garden.scene.multiPickWithRay(ray, (mesh) => mesh.isEnabled());
    expect(hits).toEqual([]);
    const lone = garden.sink.createMesh("pine", 0);
    expect(garden.scene.pickWithRay(ray).pickedMesh).toBe(lone);
    expect(lone.hasThinInstances).toBe(false);
  });

  it("says why when the engine cannot make its plants, and is not waited for in vain", async () => {
    const garden = createGarden();
    vi.spyOn(garden.scene.getEngine(), "createRawTexture").mockImplementation(() => {
      throw new Error("out of memory");
    });
    garden.send([cellOf("cover", 0, 0, 24, meadow())]);
    await expectRefusal(() => garden.settle(), "job-failed", "out of memory");
    expect([garden.errors.length, garden.sink.hasStep]).toEqual([1, false]);
  });

  it.each(["while it loads", "when it is ready"])("frees everything when it is disposed %s", async (when) => {
    const garden = createGarden();
    const { scene, sink } = garden;
    // Babylon keeps a texture of its own for a scene's first PBR material.
    new PBRMaterial("first", scene).dispose();
    const before = contentOf(scene);
    garden.send([...cellsOf("near", [{ x: 0, z: 0 }]), cellOf("far", 0, 0, 768, [{ x: 0, z: 0 }])]);
    if (when === "while it loads") sink.step();
    else await garden.settle();
    const open = sink.begin();
    open.add(cellOf("cover", 0, 0, 24, meadow()));
    open.advance();
    sink.dispose();
    expect(contentOf(scene)).toEqual(before);
    expect([garden.announced.size, garden.jobs.size, sink.casters.length, sink.hasStep]).toEqual([
      0,
      0,
      0,
      false,
    ]);
  });
});

describe("plants' shadows", () => {
  it("come from near meshes and never from cover, and only the nearer levels go into a single map", async () => {
    const garden = createGarden();
    const sun = new DirectionalLight("sun", new Vector3(1, -1, 0), garden.scene);
    const generator = new ShadowGenerator(1024, sun);
    const shadows = new Shadows(() => [[], garden.sink.casters, []]);
    shadows.add(generator, {}, { budget: { charge: (work) => work() }, viewpoints: new Viewpoints() });
    const trees = row(200, (x) => ({ x }));
    garden.send([
      ...cellsOf("near", trees),
      cellOf("far", 0, 0, 768, trees),
      cellOf("cover", 0, 0, 24, meadow()),
    ]);
    await garden.settle(() => shadows.update());
    const { renderList } = generator.getShadowMap();
    expect(renderList.filter(({ isVisible }) => isVisible).map(({ name }) => name)).toEqual([
      "foliage pine level 0",
      "foliage pine level 1",
    ]);
    shadows.dispose();
    expect(renderList).toHaveLength(0);
  });
});

describe("the game's own models", () => {
  async function plant(scene, own, kind = "tree") {
    const garden = createPlantation(scene, [{ name: "own", kind }], { own });
    garden.send(
      kind === "cover" ? [cellOf("cover", 0, 0, 24, [{ x: 1, z: 1 }])] : cellsOf("near", [{ x: 1, z: 1 }]),
    );
    await garden.settle();
    return garden;
  }

  /** As the glTF loader leaves a model in a left-handed scene: mirrored by its root, with clockwise triangles. */
  function createImport(scene) {
    const root = new Mesh("__root__", scene);
    root.rotationQuaternion = new Quaternion(0, 1, 0, 0);
    root.scaling.z = -1;
    const trunk = CreateBox("trunk", { width: 1, height: 4, depth: 1 }, scene);
    const crown = CreatePlane("crown", { size: 2 }, scene);
    const twin = crown.createInstance("twin");
    trunk.position.y = 2;
    crown.position.set(3, 5, 0);
    twin.position.set(3, 7, 0);
    trunk.material = new PBRMaterial("bark", scene);
    crown.material = new StandardMaterial("leaves", scene);
    for (const mesh of [trunk, crown, twin]) mesh.parent = root;
    const container = new AssetContainer(scene);
    container.meshes.push(root, trunk, crown, twin);
    container.materials.push(trunk.material, crown.material);
    container.removeAllFromScene();
    return { container, trunk, crown };
  }

  /** For each triangle, whether Babylon's winding and its normals agree on which side is the front. */
  function facings(mesh) {
    const normals = mesh.getVerticesData("normal");
    const indices = mesh.getIndices();
    return mesh
      .getFacetLocalNormals()
      .map((normal, facet) => Math.sign(normal.dot(Vector3.FromArray(normals, 3 * indices[3 * facet]))));
  }

  it("are drawn with their nodes' transforms and their own materials, right side out", async () => {
    const { scene } = createScene();
    const { container, trunk, crown } = createImport(scene);
    await plant(scene, container);
    const meshes = drawn(scene, "near");
    expect(meshes.map(({ material }) => material.name)).toEqual(["bark", "leaves"]);
    expect(meshes.map(({ material }) => material === trunk.material || material === crown.material)).toEqual([
      true,
      true,
    ]);
    const { minimum, maximum } = meshes[1].geometry.extend;
    expect([...minimum.asArray(), ...maximum.asArray()]).toEqual(
      [-4, 4, 0, -2, 8, 0].map((value) => expect.closeTo(value)),
    );
    expect(meshes.flatMap(facings)).toEqual(Array(16).fill(1));
  });

  it("are left as they were, and their materials' shaders have none of the plants' code on", async () => {
    const { scene } = createScene();
    const own = CreateBox("own", {}, scene);
    own.position.set(50, 9, 0);
    own.material = new PBRMaterial("paint", scene);
    const positions = [...own.getVerticesData("position")];
    const { sink } = await plant(scene, own);
    const [copy] = drawn(scene, "near");
    expect(copy.geometry.extend.maximum.asArray()).toEqual([0.5, 0.5, 0.5]);
    await scene.whenReadyAsync();
    const isPlant = (mesh) =>
      mesh.isReady(true) && mesh.subMeshes[0].effect.defines.includes("#define PLANT\n");
    scene.getEngine().currentRenderPassId = scene.activeCamera.renderPassId;
    await vi.waitFor(() => expect(own.isReady(true)).toBe(true));
    expect([own, copy].map(isPlant)).toEqual([false, true]);

    sink.dispose();
    expect([...own.getVerticesData("position")]).toEqual(positions);
    expect([own.isDisposed(), own.isEnabled(), scene.materials.includes(own.material)]).toEqual([
      false,
      true,
      true,
    ]);
  });

  it("keep the parts of a MultiMaterial, and their levels of detail", async () => {
    const { scene, camera } = createScene();
    const own = CreateBox("own", {}, scene);
    own.material = new MultiMaterial("both", scene);
    own.material.subMaterials = ["top", "rest"].map((name) => new StandardMaterial(name, scene));
    own.subMeshes = [];
    SubMesh.CreateFromIndices(0, 0, 6, own);
    SubMesh.CreateFromIndices(1, 6, 30, own);
    const coarse = Object.assign(CreatePlane("coarse", {}, scene), {
      material: new StandardMaterial("flat", scene),
    });
    own.addLODLevel(20, coarse).addLODLevel(500, null);

    const garden = await plant(scene, own);
    const parts = () =>
      drawn(scene, "near").map((mesh) => [
        mesh.material.name,
        mesh.getTotalVertices(),
        mesh.getTotalIndices(),
      ]);
    expect(parts()).toEqual([
      ["top", 4, 6],
      ["rest", 20, 30],
    ]);
    camera.position.x = 90;
    await garden.settle();
    expect(parts()).toEqual([["flat", 4, 6]]);
  });

  it("are drawn in one level at a time with a material that cannot fade", async () => {
    const { scene } = createScene();
    const material = new ShaderMaterial("custom", scene, {
      vertexSource: "void main() {}",
      fragmentSource: "void main() {}",
    });
    const [own, coarse] = [CreateBox("own", {}, scene), CreatePlane("coarse", {}, scene)].map((mesh) =>
      Object.assign(mesh, { material }),
    );
    const garden = createPlantation(scene, [{ name: "own" }], { own: own.addLODLevel(20, coarse) });
    garden.send(
      cellsOf(
        "near",
        row(100, (x) => ({ x })),
      ),
    );
    await garden.settle();
    expect(nearXs(scene, "own")).toEqual(row(100, (x) => ({ x })).map(({ x }) => x));
  });

  it("stand for every variant of a recipe that they replace", async () => {
    const { scene } = createScene();
    const garden = createPlantation(scene, [{ name: "own", recipe: "broadleaf" }], {
      own: CreateBox("own", {}, scene),
    });
    garden.send(
      cellsOf(
        "near",
        row(3, (x) => ({ x, model: x })),
      ),
    );
    await garden.settle();
    expect(drawn(scene, "near").map((mesh) => [mesh.getTotalIndices(), mesh.forcedInstanceCount])).toEqual([
      [36, 3],
    ]);
  });

  it("can be cover, with a mesh for each material", async () => {
    const { scene } = createScene();
    await plant(scene, createImport(scene).container, "cover");
    expect(drawn(scene, "cover").map((mesh) => [mesh.material.name, mesh.forcedInstanceCount])).toEqual([
      ["bark", 1],
      ["leaves", 1],
    ]);
  });

  it("are refused when they are no models, are empty, or belong to another scene", async () => {
    const { scene } = createScene();
    const refuse = (own, message) =>
      expectRefusal(() => checkOwnAssets({ own }, scene), "invalid-argument", message);
    for (const own of ["tree.glb", null, {}, Promise.resolve(), { meshes: [] }])
      await refuse(own, "assets.own must be a Mesh or an AssetContainer");
    await refuse(new Mesh("empty", scene), "has no triangles");
    await refuse(new AssetContainer(scene), "has no triangles");
    await refuse(CreateBox("stranger", {}, createScene().scene), "another scene");
  });

  it("are reported, and hold nothing up, when they are disposed before they are read", async () => {
    const { scene } = createScene();
    const own = CreateBox("own", {}, scene);
    const garden = createPlantation(scene, [{ name: "own" }, SPECIES[0]], { own });
    own.dispose();
    garden.send(
      cellsOf("near", [
        { x: 1, z: 1 },
        { x: 2, z: 1, model: 1 },
      ]),
    );
    await garden.settle();
    expect(garden.errors.map(({ message }) => message)).toEqual([
      expect.stringContaining("has been disposed"),
    ]);
    expect(drawn(scene, "near").map(({ name }) => name)).toEqual(["foliage pine level 0"]);
  });
});
