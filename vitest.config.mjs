import { bindImports } from "./tests/support/bind-imports.js";

const ALL = ["tests/{unit,engine}/**/*.test.js"];
/** It measures the memory of its process. */
const ALONE = ["tests/engine/soak.test.js"];

export default ({ mode }) => ({
  plugins: [bindImports],
  test: {
    setupFiles: ["tests/support/setup.js"],
    // By default one core is left free, which on two cores doubles the time.
    maxWorkers: "100%",
    testTimeout: 120_000,
    projects: [
      // Loading Babylon anew for each file would take a seventh of the time.
      { extends: true, test: { name: "together", include: ALL, exclude: ALONE, isolate: false } },
      { extends: true, test: { name: "alone", include: ALONE, env: { MODE: mode } } },
    ],
  },
});
