/** One measurement of `files.js`, on the built package. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as core from "babylon-worldstream/core";
import { measureFlight } from "./flight.js";

const { readArchive, readHeightmap, World } = core;
const [task, path, extra] = process.argv.slice(2);

/** On Linux, `resourceUsage` starts from the peak of the parent process. */
function peakMb() {
  const status = process.platform === "linux" ? readFileSync("/proc/self/status", "utf8") : "";
  return (1024 * (/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? process.resourceUsage().maxRSS)) / 1e6;
}

const read = (folder, name) => readHeightmap(readFileSync(join(folder, name)), { name });

async function create(folder) {
  const map = await read(folder, "map.r32");
  const area = { minX: 0, minZ: 0, maxX: map.width - 1, maxZ: map.height - 1 };
  const definition = { seed: 1, cellSize: 1, terrain: [{ op: "heightmap", source: "map", area }] };
  return { area, world: await World.create(definition, { heightmaps: { map } }) };
}

const TASKS = {
  png: ["read a 16-bit PNG", (folder) => read(folder, "map.png")],
  r16: ["read r16", (folder) => read(folder, "map.r16")],
  tif: ["read a float GeoTIFF", (folder) => read(folder, "map.tif")],
  create: ["read r32 and create its world", create],
  export: [
    "that, and export a PNG",
    (folder) =>
      create(folder).then(({ world, area }) =>
        core.exportHeights(world, { area, spacing: 1, format: "png" }),
      ),
  ],
  archive: [
    "that, and write an archive",
    (folder) => create(folder).then(({ world }) => core.writeArchive(world)),
  ],
};

async function fly() {
  const [BABYLON, worldstream, { loadHavok }] = await Promise.all([
    import("@babylonjs/core"),
    import("babylon-worldstream"),
    import("../support/havok.js"),
  ]);
  const createWorld = async () => {
    const archive = path.endsWith(".wsa") ? await readArchive(readFileSync(path)) : undefined;
    return World.create(archive?.definition ?? JSON.parse(readFileSync(path)), { archive });
  };
  const engine = new BABYLON.NullEngine({ renderWidth: 1920, renderHeight: 1080 });
  const settings = { engine, havok: await loadHavok(), seconds: Number(extra), options: {}, createWorld };
  return { ...(await measureFlight({ BABYLON, ...worldstream }, settings)), peakMb: peakMb() };
}

/** A tiny map loads the decoders first. */
async function time([name, run]) {
  await run(extra);
  const [before, started] = [peakMb(), performance.now()];
  await run(path);
  return { name, ms: performance.now() - started, peakMb: peakMb() - before };
}

console.log(JSON.stringify(await (task === "flight" ? fly() : time(TASKS[task]))));
