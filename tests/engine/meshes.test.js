import {
  Bone,
  Camera,
  Color3,
  CreateBox,
  CreateBoxVertexData,
  CreateGround,
  CreateLines,
  CreateSphere,
  CreateSphereVertexData,
  DirectionalLight,
  FreeCamera,
  HavokPlugin,
  Logger,
  LoadAssetContainerAsync,
  Matrix,
  Mesh,
  NullEngine,
  PBRMaterial,
  ReflectionProbe,
  Scene,
  ShadowGenerator,
  Skeleton,
  StandardMaterial,
  TransformNode,
  Vector3,
} from "@babylonjs/core";
import "@babylonjs/loaders/glTF/2.0/glTFLoader.js";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { ContactBlend } from "../../plugin/meshes/contact-blend.ts";
import { ditherRanges } from "../../plugin/meshes/dither-plugin.ts";
import { fromMesh } from "../../plugin/meshes/from-mesh.ts";
import { installLodChain } from "../../plugin/meshes/install-lod-chain.ts";
import { toMaterial } from "../../plugin/meshes/to-material.ts";
import { toMesh } from "../../plugin/meshes/to-mesh.ts";
import { MeshBuilder } from "../../src/generators/meshes/mesh-builder.ts";
import { readMesh } from "../../src/generators/meshes/read-mesh.ts";
import { lodDistances } from "../../src/generators/simplifying/lod-chain.ts";
import { census } from "../support/census.js";
import { loadHavok } from "../support/havok.js";
import { areaOf, createTree, dot, facesOf, partsAt, pointsOf, volumeOf } from "../support/mesh-measures.js";
import { cellsOf, createPlantation } from "../support/plantation.js";
import { expectRefusal } from "../support/refusal.js";

Logger.LogLevels = Logger.WarningLogLevel | Logger.ErrorLogLevel;

const havok = await loadHavok();
const box = (options = {}) => readMesh(CreateBoxVertexData(options));
const ball = (segments) => readMesh(CreateSphereVertexData({ segments }));
const texels = new Uint8Array(16).fill(200);

function createScene({ rightHanded = false, physics = false } = {}) {
  const engine = new NullEngine({ renderWidth: 640, renderHeight: 360 });
  onTestFinished(() => engine.dispose());
  engine.getCaps().maxVertexUniformVectors = 1024;
  const scene = new Scene(engine);
  scene.useRightHandedSystem = rightHanded;
  scene.useConstantAnimationDeltaTime = true;
  new FreeCamera("camera", new Vector3(0, 0, -2), scene).setTarget(Vector3.Zero());
  if (physics) scene.enablePhysics(new Vector3(0, -9.81, 0), new HavokPlugin(false, havok));
  return scene;
}

function run(scene, frames) {
  for (let frame = 0; frame < frames; frame++) scene.render();
}

function twoBoxes() {
  const builder = new MeshBuilder({ x: 0, y: 1, z: 0 });
  builder.group("wood", { color: "#804020", size: 2, albedo: texels, roughness: texels }).append(box());
  return builder
    .group("iron")
    .append(box(), Matrix.Translation(2, 0, 0))
    .build({ id: 4 });
}

function chainOf(settings = [], fading = {}) {
  const levels = [0.4, 0.1, 0.02].map((screenHeight, at) => ({
    screenHeight,
    mesh: ball(6 - 2 * at),
    ...settings[at],
  }));
  return { levels, ...fading };
}

/** Renders a frame from that distance, and lists its draws. */
function drawsFrom(scene, distance) {
  scene.activeCamera.position.z = -distance;
  const draws = [];
  const spy = vi.spyOn(Mesh.prototype, "_draw").mockImplementation(function (subMesh) {
    draws.push({
      triangles: subMesh.indexCount / 3,
      pass: scene.getEngine().currentRenderPassId,
      mesh: this,
      ...ditherRanges.get(this),
    });
    return this;
  });
  try {
    scene.render();
  } finally {
    spy.mockRestore();
  }
  return draws;
}

/** Shaders compile between frames, so each distance is visited until its meshes are drawn. */
async function warmUp(scene, ...distances) {
  for (const distance of distances) {
    drawsFrom(scene, distance);
    await vi.waitFor(() => expect(scene.meshes.filter((mesh) => !mesh.isReady(true))).toEqual([]), {
      interval: 2,
      timeout: 20_000,
    });
  }
}

const countsFrom = (scene, distance) => drawsFrom(scene, distance).map(({ triangles }) => triangles);

