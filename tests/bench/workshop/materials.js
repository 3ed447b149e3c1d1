/** Bakes at 1024² and at ten times the pixels, in the worker, while a timer watches the main thread. */
import { bakeMaterial } from "../../../src/textures.ts";
import { processorMs } from "../flight.js";

const SIZES = [1024, Math.round(1024 * Math.sqrt(10))];
const RECIPES = {
  "herringbone floor": { op: "woodFloor", layout: "herringbone" },
  "hexagon tiles": { op: "tiles", pattern: "hexagon" },
  "rubble wall": { op: "masonry", style: "rubble" },
  thatch: { op: "thatch" },
  "steel cable": { op: "steelCable" },
};

/** A pause is the time between two ticks of a 1 ms timer. The main thread's own work leaves out its waits for a core. */
async function timeBake(recipe) {
  const start = performance.now();
  let [last, lastWork, pause, work] = [start, processorMs(), 0, 0];
  const tick = () => {
    const [now, nowWork] = [performance.now(), processorMs()];
    [pause, work] = [Math.max(pause, now - last), Math.max(work, nowWork - lastWork)];
    [last, lastWork] = [now, nowWork];
  };
  const timer = setInterval(tick, 1);
  await bakeMaterial(recipe);
  const ms = performance.now() - start;
  await new Promise((resume) => setTimeout(resume, 2));
  clearInterval(timer);
  return { ms, pause, work };
}

async function bestOf(runs, recipe) {
  const results = [];
  for (let run = 0; run < runs; run++) results.push(await timeBake(recipe));
  return (key) => Math.min(...results.map((result) => result[key]));
}

export async function measure() {
  const rows = {};
  for (const [name, recipe] of Object.entries(RECIPES)) {
    const small = await bestOf(4, { ...recipe, size: SIZES[0] });
    const large = await bestOf(2, { ...recipe, size: SIZES[1] });
    rows[name] = {
      "1024², ms": Math.round(small("ms")),
      "10× the pixels, ms": Math.round(large("ms")),
      ratio: +(large("ms") / small("ms")).toFixed(1),
      "longest pause, ms": +Math.max(small("pause"), large("pause")).toFixed(1),
      "main thread's work in one, ms": +Math.max(small("work"), large("work")).toFixed(1),
    };
  }
  return rows;
}
