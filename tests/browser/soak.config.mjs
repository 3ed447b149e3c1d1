import shared from "../../playwright.config.mjs";

export default {
  ...shared,
  testDir: ".",
  globalSetup: "./start-servers.js",
  outputDir: "../../test-results/soak",
  workers: 1,
  timeout: 3_600_000,
  projects: [{ name: "soak", testMatch: ["faults.spec.js", "hidden-tab.spec.js"] }],
};
