/** Bundles `dist/` with its dependencies for pages that have no bundler. Babylon is left out: the page has its own. */
import { appendFileSync, readFileSync } from "node:fs";
import { build } from "vite";

const BABYLON = /^@babylonjs\//;

function bundle({ input, output, ...settings }) {
  return build({
    configFile: false,
    logLevel: "warn",
    publicDir: false,
    base: "./",
    build: {
      outDir: "dist/browser",
      emptyOutDir: false,
      target: "es2022",
      modulePreload: false,
      chunkSizeWarningLimit: Infinity,
      lib: { entry: input, name: output.name },
      rolldownOptions: {
        // An entry that exports everything holds every feature, though each is also imported on demand.
        checks: { ineffectiveDynamicImport: false },
        external: BABYLON,
        output: [{ minify: true, ...output }],
      },
      ...settings,
    },
  });
}

await bundle({
  input: ["index", "core", "meshes", "textures", "worker"].map((name) => `dist/${name}.js`),
  output: {
    format: "es",
    entryFileNames: "[name].js",
    chunkFileNames: ({ name }) => `shared/${name.replace(".generated", "")}.js`,
  },
  license: { fileName: "LICENSES.md" },
});
// It is embedded, so the bundler does not list it, and the minifier drops the licence above its code.
appendFileSync(
  "dist/browser/LICENSES.md",
  `\n## manifold-3d (Apache-2.0)\n\n${readFileSync("node_modules/manifold-3d/LICENSE", "utf8")}`,
);
await bundle({
  input: "dist/index.js",
  output: { format: "iife", name: "WORLDSTREAM", entryFileNames: "worldstream.js", globals: () => "BABYLON" },
});
