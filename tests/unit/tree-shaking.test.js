/** What a game's bundler keeps of the built package. */
import { expect, it } from "vitest";
import { bundleNames } from "../support/bundle.js";

/** One name from each of the recipes, the streaming, the materials and the extrusions. */
const TRACES = ["bayLength", "stillHold", "paintSurface", "creaseAngle"];

async function tracesOf(names) {
  const output = await bundleNames(names, { minify: false });
  return TRACES.filter((trace) => output.some(({ code }) => code.includes(trace)));
}

it("leaves out structures and extrusions unless they are imported", async () => {
  expect(await tracesOf("World, WorldStream")).toEqual([]);
  expect(await tracesOf("Structure, extrudeTube")).toEqual(TRACES);
});
