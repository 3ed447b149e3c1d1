import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { deflateSync } from "node:zlib";
import fc from "fast-check";
import jpeg from "jpeg-js";
import { describe, expect, it, onTestFinished } from "vitest";
import { loadHeightmap, readHeightmap, WorldError } from "../../src/core.ts";
import { expectRefusal } from "../support/refusal.js";
import { compressLzw, packBits, writeExr, writeTiff, zstandardFrame } from "../support/write-files.js";

/** It differs along both axes, so a mirror or a turn shows. */
const ramp = (width, height, valueAt = (column, row) => 3 * column + 50 * row) =>
  Array.from({ length: width * height }, (_, at) => valueAt(at % width, Math.floor(at / width)));
const bytesOf = (array) => Buffer.from(array.buffer);
const side = fc.integer({ min: 1, max: 40 });

describe("bare samples", () => {
  const values = ramp(5, 5);
  const shares = (white) => Float32Array.from(values, (value) => value / white);

  it.each([
    ["a.r16", bytesOf(Uint16Array.from(values)), {}, shares(65535), "normalized"],
    ["A.RAW", bytesOf(Uint16Array.from(values)), {}, shares(65535), "normalized"],
    [
      "mac.raw",
      bytesOf(Uint16Array.from(values)).swap16(),
      { byteOrder: "big" },
      shares(65535),
      "normalized",
    ],
    ["a.r8", Buffer.from(values), {}, shares(255), "normalized"],
    ["eight bits.raw", Buffer.from(values), {}, shares(255), "normalized"],
    ["a.r32", bytesOf(Float32Array.from(values)), {}, shares(1), "stored"],
    [
      "a.bin",
      bytesOf(Float32Array.from(values)),
      { sampleType: "float32", width: undefined },
      shares(1),
      "stored",
    ],
  ])("reads %s", async (name, bytes, options, data, unit) => {
    expect(await readHeightmap(bytes, { name, ...options })).toEqual({ width: 5, height: 5, data, unit });
  });

  it("takes an oblong's size from one side or both, and needs no name then", async () => {
    for (const size of [{ width: 6 }, { height: 4 }, { width: 6, height: 4 }])
      expect(await readHeightmap(new Uint8Array(48), size)).toMatchObject({ width: 6, height: 4 });
  });

  it("reads samples that begin as a JPEG does", async () => {
    const { data } = await readHeightmap(Uint8Array.of(0xff, 0xd8, 0xff, 0xd8, 0, 0, 0, 0), {
      name: "a.r16",
    });
    expect(data[0]).toBeCloseTo(0xd8ff / 65535, 6);
  });

  it("reads an SRTM tile as signed, big-endian metres with voids, and its spacing from its name", async () => {
    const bytes = bytesOf(Int16Array.of(-12, 8848, -32768, 0, 1, 2, 3, 4, 5)).swap16();
    const map = await readHeightmap(bytes, { name: "tiles/s61w072.SRTMGL1.HGT" });
    expect(map).toMatchObject({ unit: "metres", data: Float32Array.of(-12, 8848, NaN, 0, 1, 2, 3, 4, 5) });
    expect(map.spacing.z).toBeCloseTo(111_195 / 2, 0);
    expect(map.spacing.x / map.spacing.z).toBeCloseTo(Math.cos((60.5 * Math.PI) / 180), 6);
  });

  it.each([
    [64, { name: "a.raw" }, '8 × 8 of "uint8" or 4 × 4 of "float32": pass sampleType'],
    [48, { name: "a.r16" }, 'not a square of "uint16" samples. Pass its true width and height'],
    [50, { name: "a.r16", width: 4, height: 5 }, "not a map of 4 × 5"],
    [50, {}, "pass a name that ends in .raw"],
    [50, { name: "a.r16", encoding: "terrarium" }, "must be a PNG"],
  ])("names the way out for %i bytes with %o", (length, options, message) =>
    expectRefusal(() => readHeightmap(new Uint8Array(length).fill(7), options), "invalid-file", message),
  );
});

