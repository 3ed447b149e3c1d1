import { createServer } from "node:http";
import fc from "fast-check";
import jpeg from "jpeg-js";
import { describe, expect, it, onTestFinished } from "vitest";
import { loadHeightmap, readHeightmap, WorldError } from "../../src/core.ts";
import { heightmapFormatOf } from "../../src/io/formats/detect.ts";
import { expectRefusal } from "../support/refusal.js";
import { writePng } from "../support/write-png.js";

const VALUES = [0, 13107, 26214, 39321, 52428, 65535];
const SHARES = Float32Array.from(VALUES, (value) => value / 65535);
const little = () => Buffer.from(Uint16Array.from(VALUES).buffer);
const floats = (...values) => Buffer.from(Float32Array.from(values).buffer);
const rounded = ({ data }) => Array.from(data, (value) => Number(value.toFixed(3)));

describe("a sidecar", () => {
  const TEXT = '{\r\n  // From the Mac.\r\n  "width": 3, "height": 2, "byteOrder": "big",\r\n}';

  it.each([
    ["a text", `\ufeff${TEXT}`],
    ["UTF-8", Buffer.from(`\ufeff${TEXT}`)],
    ["UTF-16", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
    ["an object", { width: 3, height: 2, byteOrder: "big", author: { name: "Ann" }, spacing: null }],
    ["other spellings", { Width: "3", byte_order: "BIG_ENDIAN" }],
  ])("is read from %s", async (_, sidecar) => {
    const map = await readHeightmap(little().swap16(), { sidecar });
    expect(map).toEqual({ width: 3, height: 2, data: SHARES, unit: "normalized" });
  });

  it("may be Unreal's", async () => {
    const read = (bbp, width) =>
      readHeightmap(little(), { name: "a.raw", sidecar: { width, height: 2, bbp } });
    expect((await read(16, 3)).data).toEqual(SHARES);
    expect((await read(8, 6)).data).toEqual(Float32Array.from(little(), (byte) => byte / 255));
  });

  it("gives metres and a spacing, and puts the north first", async () => {
    const sidecar = {
      width: 3,
      heightRange: [-10, 40],
      spacing: { x: 2, z: 3 },
      rowDirection: "south-to-north",
    };
    const map = await readHeightmap(little(), { sidecar });
    expect(map).toMatchObject({ unit: "metres", spacing: { x: 2, z: 3 } });
    expect(rounded(map)).toEqual([20, 30, 40, -10, 0, 10]);
  });

  it.each([
    ["shares", floats(0, 0.5), { minHeight: 100, maxHeight: 300 }, [100, 200], "metres"],
    ["heights with their range", floats(100, 300), { minHeight: 100, maxHeight: 300 }, [100, 300], "metres"],
    ["feet", floats(0, 1000), { unit: "feet" }, [0, 304.8], "metres"],
    ["of no stated unit", floats(0, 7), {}, [0, 7], "stored"],
  ])("knows floats that are %s", async (_, bytes, rest, heights, unit) => {
    const map = await readHeightmap(bytes, { name: "a.r32", sidecar: { width: 2, ...rest } });
    expect([rounded(map), map.unit]).toEqual([heights, unit]);
  });

  it("gives way to the options", async () => {
    const map = await readHeightmap(little(), {
      width: 2,
      byteOrder: "little",
      sidecar: { width: 3, byteOrder: "big" },
    });
    expect(map).toMatchObject({ width: 2, height: 3, data: SHARES });
  });

  it("keeps samples that begin as a JPEG does from being taken for one", async () => {
    const bytes = Uint8Array.of(0xff, 0xd8, 0xff, 0xd8);
    expect(heightmapFormatOf(bytes)).toBe("JPEG");
    expect(await readHeightmap(bytes, { sidecar: { width: 2, height: 1 } })).toMatchObject({ width: 2 });
  });

  it.each([
    [
      { width: 4, height: 2 },
      'has 12 bytes, which is not a map of 4 × 2 of "uint16" samples, as its sidecar says',
    ],
    [{ width: 100_000, height: 100_000 }, "not a map of 100000 × 100000"],
    [{ width: 2.5 }, 'a.r16\'s sidecar must have a whole number above 0 as its "width", got 2.5'],
    [{ width: 3, byteOrder: "mac" }, 'as its "byteOrder", got "mac"'],
    [{ width: 3, bbp: 24 }, 'as its "bbp", got 24'],
    [{ width: 3, spacing: -1 }, 'as its "spacing"'],
    [{ width: 3, heightRange: [5, 1] }, "from low to high, got 5 to 1"],
    ['{\n "width": 3\n "height": 2 }', "sidecar, line 3, column 2: expected a comma"],
    ["[3, 2]", "must be an object"],
    ["<!doctype html>", "is an HTML or XML page"],
  ])("is refused when it is %j", (sidecar, message) =>
    expectRefusal(() => readHeightmap(little(), { name: "a.r16", sidecar }), "invalid-file", message),
  );

  it("is refused for an image of another size", () => {
    const png = writePng({ width: 2, height: 1, rows: [[1, 2]] });
    const read = () => readHeightmap(png, { sidecar: { width: 3, height: 1 } });
    return expectRefusal(read, "invalid-file", "is 2 × 1, but its sidecar says 3 × 1");
  });

  it("gives a whole map or a WorldError, whatever its values", async () => {
    const keys =
      "width height bbp sampleType byteOrder spacing heightRange maxHeight unit rowDirection".split(" ");
    const value = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom(1, 2, 3, 6, 8, 32, "big", "feet", [0, 9]),
    );
    const outcomes = new Set();
    await fc.assert(
      fc.asyncProperty(fc.dictionary(fc.constantFrom(...keys), value, { maxKeys: 2 }), async (entries) => {
        const sidecar = JSON.stringify({ width: 3, ...entries });
        const result = await readHeightmap(little(), { sidecar }).catch((error) => error);
        outcomes.add(result instanceof Error);
        if (result instanceof Error) expect(result).toBeInstanceOf(WorldError);
        else expect(result.data.length).toBe(result.width * result.height);
      }),
      { numRuns: 400 },
    );
    expect(outcomes.size).toBe(2);
  });

  it("is fetched by loadHeightmap from an address, and not from its own text", async () => {
    const files = { "/a.r16": little(), "/a.json": '{"width": 2}' };
    const server = createServer(({ url }, response) =>
      response.writeHead(files[url] ? 200 : 404).end(files[url]),
    );
    await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
    onTestFinished(() => server.close());
    const at = (name) => `http://127.0.0.1:${server.address().port}/${name}`;

    for (const sidecar of [at("a.json"), new URL(at("a.json")), files["/a.json"]])
      expect(await loadHeightmap(at("a.r16"), { sidecar })).toMatchObject({ width: 2, height: 3 });
    const lost = () => loadHeightmap(at("a.r16"), { sidecar: at("b.json") });
    await expectRefusal(lost, "invalid-file", "b.json could not be fetched (the server answered 404");
  });
});

