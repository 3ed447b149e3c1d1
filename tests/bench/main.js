/**
 * `npm run bench`, or with the names of some parts, as in `npm run bench -- dig node`. The end of this file names each, and each file of `workshop/` is one too.
 * Nothing is asserted.
 * `--budget=0.5` sets the milliseconds that the streams of flights and digs may take, and `--seconds=10` shortens them.
 */
import { cpus } from "node:os";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import * as BABYLON from "@babylonjs/core";
import { chromium } from "@playwright/test";
import * as worldstream from "../../plugin/index.ts";
import { partsOfStream } from "../../plugin/world-stream.ts";
import { CHROMIUM_FLAGS, ensureChromium } from "../../scripts/chromium.mjs";
import { loadHavok } from "../support/havok.js";
import { servePage } from "../support/serve-page.js";
import { measureBaking, SIDES } from "./baking.js";
import { measureBlueNoise } from "./blue-noise.js";
import { measureCollapse } from "./collapse.js";
import { measureDeforming } from "./deforming.js";
import { BRUSHES, measureDigging } from "./dig-session.js";
import { measureEditing } from "./editing.js";
import { measureArchiveFlight, measureArchiveSizes, measureFiles, FILE_SIDES } from "./files.js";
import { measureFlight } from "./flight.js";
import { measureGeneration, PRESET_LEVELS } from "./generation.js";
import { ITEM_COUNTS, measureItems } from "./items.js";
import { measureLoading } from "./loading.js";
import { measurePlaces, measureSettledLoading, SETTLED } from "./places.js";
import { measureRivers } from "./rivers.js";
import { measureRoads } from "./roads.js";
import { DIG_COUNTS, measureSaves } from "./saves.js";
import { measureDiggers, measureSleepers, measureTravellers } from "./server.js";
import { measureSizes } from "./size.js";
import { BASIN_SIDES, measureFlood, measureWaterSteps } from "./water.js";

const { values: flags, positionals: parts } = parseArgs({
  options: { budget: { type: "string", default: "2" }, seconds: { type: "string", default: "30" } },
  allowPositionals: true,
});
const options = { frameBudgetMs: Number(flags.budget) };
/** Of a dig, and of each half of a flight. */
const seconds = Number(flags.seconds);
const figure = (value) => Number(value.toPrecision(3));

const row = (oursNs, peerNs) => ({
  "ours, ns": figure(oursNs),
  "peer, ns": figure(peerNs),
  ratio: figure(peerNs / oursNs),
});
const spread = (values) => values.map(figure).join(" / ");

async function reportEditing() {
  const { edit, meshing, chunkMs, growth } = await measureEditing();
  console.table({
    "world.edit, 2.5 m, beside CSG2": row(edit.oursNs, edit.peerNs),
    "the same, and reading its amounts": row(edit.measuredNs, edit.peerNs),
    ...Object.fromEntries(
      meshing.map((one) => [
        `33³ block (${one.oursTriangles} triangles), beside three's (${one.peerTriangles})`,
        row(one.oursNs, one.peerNs),
      ]),
    ),
  });
  console.table({
    "meshing a chunk in a worker, ms, P50 / P95 / P99": {
      small: spread(chunkMs.small),
      large: spread(chunkMs.large),
    },
  });
  const after = (count) => ({
    "edit, ms": figure(growth.editMs[count]),
    ...Object.fromEntries(
      Object.entries(growth.marks[count] ?? {}).map(([name, value]) => [name, figure(value)]),
    ),
  });
  console.table({ "100 edits": after(100), "1,000": after(1000), "10,000": after(10_000) });
}

async function reportDeforming() {
  const rows = (await inNode(measureDeforming)).map(({ maxEdge, triangles, medianMs: ms }) => [
    `maxEdge ${maxEdge}, ${triangles} triangles`,
    {
      "set-up, ms": figure(ms.setUp),
      "impact, ms": figure(ms.impact),
      "springing back, ms": figure(ms.springing),
      "collider after 1 / 12 dents, ms": spread([ms.firstRefresh, ms.lastRefresh]),
      "hull, ms": figure(ms.hull),
    },
  ]);
  console.table(Object.fromEntries(rows));
}

function describeDigging({ edit, install, collider, stream, processor, frames, budgetMs }) {
  return {
    "edit, ms": spread(edit),
    "install, ms": spread(install),
    "collider, ms": spread(collider),
    "processor time, × budget": spread(processor.map((ms) => ms / budgetMs)),
    "wall time, × budget": spread(stream.map((ms) => ms / budgetMs)),
    "frames until it is drawn": spread(frames),
  };
}