describe("an Esri ASCII grid", () => {
  const CLEAN =
    "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 4000000\ncellsize 2.5\nNODATA_value -1\n1.5 2 -1\n4 5e1 -6.25\n";
  const read = (text, encoding) => readHeightmap(Buffer.from(text, encoding), { name: "a.asc" });

  it.each([
    ["as it should be", CLEAN],
    [
      "with a byte-order mark, CRLF, tabs and blank lines",
      `\ufeff\r\n${CLEAN.replaceAll("\n", " \r\n\r\n").replaceAll(" ", "\t")}\x1a`,
    ],
    [
      "with upper-case keys in another order",
      "CELLSIZE 2.5 NODATA_VALUE -1 NROWS 2 YLLCENTER 4e6 XLLCENTER 5e5 NCOLS 3 1.5 2\n-1 4\n50 -6.25",
    ],
    ["with decimal commas", CLEAN.replaceAll(".", ",")],
    [
      "with the usual no-data value unstated",
      CLEAN.replace("NODATA_value -1\n", "").replace(" -1", " -9.999e+03"),
    ],
    ["with nan", CLEAN.replaceAll("-1", "nan")],
    ["with dx and dy", CLEAN.replace("cellsize 2.5", "dx 2.5\ndy 2.5")],
    ["in UTF-16", `\ufeff${CLEAN}`, "utf16le"],
  ])("reads %s", async (_, text, encoding) => {
    const data = Float32Array.of(1.5, 2, NaN, 4, 50, -6.25);
    expect(await read(text, encoding)).toEqual({
      width: 3,
      height: 2,
      data,
      unit: "metres",
      spacing: { x: 2.5, z: 2.5 },
    });
  });

  it("turns cells in degrees into metres", async () => {
    const { spacing } = await read("ncols 1 nrows 1 xllcorner -104 yllcorner 60 cellsize 0.001 7");
    expect([spacing.x, spacing.z].map((metres) => metres.toFixed(1))).toEqual(["55.6", "111.2"]);
  });

  it("reads numbers that straddle the slices of a large file", async () => {
    const values = ramp(600, 500, (column, row) => 1000 + column / 8 + row);
    expect((await read(`ncols 600 nrows 500\n${values.join(" ")}`)).data).toEqual(Float32Array.from(values));
  });

  it.each([
    [CLEAN.replace("5e1", "0x32"), "invalid-file", 'a number in row 2, column 2, got "0x32"'],
    [CLEAN.replace("5e1", "1,234.5"), "invalid-file", "a number in row 2, column 2"],
    [CLEAN.replace(" -6.25", ""), "invalid-file", "only 5 of the 3 × 2"],
    [`${CLEAN}7`, "invalid-file", "more than the 3 × 2"],
    [CLEAN.replace("nrows 2\n", ""), "invalid-file", "has no nrows"],
    [CLEAN.replace("ncols 3", "ncols 2.5"), "invalid-file", "claims to be 2.5 × 2"],
    ["ncols 100000 nrows 100000 1", "limit-exceeded", "100000 × 100000"],
    ["ncols 8000 nrows 8000 1", "invalid-file", "too short"],
  ])("says what is wrong: %#", (text, code, message) => expectRefusal(() => read(text), code, message));
});

