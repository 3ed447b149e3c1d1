/** Against what release 0.1 itself read and saved. */
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import * as core from "../../src/core.ts";
import { hashOfMap, MISREAD, survey, worldOn } from "../support/first-release.js";
import { GDAL_FILES } from "../support/gdal-files.js";
import { expectRefusal } from "../support/refusal.js";
import { writeTiff } from "../support/write-files.js";

const fixture = (name) => readFileSync(new URL(`../fixtures/read-by-0.1/${name}`, import.meta.url));
const { maps, surveys } = JSON.parse(fixture("expected.json"));
const read = (name, options) =>
  core.readHeightmap(GDAL_FILES[name], { name, companions: GDAL_FILES, ...options });
const hashesOf = async (names, options) =>
  Object.fromEntries(
    await Promise.all(names.map(async (name) => [name, hashOfMap(await read(name, options))])),
  );

it('gives every map as release 0.1 did, with readAs "0.1"', async () => {
  expect(await hashesOf(Object.keys(maps), { readAs: "0.1" })).toEqual(maps);
});

it.each(["rotated.tif", "westing-asc.asc", "unit-kelvin.tif"])(
  "names readAs in refusing %s, which release 0.1 read",
  async (name) => {
    await expectRefusal(() => read(name), "invalid-file", 'read it with { readAs: "0.1" }');
    expect(hashOfMap(await read(name, { readAs: "0.1" }))).toBe(maps[name]);
  },
);

it("keeps the bits of the maps that it read right, without being asked", async () => {
  const names = [
    "scaled.tif",
    "degrees.tif",
    "degrees-asc.asc",
    "no-data.tif",
    "no-data-asc.asc",
    "nan.tif",
    "polar-asc.asc",
    "trench.tif",
    "stretched.tif",
    "unit-ft.tif",
    "local-feet.tif",
  ];
  expect(await hashesOf(names)).toEqual(Object.fromEntries(names.map((name) => [name, maps[name]])));
});

it("keeps each grey of 16 bits, and the sign of a zero", async () => {
  const greys = Uint16Array.from({ length: 65536 }, (_, grey) => grey);
  const { data } = await core.readHeightmap(new Uint8Array(greys.buffer), { name: "a.r16" });
  expect(data.findIndex((share, grey) => share !== Math.fround(grey / 65535))).toBe(-1);
  const files = [
    Buffer.from("ncols 1 nrows 1 -0"),
    writeTiff({ width: 1, height: 1, type: "float32", values: [-0] }),
  ];
  expect(await Promise.all(files.map(async (file) => (await core.readHeightmap(file)).data[0]))).toEqual([
    -0, 0,
  ]);
});

describe.each(MISREAD)("a save that was made on the misread %s", (name) => {
  const save = fixture(`${name}.wsv`);

  it("is refused on the map as it is, and opens whole on the map as it was read", async () => {
    await expectRefusal(
      async () => (await worldOn(core, await read(name))).load(save),
      "different-ground",
      'read its heightmaps with { readAs: "0.1" }',
    );
    const map = await read(name, { readAs: "0.1" });
    const { definition } = core.readSaveInfo(save);
    for (const world of [
      await worldOn(core, map),
      await core.World.create(definition, { heightmaps: { map } }),
    ]) {
      expect(survey(world)).not.toEqual(surveys[name]);
      await world.load(save);
      expect(survey(world)).toEqual(surveys[name]);
    }
  });
});