/** A unit box, counter-clockwise as glTF wants, on a plain node and on a mirrored one. */
function loadBoxes(scene, mesh = box()) {
  const arrays = [mesh.positions, mesh.normals, mesh.indices.slice().reverse()];
  const gltf = {
    asset: { version: "2.0" },
    scene: 0,
    scenes: [{ nodes: [0, 1] }],
    nodes: [{ mesh: 0 }, { mesh: 0, translation: [0, 3, 0], scale: [-2, 1, 1] }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, NORMAL: 1 }, indices: 2, material: 0 }] }],
    materials: [{ name: "paint", pbrMetallicRoughness: { baseColorFactor: [1, 0, 0, 1] } }],
    buffers: arrays.map(({ buffer }) => ({
      byteLength: buffer.byteLength,
      uri: `data:application/octet-stream;base64,${Buffer.from(buffer).toString("base64")}`,
    })),
    bufferViews: arrays.map(({ byteLength }, buffer) => ({ buffer, byteLength })),
    accessors: arrays.map(({ length }, bufferView) =>
      bufferView < 2
        ? { bufferView, componentType: 5126, type: "VEC3", count: length / 3 }
        : { bufferView, componentType: 5125, type: "SCALAR", count: length },
    ),
  };
  return LoadAssetContainerAsync(`data:${JSON.stringify(gltf)}`, scene, { pluginExtension: ".gltf" });
}

function expectRightSideOut(geometry, volume) {
  expect(volumeOf(geometry)).toBeCloseTo(volume, 4);
  for (const { face, vertices } of facesOf(geometry))
    expect(dot(face, partsAt(geometry.normals, 3, vertices[0]))).toBeGreaterThan(0);
}

describe("toMesh", () => {
  it("gives each group its material, and comes back through fromMesh", () => {
    const scene = createScene();
    const iron = new StandardMaterial("iron", scene);
    const mesh = toMesh(twoBoxes(), scene, { name: "crates", materials: { iron } });
    expect([mesh.name, mesh.metadata, mesh.position.y]).toEqual(["crates", { id: 4 }, 1]);
    expect(mesh.subMeshes.map((part) => [part.indexStart, part.indexCount, part.getMaterial().name])).toEqual(
      [
        [0, 36, "wood"],
        [36, 36, "iron"],
      ],
    );
    const back = fromMesh(mesh);
    expect(back).toMatchObject({
      groups: twoBoxes().groups,
      positions: twoBoxes().positions,
      materials: { wood: { color: "#804020" } },
    });
    mesh.dispose();
    expect(scene.materials).toEqual([iron]);
    expect(toMesh(box(), scene).material).toBeNull();
    expect(toMesh({ positions: [] }, scene).getTotalIndices()).toBe(0);
    run(scene, 1);
  });

  it("leaves nothing behind, though a clone keeps the materials for as long as it lives", async () => {
    const scene = createScene({ physics: true });
    toMaterial({}, scene).dispose();
    run(scene, 1);
    const before = await census(scene, havok);
    const levels = [0.3, 0.01].map((screenHeight) => ({ screenHeight, mesh: twoBoxes() }));
    const meshes = ["mesh", "hull", "box"].map((collider) =>
      toMesh({ levels, fade: "distance" }, scene, { collider }),
    );
    meshes[0].scaling.x = 2;
    run(scene, 2);
    const clone = meshes[1].clone("clone", null, true, false);
    for (const mesh of meshes) mesh.dispose();
    expect(scene.materials).toContain(clone.material.subMaterials[0]);
    clone.dispose();
    run(scene, 1);
    expect(await census(scene, havok)).toEqual(before);
  });

  it.each([
    ["mesh", false],
    ["mesh", true],
    ["hull", false],
    ["box", false],
  ])("has a %s collider that follows the mesh (right-handed: %s)", (collider, rightHanded) => {
    const scene = createScene({ physics: true, rightHanded });
    // Its top is at 1, and it lies from 1 to 5 along x.
    const slab = new MeshBuilder().append(box({ width: 4, depth: 2 }), Matrix.Translation(3, 0.5, 0)).build();
    const floor = toMesh(slab, scene, { collider });
    const restAt = (x, top, z) => {
      const crate = toMesh(box(), scene, { mass: 5 });
      crate.position.set(x, top + 0.7, z);
      run(scene, 30);
      const bottom = crate.position.y - 0.5;
      crate.dispose();
      return bottom;
    };
    floor.position.set(20, 2, 0);
    expect(restAt(23, 3, 0)).toBeCloseTo(3, 1);
    floor.position.x = 40;
    expect(restAt(23, 3, 0)).toBeLessThan(2.5);
    expect(restAt(43, 3, 0)).toBeCloseTo(3, 1);
    floor.scaling.set(-3, 2, 1);
    expect(restAt(27, 4, 0)).toBeCloseTo(4, 1);
    floor.rotation.y = Math.PI / 2;
    expect(restAt(40, 4, 13)).toBeCloseTo(4, 1);
    floor.parent = new TransformNode("ship", scene);
    floor.parent.position.y = 10;
    expect(restAt(40, 14, 13)).toBeCloseTo(14, 1);
    expect(floor.physicsBody.disablePreStep).toBe(true);
  });

  it("lets a body be put somewhere else, keeps its mass when scaled, and drops it when its floor is taken away", () => {
    const scene = createScene({ physics: true });
    const floor = toMesh(box({ width: 9, depth: 9 }), scene, { collider: true });
    const crate = toMesh({ ...box(), origin: { x: 0, y: 1, z: 0 } }, scene, { mass: 5 });
    run(scene, 5);
    crate.position.set(3, 1.6, 0);
    crate.scaling.setAll(2);
    run(scene, 240);
    expect([crate.position.x, crate.position.y, crate.physicsBody.getMassProperties().mass]).toEqual(
      [3, 1.5, 5].map((value) => expect.closeTo(value, 1)),
    );
    floor.position.y = -1;
    run(scene, 60);
    expect(crate.position.y).toBeCloseTo(0.5, 1);
  });

  it("refuses bad input before it adds anything", async () => {
    const scene = createScene();
    const refuse = (options, message, mesh = twoBoxes()) =>
      expectRefusal(() => toMesh(mesh, scene, options), "invalid-argument", message);
    await refuse({ collider: true }, /needs physics/);
    await refuse({ collider: "ball" }, /options.collider/);
    await refuse({ materials: { iron: { color: "red" } } }, /materials.iron.color/);
    await refuse({ materials: { irn: {} } }, /one of "wood", "iron"/);
    await refuse({}, /smaller screenHeight/, chainOf([{ screenHeight: 0.1 }]));
    await refuse({}, /levels\[1\].mesh/, chainOf([{}, { mesh: 3 }]));
    expect([scene.meshes, scene.materials]).toEqual([[], []]);
  });
});

