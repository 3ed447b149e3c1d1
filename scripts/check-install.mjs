/** Installs the package into empty projects, from a tarball and from the last commit's git URL, and uses it there. */
import { execSync } from "node:child_process";
import { copyFileSync, existsSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "vite";

const TSC = `node "${resolve("node_modules/typescript/bin/tsc")}"`;
const TSC_FLAGS = "--strict --skipLibCheck --module nodenext --target es2022";

async function tryInstall(name, specifierIn) {
  console.log(`Installing from ${name}`);
  const project = mkdtempSync(join(tmpdir(), "worldstream-"));
  const run = (command) => execSync(command, { cwd: project, stdio: "inherit" });
  try {
    writeFileSync(join(project, "package.json"), '{ "private": true, "type": "module" }');
    run(`npm install --legacy-peer-deps --prefer-offline --loglevel error "${specifierIn(project)}"`);
    if (!existsSync(join(project, "node_modules/babylon-worldstream/dist/index.js.map"))) {
      throw new Error("The installed package has no source map.");
    }
    // The command needs no peer.
    run("npx --no -- worldstream --version");
    run("npx --no -- worldstream preview plains --area 64 --size 32 -o map.png");
    run("npx --no -- worldstream inspect map.png");

    // The peer is borrowed rather than downloaded again.
    symlinkSync(resolve("node_modules/@babylonjs"), join(project, "node_modules/@babylonjs"), "junction");
    copyFileSync("tests/install/game.ts", join(project, "game.ts"));
    run(`${TSC} ${TSC_FLAGS} game.ts`);
    run("node game.js");

    writeFileSync(join(project, "index.html"), '<script type="module" src="./game.js"></script>');
    await build({
      configFile: false,
      root: project,
      logLevel: "warn",
      build: { chunkSizeWarningLimit: Infinity },
    });
  } finally {
    rmSync(project, { recursive: true, force: true });
  }
}

await tryInstall("a tarball", (project) => {
  const printed = execSync(`npm pack --loglevel error --pack-destination "${project}"`, { encoding: "utf8" });
  return join(project, printed.trim().split("\n").at(-1));
});
await tryInstall("a git URL", () => `git+${pathToFileURL(resolve("."))}`);