async function reportGeneration() {
  const { plain, warped, chunk, queries } = await measureGeneration();
  console.table({
    "six octaves, per sample": row(plain.oursNs, plain.peerNs),
    "the same, warped": row(warped.oursNs, warped.peerNs),
    "a chunk, per height sample": row(chunk.oursNs / chunk.oursSamples, chunk.peerNs / chunk.peerSamples),
    "a chunk, whole": row(chunk.oursNs, chunk.peerNs),
  });
  const ofPreset = ({ times, peerNs }) => ({
    [`levels ${PRESET_LEVELS.join(" / ")}, ms`]: spread(times.map((ns) => ns / 1e6)),
    "peer, as many samples, ms": figure(peerNs / 1e6),
  });
  console.table(
    Object.fromEntries(Object.entries(chunk.ofPresets).map(([name, one]) => [name, ofPreset(one)])),
  );
  console.table({
    "heightAt, cached ground": { ns: figure(queries.nearNs) },
    "heightAt, fresh ground": { ns: figure(queries.freshNs) },
    "raycast of about 30 m, cached ground": { ns: figure(queries.rayNs) },
  });
}

function describeFlight(flight) {
  const { budgetMs } = flight;
  return {
    "processor time, P50 / P99, × budget": spread(flight.processorMs.map((ms) => ms / budgetMs)),
    "flying P50, × budget": figure(flight.p50Ms / budgetMs),
    "flying P99, × budget, first / second half": spread(flight.p99Ms.map((ms) => ms / budgetMs)),
    "flying worst, ms": figure(flight.worstMs),
    "frames over budget, %": figure(100 * flight.overBudgetShare),
    "coarse underfoot, %": figure(100 * flight.coarseShare),
    "still, processor time, P50, × budget": figure(flight.stillProcessorMs / flight.budgetMs),
    "without a stream, processor time, P50, × budget": figure(flight.bareProcessorMs / budgetMs),
    "still P50, × budget": figure(flight.stillMs / budgetMs),
    "still P99, × budget": figure(flight.stillP99Ms / budgetMs),
    "chunks drawn, median / most": spread([flight.drawnMedian, flight.drawnMost]),
    "chunks resident, most": flight.residentMost,
    "draw calls, median / most": spread(flight.draws),
    "triangles, median / most": spread(flight.triangles),
    "instances, least / median": spread(flight.instances),
  };
}

function describeLoading({ firstMs, fullMs, bareMs, fullIdleMs, bareIdleMs, farMs, farIdleMs }) {
  return {
    "first whenReady, ms": figure(firstMs),
    "whenReady, full / bare, ms": spread([fullMs, bareMs]),
    ratio: figure(fullMs / bareMs),
    "whenIdle, full / bare, ms": spread([fullIdleMs, bareIdleMs]),
    "at 100 km, whenReady / whenIdle, ms": spread([farMs, farIdleMs]),
  };
}

async function reportBlueNoise() {
  const rows = (await measureBlueNoise()).map(({ tries, spacing, oursNs, peerNs }) => [
    `blue noise, per point, beside ${tries} tries at a spacing of ${figure(spacing)}`,
    row(oursNs, peerNs),
  ]);
  console.table(Object.fromEntries(rows));
}

async function reportBaking() {
  const { iterationMs, cancelMs } = await measureBaking();
  const rows = Object.entries(iterationMs).map(([name, [small, large]]) => [
    `an iteration of ${name} erosion`,
    {
      [`${SIDES[0]}², ms`]: figure(small),
      [`${SIDES[1]}², ms`]: figure(large),
      ratio: figure(large / small),
    },
  ]);
  console.table(Object.fromEntries(rows));
  console.table({ "from an abort to the rejection": { ms: figure(cancelMs) } });
}

async function reportRoads() {
  const { layingMs, crossed, aside } = await measureRoads();
  const describe = ([withNs, withoutNs]) => ({
    ms: figure(withNs / 1e6),
    "without the road, ms": figure(withoutNs / 1e6),
  });
  console.table({
    "World.create with a 10 km road": { ms: figure(layingMs) },
    "a chunk that it crosses": describe(crossed),
    "a chunk 1 km aside": describe(aside),
  });
}

async function reportPlaces() {
  const { remoteChunkMs, wildChunkMs, listingMs, heightMs } = await measurePlaces();
  console.table({
    "a chunk far from any, with places / without, ms": spread([remoteChunkMs, wildChunkMs]),
    "placesIn of 25 / 250 km², in chunks": spread(listingMs.map((ms) => ms / wildChunkMs)),
    "first heightAt beside a road, P50 / worst, ms": spread(heightMs),
    "whenReady, with places / without, ms": spread(await inNode(measureSettledLoading)),
  });
}

