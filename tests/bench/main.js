/** `npm run bench`, or `npm run bench -- generation`, `node` or `chromium` for one part. Nothing is asserted. */
import { cpus } from "node:os";
import * as BABYLON from "@babylonjs/core";
import { chromium } from "@playwright/test";
import * as worldstream from "../../plugin/index.ts";
import { CHROMIUM_FLAGS, ensureChromium } from "../../scripts/chromium.mjs";
import { loadHavok } from "../support/havok.js";
import { servePage } from "../support/serve-page.js";
import { measureFlight } from "./flight.js";
import { measureGeneration } from "./generation.js";

const FLIGHT_SECONDS = 30;
const figure = (value) => Number(value.toPrecision(3));

async function reportGeneration() {
  const { plain, warped, chunk, queries } = await measureGeneration();
  const row = (oursNs, peerNs) => ({
    "ours, ns": figure(oursNs),
    "peer, ns": figure(peerNs),
    ratio: figure(peerNs / oursNs),
  });
  console.table({
    "six octaves, per sample": row(plain.oursNs, plain.peerNs),
    "the same, warped": row(warped.oursNs, warped.peerNs),
    "a chunk, per height sample": row(chunk.oursNs / chunk.oursSamples, chunk.peerNs / chunk.peerSamples),
    "a chunk, whole": row(chunk.oursNs, chunk.peerNs),
    "a near alpine chunk, whole": row(chunk.nearNs, chunk.peerNs),
    "a far alpine chunk, whole": row(chunk.farNs, chunk.peerNs),
  });
  console.table({
    "heightAt, cached ground": { ns: figure(queries.nearNs) },
    "heightAt, fresh ground": { ns: figure(queries.freshNs) },
    "raycast of about 30 m, cached ground": { ns: figure(queries.rayNs) },
  });
}

function describeFlight(flight) {
  const { budgetMs } = flight;
  return {
    "whenReady, ms": figure(flight.readyMs),
    "flying P50, × budget": figure(flight.p50Ms / budgetMs),
    "flying P99, × budget": figure(flight.p99Ms / budgetMs),
    "flying worst, ms": figure(flight.worstMs),
    "frames over budget, %": figure(100 * flight.overBudgetShare),
    "coarse underfoot, %": figure(100 * flight.coarseShare),
    "still P50, × budget": figure(flight.stillMs / budgetMs),
    "still P99, × budget": figure(flight.stillP99Ms / budgetMs),
    "meshes drawn, median": flight.drawnMedian,
    "meshes drawn, most": flight.drawnMost,
    "meshes resident, most": flight.residentMost,
  };
}

async function flyInNode(options) {
  const engine = new BABYLON.NullEngine({ renderWidth: 1920, renderHeight: 1080 });
  const setting = { engine, havok: await loadHavok(), seconds: FLIGHT_SECONDS, options };
  const flight = await measureFlight({ BABYLON, ...worldstream }, setting);
  engine.dispose();
  return flight;
}

async function flyInChromium(url, backend) {
  const browser = await chromium.launch({ executablePath: ensureChromium(), args: CHROMIUM_FLAGS });
  try {
    const page = await browser.newPage();
    await page.goto(`${url}?isolated`);
    return await page.evaluate(
      async ([backend, seconds]) => {
        const { kit } = globalThis;
        const { engine } = await kit.createStage({ backend, width: 1920, height: 1080 });
        return kit.measureFlight(kit, { engine, havok: await kit.loadHavok(), seconds });
      },
      [backend, FLIGHT_SECONDS],
    );
  } finally {
    await browser.close();
  }
}

const parts = process.argv.length > 2 ? process.argv.slice(2) : ["generation", "node", "chromium"];
BABYLON.Logger.LogLevels = BABYLON.Logger.WarningLogLevel | BABYLON.Logger.ErrorLogLevel;
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);
if (parts.includes("generation")) await reportGeneration();

const flights = {};
if (parts.includes("node")) {
  flights["Node"] = await flyInNode({});
  flights["Node, workers: 0"] = await flyInNode({ workers: 0 });
}
if (parts.includes("chromium")) {
  const server = await servePage();
  for (const backend of ["WebGL2", "WebGPU"]) flights[backend] = await flyInChromium(server.url, backend);
  await server.close();
}
const table = {};
for (const [place, flight] of Object.entries(flights)) {
  for (const [measure, value] of Object.entries(describeFlight(flight)))
    (table[measure] ??= {})[place] = value;
}
if (Object.keys(table).length > 0) console.table(table);
