/** Heightmap files and archives. Each measurement has a process of its own, so that its peak memory is its own. */
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { applyEffects, presets, readArchive, readHeightmap, World, writeArchive } from "../../src/core.ts";
import { writeTiff } from "../support/write-files.js";
import { percentile } from "./flight.js";

export const FILE_SIDES = [1025, 2049, 4097];
const FOLDER = ".cache/bench-files";
const ROUNDS = 3;
/** That of 16 bits over 512 m. */
const PRECISION = 1 / 128;

function runAlone(...words) {
  const printed = execFileSync(process.execPath, ["--expose-gc", "tests/bench/files-alone.js", ...words], {
    encoding: "utf8",
  });
  return JSON.parse(printed.trim().split("\n").at(-1));
}

/** `temperate` without its lakes, so that it can all be held in one heightmap. */
function dryTemperate() {
  const definition = presets.temperate({ seed: 7 });
  return { ...definition, terrain: definition.terrain.filter(({ op }) => op !== "lakes") };
}

async function sampleTemperate(side, spacing = 1, corner = { x: 0, z: 0 }) {
  return (await World.create(dryTemperate())).sampleHeightmap({
    ...corner,
    columns: side,
    rows: side,
    spacing,
  });
}

function levelsOf({ data }, precision) {
  const least = data.reduce((least, height) => Math.min(least, height));
  return new Uint16Array(data.length).map(
    (_, at) => Math.round(data[at] / precision) - Math.round(least / precision),
  );
}

/** With the best of PNG's filters for each row, and zlib's best level. */
function pngOf({ width, height }, levels) {
  const options = { colorType: 0, inputColorType: 0, bitDepth: 16, inputHasAlpha: false, deflateStrategy: 0 };
  return PNG.sync.write({ width, height, data: Buffer.from(levels.buffer) }, options);
}

function worldOn(map, definition = { seed: 1 }, corner = { x: 0, z: 0 }) {
  const [maxX, maxZ] = [
    corner.x + map.spacing.x * (map.width - 1),
    corner.z + map.spacing.z * (map.height - 1),
  ];
  const terrain = [{ op: "heightmap", source: "map", area: { minX: corner.x, minZ: corner.z, maxX, maxZ } }];
  return World.create({ ...definition, terrain }, { heightmaps: { map } });
}

export async function measureFiles() {
  const results = {};
  for (const side of [65, ...FILE_SIDES]) {
    const folder = join(FOLDER, String(side));
    const map = await sampleTemperate(side);
    const levels = levelsOf(map, PRECISION);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "map.png"), pngOf(map, levels));
    writeFileSync(join(folder, "map.r16"), levels);
    writeFileSync(join(folder, "map.r32"), map.data);
    writeFileSync(
      join(folder, "map.tif"),
      writeTiff({
        width: side,
        height: side,
        type: "float32",
        compression: "deflate",
        values: map.data,
        tile: 256,
      }),
    );
    for (const task of side > 65 ? ["png", "r16", "tif", "create", "export", "archive"] : []) {
      const runs = Array.from({ length: ROUNDS }, () => runAlone(task, folder, join(FOLDER, "65")));
      const median = (key) =>
        percentile(
          runs.map((run) => run[key]),
          0.5,
        );
      (results[runs[0].name] ??= []).push({ ms: median("ms"), peakMb: median("peakMb") });
    }
  }
  rmSync(FOLDER, { recursive: true });
  return results;
}

export async function measureArchiveSizes() {
  const cases = {
    "temperate, 2049² at 1 m": [await sampleTemperate(2049), PRECISION],
    "the same at 8 m, eroded": [
      await applyEffects(await sampleTemperate(1025, 8), [{ op: "rivers" }, { op: "hydraulic" }]),
      1 / 32,
    ],
  };
  const name = join(process.env.HEIGHTMAP_SAMPLES ?? "", "N44W072.hgt");
  if (process.env.HEIGHTMAP_SAMPLES) {
    const map = await readHeightmap(readFileSync(name), { name });
    cases["N44W072.hgt, whole metres"] = [{ ...map, data: map.data.map((height) => height || 0) }, 1];
  }
  const sizes = {};
  for (const [label, [map, precision]] of Object.entries(cases)) {
    const archive = await writeArchive(await worldOn(map), { precision });
    sizes[label] = { archive: archive.length, png: pngOf(map, levelsOf(map, precision)).length };
  }
  return sizes;
}

/** The usual flight, over 8193² samples of `temperate` in an archive, and over the same ground as it is generated. */
export async function measureArchiveFlight(seconds) {
  const corner = { x: -2048, z: -4096 };
  const world = await worldOn(await sampleTemperate(8193, 1, corner), dryTemperate(), corner);
  const started = performance.now();
  const bytes = await writeArchive(world, { precision: PRECISION });
  const written = performance.now();
  const archive = await readArchive(bytes);
  await World.create(archive.definition, { archive });
  const opened = performance.now();

  mkdirSync(FOLDER, { recursive: true });
  const files = { archive: join(FOLDER, "map.wsa"), generated: join(FOLDER, "world.json") };
  writeFileSync(files.archive, bytes);
  writeFileSync(files.generated, JSON.stringify(dryTemperate()));
  const flights = Object.entries(files).map(([name, file]) => [name, runAlone("flight", file, seconds)]);
  rmSync(FOLDER, { recursive: true });
  return {
    "float array, MB": (4 * 8193 * 8193) / 1e6,
    "archive, MB": bytes.length / 1e6,
    "writeArchive, s": (written - started) / 1000,
    "readArchive and World.create, ms": opened - written,
    flights: Object.fromEntries(flights),
  };
}
