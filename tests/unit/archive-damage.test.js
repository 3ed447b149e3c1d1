import { deflateRawSync } from "node:zlib";
import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { readArchive, World, WorldError, writeArchive } from "../../src/core.ts";
import { packIntegers, unpackIntegers } from "../../src/raster/tiles/integers.ts";
import { joinArchive, splitArchive, VALE, VALE_MAPS } from "../support/archives.js";
import { expectRefusal } from "../support/refusal.js";

const GRID = { x: -1900, z: 800, columns: 21, rows: 21, spacing: 40 };

let bytes;
beforeAll(async () => {
  bytes = await writeArchive(await World.create(VALE, { heightmaps: VALE_MAPS }));
});

/** Reads every tile that a query can reach. */
async function useAll(file) {
  const archive = await readArchive(file);
  const world = await World.create(archive.definition, { archive });
  return [world.sampleHeights(GRID), world.sampleMaterials(GRID), world.sampleBiomes(GRID)];
}

/** With checksums that match the lie. */
function lying(change) {
  const file = splitArchive(bytes);
  change(file);
  return joinArchive(file);
}

function* leavesOf(part) {
  for (const [key, value] of Object.entries(part)) {
    yield [part, key];
    if (typeof value === "object" && key !== "definition") yield* leavesOf(value);
  }
}

const onlyWorldErrors = (error) => {
  if (!(error instanceof WorldError)) throw error;
};

describe("a tile", () => {
  it("gives back any integers", () => {
    const value = fc.oneof(
      fc.integer(),
      fc.integer({ min: -300, max: 300 }),
      fc.constantFrom(-(2 ** 31), 2 ** 31 - 1),
    );
    const grids = fc
      .tuple(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 2, max: 9 }))
      .chain(([width, height]) =>
        fc
          .array(value, { minLength: width * height, maxLength: width * height })
          .map((list) => ({ width, height, values: Int32Array.from(list) })),
      );
    fc.assert(
      fc.property(grids, (grid) => {
        const { values } = unpackIntegers(packIntegers(grid), 81);
        expect(grid.values.map((_, at) => values[at % values.length])).toEqual(grid.values);
      }),
      { numRuns: 300 },
    );
  });
});

describe("a damaged archive", () => {
  it("is refused wherever it is cut short", async () => {
    const lengths = fc.oneof(fc.nat(1500), fc.nat(bytes.length - 1));
    await fc.assert(
      fc.asyncProperty(lengths, (length) =>
        expectRefusal(() => readArchive(bytes.slice(0, length)), "invalid-file", /damaged/),
      ),
      { numRuns: 200 },
    );
  });

  it("is refused whichever bit is flipped", async () => {
    const places = fc.oneof(fc.nat(27), fc.nat(1500), fc.nat(bytes.length - 1));
    const flip = (place, bit) => bytes.map((byte, at) => (at === place ? byte ^ (1 << bit) : byte));
    await fc.assert(
      fc.asyncProperty(places, fc.nat(7), (place, bit) =>
        expectRefusal(() => readArchive(flip(place, bit)), "invalid-file", /damaged/),
      ),
      { numRuns: 200 },
    );
  });
});

describe("a lying archive", () => {
  it("is accepted where it does not lie", async () => {
    expect(await useAll(lying(() => {}))).toEqual(await useAll(bytes));
  });

  it.each([
    ["a later version", (file) => (file.version = 2), "has format version 2, and this release reads up to 1"],
    [
      "an unknown operator",
      (file) => (file.description.definition.terrain[1].op = "lava"),
      "Update babylon-worldstream",
    ],
    [
      "100,000² samples",
      (file) => Object.assign(file.description.maps[0][1], { width: 1e5, height: 1e5 }),
      "more than the limit of 8193 × 8193",
    ],
    ["a tile too few", (file) => file.tiles.pop(), "does not fit its"],
    [
      "a bake of the wrong layer",
      (file) => (file.description.bakes[0].index = 1),
      "its bake of terrain[1] does not fit",
    ],
    ["a huge tile", (file) => file.tiles[0].writeUInt32LE(2 ** 31, 0), "a tile's header makes no sense"],
    [
      "a compression bomb",
      (file) =>
        (file.tiles[0] = Buffer.concat([
          file.tiles[0].subarray(0, 12),
          deflateRawSync(Buffer.alloc(1 << 23)),
        ])),
      "a tile inflates to another size",
    ],
  ])("is refused for %s", (_, change, message) =>
    expectRefusal(() => useAll(lying(change)), "invalid-file", message),
  );

  it("gives ground or a WorldError, whatever its description says", async () => {
    const values = fc.constantFrom(
      0,
      1,
      -1,
      2,
      129,
      0.5,
      1e5,
      1e30,
      null,
      undefined,
      "x",
      true,
      false,
      [],
      {},
    );
    const lie = (pick, value) =>
      lying(({ description }) => {
        const leaves = [...leavesOf(description)];
        const [owner, key] = leaves[pick % leaves.length];
        owner[key] = value;
      });
    await fc.assert(
      fc.asyncProperty(fc.nat(1000), values, (pick, value) =>
        useAll(lie(pick, value)).then(() => {}, onlyWorldErrors),
      ),
      { numRuns: 200 },
    );
  });

  it("gives ground or a WorldError, whatever a tile holds", async () => {
    const lie = (pick, place, byte) =>
      lying(({ tiles }) => {
        const tile = tiles[pick % tiles.length];
        tile[place % tile.length] = byte;
      });
    await fc.assert(
      fc.asyncProperty(fc.nat(1000), fc.oneof(fc.nat(11), fc.nat(5000)), fc.nat(255), (...where) =>
        useAll(lie(...where)).then(() => {}, onlyWorldErrors),
      ),
      { numRuns: 150 },
    );
  });
});
