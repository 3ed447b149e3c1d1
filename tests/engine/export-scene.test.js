import { FreeCamera, HavokPlugin, NullEngine, Scene, Vector3 } from "@babylonjs/core";
import { CreateBoxVertexData } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { createServer } from "node:http";
import { Triangle } from "three";
import { describe, expect, it, onTestFinished } from "vitest";
import { loadTiles } from "../../plugin/meshes/load-tiles.ts";
import { exportScene, exportTiles, World } from "../../src/core.ts";
import { castInThree, loadInThree, openValidGlb } from "../support/gltf.js";
import { loadHavok } from "../support/havok.js";
import { expectRefusal } from "../support/refusal.js";
import { at, seededRandom } from "../support/worlds.js";

const area = { minX: -12, minZ: -8, maxX: 12, maxZ: 8 };
const fence = {
  id: "paddock",
  type: "fence",
  path: {
    points: [
      { x: -30, z: -6 },
      { x: 30, z: -6 },
    ],
  },
};
const world = await World.create({
  seed: 5,
  terrain: [{ op: "noise", wavelength: 25, amplitude: 2, octaves: 1 }],
  water: { seaLevel: 0.35 },
  materials: [
    { name: "sand", color: "#20c020" },
    { name: "dust", color: "#2020c0" },
  ],
  underground: [{ material: "dust", depth: 0.5 }],
  volumes: [{ op: "chamber", center: at(6, -8, 0), size: at(8, 4, 8) }],
  assets: [
    { name: "crate", kind: "prop" },
    { name: "spawn", kind: "prop" },
  ],
  scatter: ["flower", "crate", "spawn"].map((asset) => ({
    name: asset,
    nodes: [{ op: "blueNoise", spacing: 4 }, { op: "asset", asset }, { op: "vary" }],
  })),
  structures: [fence],
});
const places = Array.from({ length: 16 * 8 }, (_, index) => at((index % 16) - 8.1, 0, (index >> 4) - 2.2));
places.forEach((place) => (place.y = world.heightAt(place.x, place.z)));
const [sea, pit] = [
  places.reduce((a, b) => (b.y < a.y ? b : a)),
  places.reduce((a, b) => (b.y > a.y ? b : a)),
];
world.edit([
  { op: "dig", center: pit, radius: 1.3 },
  { op: "water", center: pit, volume: 1.5 },
]);
for (let step = 0; step < 30; step++) world.advance(0.1);

