/** What a game's bundler keeps of the built package. */
import { resolve } from "node:path";
import { build } from "vite";
import { expect, it } from "vitest";

/** One name from each of the recipes, the streaming, the materials and the extrusions. */
const TRACES = ["bayLength", "stillHold", "paintSurface", "creaseAngle"];

async function tracesOf(names) {
  const game = `export { ${names} } from ${JSON.stringify(resolve("dist/index.js"))};`;
  const { output } = await build({
    configFile: false,
    logLevel: "error",
    plugins: [
      {
        name: "game",
        resolveId: (id) => (id === "game" ? id : null),
        load: (id) => (id === "game" ? game : null),
      },
    ],
    build: {
      write: false,
      minify: false,
      rolldownOptions: {
        input: "game",
        external: /^(@babylonjs|node:|geotiff)/,
        preserveEntrySignatures: "strict",
      },
    },
  });
  return TRACES.filter((trace) => output.some(({ code }) => code.includes(trace)));
}

it("leaves out structures and extrusions unless they are imported", async () => {
  expect(await tracesOf("World, WorldStream")).toEqual([]);
  expect(await tracesOf("Structure, extrudeTube")).toEqual(TRACES);
});
