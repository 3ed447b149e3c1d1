/** Finds the browser for tests and benchmarks, and installs one if there is none. */
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "@playwright/test";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome.exe"];

/** WebGL2 and WebGPU in software, and no traffic of the browser's own. */
export const CHROMIUM_FLAGS = [
  "--enable-unsafe-webgpu",
  "--enable-unsafe-swiftshader",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-first-run",
];

export function findProgram(names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((path) => existsSync(path));
}

export function findChromium() {
  const setting = process.env.CHROMIUM_PATH;
  if (setting && !existsSync(setting))
    throw new Error(`CHROMIUM_PATH is "${setting}", but there is no such file.`);
  return setting || findProgram(NAMES) || [chromium.executablePath()].find((path) => existsSync(path));
}

function succeeds(command) {
  console.log(`> ${command}`);
  return spawnSync(command, { shell: true, stdio: "inherit", timeout: 600_000 }).status === 0;
}

export function ensureChromium() {
  if (
    !findChromium() &&
    !succeeds("npx playwright install --no-shell chromium") &&
    existsSync("/usr/bin/apt-get")
  ) {
    const asRoot = process.getuid() === 0 ? "" : "sudo ";
    succeeds(
      `${asRoot}apt-get update && ${asRoot}env DEBIAN_FRONTEND=noninteractive apt-get install -y chromium`,
    );
  }
  const path = findChromium();
  if (!path)
    throw new Error("No Chromium was found or could be installed. Install one, or set CHROMIUM_PATH.");
  return path;
}
