import { CHROMIUM_FLAGS, findChromium } from "./scripts/chromium.mjs";

export default {
  testDir: "tests/browser",
  testMatch: "*.spec.js",
  globalSetup: "./tests/browser/start-servers.js",
  // Software rendering takes every core there is. A second worker uses them while the first one loads or simulates.
  workers: 2,
  // The longest starts first.
  projects: [
    { name: "level", testMatch: "playthrough.spec.js" },
    { name: "parts", testIgnore: "playthrough.spec.js" },
  ],
  timeout: 360_000,
  expect: { timeout: 120_000 },
  reporter: "list",
  use: { launchOptions: { executablePath: findChromium(), args: CHROMIUM_FLAGS } },
};