it("toMaterial packs occlusion, roughness and metallic into one linear texture", () => {
  const scene = createScene();
  const grey = (value) => new Uint8Array(16).fill(value);
  const material = toMaterial(
    {
      size: 2,
      albedo: texels,
      normal: texels,
      occlusion: grey(10),
      roughness: grey(20),
      metallic: 0.5,
      isCutOut: true,
      isTwoSided: true,
    },
    scene,
  );
  expect([...material.metallicTexture.getInternalTexture()._bufferView.slice(0, 3)]).toEqual([10, 20, 255]);
  expect(
    [material.albedoTexture, material.bumpTexture, material.metallicTexture].map((map) => map.gammaSpace),
  ).toEqual([true, false, false]);
  expect([
    material.roughness,
    material.metallic,
    material.needAlphaTesting(),
    material.backFaceCulling,
  ]).toEqual([1, 0.5, true, false]);
});

describe.each([false, true])("fromMesh (right-handed: %s)", (rightHanded) => {
  it("reads mirrored, instanced and thin-instanced meshes right side out", () => {
    const scene = createScene({ rightHanded });
    const root = new TransformNode("root", scene);
    root.position.x = 7;
    const [mesh, many] = ["one", "many"].map((name) =>
      Object.assign(CreateBox(name, {}, scene), { parent: root }),
    );
    mesh.scaling.set(-1, 2, 1);
    Object.assign(mesh.createInstance("twin"), { parent: root }).scaling.set(1, 1, 3);
    scene.getEngine().getCaps().instancedArrays = true;
    many.thinInstanceAdd([Matrix.Translation(0, 9, 0), Matrix.Scaling(1, -1, 4)]);
    CreateLines(
      "rope",
      { points: [Vector3.Zero(), Vector3.Up(), Vector3.One(), Vector3.Left()] },
      scene,
    ).parent = root;
    const geometry = fromMesh(root);
    expectRightSideOut(geometry, 2 + 3 + 1 + 4);
    expect(geometry.origin).toEqual({ x: 7, y: 0, z: 0 });
    expect(Math.max(...pointsOf(geometry).map(([, y]) => y))).toBe(9.5);
  });

  it("reads a glTF file right side out, and toMesh winds it as the scene's own meshes are", async () => {
    const scene = createScene({ rightHanded });
    const geometry = fromMesh(await loadBoxes(scene));
    expectRightSideOut(geometry, 3);
    expect(geometry).toMatchObject({
      groups: [{ name: "paint", count: 72 }],
      materials: { paint: { color: "#ff0000" } },
    });
    const [ours, theirs] = [toMesh(box(), scene), CreateBox("box", {}, scene)];
    expect([ours.sideOrientation, [...ours.getIndices()]]).toEqual([
      theirs.sideOrientation,
      [...theirs.getIndices()],
    ]);
  });
});

