import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBoxVertexData } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import jpeg from "jpeg-js";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PNG } from "pngjs";
import { FloatType } from "three";
import { EXRLoader } from "three/examples/jsm/loaders/EXRLoader.js";
import { OBJLoader } from "three/examples/jsm/loaders/OBJLoader.js";
import { describe, expect, it, onTestFinished } from "vitest";
import { flagsOf } from "../../src/cli/command.ts";
import { exportCommand } from "../../src/cli/commands/export.ts";
import { Flags } from "../../src/cli/flags.ts";
import {
  exportHeights,
  exportMasks,
  exportMesh,
  exportTextures,
  readHeightmap,
  World,
} from "../../src/core.ts";
import { toGlb } from "../../src/io/exports/to-glb.ts";
import { castInThree, loadInBabylon, loadInThree, openValidGlb } from "../support/gltf.js";
import { expectRefusal } from "../support/refusal.js";
import { at, FLAT, ROUGH } from "../support/worlds.js";

const area = { minX: -4, minZ: 2, maxX: 8, maxZ: 10 };
const materials = [
  { name: "sand", color: "#c0a060", roughness: 0.5 },
  {
    name: "dune",
    color: "#4060a0",
    roughness: 0.5,
    where: [{ by: "distance", x: 8, z: 10, from: 4.01, to: 4 }],
  },
];
const rough = await World.create({ ...ROUGH, materials });
const readPng = (bytes) => PNG.sync.read(Buffer.from(bytes));
const pixelOf = ({ data, width }, column, row) => [
  ...data.subarray(4 * (row * width + column)).subarray(0, 4),
];