describe("a channel", () => {
  const png = (colorType, row, extra) => writePng({ width: 1, height: 1, colorType, rows: [row], extra });
  const bytesIn = (file, channels) =>
    Promise.all(
      channels.map(async (channel) => Math.round(255 * (await readHeightmap(file, { channel })).data[0])),
    );

  it.each([
    ["RGBA", png(6, [10, 20, 30, 40]), [10, 20, 30, 40]],
    ["grey and alpha", png(4, [10, 40]), [10, 10, 10, 40]],
    ["a palette", png(3, [1], { PLTE: [0, 0, 0, 10, 20, 30], tRNS: [0, 40] }), [10, 20, 30, 40]],
    [
      "a palette with fewer alphas",
      png(3, [1], { PLTE: [0, 0, 0, 10, 20, 30], tRNS: [0] }),
      [10, 20, 30, 255],
    ],
  ])("is picked from a PNG of %s", async (_, file, bytes) =>
    expect(await bytesIn(file, ["red", "green", "blue", "alpha"])).toEqual(bytes),
  );

  it("is picked from a JPEG", async () => {
    const { data } = jpeg.encode(
      { width: 8, height: 8, data: Buffer.alloc(256, Buffer.of(40, 120, 200, 255)) },
      100,
    );
    const bytes = await bytesIn(data, ["red", "green", "blue"]);
    expect(bytes.map((byte) => 10 * Math.round(byte / 10))).toEqual([40, 120, 200]);
    await expectRefusal(() => bytesIn(data, ["alpha"]), "invalid-file", "has no alpha");
  });

  it.each([
    [png(2, [1, 2, 3]), { channel: "alpha" }, "invalid-file", "has no alpha channel"],
    [png(2, [1, 2, 3]), { channel: "red", encoding: "terrarium" }, "invalid-argument", "options.channel"],
    [little(), { channel: "green", width: 3 }, "invalid-file", "must be a PNG or a JPEG"],
  ])("is refused where there is none: %#", (file, options, code, message) =>
    expectRefusal(() => readHeightmap(file, options), code, message),
  );
});
