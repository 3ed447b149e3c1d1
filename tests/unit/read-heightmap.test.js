import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { PNG } from "pngjs";
import { describe, expect, it } from "vitest";
import { readHeightmap, WorldError } from "../../src/core.ts";
import { expectRefusal } from "../support/refusal.js";
import { writePng } from "../support/write-png.js";

const CHANNELS = { 0: 1, 2: 3, 4: 2, 6: 4 };

/** Encoded by pngjs, which shares no code with our decoder and picks row filters of its own. */
function encode(width, height, colorType, bitDepth, values) {
  const data = Buffer.from((bitDepth === 16 ? Uint16Array : Uint8Array).from(values).buffer);
  const options = { colorType, inputColorType: colorType, bitDepth, inputHasAlpha: colorType >= 4 };
  return PNG.sync.write({ width, height, data }, options);
}

describe("readHeightmap", () => {
  it("gives the first channel of any 8-bit or 16-bit PNG exactly", async () => {
    const side = fc.integer({ min: 1, max: 9 });
    const numbers = fc.array(fc.nat(65535), { minLength: 324, maxLength: 324 });
    const roundTrips = async (width, height, colorType, depth, random) => {
      const white = 2 ** depth - 1;
      const values = random.slice(0, width * height * CHANNELS[colorType]).map((value) => value & white);
      const first = values.filter((_, index) => index % CHANNELS[colorType] === 0);
      const data = Float32Array.from(first, (value) => value / white);
      expect(await readHeightmap(encode(width, height, colorType, depth, values))).toEqual({
        width,
        height,
        data,
        unit: "normalized",
      });
    };
    await fc.assert(
      fc.asyncProperty(side, side, fc.constantFrom(0, 2, 4, 6), fc.constantFrom(8, 16), numbers, roundTrips),
    );
  });

  it.each([
    ["terrain-rgb", [1, 134, 160, 2, 224, 72, 0, 0, 0], [0, 8848.8, -10000]],
    ["terrarium", [128, 0, 0, 137, 219, 68, 127, 255, 128], [0, 2523.265625, -0.5]],
  ])("decodes %s to metres", async (encoding, bytes, metres) => {
    const map = await readHeightmap(encode(3, 1, 2, 8, bytes), { encoding });
    expect(map).toMatchObject({ unit: "metres", data: Float32Array.from(metres) });
  });

  it("reads what PNG optimisers write: palettes and packed bits", async () => {
    const extra = { PLTE: [255, 0, 0, 51, 0, 0, 128, 10, 64] };
    const indexed = writePng({
      width: 3,
      height: 2,
      depth: 2,
      colorType: 3,
      extra,
      rows: [[0b00_01_10_00], [0b10_00_01_00]],
    });
    expect((await readHeightmap(indexed)).data).toEqual(
      Float32Array.of(1, 0.2, 128 / 255, 128 / 255, 1, 0.2),
    );
    expect((await readHeightmap(indexed, { encoding: "terrarium" })).data[2]).toBe(10.25);
    const grey = writePng({ width: 3, height: 1, depth: 4, rows: [[0x0f, 0x30]] });
    expect((await readHeightmap(grey)).data).toEqual(Float32Array.of(0, 1, 0.2));
  });

  it("reads interlaced files of under 8 bits as another decoder does, under every filter", async () => {
    const PASSES = ["0088", "4088", "0448", "2044", "0224", "1022", "0112"].map((digits) =>
      [...digits].map(Number),
    );
    const side = fc.integer({ min: 1, max: 19 });
    const agrees = async (width, height, depth, isIndexed, random) => {
      const lines = PASSES.flatMap(([left, top, across, down]) =>
        Array(width > left ? Math.ceil((height - top) / down) : 0).fill(
          Math.ceil((Math.ceil((width - left) / across) * depth) / 8),
        ),
      );
      const rows = lines.map((length, line) => random.slice(line, line + length));
      const extra = isIndexed ? { PLTE: random.slice(0, 3 << depth) } : {};
      const file = writePng({
        width,
        height,
        depth,
        colorType: isIndexed ? 3 : 0,
        interlaced: true,
        rows,
        extra,
        filterOf: (line) => random[line] % 5,
      });
      const reds = PNG.sync.read(file).data.filter((_, at) => at % 4 === 0);
      expect((await readHeightmap(file)).data.map((share) => Math.round(255 * share))).toEqual(
        Float32Array.from(reds),
      );
    };
    const bytes = fc.array(fc.nat(255), { minLength: 60, maxLength: 60 });
    await fc.assert(fc.asyncProperty(side, side, fc.constantFrom(1, 2, 4), fc.boolean(), bytes, agrees));
  });

  it("ignores what editors add: gamma, text, colour profiles and bytes after the end", async () => {
    const extra = {
      gAMA: [0, 0, 177, 143],
      tEXt: Buffer.from("Software\0x"),
      iCCP: Buffer.from("p\0\0junk"),
    };
    const file = Buffer.concat([
      writePng({ width: 2, height: 1, extra, rows: [[51, 255]] }),
      Buffer.from("\r\n"),
    ]);
    expect((await readHeightmap(file)).data).toEqual(Float32Array.of(0.2, 1));
  });

  const TILE = { encoding: "terrarium" };
  it.each([
    ["the one grey that is declared so", { rows: [[51, 255]], extra: { tRNS: [0, 51] } }, {}, [NaN, 1]],
    [
      "that grey among packed bits",
      { depth: 2, rows: [[0b0111_0000]], extra: { tRNS: [0, 1] } },
      {},
      [NaN, 1],
    ],
    ["a tile's alpha", { colorType: 6, rows: [[0, 0, 0, 0, 128, 9, 0, 1]] }, TILE, [NaN, 9]],
    [
      "a tile's declared colour",
      { colorType: 2, rows: [[128, 0, 0, 128, 9, 0]], extra: { tRNS: [0, 128, 0, 0, 0, 0] } },
      TILE,
      [NaN, 9],
    ],
    [
      "a tile's palette",
      { colorType: 3, rows: [[0, 1]], extra: { PLTE: [0, 0, 0, 128, 9, 0], tRNS: [0] } },
      TILE,
      [NaN, 9],
    ],
    [
      "no splat map's alpha",
      { colorType: 6, rows: [[0, 51, 0, 0, 0, 255, 0, 9]] },
      { channel: "green" },
      [0.2, 1],
    ],
    ["no picture's alpha", { colorType: 6, rows: [[51, 0, 0, 0, 255, 0, 0, 9]] }, {}, [0.2, 1]],
    ["no grey picture's alpha", { colorType: 4, rows: [[51, 0, 255, 9]] }, {}, [0.2, 1]],
    [
      "no picture's declared colour",
      { colorType: 2, rows: [[51, 0, 0, 255, 0, 0]], extra: { tRNS: [0, 51, 0, 0, 0, 0] } },
      {},
      [0.2, 1],
    ],
    [
      "no picture's palette",
      { colorType: 3, rows: [[0, 1]], extra: { PLTE: [51, 0, 0, 255, 0, 0], tRNS: [0] } },
      {},
      [0.2, 1],
    ],
  ])("takes transparency for a gap: %s", async (_, png, options, data) => {
    const map = await readHeightmap(writePng({ width: 2, height: 1, ...png }), options);
    expect(map.data).toEqual(Float32Array.from(data));
  });

  it("reads a file from the middle of a larger buffer", async () => {
    const file = encode(2, 1, 0, 16, [1, 65535]);
    const padded = new Uint8Array([9, 9, 9, ...file, 9]);
    expect((await readHeightmap(padded.subarray(3, -1))).data).toEqual(Float32Array.of(1 / 65535, 1));
  });

  it("refuses every truncation, and never misreads a flipped bit", async () => {
    const file = encode(
      4,
      3,
      0,
      16,
      Array.from({ length: 12 }, (_, index) => index * 5003),
    );
    for (let length = 0; length < file.length; length++) {
      await expectRefusal(
        () => readHeightmap(file.subarray(0, length), { name: "a.png" }),
        "invalid-file",
        /^a\.png /,
      );
    }
    for (let bit = 0; bit < file.length * 8; bit++) {
      const damaged = Uint8Array.from(file);
      damaged[bit >> 3] ^= 1 << (bit & 7);
      await expect(readHeightmap(damaged)).rejects.toBeInstanceOf(WorldError);
    }
  });

  it.each([
    [Buffer.from("<!doctype html><title>404</title>"), {}, "invalid-file", "an HTML or XML page"],
    [Buffer.from([0xff, 0xd8, 0xff, 0xe0]), {}, "invalid-file", "damaged or cut-short JPEG"],
    [writePng({ width: 100_000, height: 100_000, rows: [] }), {}, "limit-exceeded", "100000 × 100000"],
    [writePng({ width: 2, height: 3, rows: [[1, 2]] }), {}, "invalid-file", "cut-short"],
    [
      writePng({ width: 2, height: 2, rows: [[1, 2], [3, 4], Array(1e6).fill(0)] }),
      {},
      "invalid-file",
      "more pixels than",
    ],
    [writePng({ width: 2, height: 2, rows: [[1, 2], [3]] }), {}, "invalid-file", "fewer pixels than"],
    [writePng({ width: 0, height: 3, rows: [] }), {}, "invalid-file", "0 × 3"],
    [
      writePng({ width: 1, height: 1, rows: [[7]] }),
      { encoding: "terrarium" },
      "invalid-file",
      "it is 8-bit grey",
    ],
    [
      writePng({ width: 1, height: 1, rows: [[7]] }),
      { encoding: "mapbox" },
      "invalid-argument",
      "options.encoding must be",
    ],
    ["hills.png", {}, "invalid-argument", "bytes must be a Uint8Array"],
  ])("says what is wrong with a bad file: %#", (bytes, options, code, message) =>
    expectRefusal(() => readHeightmap(bytes, options), code, message),
  );
});

