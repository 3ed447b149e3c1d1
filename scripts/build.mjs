/** Builds `dist/`, unless it was built from these very files. */
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const STAMP = "node_modules/.build-hash";
/** The results count too, so that a missing or changed one is built again. */
const PATHS = [
  "src",
  "plugin",
  "scripts",
  "package.json",
  "package-lock.json",
  "rollup.config.mjs",
  "tsconfig.json",
  "tsconfig.build.json",
  "dist",
  "definition.schema.json",
  "generators.schema.json",
];

function filesAt(path) {
  if (!existsSync(path)) return [];
  return statSync(path).isFile() ? [path] : readdirSync(path).flatMap((name) => filesAt(join(path, name)));
}

function fingerprint() {
  const hash = createHash("sha256");
  for (const file of PATHS.flatMap(filesAt)) hash.update(file).update(readFileSync(file));
  return hash.digest("hex");
}

async function run(command) {
  const [code] = await once(spawn(command, { shell: true, stdio: "inherit" }), "exit");
  if (code !== 0) throw new Error(`This failed: ${command}`);
}

if (!existsSync(STAMP) || readFileSync(STAMP, "utf8") !== fingerprint()) {
  rmSync("dist", { recursive: true, force: true });
  await run("npm run embed");
  await Promise.all([
    run("npx --no -- rollup -c && node scripts/bundle-for-pages.mjs"),
    run("npx --no -- rollup -c --configTypes"),
  ]);
  writeFileSync(STAMP, fingerprint());
}