async function reportRivers() {
  const rows = Object.entries(await measureRivers()).map(([name, [withMs, withoutMs]]) => [
    name,
    {
      "with rivers, ms": figure(withMs),
      "without, ms": figure(withoutMs),
      ratio: figure(withMs / withoutMs),
    },
  ]);
  console.table(Object.fromEntries(rows));
}

async function reportFiles() {
  const describe = (runs, key) =>
    `${spread(runs.map((run) => run[key]))} (${figure(runs.at(-1)[key] / runs[0][key])}×)`;
  const sides = FILE_SIDES.map((side) => `${side}²`).join(" / ");
  const rows = Object.entries(await measureFiles()).map(([task, runs]) => [
    task,
    { [`${sides}, ms`]: describe(runs, "ms"), "peak memory, MB": describe(runs, "peakMb") },
  ]);
  console.table(Object.fromEntries(rows));
  const sizes = Object.entries(await measureArchiveSizes()).map(([name, { archive, png }]) => [
    name,
    {
      "archive, kB": figure(archive / 1000),
      "16-bit PNG, kB": figure(png / 1000),
      ratio: figure(archive / png),
    },
  ]);
  console.table(Object.fromEntries(sizes));
}

async function reportArchive() {
  const { flights, ...sizes } = await measureArchiveFlight(seconds);
  console.table(Object.fromEntries(Object.entries(sizes).map(([name, value]) => [name, figure(value)])));
  printByPlace(flights, (flight) => ({
    ...describeFlight(flight),
    "main thread's heap and buffers at the end, MB": figure(
      (flight.memory.heapUsed + flight.memory.arrayBuffers) / 1e6,
    ),
    "process at its peak, MB": figure(flight.peakMb),
  }));
}

async function reportSaves() {
  const stores = {
    fileStore: await measureSaves(worldstream, worldstream.fileStore(".cache/bench/world.wsv")),
    browserStore: await inChromium("measureSaves", "WebGL2"),
  };
  const rows = Object.entries(stores).flatMap(([store, results]) =>
    results.map(({ writeMs, rewritingMs, wholeMs, loadMs, bytes }, index) => [
      `${store}, ${DIG_COUNTS[index]} digs`,
      {
        "autosave of one dig, ms, P50 / P95 / worst": spread(writeMs),
        "during a rewrite, P50 / worst": spread(rewritingMs),
        "save() from nothing, ms": figure(wholeMs),
        "load(), ms": figure(loadMs),
        kB: figure(bytes / 1000),
      },
    ]),
  );
  console.table(Object.fromEntries(rows));
}

async function reportItems() {
  const [few, many] = await measureItems();
  const rows = Object.keys(few).map((name) => [
    name,
    {
      [`${ITEM_COUNTS.join(" / ")} changed items`]: spread([few[name], many[name]]),
      ratio: figure(many[name] / few[name]),
    },
  ]);
  console.table(Object.fromEntries(rows));
}

async function reportServer() {
  const run = (measure, settings) => inNode((kit, rig) => measure(kit, rig, settings));
  for (const [count, seconds] of [
    [64, 30],
    [500, 5],
  ]) {
    const { tickMs, ...digs } = await run(measureDiggers, { count, seconds });
    console.table({ [`${count} players dig`]: { ...digs, "tick and rays, ms, P50 / P99": spread(tickMs) } });
  }
  const { bodies, tickMs } = await run(measureTravellers, { count: 64, seconds: 90 });
  console.table({
    "64 players travel": {
      "bodies, first / midway / last": spread(bodies),
      "tick, ms, P50 / P99": spread(tickMs),
    },
  });
  const sleepers = {};
  for (const count of [200, 2000]) {
    const { bodies, tickMs } = await run(measureSleepers, { count });
    sleepers[`${count} sleepers`] = { bodies, "tick, ms": figure(tickMs) };
  }
  console.table(sleepers);
}

async function reportWater() {
  for (const side of BASIN_SIDES) {
    const { oursNs, peerNs, tiles } = await measureWaterSteps(side);
    console.table({
      [`a step of ${side} × ${side} m, in ${tiles} tiles, beside a pipe model`]: row(oursNs, peerNs),
    });
    const { pace, ...frames } = await inNode((kit, rig) => measureFlood(kit, { ...rig, side }));
    const rows = Object.entries(frames).map(([name, times]) => [`${name}, ms, P50 / P99`, spread(times)]);
    console.table({ ...Object.fromEntries(rows), "share of real time that it flows at": figure(pace) });
  }
}

