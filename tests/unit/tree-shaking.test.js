/** What a game's bundler keeps of the built package. */
import { expect, it } from "vitest";
import { bundleNames } from "../support/bundle.js";

/** One name from each of the recipes, the streaming, the materials and the extrusions. */
const TRACES = ["bayLength", "stillHold", "paintSurface", "creaseAngle"];

/** In the chunks that are loaded before any definition asks for more. */
async function tracesOf(names) {
  const output = await bundleNames(names, { minify: false });
  const loaded = new Set(output.filter(({ isEntry }) => isEntry));
  for (const { imports } of loaded)
    for (const chunk of output) if (imports.includes(chunk.fileName)) loaded.add(chunk);
  return TRACES.filter((trace) => [...loaded].some(({ code }) => code.includes(trace)));
}

it("leaves out structures and extrusions unless they are imported", async () => {
  expect(await tracesOf("World, WorldStream")).toEqual([]);
  expect(await tracesOf("Structure, extrudeTube")).toEqual(TRACES);
});