/** HEIGHTMAP_SAMPLES names a folder of real files, with an `expected.json` of values from other decoders. */
const folder = process.env.HEIGHTMAP_SAMPLES;

describe.skipIf(!folder)("readHeightmap on real files", () => {
  const listed = folder ? JSON.parse(readFileSync(join(folder, "expected.json"), "utf8")) : [];
  it.each(listed)("reads $file", async (expected) => {
    const { file, encoding, width, height, divideBy, min, max, mean, noDataCount, pixels } = expected;
    const map = await readHeightmap(readFileSync(join(folder, file)), { name: file, encoding });
    const known = map.data.filter((value) => !Number.isNaN(value));
    expect([map.width, map.height, map.data.length - known.length]).toEqual([width, height, noDataCount]);
    for (const { col, row, value } of pixels) {
      if (value === null) expect(map.data[row * width + col]).toBeNaN();
      else expect(map.data[row * width + col] * divideBy).toBeCloseTo(value, 2);
    }
    expect(known.reduce((a, b) => Math.min(a, b)) * divideBy).toBeCloseTo(min, 2);
    expect(known.reduce((a, b) => Math.max(a, b)) * divideBy).toBeCloseTo(max, 2);
    expect((known.reduce((a, b) => a + b) / known.length) * divideBy).toBeCloseTo(mean, 2);
  });
});
