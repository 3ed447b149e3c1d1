import { readFileSync } from "node:fs";
import { nodeResolve } from "@rollup/plugin-node-resolve";
import { dts } from "rollup-plugin-dts";
import { distFiles, presetsApart } from "./scripts/dist-files.mjs";
import { plainDeclarations } from "./scripts/plain-declarations.mjs";
import { typescriptSource } from "./scripts/typescript-source.mjs";
import { workerCopies } from "./scripts/worker-copies.mjs";

const input = {
  index: "plugin/index.ts",
  core: "src/core.ts",
  meshes: "src/meshes.ts",
  textures: "src/textures.ts",
  worker: "src/worker.ts",
};
const external =
  /^(@babylonjs\/|node:|valibot$|fast-png$|fflate$|flatbush$|geotiff$|idb-keyval$|jpeg-js$|lerc$|meshoptimizer|zstddec\/)/;
const tsconfig = "tsconfig.build.json";

/**
 * Bundled, each with its licence's file. The first builds tables on import, which a game's bundler would keep even if nothing
 * used them. Of the second, only what writes a save is bundled. The third is embedded by `scripts/embed-manifold.mjs`.
 */
const BUNDLED = { "jsonc-parser": "LICENSE.md", fflate: "LICENSE", "manifold-3d": "LICENSE" };
const licenceFor = ({ moduleIds }) =>
  Object.entries(BUNDLED)
    .filter(([name]) => moduleIds.some((id) => id.includes(name)))
    .map(([name, file]) => `/*! ${name}\n${readFileSync(`node_modules/${name}/${file}`, "utf8")}*/`)
    .join("\n");

const readers = () => [
  nodeResolve({ resolveOnly: Object.keys(BUNDLED), browser: true }),
  typescriptSource(),
  workerCopies(),
];

/** The entries share their modules, so `World` and `WorldError` are the same classes from each. */
const code = {
  input,
  external: (id, importer) => external.test(id) && !importer.endsWith("deflate.ts"),
  treeshake: { moduleSideEffects: (id) => !id.includes("jsonc-parser") },
  output: {
    dir: "dist",
    sourcemap: true,
    manualChunks: distFiles(),
    onlyExplicitManualChunks: true,
    minifyInternalExports: false,
    freeze: false,
    chunkFileNames: "modules/[name].js",
    hoistTransitiveImports: false,
    banner: licenceFor,
  },
  plugins: [presetsApart(), ...readers()],
};

/** Bundled by itself, since Node takes a third of a second more to read hundreds of modules. */
const command = {
  ...code,
  input: { cli: "src/cli/main.ts" },
  plugins: readers(),
  output: { dir: "dist", sourcemap: true, chunkFileNames: "cli/[name].js", banner: licenceFor },
};

const types = {
  input,
  external,
  output: { dir: "dist", chunkFileNames: ({ name }) => `shared/${name.replace(/\.d$/, "")}.d.ts` },
  plugins: [
    dts({ tsconfig }),
    plainDeclarations({ entries: ["src/world/definition.ts", input.meshes, input.textures], tsconfig }),
  ],
};

export default ({ configTypes }) => (configTypes ? types : [code, command]);
