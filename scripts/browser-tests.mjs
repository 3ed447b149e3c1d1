/** Runs the Playwright tests. Arguments are passed on. */
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { ensureChromium } from "./chromium.mjs";

const cli = fileURLToPath(import.meta.resolve("@playwright/test/cli"));
const { status } = spawnSync(process.execPath, [cli, "test", ...process.argv.slice(2)], {
  stdio: "inherit",
  env: { ...process.env, CHROMIUM_PATH: ensureChromium() },
});
process.exit(status ?? 1);
