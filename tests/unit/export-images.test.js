import { PNG } from "pngjs";
import { describe, expect, it } from "vitest";
import { drawMap, readHeightmap, World } from "../../src/core.ts";
import { exportHeights } from "../../src/io/exports/heights.ts";
import { previewMap } from "../../src/io/exports/preview.ts";
import { exportSplatMaps } from "../../src/io/exports/splat.ts";
import { expectRefusal } from "../support/refusal.js";
import { at, FLAT, LAYERED, ROUGH, tiltedPlane } from "../support/worlds.js";

const area = { minX: -30, minZ: 10, maxX: 70, maxZ: 65 };
const decode = (bytes) => PNG.sync.read(Buffer.from(bytes), { skipRescale: true });
const pixelOf = ({ data, width }, column, row) => [
  ...data.subarray(4 * (row * width + column)).subarray(0, 4),
];

const rough = await World.create(ROUGH);
rough.edit({ op: "dig", center: at(50, rough.heightAt(50, 20), 20), radius: 4 });

describe("exported heights", () => {
  it.each([
    { format: "png" },
    { format: "png", rowDirection: "south-to-north", heightRange: [-100, 200] },
    { format: "r16" },
    { format: "r16", byteOrder: "big", rowDirection: "south-to-north" },
    { format: "r32" },
    { format: "r32", byteOrder: "big" },
  ])("come back as the same ground, within a step: %j", async (options) => {
    const { bytes, sidecar } = await exportHeights(rough, { area, ...options });
    const map = await readHeightmap(bytes, { sidecar: JSON.stringify(sidecar) });
    expect(map).toMatchObject({ width: 201, height: 111, unit: "metres", spacing: { x: 0.5, z: 0.5 } });

    const terrain = [{ op: "heightmap", source: "map", area: sidecar.area }];
    const copy = await World.create({ seed: 1, terrain }, { heightmaps: { map } });
    const grid = { x: area.minX, z: area.minZ, columns: 201, rows: 111, spacing: 0.5 };
    const [ours, theirs] = [rough, copy].map((world) => world.sampleHeights(grid));
    const [low, high] = sidecar.heightRange ?? [0, 0];
    const worst = ours.reduce((most, height, index) => Math.max(most, Math.abs(height - theirs[index])), 0);
    expect(worst).toBeLessThan((high - low) / 65535 / 2 + 1 / 1024);
  });

  it("are a 16-bit PNG for another decoder, whose first pixel lies at the sidecar's origin", async () => {
    const { bytes, sidecar } = await exportHeights(rough, { area, spacing: 5 });
    expect(sidecar).toMatchObject({
      width: 21,
      height: 12,
      origin: { x: -30, z: 65 },
      rowDirection: "north-to-south",
      unit: "metres",
      stage: "water",
      checksum: rough.checksum(),
    });
    const image = decode(bytes);
    expect(image).toMatchObject({ width: 21, height: 12, depth: 16, color: false });
    const [low, high] = sidecar.heightRange;
    for (const [column, row] of [
      [0, 0],
      [20, 0],
      [3, 11],
      [16, 9],
    ]) {
      const metres = low + ((high - low) * pixelOf(image, column, row)[0]) / 65535;
      expect(metres).toBeCloseTo(rough.heightAt(-30 + 5 * column, 65 - 5 * row), 2);
    }
    expect(Buffer.from(bytes).includes(JSON.stringify(sidecar))).toBe(true);
    expect((await readHeightmap(bytes)).unit).toBe("normalized");
  });

  it("take a size, and cover an area that the spacing does not divide", async () => {
    const { sidecar } = await exportHeights(rough, { area, size: 11 });
    expect(sidecar).toMatchObject({ width: 11, height: 7, spacing: { x: 10 }, area: { ...area, maxZ: 70 } });
  });

  it("state the stage, and a hash that follows the definition", async () => {
    const [one, same, other] = await Promise.all(
      [FLAT, { ...FLAT, cellSize: 0.5 }, { ...FLAT, stopAfter: "forms" }].map(
        async (definition) =>
          (await exportHeights(await World.create(definition), { area, size: 2 })).sidecar,
      ),
    );
    expect(one).toEqual({ ...same, heightRange: [0, 1] });
    expect(other.stage).toBe("forms");
    expect(other.definitionHash).not.toBe(one.definitionHash);
  });

  it("are of the world at the call, and can be stopped", async () => {
    const world = await World.create(FLAT);
    const exporting = exportHeights(world, { area, format: "r32" });
    world.edit({ op: "raise", center: at(0, 0, 30), radius: 5, amount: 3 });
    expect((await exporting).bytes.some(Boolean)).toBe(false);

    const controller = new AbortController();
    const options = {
      area,
      spacing: 0.05,
      signal: controller.signal,
      onProgress: () => controller.abort("enough"),
    };
    await expect(exportHeights(rough, options)).rejects.toBe("enough");
  });

  it.each([
    [{ spacing: 0.001 }, "limit-exceeded", "100001 × 55001 samples"],
    [{ heightRange: [500, 600] }, "invalid-argument", "must hold the area's heights"],
    [{ heightRange: [5, 5] }, "invalid-argument", "above 5"],
    [{ spacing: 1, size: 9 }, "invalid-argument", "options.size"],
    [{ format: "tiff" }, "invalid-argument", 'one of "png", "r16", "r32"'],
    [{ area: undefined }, "invalid-argument", "options.area"],
  ])("are refused with %j", (options, code, message) =>
    expectRefusal(() => exportHeights(rough, { area, ...options }), code, message),
  );
});