/** three gives the last row first. */
function readExr(bytes) {
  const { data, width, height } = new EXRLoader().setDataType(FloatType).parse(bytes.buffer);
  return (column, row, channel = 0) =>
    data[(data.length / width / height) * ((height - 1 - row) * width + column) + channel];
}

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

  it("comes back unmirrored in a right-handed scene, and with JPEG textures, if asked", async () => {
    const materials = { painted: { size: 2, albedo: new Uint8Array(16).fill(255) } };
    const bytes = await toGlb({ ...box, materials }, { rightHanded: true, textureFormat: "jpeg" });
    expect((await openValidGlb(bytes)).json.images[0].mimeType).toBe("image/jpeg");
    const [mesh] = await loadInBabylon(bytes, true);
    expect(mesh.getAbsolutePosition().asArray()).toEqual([10, 20, 30]);
    await expect(toGlb(box, { rightHand: true })).rejects.toThrow("options.rightHand is not a known key");
  });

  it("says what to pass in place of a chain of levels", () =>
    expect(toGlb({ levels: [{ mesh: box }] })).rejects.toThrow("chain.levels[0].mesh"));

  it("has its faces outward", async () => {
    const scene = await loadInThree(await toGlb({ positions, indices }));
    expect(castInThree(scene, at(5, 0.1, 0.2), at(-1, 0, 0)).distance).toBeCloseTo(4.5, 6);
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

describe("a mesh", () => {
  it("is an OBJ of quads with UVs, in the cells that a mask keeps", async () => {
    const options = { area, format: "obj", quads: true, uvs: true, mask: (x) => x / 10 };
    const [kept, other] = [
      await exportMesh(rough, options),
      await exportMesh(rough, { ...options, invertMask: true }),
    ];
    expect([kept.triangles, kept.vertices, other.triangles]).toEqual([2 * 12 * 16, 13 * 17, 2 * 12 * 16]);
    const text = new TextDecoder().decode(kept.bytes);
    expect(text.match(/^f( \S+){4}$/gm)).toHaveLength(12 * 16);
    const mesh = new OBJLoader().parse(text);
    const { point, uv } = castInThree(mesh, at(5.2, 99, 4.1));
    expect([point.y, uv.x, uv.y]).toEqual(
      [rough.heightAt(5.2, 4.1), 9.2 / 12, 2.1 / 8].map((one) => expect.closeTo(one, 4)),
    );
    expect(castInThree(mesh, at(1.9, 99, 4.1))).toBeUndefined();
  });

  it("is a collider with a share of the triangles and no colours", async () => {
    const { bytes, triangles } = await exportMesh(rough, { area, preset: "collider", share: 0.4 });
    expect(triangles).toBeLessThanOrEqual(0.4 * 768);
    expect(Object.keys((await openValidGlb(bytes)).json.meshes[0].primitives[0].attributes)).toEqual([
      "POSITION",
      "NORMAL",
    ]);
    expect(
      Math.abs(castInThree(await loadInThree(bytes), at(1, 99, 5)).point.y - rough.heightAt(1, 5)),
    ).toBeLessThan(0.2);
  });

  it("is low-poly, with flat faces in their own colours", async () => {
    const { bytes, triangles, vertices } = await exportMesh(rough, { area, preset: "lowPoly", share: 0.3 });
    expect(vertices).toBe(3 * triangles);
    const scene = await loadInThree(bytes);
    for (const [x, z, isBlue] of [
      [-3, 3, false],
      [7.6, 9.7, true],
    ]) {
      const { face, normal, object } = castInThree(scene, at(x, 99, z));
      const [a, b, c] = [face.a, face.b, face.c].map((vertex) => [
        ...object.geometry.attributes.color.array.subarray(4 * vertex, 4 * vertex + 3),
      ]);
      expect([b, c, a[2] > a[0], normal.dot(face.normal)]).toEqual([a, a, isBlue, expect.closeTo(1, 5)]);
    }
  });
});

describe("images", () => {
  it("has exact heights in an EXR, for three's reader and for ours", async () => {
    const { bytes, sidecar } = await exportHeights(rough, { area: { ...area, maxZ: 22 }, format: "exr" });
    const [theirs, ours] = [readExr(bytes), await readHeightmap(bytes, { sidecar })];
    ours.data.forEach((height, index) => {
      const [column, row] = [index % 25, Math.floor(index / 25)];
      expect(height === theirs(column, row) && height === rough.heightAt(column / 2 - 4, 22 - row / 2)).toBe(
        true,
      );
    });
  });

  it("packs masks by tile, and the same in an atlas", async () => {
    const green = [{ by: "distance", x: -4, z: 2, from: 0, to: 20 }];
    const options = { area, cuts: 1, red: "dune", green, alpha: (x, z) => (x + z) / 20 };
    const [apart, atlas] = [
      await exportMasks(rough, options),
      await exportMasks(rough, { ...options, atlas: true, format: "exr" }),
    ];
    const inAtlas = readExr(atlas.images[0]);
    expect([apart.images.length, atlas.images.length, atlas.tiles[1].left, atlas.tiles[1].top]).toEqual([
      4, 1, 13, 9,
    ]);
    apart.tiles.forEach(({ origin, width, image }, index) => {
      const [x, z, { left, top }] = [origin.x + 6, origin.z - 0.5, atlas.tiles[index]];
      const far = Math.hypot(x + 4, z - 2) / 20;
      const shares = [Number(index === 3), far * far * (3 - 2 * far), 0, (x + z) / 20];
      expect(pixelOf(readPng(apart.images[image]), width - 1, 1)).toEqual(
        shares.map((share) => Math.round(255 * share)),
      );
      shares.forEach((share, channel) =>
        expect(inAtlas(left + width - 1, top + 1, channel)).toBeCloseTo(share, 5),
      );
    });
  });

  it("measures a mask on the edited ground", async () => {
    const world = await World.create(FLAT);
    world.edit({ op: "raise", center: at(0, 0, 6), radius: 3, amount: 2 });
    const [red, green] = [[{ by: "height", from: 1, to: 1 }], [{ by: "slope", from: 0.2, to: 0.2 }]];
    const image = readPng((await exportMasks(world, { area, red, green })).images[0]);
    expect([pixelOf(image, 8, 8)[0], pixelOf(image, 13, 8)[1], pixelOf(image, 22, 8)]).toEqual([
      255,
      255,
      [0, 0, 0, 0],
    ]);
  });

  it("writes a JPEG that another decoder reads as the PNG", async () => {
    const options = {
      area,
      size: 45,
      red: "dune",
      green: (x, z) => 0.5 + 0.5 * Math.sin(3 * x * z),
      blue: (x) => x / 8,
    };
    const { data } = readPng((await exportMasks(rough, options)).images[0]);
    const decoded = jpeg.decode((await exportMasks(rough, { ...options, format: "jpeg" })).images[0], {
      tolerantDecoding: false,
    });
    const errors = [...data].map((byte, index) => (index % 4 < 3 ? Math.abs(byte - decoded.data[index]) : 0));
    expect(decoded.data.length).toBe(data.length);
    expect(Math.max(...errors)).toBeLessThan(25);
    expect(errors.reduce((sum, error) => sum + error) / errors.length).toBeLessThan(3);
  });

  it("bakes each material's colour and smoothness, and the slopes for a flat mesh", async () => {
    const hills = await World.create({
      seed: 2,
      materials,
      terrain: [{ op: "noise", wavelength: 30, amplitude: 14, octaves: 1 }],
    });
    const baked = await exportTextures(hills, { area, size: 97, normalsFor: "flat" });
    const [albedo, normal] = [readPng(baked.albedo), readPng(baked.normal)];
    const meanOf = (image, column, row, channel) =>
      Array.from(
        { length: 81 },
        (_, index) => pixelOf(image, column - 4 + (index % 9), row - 4 + Math.floor(index / 9))[channel],
      ).reduce((sum, byte) => sum + byte) / 81;
    for (const [column, row, color] of [
      [16, 48, [0xc0, 0xa0, 0x60]],
      [88, 8, [0x40, 0x60, 0xa0]],
    ]) {
      color.forEach((byte, channel) =>
        expect(Math.abs(meanOf(albedo, column, row, channel) / byte - 1)).toBeLessThan(0.12),
      );
      const { x, z } = hills.normalAt(column / 8 - 4, 10 - row / 8);
      expect(Math.hypot(x, z)).toBeGreaterThan(0.2);
      [x, z, 1, 0].forEach((part, channel) =>
        expect(Math.abs(meanOf(normal, column, row, channel) / 127.5 - 1 - part)).toBeLessThan(0.15),
      );
    }
  });

  it.each([
    [exportMasks, {}, "invalid-argument", "must have a mask"],
    [exportMasks, { red: "lava" }, "invalid-argument", /options.red .*"dune"/],
    [exportMasks, { red: () => NaN }, "invalid-argument", "What options.red returns"],
    [exportMasks, { red: [{ by: "region", kinds: ["hills"] }] }, "invalid-argument", "needs a regions layer"],
    [exportMasks, { alpha: "sand", format: "jpeg" }, "invalid-argument", "has no alpha"],
    [exportMasks, { red: "sand", size: 8000, cuts: 5 }, "limit-exceeded", "8200 × 8200"],
    [exportTextures, { size: 8000, format: "exr" }, "limit-exceeded", "4104 × 4104"],
    [exportMesh, { quads: true }, "invalid-argument", "options.quads"],
    [
      exportMesh,
      { area: { ...area, maxX: 900, maxZ: 900 }, share: 0.5 },
      "limit-exceeded",
      "for simplifying",
    ],
  ])("refuses bad options (%#)", (run, options, code, message) =>
    expectRefusal(() => run(rough, { area, ...options }), code, message),
  );
});

describe("the command", () => {
  const run = (line) => exportCommand.run(new Flags(line.split(" "), flagsOf(exportCommand)));

  it("writes the files that it planned", async () => {
    const folder = mkdtempSync(join(tmpdir(), "export-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const outputs = "-o @h.exr --scene @s.glb --tiles @t --masks @m.jpg".replaceAll("@", `${folder}/`);
    await run(
      `plains --area 8 ${outputs} --items none --texture-size 0 --cuts 0 --shares 1,0.5 --colliders --red {"by":"height","from":0,"to":9}`,
    );
    expect(readdirSync(folder).sort().join(" ")).toBe(
      "h.exr h.exr.json m-masks.json m.jpg s.glb t-0-0-collider.glb t-0-0-lod0.glb t-0-0-lod1.glb t.json",
    );
  });

  it("refuses a flag that no output reads", () =>
    expect(run("plains -o a.glb --quads")).rejects.toThrow("--quads is for an OBJ"));
});
