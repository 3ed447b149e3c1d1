/** Bundles the benchmarks, so that they time plain modules as users get them, and runs them. */
import { build } from "vite";

await build({
  configFile: false,
  logLevel: "error",
  build: { ssr: "tests/bench/main.js", outDir: ".cache/bench", target: "node20" },
});
await import("../.cache/bench/main.js");