describe("levels of detail", () => {
  const COUNTS = chainOf().levels.map(({ mesh }) => mesh.indices.length / 3);

  it("change at their screen heights, for any field of view, scale and instance", async () => {
    const scene = createScene();
    const mesh = toMesh(chainOf(), scene);
    await warmUp(scene, 2);
    for (const [fov, scale] of [
      [0.8, 1],
      [0.3, 2],
    ]) {
      scene.activeCamera.fov = fov;
      mesh.scaling.setAll(scale);
      for (const [level, end] of lodDistances(chainOf(), fov, scale).entries()) {
        expect(countsFrom(scene, 0.99 * end)).toEqual([COUNTS[level]]);
        expect(countsFrom(scene, 1.01 * end)).toEqual(COUNTS.slice(level + 1, level + 2));
      }
    }
    const twin = mesh.createInstance("twin");
    twin.scaling.setAll(0.3);
    twin.computeWorldMatrix(true);
    drawsFrom(scene, 20);
    expect([mesh, twin].map((one) => one.getLOD(scene.activeCamera).getTotalIndices() / 3)).toEqual([
      COUNTS[0],
      COUNTS[2],
    ]);
    Object.assign(scene.activeCamera, { mode: Camera.ORTHOGRAPHIC_CAMERA, orthoTop: 10, orthoBottom: -10 });
    expect(mesh.getLOD(scene.activeCamera).getTotalIndices() / 3).toBe(COUNTS[1]);
  });

  it("fade by distance, with every pixel drawn by exactly one level", async () => {
    const scene = createScene();
    const mesh = toMesh(chainOf([], { fade: "distance", fadeWidth: 0.2 }), scene);
    mesh.material = new PBRMaterial("paint", scene);
    const [border, , last] = lodDistances(chainOf());
    await warmUp(scene, border);
    const rangesAt = (distance) =>
      Object.fromEntries(
        drawsFrom(scene, distance).map(({ triangles, from, to }) => [
          triangles,
          [from, to].map((share) => Number(share.toFixed(3))),
        ]),
      );
    expect(rangesAt(0.85 * border)).toEqual({ [COUNTS[0]]: [0, 1] });
    expect(rangesAt(0.95 * border)).toEqual({ [COUNTS[0]]: [0, 0.75], [COUNTS[1]]: [0.75, 1] });
    expect(rangesAt(1.05 * border)).toEqual({ [COUNTS[0]]: [0.75, 1], [COUNTS[1]]: [0, 0.75] });
    expect(rangesAt(1.05 * last)).toEqual({ [COUNTS[2]]: [0.75, 1] });
    expect(mesh.subMeshes[0].effect.defines).toContain("#define LOD_DITHER");
    mesh.setEnabled(false);
    expect(rangesAt(border)).toEqual({});
    mesh.setEnabled(true);
    scene.removeMesh(mesh);
    run(scene, 2);
    expect(rangesAt(border)).toEqual({});
  });

  it("fade in time", async () => {
    const scene = createScene();
    toMesh(chainOf([], { fade: "timed", fadeSeconds: 0.25 }), scene);
    await warmUp(scene, 2);
    const frames = [];
    for (let frame = 0; frame < 20; frame++) frames.push(countsFrom(scene, 10).length);
    expect(frames.lastIndexOf(2)).toBe(14);
    expect(frames.indexOf(1)).toBe(15);
  });

  it("stay out of the shadow maps and probes that their settings exclude", async () => {
    const scene = createScene();
    const mesh = toMesh(
      chainOf([{ isInProbes: false }, { castsShadows: false, receivesShadows: false }]),
      scene,
    );
    mesh.receiveShadows = true;
    const shadows = new ShadowGenerator(
      16,
      new DirectionalLight("sun", Vector3.Down(), scene),
    ).addShadowCaster(mesh);
    const probe = new ReflectionProbe("probe", 16, scene);
    probe.renderList.push(mesh);
    scene.customRenderTargets.push(probe.cubeTexture);
    await warmUp(scene, 2, 10, 40);
    const passesFrom = async (distance) => {
      let draws;
      await vi.waitFor(
        () => {
          draws = drawsFrom(scene, distance);
          expect(
            draws.flatMap(({ mesh }) => mesh.subMeshes).every((part) => shadows.isReady(part, false, false)),
          ).toBe(true);
        },
        { interval: 2 },
      );
      draws = drawsFrom(scene, distance);
      const isIn = ({ renderPassIds }) => draws.some(({ pass }) => renderPassIds.includes(pass));
      return [isIn(shadows.getShadowMap()), isIn(probe.cubeTexture), draws.at(-1).mesh.receiveShadows];
    };
    expect(await passesFrom(2)).toEqual([true, false, true]);
    expect(await passesFrom(10)).toEqual([false, true, false]);
    expect(await passesFrom(40)).toEqual([true, true, true]);
  });

  it("have no motion of their own where their settings say so", async () => {
    const scene = createScene();
    const mesh = toMesh(chainOf([{}, { hasMotionVectors: false }]), scene, { materials: { default: {} } });
    await warmUp(scene, 10);
    const previous = mesh.material.prePassConfiguration.previousWorldMatrices;
    const levels = [mesh, mesh.getLOD(scene.activeCamera)];
    for (const { uniqueId } of levels) previous[uniqueId] = Matrix.Identity();
    mesh.position.x = 0.25;
    for (const distance of [2, 10]) drawsFrom(scene, distance);
    expect(levels.map(({ uniqueId }) => previous[uniqueId].m[12])).toEqual([0, 0.25]);
  });

  it("are installed on a skinned mesh with all its vertex data, and reverted to those that it had", async () => {
    const scene = createScene();
    const mesh = CreateSphere("body", { segments: 10 }, scene);
    const heights = pointsOf({ positions: mesh.getVerticesData("position") }).map(([, y]) => y + 0.5);
    mesh.setVerticesData(
      "matricesIndices",
      heights.flatMap(() => [0, 1, 0, 0]),
    );
    mesh.setVerticesData(
      "matricesWeights",
      heights.flatMap((y) => [y, 1 - y, 0, 0]),
    );
    mesh.skeleton = new Skeleton("bones", "bones", scene);
    new Bone("head", mesh.skeleton, new Bone("hip", mesh.skeleton));
    const old = CreateBox("old", {}, scene);
    mesh.addLODLevel(5, old);
    await warmUp(scene, 2);
    const before = [await census(scene, havok), [...mesh.getIndices()]];
    const levels = [
      { ratio: 1, screenHeight: 0.4 },
      { ratio: 0.5, screenHeight: 0.1 },
      { ratio: 0.25, screenHeight: 0, isSkinned: false },
    ];
    await installLodChain(mesh, { levels: levels.slice(1) });
    const chain = await installLodChain(mesh, { levels });
    expect(chain.triangles).toEqual([576, 288, 144]);
    await warmUp(scene, 10, 900);
    const [[middle, ...others], [far]] = [drawsFrom(scene, 10), drawsFrom(scene, 900)];
    expect([
      middle.triangles,
      middle.mesh.skeleton === mesh.skeleton,
      others,
      far.triangles,
      far.mesh.skeleton,
    ]).toEqual([288, true, [], 144, null]);
    const [positions, weights] = ["position", "matricesWeights"].map((kind) =>
      middle.mesh.getVerticesData(kind),
    );
    pointsOf({ positions }).forEach(([, y], vertex) => expect(weights[4 * vertex]).toBeCloseTo(y + 0.5, 5));
    chain.revert();
    chain.revert();
    expect([await census(scene, havok), [...mesh.getIndices()]]).toEqual(before);
    expect(countsFrom(scene, 10)).toEqual([12]);
  });

  it("are installed on a glTF file with its own winding", async () => {
    const scene = createScene();
    const container = await loadBoxes(scene, ball(8));
    await installLodChain(container);
    const [master] = container.meshes.filter((mesh) => mesh.hasLODLevels);
    const ownVolumeOf = (mesh) =>
      volumeOf({ positions: mesh.getVerticesData("position"), indices: mesh.getIndices() });
    const { mesh: level } = master.getLODLevels().at(-1);
    expect(ownVolumeOf(level) / ownVolumeOf(master)).toBeGreaterThan(0.9);
    expect([level.sideOrientation, level.material === master.material]).toEqual([
      master.sideOrientation,
      true,
    ]);
    container.dispose();
    expect(scene.meshes).toEqual([]);
  });

  it("are not installed on a mesh that is disposed meanwhile", async () => {
    const scene = createScene();
    const mesh = CreateBox("gone", {}, scene);
    const installing = installLodChain(mesh);
    mesh.dispose();
    await expectRefusal(() => installing, "invalid-argument", /"gone" was disposed/);
    expect(scene.meshes).toEqual([]);
  });

  it("are made for a game's heavy tree, whose crown stays full, unless it has a level of its own", async () => {
    const scene = createScene();
    const tree = createTree(new MeshBuilder(), 600);
    const [own, whole] = [toMesh(tree, scene), toMesh(tree, scene).addLODLevel(1000, null)];
    const garden = createPlantation(
      scene,
      ["own", "whole"].map((name) => ({ name, kind: "tree" })),
      { own, whole },
    );
    garden.send(cellsOf("near", [{ x: 1, z: 1 }]));
    await garden.settle();
    expect([garden.errors, garden.warnings]).toEqual([[], []]);
    const named = (name) => scene.meshes.filter((mesh) => mesh.name === `foliage ${name}`);
    const counts = [0, 1, 2].map((level) =>
      named(`own level ${level}`).reduce((sum, mesh) => sum + mesh.getTotalIndices() / 3, 0),
    );
    expect(counts[1]).toBeLessThan(0.36 * counts[0]);
    expect(counts[2]).toBeLessThan(0.12 * counts[0]);
    const leaves = named("own level 2").find(({ material }) => material.name === "leaves");
    expect(
      areaOf({ positions: leaves.getVerticesData("position"), indices: leaves.getIndices() }),
    ).toBeCloseTo(600 * 0.25 ** 2, 1);
    expect([named("whole level 0").length, named("whole level 1").length]).toEqual([2, 0]);
  });
});