describe("a TIFF", () => {
  const PLACED = { 33550: [12, [30, 20, 0]], 33922: [12, [0, 0, 0, 5e5, 4e6, 0]] };
  const keys = (...pairs) => [
    3,
    [1, 1, 0, pairs.length, ...pairs.flatMap(([key, value]) => [key, 0, 1, value])],
  ];

  it("gives its values in any type, byte order, compression, predictor and layout", async () => {
    const file = fc.record({
      width: side,
      height: side,
      type: fc.constantFrom("uint16", "int16", "int32", "float32", "float64"),
      isLittle: fc.boolean(),
      compression: fc.constantFrom("none", "lzw", "deflate", "packBits", "zstandard"),
      predicts: fc.boolean(),
      tile: fc.constantFrom(undefined, 16, 32),
      rowsPerStrip: fc.constantFrom(1, 7, 1000),
    });
    await fc.assert(
      fc.asyncProperty(file, async (settings) => {
        const { width, height, type } = settings;
        const shift = type === "uint16" ? 0 : type.startsWith("float") ? -99.25 : -700;
        const values = ramp(
          width,
          height,
          (column, row) => ((column * column * 37 + 501 * row) % 30_000) + shift,
        );
        const map = await readHeightmap(writeTiff({ ...settings, values, tags: PLACED }));
        expect(map).toEqual({
          width,
          height,
          data: Float32Array.from(values),
          unit: "metres",
          spacing: { x: 30, z: 20 },
        });
      }),
    );
  });

  it("finds hundreds of strips in a big-endian file", async () => {
    const [width, height, values] = [2, 600, ramp(2, 600)];
    const file = writeTiff({ width, height, values, type: "int16", isLittle: false, rowsPerStrip: 1 });
    expect((await readHeightmap(file)).data).toEqual(Float32Array.from(values));
  });

  it.each([
    ["no data", "int16", [5, -32767], { ...PLACED, 42113: [2, "-32767"] }, [5, NaN], "metres"],
    [
      "no data that a float rounds",
      "float32",
      [5, -9999.9],
      { ...PLACED, 42113: [2, "-9999.9"] },
      [5, NaN],
      "metres",
    ],
    ["the least float", "float32", [5, -3.4028234e38], PLACED, [5, NaN], "metres"],
    ["feet", "int16", [100, 0], { ...PLACED, 34735: keys([4099, 9002]) }, [30.48, 0], "metres"],
    [
      "a scale and an offset",
      "uint16",
      [100, 0],
      {
        ...PLACED,
        42112: [
          2,
          '<GDALMetadata><Item name="SCALE" sample="0">0.5</Item><Item name="OFFSET" sample="0">-7</Item></GDALMetadata>',
        ],
      },
      [43, -7],
      "metres",
    ],
    ["a painter's grey", "uint16", [65535, 13107], {}, [1, 0.2], "normalized"],
    ["a grey whose zero is white", "uint8", [0, 51], { 262: [3, [0]] }, [1, 0.8], "normalized"],
    ["a painter's floats", "float32", [0.25, 7], {}, [0.25, 7], "stored"],
  ])("knows %s", async (_, type, values, tags, heights, unit) => {
    const map = await readHeightmap(writeTiff({ width: 2, height: 1, type, values, tags }));
    expect(map).toMatchObject({ data: Float32Array.from(heights), unit });
  });

  it("turns cells in degrees into metres", async () => {
    const tags = {
      33550: [12, [0.001, 0.001, 0]],
      33922: [12, [0, 0, 0, 10, 60, 0]],
      34735: keys([1024, 2]),
    };
    const { spacing } = await readHeightmap(
      writeTiff({ width: 1, height: 1, type: "int16", values: [1], tags }),
    );
    expect([spacing.x, spacing.z].map((metres) => metres.toFixed(1))).toEqual(["55.6", "111.2"]);
  });

  it.each([
    [{ tags: { 256: [4, [100_000]], 257: [4, [100_000]] } }, "limit-exceeded", "100000 × 100000"],
    [{ tags: { 257: [4, [8000]] } }, "invalid-file", "too few blocks"],
    [{ tile: 16, tags: { 322: [4, [1e9]] } }, "invalid-file", "claims blocks"],
    [
      { compression: "deflate", mangle: () => deflateSync(Buffer.alloc(5e7)) },
      "invalid-file",
      "more pixels than",
    ],
    [
      { compression: "lzw", mangle: () => compressLzw(Buffer.alloc(1e6)) },
      "invalid-file",
      "more pixels than",
    ],
    [
      { compression: "packBits", mangle: () => packBits(Buffer.alloc(1e6)) },
      "invalid-file",
      "more pixels than",
    ],
    [
      { compression: "zstandard", mangle: () => zstandardFrame(Buffer.of(1), 1e5) },
      "invalid-file",
      "more pixels than",
    ],
    [
      { compression: "zstandard", mangle: (block) => block.fill(255, 6, 9) },
      "invalid-file",
      "does not unpack",
    ],
    [{ mangle: (block) => block.subarray(2) }, "invalid-file", "damaged or cut-short TIFF"],
    [{ tags: { 259: [3, [7]] } }, "invalid-file", "Save it with Deflate or LZW"],
  ])("says what is wrong: %#", (settings, code, message) =>
    expectRefusal(
      () => readHeightmap(writeTiff({ width: 3, height: 3, type: "int16", values: ramp(3, 3), ...settings })),
      code,
      message,
    ),
  );
});

