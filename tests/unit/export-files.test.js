import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBoxVertexData } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import * as three from "three";
import { GLTFLoader } from "three/examples/jsm/loaders/GLTFLoader.js";
import { describe, expect, it } from "vitest";
import { toGlb } from "../../src/io/exports/to-glb.ts";
import { loadInBabylon, openValidGlb } from "../support/gltf.js";

describe("toGlb", () => {
  const { positions, normals, uvs, indices } = CreateBoxVertexData({ width: 1, height: 2, depth: 3 });
  const map = (first) => Uint8Array.from({ length: 16 }, (_, at) => first + at);
  const box = {
    ...{ positions, normals, uvs, indices },
    origin: { x: 10, y: 20, z: 30 },
    colors: Array.from({ length: 96 }, (_, at) => at / 90),
    groups: [
      { name: "painted", start: 0, count: 24 },
      { name: "constructor", start: 24, count: 12 },
    ],
    materials: {
      painted: {
        color: "#ff0080",
        size: 2,
        albedo: map(0),
        normal: map(20),
        roughness: map(40),
        occlusion: map(60),
        isCutOut: true,
      },
    },
    metadata: { made: ["by hand"] },
  };

  it("keeps groups, materials, maps and metadata", async () => {
    const { json, imageOf } = await openValidGlb(await toGlb(box));
    const [painted, plain] = json.meshes[0].primitives.map(({ material }) => json.materials[material]);
    const pbr = painted.pbrMetallicRoughness;
    expect([painted.name, painted.alphaMode, plain.pbrMetallicRoughness.metallicFactor]).toEqual([
      "painted",
      "MASK",
      0,
    ]);
    expect(pbr.baseColorFactor).toEqual([1, 0, expect.closeTo(0.2159, 4), 1]);
    expect([...imageOf(pbr.baseColorTexture).data]).toEqual([...map(0)]);
    expect([...imageOf(painted.normalTexture).data]).toEqual([...map(20)]);
    expect([...imageOf(pbr.metallicRoughnessTexture).data.subarray(4, 8)]).toEqual([64, 44, 255, 255]);
    expect(painted.occlusionTexture).toEqual(pbr.metallicRoughnessTexture);
    expect(json.nodes[0].extras).toEqual(box.metadata);
  });

  it("comes back in Babylon unmirrored, with red toward greater u and green toward the first row", async () => {
    const [mesh] = await loadInBabylon(await toGlb(box));
    const read = (kind, vertex, size = 3) => Vector3.FromArray(mesh.getVerticesData(kind), size * vertex);
    const turned = (vector) => Vector3.TransformNormal(vector, mesh.getWorldMatrix());
    for (let vertex = 0; vertex < 24; vertex++) {
      const own = Vector3.FromArray(positions, 3 * vertex);
      const loaded = Vector3.TransformCoordinates(read("position", vertex), mesh.getWorldMatrix());
      expect(loaded.subtract(own).equalsWithEpsilon(new Vector3(10, 20, 30), 1e-5)).toBe(true);
      const tangent = read("tangent", vertex, 4);
      const green = read("normal", vertex)
        .cross(tangent)
        .scale(mesh.getVerticesData("tangent")[4 * vertex + 3]);
      // The box's faces have four vertices each, and this one lies across from it.
      const across = vertex ^ 2;
      const way = Vector3.FromArray(positions, 3 * across).subtract(own);
      expect(Math.sign(way.dot(turned(tangent)))).toBe(uvs[2 * across] - uvs[2 * vertex]);
      expect(Math.sign(way.dot(turned(green)))).toBe(uvs[2 * vertex + 1] - uvs[2 * across + 1]);
    }
  });

  it("has its faces outward", async () => {
    const { scene } = await new GLTFLoader().parseAsync((await toGlb({ positions, indices })).buffer, "");
    const ray = new three.Raycaster(new three.Vector3(5, 0.1, 0.2), new three.Vector3(-1, 0, 0));
    expect(ray.intersectObject(scene).map(({ distance }) => distance)).toEqual([4.5]);
  });

  it("is valid without triangles, normals or UVs that mean anything", async () => {
    await openValidGlb(await toGlb({ positions: [] }));
    await openValidGlb(
      await toGlb({
        ...box,
        uvs: null,
        normals: normals.map((part, at) => (at < 9 ? 0 : 3 * part)),
        metadata: 3,
      }),
    );
  });

  it("names a map of the wrong size", async () => {
    const materials = { painted: { size: 4, albedo: map(0) } };
    await expect(toGlb({ ...box, materials })).rejects.toThrow("mesh.materials.painted.albedo");
  });
});
