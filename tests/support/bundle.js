import { resolve } from "node:path";
import { build } from "vite";

/** The chunks that Vite makes of a game which imports these names from the built package. Babylon is left out. */
export async function bundleNames(names, { entry = "index", minify = true } = {}) {
  const game = `export { ${names} } from ${JSON.stringify(resolve(`dist/${entry}.js`))};`;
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
      minify,
      rolldownOptions: { input: "game", external: /^(@babylonjs|node:)/, preserveEntrySignatures: "strict" },
    },
  });
  return output;
}
