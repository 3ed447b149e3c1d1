import { CHROMIUM_FLAGS, findChromium } from "./scripts/chromium.mjs";

/** Chromium reads only the last such list, so those of Playwright's own that bear on the tests are repeated. */
const DISABLED_FEATURES = [
  "AimEnabled",
  "AvoidCorsURLLoaderRestartOnRedirect",
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose",
  "HttpsFirstBalancedModeAutoEnable",
  "HttpsUpgrades",
  "LensOverlay",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PaintHolding",
  "PreconnectToSearch",
  "ThirdPartyStoragePartitioning",
  // Each new window would spend a second on loading these pages of its address bar.
  "WebUIOmniboxAimPopup",
  "WebUIOmniboxPopup",
];

const executablePath = findChromium();
const args = [
  ...CHROMIUM_FLAGS,
  `--disable-features=${DISABLED_FEATURES}`,
  // A page lives for seconds, which repays the last tier of optimisation only for its hottest code.
  "--js-flags=--invocation-count-for-turbofan=30000 --wasm-tiering-budget=130000000",
  // No request leaves the machine.
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];
/** HTML costs far less this way, but a WebGPU canvas stays empty. */
const htmlWithoutGpu = [...args, "--disable-gpu-compositing", "--disable-gpu-rasterization"];

const DEMO_SPECS = ["playthrough", "demo", "lab", "workshop", "benchmark"].map((name) => `${name}.spec.js`);

export default {
  testDir: "tests/browser",
  testMatch: "*.spec.js",
  globalSetup: "./tests/browser/start-servers.js",
  // Playwright would put the built package through Babel.
  build: { external: ["**/dist/**"] },
  // Software rendering takes every core there is. A second worker uses them while the first one loads or simulates.
  workers: 2,
  // The first has the longest files.
  projects: [
    { name: "demo", testMatch: DEMO_SPECS, use: { launchOptions: { executablePath, args: htmlWithoutGpu } } },
    { name: "parts", testIgnore: DEMO_SPECS },
  ],
  timeout: 360_000,
  expect: { timeout: 120_000 },
  reporter: "list",
  use: { launchOptions: { executablePath, args } },
};
