import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { zipSync } from "fflate";
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import {
  applyEffects,
  createMask,
  definitionFor,
  findDrainage,
  loadHeightmap,
  measureTerrain,
  readHeightmap,
  WorldError,
} from "../../src/core.ts";
import { differenceFromGdal, GDAL_FILES, GDAL_NAMES } from "../support/gdal-files.js";
import { expectRefusal } from "../support/refusal.js";
import { mapOf } from "../support/worlds.js";
import { writeExr, writeTiff } from "../support/write-files.js";

const read = (name, options) => readHeightmap(GDAL_FILES[name], { name, companions: GDAL_FILES, ...options });
const bytesOf = (array) => Buffer.from(array.buffer);

describe("a file that GDAL wrote", () => {
  it.each(GDAL_NAMES)("is read as GDAL reads it: %s", async (name) => {
    expect(differenceFromGdal(name, await read(name))).toBeUndefined();
  });

  it.each([
    ["rotated.tif", "is rotated or sheared", { rowDirection: "north-to-south" }],
    ["westing.tif", "axes point west or south", { spacing: 10 }],
    ["westing-asc.asc", "axes point west or south", { spacing: 10 }],
    ["krovak-asc.asc", "axes point west or south", { spacing: 10 }],
    ["unit-kelvin.tif", 'in the unknown unit "K"', { unit: "metres" }],
  ])(
    "is refused as %s, and read with the sidecar that the message asks for",
    async (name, cause, sidecar) => {
      await expectRefusal(() => read(name), "invalid-file", cause);
      const { data, spacing } = await read(name, { sidecar });
      expect([data[0], spacing]).toEqual([200, { x: 10, z: 10 }]);
    },
  );

  it("is refused with integers of 64 bits", () =>
    expectRefusal(() => read("int64.tif"), "invalid-file", "64-bit integer TIFF"));

  it("is converted and turned once where a sidecar says the same as the file", async () => {
    expect((await read("feet-up.tif", { sidecar: { unit: "feet" } })).data).toEqual(
      (await read("feet-up.tif")).data,
    );
    expect(await read("south-up.tif", { sidecar: { rowDirection: "south-to-north" } })).toEqual(
      await read("south-up.tif"),
    );
  });

  it("takes only the companions that have its name, in any case and folder", async () => {
    const [name, prj] = ["us-feet-asc.asc", String(GDAL_FILES["us-feet-asc.prj"])];
    expect(
      differenceFromGdal(name, await read(name, { companions: { "maps/US-FEET-ASC.PRJ": prj } })),
    ).toBeUndefined();
    expect((await read(name, { companions: { "other.prj": prj } })).spacing).toEqual({ x: 30, z: 30 });
  });

  it.each([
    ["us-feet-bil.bil", {}, "needs the .hdr file"],
    [
      "us-feet-bil.bil",
      { "us-feet-bil.hdr": "NROWS 5\nNCOLS 8\nNBITS 16" },
      "has 70 bytes, but us-feet-bil.hdr describes 80",
    ],
    ["us-feet-bil.bil", { "us-feet-bil.hdr": "#?RADIANCE" }, "needs an Esri or ENVI header"],
    [
      "us-feet-asc.asc",
      { "us-feet-asc.prj": 'PROJCS["a",UNIT["foot",0.3' },
      "us-feet-asc.prj is a damaged or cut-short projection file",
    ],
    ["us-feet-asc.asc", { "us-feet-asc.asc.aux.xml": "<PAMDataset><PAMRa" }, "aux.xml is a damaged"],
    ["south-up-world.tif", { "south-up-world.tfw": "10\n0\n0" }, "six numbers"],
    [
      "mask-tiled.tif",
      { "mask-tiled.tif.msk": GDAL_FILES["mask-beside.tif.msk"] },
      "is 7 × 5, but its heightmap is 21 × 18",
    ],
  ])("says what is wrong with the companions of %s: %#", (name, companions, cause) =>
    expectRefusal(() => read(name, { companions }), "invalid-file", cause),
  );

  it.each(
    [
      ["lerc-tiles.tif"],
      ["tile-v1.lerc"],
      ["tile-v2.lerc"],
      ["mask.tif"],
      ["bil.zip"],
      ["packed.tif.gz"],
      ["header-xyz.xyz"],
      ["us-feet-bil.bil", "us-feet-bil.hdr"],
      ["us-feet-dat.dat", "us-feet-dat.hdr"],
      ["web-mercator-asc.asc", "web-mercator-asc.prj"],
      ["scaled-png.png", "scaled-png.png.aux.xml"],
    ].map(([name, part = name]) => [part, name]),
  )("gives a whole map or a WorldError when %s is damaged", async (part, name) => {
    const place = fc.nat(GDAL_FILES[part].length - 1);
    const changes = fc.array(fc.tuple(place, fc.nat(255)), { maxLength: 3 });
    const holds = async (length, changes) => {
      const damaged = Uint8Array.from(GDAL_FILES[part]);
      for (const [at, byte] of changes) damaged[at] = byte;
      const stem = name.split(".")[0];
      const files = Object.fromEntries(
        Object.entries(GDAL_FILES).filter(([other]) => other.startsWith(`${stem}.`)),
      );
      files[part] = damaged.subarray(0, length ?? damaged.length);
      const result = await readHeightmap(files[name], { name, companions: files }).catch((error) => error);
      if (result instanceof Error)
        expect([result instanceof WorldError, result.message]).toEqual([true, expect.stringContaining(stem)]);
      else expect(result.data.length).toBe(result.width * result.height);
    };
    await fc.assert(fc.asyncProperty(fc.option(place, { freq: 2 }), changes, holds), { numRuns: 100 });
  });
});