describe("exported splat maps", () => {
  it("hold four named materials each, north up, with paint", async () => {
    const materials = LAYERED.materials.map((material) =>
      material.name === "sand" ? { ...material, where: [{ by: "height", from: 20, to: 30 }] } : material,
    );
    const world = await World.create(...tiltedPlane(0, 0.5, { materials }));
    world.edit({ op: "paint", material: "rock", center: at(60, 10, 20), radius: 3 });
    const { images, sidecar } = await exportSplatMaps(world, { area, spacing: 5 });
    expect(sidecar.channels).toEqual([
      { red: "grass", green: "soil", blue: "rock", alpha: "bedrock" },
      { red: "sand", green: "scorch" },
    ]);
    expect((await exportHeights(world, { area, spacing: 5 })).sidecar).toMatchObject({
      origin: sidecar.origin,
      area: sidecar.area,
    });

    const decoded = images.map(decode);
    const weightsAt = (x, z) => decoded.flatMap((image) => pixelOf(image, (x + 30) / 5, (65 - z) / 5));
    expect(weightsAt(0, 15)).toEqual([255, 0, 0, 0, 0, 0, 0, 0]);
    expect(weightsAt(0, 65)).toEqual([0, 0, 0, 0, 255, 0, 0, 0]);
    expect(weightsAt(60, 20)).toEqual([0, 0, 255, 0, 0, 0, 0, 0]);
    const [grass, , , , sand] = weightsAt(0, 50);
    expect([grass + sand, Math.abs(grass - sand)]).toEqual([255, 1]);
  });

  it("come back as the same weights", async () => {
    const where = (name) => [{ by: "noise", name, wavelength: 40, from: -0.3, to: 0.4 }];
    const painted = [{ name: "grass" }, ...["soil", "rock"].map((name) => ({ name, where: where(name) }))];
    const world = await World.create({ seed: 2, terrain: [], materials: painted });
    const [image] = (await exportSplatMaps(world, { area, spacing: 5 })).images;
    const heightmaps = {
      soil: await readHeightmap(image, { channel: "green" }),
      rock: await readHeightmap(image, { channel: "blue" }),
    };
    const materials = painted.map(({ name }, index) => ({
      name,
      ...(index && { weight: { source: name, area } }),
    }));
    const again = await World.create({ seed: 9, terrain: [], materials }, { heightmaps });
    const grid = { x: area.minX, z: area.minZ, columns: 12, rows: 10, spacing: 5 };
    const weights = world.sampleMaterials(grid);
    expect(new Set(weights).size).toBeGreaterThan(50);
    again
      .sampleMaterials(grid)
      .forEach((weight, at) => expect(Math.abs(weight - weights[at])).toBeLessThan(2));
  });
});

