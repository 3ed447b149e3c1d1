import { rmSync } from "node:fs";
import typescript from "@rollup/plugin-typescript";
import { dts } from "rollup-plugin-dts";

const input = { index: "plugin/index.ts", core: "src/core.ts", worker: "src/worker.ts" };
const external = /^(@babylonjs\/|valibot$|fast-png$|fflate$|flatbush$|idb-keyval$)/;
const tsconfig = "tsconfig.build.json";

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
    },
    plugins: [typescript({ tsconfig, noEmitOnError: true })],
  },
  {
    input,
    external,
    output: { dir: "dist", chunkFileNames: "shared/[name].ts" },
    plugins: [dts({ tsconfig })],
  },
];