describe("a GeoTIFF that GDAL would not write", () => {
  const tiffWith = (keys, scale = [30, 30, 0]) => {
    const directory = [1, 1, 0, keys.length, ...keys.flatMap(([key, value]) => [key, 0, 1, value])];
    const tags = { 33550: [12, scale], 33922: [12, [0, 0, 0, 5e5, 4e6, 0]], 34735: [3, directory] };
    return writeTiff({ width: 1, height: 2, type: "int16", values: [100, 7], tags });
  };

  it("has its heights in the unit of its key, where that of its system's code is another", async () => {
    expect(
      (
        await readHeightmap(
          tiffWith([
            [4096, 5703],
            [4099, 9003],
          ]),
        )
      ).data[0],
    ).toBeCloseTo(30.48, 3);
  });

  it("is north-up with a negative scale, as it is to GDAL", async () => {
    expect((await readHeightmap(tiffWith([], [30, -30, 0]))).data).toEqual(Float32Array.of(100, 7));
  });

  it.each([
    [[3072, 1500], "coordinate system EPSG:1500, which is not known"],
    [[4096, 1500], "system of heights EPSG:1500"],
    [[4099, 1500], "unit EPSG:1500"],
  ])("is refused with an unknown code: %j", (key, cause) =>
    expectRefusal(() => readHeightmap(tiffWith([key])), "invalid-file", cause),
  );
});

describe("an untagged void", () => {
  const values = [12.5, -9999, 3, 4];
  it.each([
    ["a.r32", bytesOf(Float32Array.from(values))],
    ["a.exr", writeExr({ width: 2, height: 2, channels: { Y: values } })],
  ])("is a gap in %s", async (name, bytes) => {
    expect((await readHeightmap(bytes, { name })).data).toEqual(Float32Array.of(12.5, NaN, 3, 4));
  });

  it("is a depth in a file that names another void", async () => {
    const { data } = await readHeightmap(Buffer.from("ncols 3 nrows 1 nodata_value -1 5 -1 -9999"));
    expect(data).toEqual(Float32Array.of(5, NaN, -9999));
  });
});

