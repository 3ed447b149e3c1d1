/** Installs the dependencies, unless those of the present lockfile are already there. It needs none itself. */
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";

const STAMP = "node_modules/.lockfile-hash";
const hash = createHash("sha256").update(readFileSync("package-lock.json")).digest("hex");

if (!existsSync(STAMP) || readFileSync(STAMP, "utf8") !== hash) {
  // No dependency needs its install script, and ours would build the whole package.
  execSync("npm ci --include=dev --ignore-scripts", { stdio: "inherit" });
  writeFileSync(STAMP, hash);
}
