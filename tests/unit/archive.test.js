import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { Worker } from "node:worker_threads";
import { PNG } from "pngjs";
import { beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import * as core from "../../src/core.ts";
import { WORKER_SOURCE } from "../support/worker-source.js";
import { buildChunkNow } from "../../src/features/surface/chunk.ts";
import { groundOf } from "../../src/world/world.ts";
import { readRaster, splitArchive, VALE, VALE_MAPS } from "../support/archives.js";
import { fingerprint, hashBytes, hashChunk } from "../support/fingerprint.js";
import { largestDifference } from "../support/rasters.js";
import { expectRefusal } from "../support/refusal.js";
import { at, mapOf, seededRandom } from "../support/worlds.js";

const { loadArchive, readArchive, World, writeArchive } = core;
const GRID = { x: -1950, z: 750, columns: 301, rows: 301, spacing: 3 };

const noWorker = () => {
  throw new Error("Nothing may be baked.");
};

async function archiveOf(definition, heightmaps, options) {
  return readArchive(await writeArchive(await World.create(definition, { heightmaps }), options));
}

function worldOn(map, area, ...more) {
  return World.create(
    { seed: 1, terrain: [{ op: "heightmap", source: "map", area }, ...more] },
    { heightmaps: { map } },
  );
}

let baked, bytes, archive, shipped;
beforeAll(async () => {
  baked = await World.create(VALE, { heightmaps: VALE_MAPS });
  bytes = await writeArchive(baked);
  archive = await readArchive(bytes);
  shipped = await World.create(archive.definition, { archive });
});

describe("a world from an archive", () => {
  it("needs no heightmap and starts no bake", async () => {
    let workers = 0;
    const createWorker = () => (workers++, noWorker());
    const world = await World.create(archive.definition, { archive, createWorker });
    expect([workers, world.definition]).toEqual([0, baked.definition]);
  });

  it("has the baked heights, to within its precision", () => {
    const { precision } = archive.parts.find(({ name }) => name === "terrain[2] heights");
    expect(precision).toBe(1 / 64);
    const difference = largestDifference(shipped.sampleHeights(GRID), baked.sampleHeights(GRID));
    expect(difference).toBeGreaterThan(0);
    // A river's bank is steep, and it too is moved by rounding.
    expect(difference).toBeLessThan(2 * precision);
  });

  it("has the baked water", () => {
    const [ours, theirs] = [shipped, baked].map((world) => [...world.sampleWaterLevels(GRID)]);
    const wet = theirs.filter((level) => !Number.isNaN(level)).length;
    expect(wet).toBeGreaterThan(2000);
    expect(ours.filter((level, at) => Number.isNaN(level) !== Number.isNaN(theirs[at])).length).toBeLessThan(
      wet / 200,
    );
    expect(ours.filter((level, at) => Math.abs(level - theirs[at]) > 0.01)).toEqual([]);
  });

  it("has the baked climate, flow and splat weights", () => {
    const random = seededRandom(3);
    for (let index = 0; index < 200; index++) {
      const [x, z] = [-1900 + 800 * random(), 800 + 800 * random()];
      expect(shipped.climateAt(x, z).temperature).toBeCloseTo(baked.climateAt(x, z).temperature, 1);
      expect(shipped.climateAt(x, z).moisture).toBeCloseTo(baked.climateAt(x, z).moisture, 2);
    }
    expect(largestDifference([...shipped.sampleMaterials(GRID)], baked.sampleMaterials(GRID))).toBeLessThan(
      8,
    );
  });

  it("may be given other looks, plants and later layers", async () => {
    const definition = archive.definition;
    definition.materials[0].color = "#ff0000";
    definition.scatter = [];
    definition.terrain.pop();
    definition.terrain[3].amplitude = 0;
    const world = await World.create(definition, { archive });
    expect(world.waterLevelAt(-1500, 1200)).toBeNull();
    expect(archive.definition.terrain).toHaveLength(5);
  });

  it.each([
    [(definition) => (definition.seed = 6), "The seed is 6, and the archive was baked with 5"],
    [
      (definition) => (definition.terrain[1].amplitude = 6),
      "terrain[1] is not the layer that the archive was baked with",
    ],
    [(definition) => (definition.terrain[4].minFlow = 9000), "terrain[4] is not the layer"],
    [(definition) => (definition.water.seaLevel = 0), "water.seaLevel is not the one"],
    [(definition) => (definition.climate.relief.sun = 0), "climate.relief is not the one"],
  ])("refuses a change under its bakes: %#", async (change, message) => {
    const { definition } = archive;
    change(definition);
    await expectRefusal(() => World.create(definition, { archive }), "invalid-definition", message);
  });

  it("keeps no flow that no mask reads, and says so to one that does", async () => {
    const plain = await archiveOf({ ...VALE, materials: [{ name: "grass" }] }, VALE_MAPS);
    expect(plain.parts.map(({ name }) => name).join()).not.toMatch(/flow|paths/);
    const create = () => World.create(VALE, { archive: plain, heightmaps: VALE_MAPS });
    await expectRefusal(
      create,
      "invalid-definition",
      "materials[1].where[0] is a flow mask, and the archive was baked without",
    );
  });

  it("writes the same archive again", async () => {
    expect(hashBytes(await writeArchive(shipped))).toBe(hashBytes(bytes));
  });

  it("loads its own saves, and refuses those of the unrounded ground", async () => {
    const [first, second] = await Promise.all([0, 1].map(() => World.create(VALE, { archive })));
    first.edit({ op: "dig", center: at(-1500, first.heightAt(-1500, 1200), 1200), radius: 3 });
    await second.load(await first.save());
    expect(second.checksum()).toBe(first.checksum());
    await expectRefusal(
      async () => second.load(await baked.save()),
      "different-ground",
      "an archive's bakes",
    );
  });

  it("inflates a tile only a few times for a forest that stands on more of them than it keeps", async () => {
    const area = { minX: 0, minZ: 0, maxX: 2047, maxZ: 2047 };
    const heightmaps = { map: mapOf(2048, 2048, (column, row) => (column + 3 * row) / 64) };
    const scatter = [{ name: "trees", spacing: 25 }];
    const definition = { seed: 1, terrain: [{ op: "heightmap", source: "map", area }], scatter };
    const bytes = await core.writeArchive(await core.World.create(definition, { heightmaps }));
    const world = await core.World.create(definition, { archive: await core.readArchive(bytes) });
    const inflations = vi.spyOn(groundOf(world).terrain.recipe.tiles, "bytesOf");
    expect(world.scatterIn(area).length).toBeGreaterThan(2500);
    expect(inflations.mock.calls.length).toBeGreaterThanOrEqual(256);
    expect(inflations.mock.calls.length).toBeLessThan(3 * 256);
  });

  it("is not made of bare bytes", async () => {
    await expectRefusal(
      () => World.create(VALE, { archive: bytes }),
      "invalid-argument",
      "await readArchive(bytes)",
    );
  });
});

describe("an archive's file", () => {
  const area = { minX: 0, minZ: 0, maxX: 512, maxZ: 512 };

  it("holds what its specification says, for another reader", async () => {
    const file = splitArchive(bytes);
    const [, stored] = file.description.maps.find(([key]) => key === "paths");
    expect(readRaster(file, stored)).toEqual(VALE_MAPS.paths.data);
    const { heights } = groundOf(baked).terrain.recipe.bakes.get(2);
    expect(
      largestDifference(readRaster(file, file.description.bakes[0].heights), heights.data),
    ).toBeLessThanOrEqual(1 / 128);
  });

  it.each([
    ["whole metres", "metres", 1, (value) => Math.round(900 * value)],
    ["8 bits", "normalized", 300, (value) => Math.round(255 * value) / 255],
    ["16 bits", "normalized", 1500, (value) => Math.round(65535 * value) / 65535],
  ])("keeps a map of %s exactly, so that saves pass between the two", async (_, unit, scale, round) => {
    const map = { ...mapOf(150, 131, (column, row) => round(Math.sin(column / 40 + row / 77) ** 2)), unit };
    const definition = { seed: 1, terrain: [{ op: "heightmap", source: "map", area, scale }] };
    const [plain, packed] = [{ heightmaps: { map } }, { archive: await archiveOf(definition, { map }) }];
    const worlds = await Promise.all([plain, packed].map((options) => World.create(definition, options)));
    const grid = { x: -20, z: -20, columns: 200, rows: 200, spacing: 3 };
    expect(hashBytes(worlds[1].sampleHeights(grid))).toBe(hashBytes(worlds[0].sampleHeights(grid)));
    expect(worlds[1].checksum()).toBe(worlds[0].checksum());
  });

  it("is smaller than a 16-bit PNG of the same precision", async () => {
    const hills = await World.create({
      seed: 2,
      terrain: [{ op: "noise", wavelength: 300, amplitude: 80, octaves: 7 }],
    });
    const map = hills.sampleHeightmap({ x: 0, z: 0, columns: 513, rows: 513, spacing: 1 });
    const levels = Uint16Array.from(map.data, (height) => Math.round((height + 256) * 128));
    const options = { colorType: 0, inputColorType: 0, bitDepth: 16, inputHasAlpha: false };
    const png = PNG.sync.write({ width: 513, height: 513, data: Buffer.from(levels.buffer) }, options);
    expect((await writeArchive(await worldOn(map, area), { precision: 1 / 128 })).length).toBeLessThan(
      png.length,
    );
  });

  it("of format 1 opens with the same ground", async () => {
    const old = await readArchive(readFileSync(new URL("../fixtures/archive-format-1.wsa", import.meta.url)));
    const world = await World.create(old.definition, { archive: old });
    const parts = [
      world.sampleHeights(GRID),
      // Water is no part of the ground: it sinks where a lake would end in mid-air.
      world.sampleWaterLevels(GRID).map((level) => level || 0),
      world.sampleBiomes(GRID),
      world.sampleMaterials(GRID),
    ];
    expect([old.formatVersion, ...parts.map((part) => hashBytes(part))]).toMatchInlineSnapshot(`
      [
        1,
        "aad1e742",
        "6c3bbe69",
        "7c6abcab",
        "793aead0",
      ]
    `);
  });

  it("is written with rising progress, and can be cancelled", async () => {
    const fractions = [];
    await writeArchive(baked, { onProgress: (fraction) => fractions.push(fraction) });
    expect(fractions.length).toBeGreaterThan(2);
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(fractions.at(-1)).toBe(1);
    const controller = new AbortController();
    const writing = writeArchive(baked, {
      signal: controller.signal,
      onProgress: () => controller.abort("enough"),
    });
    await expect(writing).rejects.toBe("enough");
  });

  it("loads from a static host, and names a 404 or a page", async () => {
    const server = createServer(({ url }, response) => {
      response.statusCode = url === "/gone.wsa" ? 404 : 200;
      response.end(url === "/vale.wsa" ? bytes : "<!DOCTYPE html><title>Game</title>");
    });
    await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
    onTestFinished(() => server.close());
    const host = `http://127.0.0.1:${server.address().port}`;
    const fractions = [];
    const loaded = await loadArchive(`${host}/vale.wsa`, {
      onProgress: (fraction) => fractions.push(fraction),
    });
    expect([loaded.parts, fractions.at(-1)]).toEqual([archive.parts, 1]);
    await expectRefusal(
      () => loadArchive(`${host}/gone.wsa`),
      "invalid-file",
      "gone.wsa could not be fetched (the server answered 404",
    );
    await expectRefusal(
      () => loadArchive(`${host}/other.wsa?key=1`),
      "invalid-file",
      "other.wsa is an HTML page",
    );
  });
});

describe("streaming from an archive", () => {
  /** Real workers, whose messages are counted. */
  function watchedWorkers() {
    const seen = { wanted: 0, batchBytes: [], openBytes: 0 };
    seen.createWorker = () => {
      const worker = new Worker(WORKER_SOURCE, { eval: true });
      const post = worker.postMessage.bind(worker);
      worker.postMessage = (request, transfer) => {
        if (request.type === "tiles") seen.batchBytes.push(request.bytes.buffer.byteLength);
        if (request.type === "open") seen.openBytes = JSON.stringify(request.recipe).length;
        post(request, transfer);
      };
      return worker.on("message", ({ status }) => (seen.wanted += status === "wanting"));
    };
    return seen;
  }

  async function streamBothWays(archive, definition = archive.definition) {
    const seen = watchedWorkers();
    const parts = { ...core, World: { create: (definition) => World.create(definition, { archive }) } };
    const inline = await fingerprint(parts, definition, { workers: 0, viewDistance: 600 });
    const pooled = await fingerprint(parts, definition, {
      workers: 1,
      viewDistance: 600,
      createWorker: seen.createWorker,
    });
    expect(pooled).toEqual({ ...inline, workers: 1 });
    return seen;
  }

  it("gives a worker the tiles of each job, and gets the bits of the main thread", async () => {
    const { wanted, batchBytes, openBytes } = await streamBothWays(archive);
    expect(wanted).toBe(0);
    expect(batchBytes.length).toBeGreaterThan(10);
    expect(openBytes).toBeLessThan(10_000);
  });

  it("sends what was not foreseen, to caves at the start and to stamps that look far", async () => {
    const map = mapOf(1100, 1100, (column, row) =>
      Math.round(60 * Math.sin(column / 90) * Math.cos(row / 70)),
    );
    const area = { minX: -2050, minZ: 650, maxX: -950, maxZ: 1750 };
    const stamps = {
      op: "stamps",
      spacing: 300,
      prefer: ["top"],
      choices: [{ radius: 250, height: 30, mode: "raise" }],
    };
    const packed = await readArchive(await writeArchive(await worldOn(map, area, stamps)));
    const volumes = [{ op: "caves", entrance: { x: -1100, z: 800 }, length: 60 }];
    expect((await streamBothWays(packed, { ...packed.definition, volumes })).wanted).toBeGreaterThan(1);
  });

  describe("a map that is much finer than far chunks", () => {
    const random = seededRandom(8);
    const map = mapOf(1025, 1025, (column, row) =>
      Math.round(150 * Math.sin(column / 7) * Math.sin(row / 9) + 30 * random()),
    );
    const terrainsOver = async (area) => {
      const plain = await worldOn(map, area);
      const archive = await readArchive(await writeArchive(plain));
      return [plain, await World.create(plain.definition, { archive })].map(
        (world) => groundOf(world).terrain,
      );
    };

    it("is drawn from overviews, which on the lattice are the very samples", async () => {
      const [plain, packed] = await terrainsOver({ minX: 0, minZ: 0, maxX: 1024, maxZ: 1024 });
      const { tiles } = packed.recipe;
      const read = new Set();
      const { bytesOf } = tiles;
      tiles.bytesOf = (tile) => (read.add(tile), bytesOf(tile));
      const grids = [plain, packed].map((terrain) =>
        buildChunkNow(terrain, { level: 5, x: 0, z: 0 }).positions.slice(0, 3 * 65 * 65),
      );
      expect(grids[1]).toEqual(grids[0]);
      expect(read.size).toBe(9);
      const near = { level: 1, x: 3, z: 5 };
      expect(hashBytes(buildChunkNow(packed, near).splat)).toBe(hashBytes(buildChunkNow(plain, near).splat));
      expect(hashChunk(buildChunkNow(packed, { ...near, level: 0 }))).toBe(
        hashChunk(buildChunkNow(plain, { ...near, level: 0 })),
      );
    });

    it("leaves no crack between levels where its samples are off the lattice", async () => {
      const [, packed] = await terrainsOver({ minX: -101.3, minZ: -7.7, maxX: 801, maxZ: 913.1 });
      const rimOf = ({ positions, origin }, column, place) => {
        const height = (row) => origin.y + positions[3 * (65 * row + column) + 1];
        return (height(Math.floor(place)) + height(Math.ceil(place))) / 2;
      };
      const skirtOf = ({ positions }) => positions[1] - positions[3 * 65 * 65 + 1];
      let widest = 0;
      for (const level of [1, 2, 3, 4]) {
        const fine = buildChunkNow(packed, { level, x: 0, z: 0 });
        const coarse = buildChunkNow(packed, { level: level + 1, x: -1, z: 0 });
        for (let row = 0; row <= 64; row++) {
          const gap = rimOf(fine, 0, row) - rimOf(coarse, 64, row / 2);
          expect(Math.abs(gap)).toBeLessThan(skirtOf(gap > 0 ? fine : coarse));
          widest = Math.max(widest, Math.abs(gap));
        }
      }
      expect(widest).toBeGreaterThan(20);
    });
  });
});