describe("a scene", async () => {
  const { positions, indices } = CreateBoxVertexData({ size: 0.2 });
  const options = { area, textureSize: 128, assets: { crate: { positions, indices } } };
  const exported = await exportScene(world, options);
  const { json, imageOf } = await openValidGlb(exported.bytes);
  const scene = await loadInThree(exported.bytes);
  const materialOf = (name) => json.materials.find((one) => one.name.startsWith(name));

  it("shows the surface's material above, and the rock's in a cave", () => {
    const { width, height, data } = imageOf(materialOf("ground").pbrMetallicRoughness.baseColorTexture);
    const random = seededRandom(1);
    for (let ray = 0; ray < 100; ray++) {
      const [origin, direction] =
        ray % 2
          ? [at(6, -8, 0), at(random() - 0.5, random() - 0.5, random() - 0.5)]
          : [at(24 * random() - 12, 9, -8 + 3 * random()), at(0, -1, 0)];
      const { distance, uv } = castInThree(scene.getObjectByName("ground"), origin, direction);
      expect(distance).toBeCloseTo(world.raycast(origin, direction).distance, 3);
      const pixel = 4 * (Math.floor(uv.y * height) * width + Math.floor(uv.x * width));
      expect(data[pixel + 2] > 2 * data[pixel + 1]).toBe(ray % 2 === 1);
    }
  });

  it("has the sea and poured water at their levels", () => {
    expect(world.waterLevelAt(pit.x, pit.z)).toBeGreaterThan(0.4);
    for (const { x, z } of [sea, pit]) {
      const water = scene.getObjectByName("water");
      const { point } = castInThree(water, at(x, 9, z));
      expect(point.y).toBeCloseTo(world.waterLevelAt(x, z), 1);
    }
    expect(materialOf("water").alphaMode).toBe("BLEND");
  });

  it("has a node for each item, as it stands in the world, and shares their vertices", () => {
    const items = world.scatterIn(area);
    const nodes = new Map();
    scene.getObjectByName("items").traverse((node) => node.userData.id && nodes.set(node.userData.id, node));
    expect([nodes.size, exported.items]).toEqual([items.length, items.length]);
    expect(new Set(items.map(({ asset }) => asset)).size).toBe(3);
    for (const { id, asset, position, rotation, scale } of items) {
      const node = nodes.get(id);
      const ours = new Vector3(scale.x, scale.y, scale.z).applyRotationQuaternion({
        _x: rotation.x,
        _y: rotation.y,
        _z: rotation.z,
        _w: rotation.w,
      });
      const { x, y, z } = node.localToWorld(node.position.clone().set(-1, 1, 1));
      expect(
        Math.hypot(-x - position.x - ours.x, y - position.y - ours.y, z - position.z - ours.z),
      ).toBeLessThan(1e-4);
      expect(node.isMesh === true).toBe(asset !== "spawn");
    }
    const flowers = json.meshes.filter(({ name }) => name.startsWith("flower"));
    expect(new Set(flowers.map(({ primitives }) => primitives[0].attributes.POSITION)).size).toBe(1);
    expect(materialOf("plants").alphaMode).toBe("MASK");
    expect(imageOf(materialOf("plants").pbrMetallicRoughness.baseColorTexture).alpha).toBe(true);
  });

  it("has a structure up to the area's edge", () => {
    const isThere = (x) =>
      [0, 0.03, -0.03, 0.08, -0.08].some((dz) =>
        castInThree(scene.getObjectByName("paddock"), at(x, 9, dz - 6)),
      );
    expect([exported.structures, isThere(-9), isThere(9), isThere(16)]).toEqual([1, true, true, false]);
  });

  it("has a normal map that gives a coarse mesh the slopes of the fine ground, and the same bytes each time", async () => {
    const terrain = [{ op: "noise", wavelength: 6, amplitude: 3, octaves: 1 }];
    const bumpy = await World.create({ seed: 1, terrain, materials: [{ name: "snow" }] });
    const coarse = { area, spacing: 4, textureSize: 64, far: true };
    const { bytes } = await exportScene(bumpy, coarse);
    expect(Buffer.compare(bytes, (await exportScene(bumpy, coarse)).bytes)).toBe(0);
    const [file, ground, random] = [await openValidGlb(bytes), await loadInThree(bytes), seededRandom(2)];
    const { width, height, data } = file.imageOf(file.json.materials[0].normalTexture);
    let [plainError, mappedError] = [0, 0];
    for (let ray = 0; ray < 100; ray++) {
      const [x, z] = [22 * random() - 11, 14 * random() - 7];
      const { uv, normal, face, barycoord, object } = castInThree(ground, at(x, 9, z));
      const { tangent } = object.geometry.attributes;
      const red = Triangle.getInterpolatedAttribute(
        tangent,
        face.a,
        face.b,
        face.c,
        barycoord,
        normal.clone(),
      ).normalize();
      const green = normal.normalize().clone().cross(red).multiplyScalar(tangent.getW(face.a));
      const pixel = 4 * (Math.floor(uv.y * height) * width + Math.floor(uv.x * width));
      const mapped = [red, green, normal].reduce(
        (sum, axis, part) => sum.addScaledVector(axis, data[pixel + part] / 127.5 - 1),
        normal.clone().setScalar(0),
      );
      const truth = normal.clone().copy(bumpy.normalAt(x, z));
      truth.x *= -1;
      plainError += normal.angleTo(truth);
      mappedError += mapped.angleTo(truth);
    }
    expect(mappedError).toBeLessThan(plainError / 2);
  });

  it.each([
    [{ tree: { leaves: "none", levels: 0 } }, 400],
    [{ lSystem: { axiom: "FF", rules: [], height: 4 } }, 100],
  ])("has the bare pole that the asset %j grows, and not its recipe's plant", async (asset, most) => {
    const scatter = [{ name: "pole", nodes: [{ op: "blueNoise", spacing: 8 }] }];
    const assets = [{ name: "pole", variants: 1, ...asset }];
    const poles = await World.create({ seed: 1, terrain: [], assets, scatter });
    const file = await openValidGlb((await exportScene(poles, { area, textureSize: 0 })).bytes);
    const [{ indices }] = file.json.meshes.find(({ name }) => name === "pole 0").primitives;
    // Each triangle has a back.
    expect(file.json.accessors[indices].count / 6).toBeLessThan(most);
  });

  it("refuses an area that is too wide to search for items", () =>
    expectRefusal(
      () => exportScene(world, { area: { ...area, maxX: 1e5, maxZ: 1e5 } }),
      "limit-exceeded",
      "km²",
    ));

  it("names an asset that the world lacks", () =>
    expectRefusal(() => exportScene(world, { area, assets: { barrel: {} } }), "invalid-argument", '"crate"'));
});