describe("a preview", () => {
  const square = { minX: -50, minZ: -50, maxX: 50, maxZ: 50 };
  const draw = async (world) => {
    const image = decode((await previewMap(world, { area: square, size: 100 })).bytes);
    return (x, z) => pixelOf(image, x + 50, 49 - z);
  };

  it("has north up and east to the right, with blue water", async () => {
    const colorAt = await draw(await World.create(...tiltedPlane(0.1, -0.2, { water: { seaLevel: -11 } })));
    const isWater = ([red, green, blue]) => blue > green && green > red;
    const corners = [
      [-45, 45],
      [45, 45],
      [-45, -45],
      [45, -45],
    ];
    expect(corners.map((corner) => isWater(colorAt(...corner)))).toEqual([true, false, false, false]);
  });

  it("lights a built hill from the north-west", async () => {
    const world = await World.create(FLAT);
    world.edit({ op: "raise", center: at(20, 0, 10), radius: 2, falloff: 16, amount: 8 });
    const colorAt = await draw(world);
    expect(colorAt(13, 17)[1]).toBeGreaterThan(colorAt(-40, -40)[1] + 5);
    expect(colorAt(27, 3)[1]).toBeLessThan(colorAt(-40, -40)[1] - 20);
  });

  it("shows trees where they stand, and not once they are felled", async () => {
    const assets = [{ name: "maple", recipe: "broadleaf", color: "#ff0000" }];
    const world = await World.create({ ...FLAT, assets, scatter: [{ name: "maple", spacing: 25 }] });
    const [{ id, position }] = world.scatterIn({ minX: -45, minZ: -45, maxX: 45, maxZ: 45 });
    const redness = async () => {
      const [red, green] = (await draw(world))(Math.floor(position.x), Math.floor(position.z));
      return red - green;
    };
    expect(await redness()).toBeGreaterThan(100);
    world.edit({ op: "removeScatter", id });
    expect(await redness()).toBeLessThan(0);
  });

  it("keeps the area's shape, and refuses a size past its limit", async () => {
    expect(await previewMap(rough, { area, size: 40 })).toMatchObject({
      width: 40,
      height: 22,
      metresPerPixel: 2.5,
    });
    await expectRefusal(() => previewMap(rough, { area, size: 5000 }), "invalid-argument", "1 to 4096");
  });
});

describe("a map as pixels", () => {
  const square = { minX: 0, minZ: 0, maxX: 64, maxZ: 64 };

  it("is the preview's picture", async () => {
    const [map, preview] = [
      await drawMap(rough, { area, size: 90 }),
      await previewMap(rough, { area, size: 90 }),
    ];
    expect(map).toMatchObject({ width: 90, height: 50, metresPerPixel: preview.metresPerPixel });
    expect(Buffer.from(map.pixels).equals(decode(preview.bytes).data)).toBe(true);
  });

  it("shows the edits made before the call, and none after", async () => {
    const world = await World.create(LAYERED);
    world.edit({ op: "paint", center: at(10, 0, 50), radius: 3, material: "rock" });
    const drawing = drawMap(world, { area: square, size: 64 });
    world.edit({ op: "paint", center: at(50, 0, 10), radius: 3, material: "rock" });
    const image = { data: (await drawing).pixels, width: 64 };
    const isBlue = ([, green, blue]) => blue > green;
    expect([pixelOf(image, 10, 13), pixelOf(image, 50, 53)].map(isBlue)).toEqual([true, false]);
  });

  it("joins its neighbour where both have the same exaggeration", async () => {
    const whole = await drawMap(rough, { area: { ...square, minZ: -64 }, size: 128, exaggeration: 2 });
    const north = await drawMap(rough, { area: square, size: 64, exaggeration: 2 });
    expect(north.pixels).toEqual(whole.pixels.slice(0, north.pixels.length));
  });

  it("leaves the trees out when told to", async () => {
    const forest = await World.create({ ...FLAT, scatter: [{ name: "broadleaf", spacing: 10 }] });
    const colorsOf = async (trees) =>
      new Set(new Uint32Array((await drawMap(forest, { area: square, size: 64, trees })).pixels.buffer)).size;
    expect(await colorsOf(true)).toBeGreaterThan(10);
    expect(await colorsOf(false)).toBe(1);
  });
});

it("sampleMaterials sees paint and the floor of a dig, unless asked for the generated surface", async () => {
  const world = await World.create(LAYERED);
  world.edit([
    { op: "paint", center: at(40, 0, 20), radius: 1.5, material: "sand" },
    { op: "dig", center: at(4, 0, 36), radius: 1.5 },
  ]);
  const grid = { x: 0, z: 0, columns: 21, rows: 19, spacing: 2 };
  const changedIn = (weights) =>
    [...weights.keys()]
      .filter((index) => index % 6 > 0 && weights[index] > 0)
      .map((index) => [Math.floor(index / 6), index % 6, weights[index]]);
  expect(changedIn(world.sampleMaterials(grid))).toEqual([
    [10 * 21 + 20, 4, 255],
    [18 * 21 + 2, 1, 255],
  ]);
  expect(changedIn(world.sampleMaterials(grid, { generated: true }))).toEqual([]);
});
