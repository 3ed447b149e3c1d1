import { CHROMIUM_FLAGS, findChromium } from "./scripts/chromium.mjs";

export default {
  testDir: "tests/browser",
  testMatch: "*.spec.js",
  globalSetup: "./tests/browser/start-servers.js",
  // Software rendering takes every core there is.
  workers: 1,
  timeout: 240_000,
  expect: { timeout: 60_000 },
  reporter: "list",
  use: { launchOptions: { executablePath: findChromium(), args: CHROMIUM_FLAGS } },
};