describe("a set of tiles", async () => {
  const options = {
    area,
    cuts: 1,
    shares: [1, 0.6, 0.6],
    textureSize: 32,
    textureFormat: "jpeg",
    collider: { spacing: 1, share: 0.8 },
  };
  const { files, manifest } = await exportTiles(world, options);
  const bytesOf = (name) => files.find((file) => file.name === name)?.bytes;

  it("has valid files, each level with its share of the one before", async () => {
    const names = manifest.tiles.flatMap(({ levels, collider, textures }) => [
      ...[...levels, collider].map(({ file }) => file),
      ...textures,
    ]);
    expect(files.map(({ name }) => name).sort()).toEqual([...names, "ground.json"].sort());
    await openValidGlb(bytesOf("ground-1-0-lod2.glb"), async (name) => bytesOf(name));
    for (const { levels } of manifest.tiles)
      for (const level of [1, 2])
        expect(levels[level].triangles / levels[level - 1].triangles).toBeCloseTo(0.6, 1);
  });

  it("has no crack between any levels of two neighbours, in a cave either", async () => {
    const borders = [];
    for (const { file } of [1, 3].flatMap((tile) => manifest.tiles[tile].levels)) {
      const [{ geometry, position }] = (await loadInThree(bytesOf(file))).children;
      const corners = [...geometry.index.array].map((vertex) =>
        position.clone().fromBufferAttribute(geometry.attributes.position, vertex).add(position).toArray(),
      );
      const edges = corners.map((from, index) => [from, corners[index % 3 === 2 ? index - 2 : index + 1]]);
      const keys = edges
        .filter((ends) => ends.every(([, , z]) => z === 0))
        .map((ends) => ends.map(String).sort().join(" "));
      borders.push(keys.filter((key) => keys.indexOf(key) === keys.lastIndexOf(key)).sort());
    }
    expect(borders[0].length).toBeGreaterThan(24 + 30);
    for (const border of borders) expect(border).toEqual(borders[0]);
  });

  it("loads in place of its ground, with levels and colliders, and goes without a trace", async () => {
    const server = createServer(({ url }, response) => {
      const bytes = bytesOf(url.slice("/set/".length).split("?")[0]);
      response.writeHead(bytes ? 200 : 404).end(bytes);
    });
    await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
    const engine = new NullEngine();
    onTestFinished(() => void (server.close(), server.closeAllConnections(), engine.dispose()));
    const scene = new Scene(engine);
    scene.enablePhysics(undefined, new HavokPlugin(true, await loadHavok()));
    const folder = `http://127.0.0.1:${server.address().port}/set/`;
    const root = await loadTiles(`${folder}ground.json?v=1/2`, scene);

    const hit = scene.getPhysicsEngine().raycast(new Vector3(-7, 9, -5), new Vector3(-7, -9, -5));
    expect(Math.abs(hit.hitPointWorld.y - world.heightAt(-7, -5))).toBeLessThan(0.05);
    const tile = scene.getMeshByName("ground-0-0-lod0");
    tile.computeWorldMatrix(true);
    const { centerWorld, radius } = tile.getBoundingInfo().boundingSphere;
    expect([centerWorld.x, centerWorld.z]).toEqual([-6, -4]);
    const levelAt = (screenHeight) => {
      const camera = new FreeCamera(
        "eye",
        centerWorld.add(new Vector3(radius / screenHeight / Math.tan(0.4), 0, 0)),
        scene,
      );
      camera.getViewMatrix();
      return tile.getLOD(camera)?.name.slice(-1);
    };
    expect([1, 0.9, 0.1, 0.01].map(levelAt)).toEqual(["0", "1", "2", undefined]);
    root.dispose();
    expect([scene.meshes, scene.materials.filter(({ name }) => name.startsWith("ground"))]).toEqual([[], []]);
    await expectRefusal(
      () => loadTiles(`${folder}ground-0-0-lod0.glb`, scene),
      "invalid-file",
      "is not JSON",
    );
  });

  it("refuses screen heights that do not fall", () =>
    expectRefusal(
      () => exportTiles(world, { ...options, screenHeights: [0.5, 0.5, 0.1] }),
      "invalid-argument",
      "screenHeights[1]",
    ));
});
