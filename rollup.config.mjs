import { readFileSync, rmSync } from "node:fs";
import { nodeResolve } from "@rollup/plugin-node-resolve";
import typescript from "@rollup/plugin-typescript";
import { dts } from "rollup-plugin-dts";

const input = { index: "plugin/index.ts", core: "src/core.ts", worker: "src/worker.ts" };
const external = /^(@babylonjs\/|valibot$|fast-png$|fflate$|flatbush$|geotiff$|idb-keyval$|jpeg-js$)/;
const tsconfig = "tsconfig.build.json";

/** It runs anywhere, but its package asks for Node 22, which would fail some installs on Node 20. So it is bundled, with its licence. */
const BUNDLED = "parse-exr";
const licenceFor = ({ moduleIds }) =>
  moduleIds.some((id) => id.includes(BUNDLED))
    ? `/*! ${BUNDLED}\n${readFileSync(`node_modules/${BUNDLED}/LICENSE.md`, "utf8")}*/`
    : "";

rmSync("dist", { recursive: true, force: true });

/** The entries share their chunks, so `World` and `WorldError` are the same classes from each of them. */
export default [
  {
    input,
    external,
    output: {
      dir: "dist",
      sourcemap: true,
      chunkFileNames: "shared/[name].js",
      hoistTransitiveImports: false,
      banner: licenceFor,
    },
    plugins: [nodeResolve({ resolveOnly: [BUNDLED] }), typescript({ tsconfig, noEmitOnError: true })],
  },
  {
    input,
    external,
    output: { dir: "dist", chunkFileNames: "shared/[name].ts" },
    plugins: [dts({ tsconfig })],
  },
];