describe("ContactBlend", () => {
  it("follows both meshes only when they change, can be frozen, and leaves its source intact", async () => {
    const scene = createScene();
    const ground = CreateGround("ground", { width: 20, height: 20 }, scene);
    const rock = CreateBox("rock", {}, scene);
    rock.material = Object.assign(new StandardMaterial("stone", scene), { diffuseColor: Color3.Gray() });
    rock.position.set(3, 1.1, 0);
    rock.scaling.set(-1, 2, 1);
    await warmUp(scene, 2);
    const before = [await census(scene, havok), fromMesh(rock)];
    const blend = new ContactBlend(rock, ground, { radius: 0.2, pull: 1 });
    const lowest = () => Math.min(...pointsOf(fromMesh(blend.mesh)).map(([, y]) => y));
    const weight = () => Math.max(...blend.mesh.getVerticesData("color").filter((_, at) => at % 4 === 3));
    expect([lowest(), weight()]).toEqual([expect.closeTo(0.05), expect.closeTo(0.5)]);
    expect([rock.isVisible, blend.mesh.material === rock.material, blend.update()]).toEqual([
      false,
      true,
      false,
    ]);
    ground.position.y = 0.1;
    run(scene, 1);
    expect(weight()).toBeCloseTo(1);
    const { normals, colors } = fromMesh(blend.mesh);
    for (let vertex = 0; vertex < 24; vertex++)
      if (colors[4 * vertex + 3] > 0) expect(normals[3 * vertex + 1]).toBeCloseTo(1);
    blend.isFrozen = true;
    rock.position.y = 5;
    run(scene, 1);
    expect(weight()).toBeCloseTo(1);
    blend.isFrozen = false;
    run(scene, 1);
    expect(weight()).toBe(0);
    blend.configure({ radius: 7.8 });
    run(scene, 1);
    expect(weight()).toBeCloseTo(0.5);
    ground.bakeTransformIntoVertices(Matrix.Translation(0, -9, 0));
    blend.markDirty();
    run(scene, 1);
    expect(weight()).toBe(0);
    rock.position.y = 1.1;
    blend.dispose();
    expect([await census(scene, havok), fromMesh(rock)]).toEqual(before);
    expect(rock.isVisible).toBe(true);
    await expectRefusal(() => new ContactBlend(rock, rock), "invalid-argument", /another mesh/);
  });
});
