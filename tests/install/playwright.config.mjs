import shared from "../../playwright.config.mjs";

export default {
  testMatch: "*.spec.js",
  outputDir: "../../test-results/install",
  // The tests of a worker share one project, and install into it.
  workers: 1,
  timeout: 600_000,
  expect: shared.expect,
  reporter: "list",
  use: { ...shared.use, viewport: { width: 640, height: 360 } },
};