async function reportCollapse() {
  const rows = Object.entries(await measureCollapse()).map(([name, [without, plain, strong]]) => [
    name,
    {
      "without, ms": figure(without),
      "with collapse, ms": figure(plain),
      "with strength, ms": figure(strong),
    },
  ]);
  console.table(Object.fromEntries(rows));
}

async function inNode(measure, settings) {
  const engine = new BABYLON.NullEngine({ renderWidth: 1920, renderHeight: 1080 });
  const result = await measure(
    { BABYLON, ...worldstream, partsOfStream },
    { engine, havok: await loadHavok(), ...settings },
  );
  engine.dispose();
  return result;
}

async function inChromium(measure, backend, settings) {
  const server = await servePage();
  const browser = await chromium.launch({
    executablePath: ensureChromium(),
    args: CHROMIUM_FLAGS,
  });
  try {
    const page = await browser.newPage();
    await page.goto(`${server.url}?isolated`);
    return await page.evaluate(
      async ([measure, backend, settings]) => {
        const { kit } = globalThis;
        const { engine } = await kit.createStage({ backend, width: 1920, height: 1080 });
        return (await kit.loadBench())[measure]({ engine, havok: await kit.loadHavok(), ...settings });
      },
      [measure, backend, settings],
    );
  } finally {
    await browser.close();
    await server.close();
  }
}

function printByPlace(results, describe) {
  const table = {};
  for (const [place, result] of Object.entries(results)) {
    for (const [measure, value] of Object.entries(describe(result))) (table[measure] ??= {})[place] = value;
  }
  if (Object.keys(table).length > 0) console.table(table);
}

const wants = (part) => parts.length === 0 || parts.includes(part);
BABYLON.Logger.LogLevels = BABYLON.Logger.WarningLogLevel | BABYLON.Logger.ErrorLogLevel;
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);
if (wants("size")) console.table(await measureSizes());
if (wants("generation")) await reportGeneration();
if (wants("scatter")) await reportBlueNoise();
if (wants("baking")) await reportBaking();
if (wants("roads")) await reportRoads();
if (wants("places")) await reportPlaces();
if (wants("rivers")) await reportRivers();
if (wants("files")) await reportFiles();
if (wants("archive")) await reportArchive();
if (wants("loading")) {
  const loads = { Node: await inNode(measureLoading), WebGL2: await inChromium("measureLoading", "WebGL2") };
  printByPlace(loads, describeLoading);
}
if (wants("editing")) await reportEditing();
if (wants("saves")) await reportSaves();
if (wants("items")) await reportItems();
if (wants("server")) await reportServer();
if (wants("water")) await reportWater();
if (wants("collapse")) await reportCollapse();
if (wants("deform")) await reportDeforming();
for (const [path, load] of Object.entries(import.meta.glob("./workshop/*.js")))
  if (wants("workshop") || wants(basename(path, ".js"))) console.table(await (await load()).measure());

const digs = {};
for (const [name, brush] of Object.entries(BRUSHES)) {
  const settings = { seconds, brush, options };
  if (wants("dig")) digs[`Node, ${name}`] = await inNode(measureDigging, settings);
  if (wants("dig"))
    digs[`Node, ${name}, fresh`] = await inNode(measureDigging, { ...settings, isFresh: true });
  if (wants("dig-chromium")) digs[`WebGL2, ${name}`] = await inChromium("measureDigging", "WebGL2", settings);
}
printByPlace(digs, describeDigging);

const flights = {};
if (wants("node")) flights["Node"] = await inNode(measureFlight, { seconds, options });
if (wants("settled")) {
  const createWorld = () => worldstream.World.create(SETTLED);
  flights["Node, with places"] = await inNode(measureFlight, { seconds, options, createWorld });
}
if (wants("low")) flights["Node, 3 m up"] = await inNode(measureFlight, { seconds, options, altitude: 3 });
if (wants("inline"))
  flights["Node, workers: 0"] = await inNode(measureFlight, { seconds, options: { ...options, workers: 0 } });
for (const backend of ["WebGL2", "WebGPU"].filter((name) => wants(name.toLowerCase())))
  flights[backend] = await inChromium("measureFlight", backend, { seconds, options });
printByPlace(flights, describeFlight);

const overPresets = {};
for (const preset of wants("presets") ? Object.keys(worldstream.presets) : [])
  overPresets[preset] = await inNode(measureFlight, { seconds: seconds / 2, options, preset });
printByPlace(overPresets, describeFlight);