/** `ramp(160, 40)`, as the OpenEXR library compresses it. */
const PIZ = readFileSync(new URL("../fixtures/ramp-piz.exr", import.meta.url));

describe("an EXR", () => {
  it("is read under PIZ", async () => {
    expect((await readHeightmap(PIZ)).data).toEqual(Float32Array.from(ramp(160, 40)));
  });

  const written = (name) => readFileSync(new URL(`../fixtures/exr/${name}.exr`, import.meta.url));

  it.each(["rle", "zip", "piz", "pxr24"].flatMap((method) => [`${method}-float16`, `${method}-float32`]))(
    "is read among channels of other types: %s",
    async (name) => {
      const heights = ramp(45, 27, (column, row) => Math.floor(column / 3) * 1.5 + 20 * row - 100);
      expect((await readHeightmap(written(name))).data).toEqual(Float32Array.from(heights));
    },
  );

  it("is read under PIZ with over 16,384 different halves, the least of them included", async () => {
    const half = (bits) =>
      bits < 1024 ? bits * 2 ** -24 : (1024 + (bits % 1024)) * 2 ** ((bits >> 10) - 25);
    const { data } = await readHeightmap(written("piz-every-half"));
    expect(data).toEqual(Float32Array.from({ length: 135 * 131 }, (_, bits) => half(bits)));
  });

  it("gives its heights top row first, whatever its channels, order, window and blocks", async () => {
    const file = fc.record({
      width: side,
      height: side,
      isZipped: fc.boolean(),
      isBottomUp: fc.boolean(),
      origin: fc.constantFrom(0, -5, 9),
      tile: fc.constantFrom(undefined, 8, 32),
    });
    const names = fc.constantFrom(
      ["R", "G", "B", "A"],
      ["R", "G"],
      ["Y"],
      ["height", "A", "flow"],
      ["ViewLayer.Z"],
      ["mine"],
    );
    await fc.assert(
      fc.asyncProperty(file, names, async (settings, names) => {
        const { width, height } = settings;
        const data = Float32Array.from(ramp(width, height), (value) => value / 4 - 30);
        const channels = Object.fromEntries(
          names.map((name, index) => [name, data.map((value) => value + 1000 * index)]),
        );
        expect(await readHeightmap(writeExr({ ...settings, channels }))).toEqual({
          width,
          height,
          data,
          unit: "stored",
        });
      }),
    );
  });

  it.each([
    [{ claims: [100_000, 100_000] }, "limit-exceeded", "100000 × 100000"],
    [{ claims: [8000, 8000] }, "invalid-file", "ends too soon"],
    [{ isZipped: true, mangle: () => deflateSync(Buffer.alloc(1e6)) }, "invalid-file", "more pixels than"],
  ])("says what is wrong: %#", (settings, code, message) =>
    expectRefusal(
      () => readHeightmap(writeExr({ width: 40, height: 16, channels: { Y: ramp(40, 16) }, ...settings })),
      code,
      message,
    ),
  );
});

const GREYS = ramp(24, 16, (column, row) => 4 * column + 9 * row);
const JPEG = jpeg.encode(
  { width: 24, height: 16, data: Buffer.from(GREYS.flatMap((grey) => [grey, grey, grey, 255])) },
  95,
).data;