describe("XYZ text", () => {
  const POINTS = [
    [500000, 4000005, 1.5],
    [500002.5, 4000005, 2],
    [500005, 4000005, -3],
    [500000, 4000000, 4],
    [500005, 4000000, 6.25],
  ];
  const lines = (format, points = POINTS) => points.map(format).join("\n");
  const spaced = lines((point) => point.join(" "));
  const readText = (text, name = "a.xyz", encoding) => readHeightmap(Buffer.from(text, encoding), { name });

  it.each([
    ["spaces", spaced],
    ["no name to go by", `x y z\n${spaced}\n`, "a.txt"],
    ["south first", lines((point) => point.join("\t"), POINTS.toReversed())],
    [
      "columns first",
      lines(
        (point) => point.join(", "),
        POINTS.toSorted((a, b) => a[0] - b[0]),
      ),
    ],
    [
      "a title, comments, empty rows and CRLF",
      `\ufeffSurvey of 2024\n\n# metres\n${spaced}\n\n# end\n\x1a`.replaceAll("\n", "\r\n"),
    ],
    [
      "semicolons and decimal commas",
      `X;Y;Z\n${lines((point) => point.join(";").replaceAll(".", ","))}\n;;`,
      "a.csv",
    ],
    ["spaces and decimal commas", spaced.replaceAll(".", ",")],
    ["quotes", `"x","y","z"\n${lines((point) => `"${point.join('","').replaceAll(".", ",")}"`)}`],
    [
      "named columns in another order",
      `id,Elevation (m),Northing,Easting\n${lines(([x, y, z], at) => [at, z, y, x].join())}`,
    ],
    ["colours after the height", lines((point) => `  ${point.join("   ")} 255 0 0`)],
    ["a point without a height", `${lines((point) => point.join())}\n500002.5,4000000,`],
    ["UTF-16", `\ufeff${spaced}`, "a.xyz", "utf16le"],
  ])("is read with %s", async (_, ...file) => {
    const data = Float32Array.of(1.5, 2, -3, 4, NaN, 6.25);
    expect(await readText(...file)).toEqual({
      width: 3,
      height: 2,
      data,
      unit: "metres",
      spacing: { x: 2.5, z: 5 },
    });
  });

  it("takes 1,200 for a decimal where another number shows that", async () => {
    const { data } = await readText("0;9;1,200\n9;9;0,950\n0;0;2,000\n9;0;3");
    expect(data).toEqual(Float32Array.of(1.2, 0.95, 2, 3));
  });

  it("is read with degrees that are rounded to few digits", async () => {
    const points = Array.from({ length: 3 * 500 }, (_, at) => [
      10 + (at % 500) / 3600,
      60 - Math.floor(at / 500) / 3600,
      at,
    ]);
    const map = await readText(lines(([x, y, z]) => `${x.toFixed(5)} ${y.toFixed(5)} ${z}`, points));
    expect([map.width, map.data]).toEqual([500, Float32Array.from(points, ([, , z]) => z)]);
    expect(map.spacing.x).toBeCloseTo(15.44, 1);
  });

  it.each([
    [`${spaced}\n500000 4000000 9`, "two heights at 500000, 4000000"],
    [`${spaced}\n500008.6 4000000 9`, "not evenly spaced along x"],
    [`${spaced}\n500002.5 4000000`, "an x, a y and a height on line 6"],
    [
      lines((_, at) => `${((at * 7919) % 1000) / 100} ${((at * at * 31) % 997) / 100} 5`, Array(400).fill()),
      /scattered points/,
    ],
    [`x y depth\n${spaced}`, "a column of depths"],
    [spaced.replace("1.5", "about 1.5"), "a height on line 1"],
    [`${spaced}\n500002.5 4000000 1,234`, "decimal points and commas on line 6"],
    ['"500,000.5","4,000,010.5",3', 'has "500,000.5" on line 1. Save it without marks between thousands'],
    ["x;y;z\n500.000,5;4.000.010,5;3", 'has "500.000,5" on line 2'],
    ['0,0,950\n9,0,"1,200"\n0,9,990\n9,9,"1,050"', '"1,200" on line 2, whose comma may mark decimals or'],
    ["0\t0\t950\n9\t0\t1,200\n0\t9\t990", '"1,200" on line 2, whose comma'],
    ["1 2 3\n1 3 4", "the same x on every line"],
    ["x y z", "no line with an x"],
  ])("says what is wrong: %#", (text, cause) => expectRefusal(() => readText(text), "invalid-file", cause));
});

