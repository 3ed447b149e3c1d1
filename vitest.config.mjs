import { BaseSequencer } from "vitest/node";
import { bindImports } from "./tests/support/bind-imports.js";

/** The soak measures the memory of its process, so no other file may have run there before it. */
class SoakFirst extends BaseSequencer {
  async sort(files) {
    const isSoak = ({ moduleId }) => moduleId.endsWith("/soak.test.js");
    return (await super.sort(files)).sort((a, b) => isSoak(b) - isSoak(a));
  }
}

/**
 * Node 20 has no quick tier of optimisation, and would spend a third of a short-lived worker's time on compiling code that hardly
 * runs again. Hot code is still optimised. Later versions have other flags.
 */
const V8_FLAGS = process.version.startsWith("v20.")
  ? ["--interrupt-budget=800000", "--max-inlined-bytecode-size-cumulative=250"]
  : [];

export default ({ mode }) => ({
  plugins: [bindImports],
  test: {
    include: ["tests/{unit,engine}/**/*.test.js"],
    setupFiles: ["tests/support/setup.js"],
    // By default one core is left free, which on two cores doubles the time.
    maxWorkers: "100%",
    execArgv: V8_FLAGS,
    // For the processes that tests start.
    provide: { v8Flags: V8_FLAGS },
    testTimeout: 120_000,
    // Loading Babylon anew for each file would take a seventh of the time.
    isolate: false,
    sequence: { sequencer: SoakFirst },
    env: { MODE: mode },
  },
});