describe("a JPEG", () => {
  it("gives its greys", async () => {
    const map = await readHeightmap(JPEG);
    expect(map).toMatchObject({ width: 24, height: 16, unit: "normalized" });
    expect(Math.max(...map.data.map((share, at) => Math.abs(255 * share - GREYS[at])))).toBeLessThan(3);
  });

  it.each([
    [65_000, "limit-exceeded", "65000 × 65000"],
    [8000, "invalid-file", "too short for 8000 × 8000"],
  ])("is refused if it claims to be %i wide and high", (claimed, code, message) => {
    const lying = Buffer.from(JPEG);
    for (const at of [5, 7]) lying.writeUInt16BE(claimed, lying.indexOf("ffc0", 0, "hex") + at);
    return expectRefusal(() => readHeightmap(lying), code, message);
  });
});

describe.each([
  ["a.asc", Buffer.from(`ncols 9\nnrows 7\ncellsize 1\n${ramp(9, 7).join(" ")}`)],
  ["a.r16", bytesOf(Uint16Array.from(ramp(9, 9)))],
  ["a.jpg", JPEG],
  ["piz.exr", PIZ],
  ...["rle", "pxr24"].map((method) => [
    `${method}.exr`,
    readFileSync(`tests/fixtures/exr/${method}-float32.exr`),
  ]),
  [
    "lzw.tif",
    writeTiff({
      width: 20,
      height: 9,
      type: "int16",
      values: ramp(20, 9),
      compression: "lzw",
      predicts: true,
    }),
  ],
  [
    "tiles.tif",
    writeTiff({
      width: 20,
      height: 9,
      type: "float32",
      values: ramp(20, 9),
      compression: "deflate",
      tile: 16,
    }),
  ],
  [
    "a.exr",
    writeExr({ width: 20, height: 20, channels: { R: ramp(20, 20), G: ramp(20, 20) }, isZipped: true }),
  ],
])("%s, when damaged,", (name, file) => {
  it("gives a whole map or a WorldError that names it", async () => {
    const place = fc.nat(file.length - 1);
    const changes = fc.array(fc.tuple(place, fc.oneof(fc.nat(255), fc.constantFrom(0, 127, 255))), {
      maxLength: 3,
    });
    let refusals = 0;
    await fc.assert(
      fc.asyncProperty(fc.option(place, { freq: 2 }), changes, async (length, changes) => {
        const damaged = Uint8Array.from(file);
        for (const [at, byte] of changes) damaged[at] = byte;
        const result = await readHeightmap(damaged.subarray(0, length ?? file.length), { name }).catch(
          (error) => error,
        );
        if (!(result instanceof Error))
          return void expect(result.data.length).toBe(result.width * result.height);
        refusals++;
        expect([result instanceof WorldError, result.message.startsWith(name)]).toEqual([true, true]);
      }),
      { numRuns: 300 },
    );
    expect(refusals).toBeGreaterThan(50);
  });
});

it("loadHeightmap fetches a file, and says so when a server answers with 404 or with a page", async () => {
  const server = createServer(({ url }, response) => {
    if (url.startsWith("/lost")) response.statusCode = 404;
    response.end(
      url.startsWith("/hills.r16") ? Buffer.alloc(18, 255) : "\n<!DOCTYPE html><title>An app</title>",
    );
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => server.close());
  const address = `http://127.0.0.1:${server.address().port}`;

  expect(await loadHeightmap(`${address}/hills.r16?v=2`)).toMatchObject({
    width: 3,
    data: new Float32Array(9).fill(1),
  });
  await expectRefusal(
    () => loadHeightmap(new URL(`${address}/lost.png?key=1`)),
    "invalid-file",
    "lost.png could not be fetched (the server answered 404",
  );
  await expectRefusal(
    () => loadHeightmap(`${address}/other.r16`),
    "invalid-file",
    "other.r16 is an HTML or XML page",
  );
  await expect(loadHeightmap(`${address}/hills.r16`, { signal: AbortSignal.abort("enough") })).rejects.toBe(
    "enough",
  );
});