describe("an SRTM tile", () => {
  it.each([
    [1801, 3601],
    [601, 1201],
  ])("may be %i × %i", async (width, height) => {
    const bytes = Buffer.alloc(2 * width * height);
    bytes.writeInt16BE(700, 2 * width);
    const map = await readHeightmap(bytes, { name: "N59E010.hgt" });
    expect([map.width, map.height, map.data.indexOf(700)]).toEqual([width, height, width]);
    expect(map.spacing.x / map.spacing.z).toBeCloseTo(2 * Math.cos((59.5 * Math.PI) / 180), 6);
  });
});

const TILE = bytesOf(Int16Array.of(1, 2, 3, -32768)).swap16();
const TILE_MAP = { width: 2, data: Float32Array.of(1, 2, 3, NaN), spacing: { z: 111_195 } };

describe("a packed map", () => {
  const [tif, png] = [GDAL_FILES["mask.tif"], GDAL_FILES["scaled-png.png"]];

  it.each([
    ["N44W072.hgt.gz", gzipSync(TILE)],
    ["N44W072.HGT.GZ", TILE],
    [
      "N44W072.SRTMGL1.hgt.zip",
      zipSync({ "N44W072.hgt": TILE, "readme.txt": Buffer.from("Hello"), "view.png": png }),
    ],
    [undefined, zipSync({ tiles: { "N44W072.hgt.gz": gzipSync(TILE) } }, { level: 0 })],
  ])("is read as %s", async (name, bytes) => {
    expect(await readHeightmap(bytes, { name })).toMatchObject(TILE_MAP);
  });

  it("takes the sidecar from its archive", async () => {
    const zip = zipSync({
      "a.r8": Uint8Array.of(0, 255),
      "a.json": Buffer.from('{"width": 2, "heightRange": [5, 9]}'),
    });
    expect((await readHeightmap(zip)).data).toEqual(Float32Array.of(5, 9));
  });

  it("is chosen by name among several", async () => {
    const zip = zipSync({ "a_dem.tif": tif, "more/a_num.tif": GDAL_FILES["scaled.tif"] });
    await expectRefusal(
      () => readHeightmap(zip),
      "invalid-file",
      'several heightmaps: "a_dem.tif", "more/a_num.tif". Name one as options.entry',
    );
    expect(await readHeightmap(zip, { entry: "a_num.tif" })).toEqual(await read("scaled.tif"));
  });

  const changed = (bytes, at, change) => bytes.map((byte, place) => (place === at ? change : byte));
  const stored = zipSync({ "a.tif": tif }, { level: 0 });
  it.each([
    [changed(stored, 60, 99), "invalid-file", "a.tif fails its checksum"],
    [
      changed(stored, Buffer.from(stored).indexOf("PK\x01\x02") + 27, 0x7f),
      "limit-exceeded",
      "more than the limit of 1 GB",
    ],
    [stored.subarray(0, 200), "invalid-file", "damaged or cut-short ZIP"],
    [zipSync({ "a.pdf": tif }), "invalid-file", 'holds no heightmap. It has "a.pdf"'],
    [gzipSync(tif).subarray(0, -9), "invalid-file", "damaged or cut-short gzip"],
    [gzipSync(Buffer.from(`${"a".padEnd(257, "\0")}ustar\0`)), "invalid-file", "tar archive: unpack it"],
  ])("says what is wrong: %#", (bytes, code, cause) =>
    expectRefusal(() => readHeightmap(bytes), code, cause),
  );
});

describe("loadHeightmap", () => {
  let [address, asked] = ["", []];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    const [, host, name] = url.split(/[/?]/);
    if (name === "N44W072.hgt.gz")
      return response
        .writeHead(200, host === "encoding" ? { "content-encoding": "gzip" } : {})
        .end(gzipSync(TILE));
    if (GDAL_FILES[name]) return response.end(GDAL_FILES[name]);
    if (host === "route") return response.end(GDAL_FILES["degrees-unnamed.tif"]);
    if (host === "cut") return response.destroy();
    response
      .writeHead({ plain: 404, bucket: 403, app: 200, sick: 503 }[host])
      .end("<!doctype html><title>An app</title>");
  });
  beforeAll(async () => {
    await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
    address = `http://127.0.0.1:${server.address().port}`;
  });
  afterAll(() => server.close());
  const requestsFor = async (name, options) => {
    asked = [];
    await loadHeightmap(`${address}/plain/${name}`, options);
    return asked.map((url) => url.replace("/plain/", "")).sort();
  };

  it.each(["plain", "bucket", "app"])("finds a map's companions on a host of the kind %s", async (host) => {
    for (const name of [
      "us-feet-asc.asc",
      "scaled-bil.bil",
      "GTOPO.DEM",
      "south-up-world.tif",
      "us-feet-beside.tif",
      "degrees-unnamed.tif",
      "bil.zip",
    ])
      expect([name, differenceFromGdal(name, await loadHeightmap(`${address}/${host}/${name}`))]).toEqual([
        name,
        undefined,
      ]);
  });

  it.each([
    ["sick", /the server answered 503.*pass \{ companions: \[\] \}/],
    ["cut", /could not be fetched.*pass \{ companions: \[\] \}/],
  ])("does not take a %s host for one that has no companion", (host, cause) =>
    expectRefusal(() => loadHeightmap(`${address}/${host}/degrees-unnamed.tif`), "invalid-file", cause),
  );

  it("takes a failure for a missing companion where a browser hides another origin's answer", async () => {
    vi.stubGlobal("location", new URL("http://127.0.0.1/game"));
    onTestFinished(() => vi.unstubAllGlobals());
    expect(await loadHeightmap(`${address}/cut/degrees-unnamed.tif`)).toEqual(
      await read("degrees-unnamed.tif"),
    );
  });

  it("reads a map from a route that answers every address with it", async () => {
    expect(await loadHeightmap(`${address}/route/map.tif?id=7`)).toEqual(await read("degrees-unnamed.tif"));
  });

  it("asks for none beside an image, a whole GeoTIFF or an empty list, and keeps the query", async () => {
    for (const name of ["transparent-grey-png.png", "us-feet.tif"])
      expect(await requestsFor(name)).toEqual([name]);
    expect(await requestsFor("degrees-asc.asc", { companions: [] })).toEqual(["degrees-asc.asc"]);
    expect(await requestsFor("degrees-asc.asc?v=2")).toEqual([
      "degrees-asc.asc.aux.xml?v=2",
      "degrees-asc.asc?v=2",
      "degrees-asc.prj?v=2",
    ]);
  });

  it("takes the companions that are listed", async () => {
    const map = await loadHeightmap(`${address}/plain/mask-beside.tif`, {
      companions: [new URL(`${address}/plain/mask-beside-bil.bil.msk`)],
    });
    expect(differenceFromGdal("mask-beside.tif", map)).toBeUndefined();
  });

  it.each(["plain", "encoding"])("reads a .hgt.gz that is served as %s", async (host) => {
    expect(await loadHeightmap(`${address}/${host}/N44W072.hgt.gz`)).toMatchObject(TILE_MAP);
  });
});

const hill = { ...mapOf(3, 3, (x, y) => x + y), spacing: { x: 1, z: 1 } };
it.each(
  Object.entries({
    readHeightmap: (options) => readHeightmap(TILE, options),
    loadHeightmap: (options) => loadHeightmap("data:,", options),
    definitionFor: (options) => definitionFor(hill, options),
    applyEffects: (options) => applyEffects(hill, [], options),
    createMask: (options) => createMask(hill, [], options),
    findDrainage: (options) => findDrainage(hill, options),
    measureTerrain: (options) => measureTerrain(hill, options),
  }),
)("%s refuses a misspelt option", (_, call) =>
  expectRefusal(() => call({ aera: 1 }), "invalid-argument", "aera"),
);
