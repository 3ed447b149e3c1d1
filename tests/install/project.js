/** A new user's project: an empty folder outside this one, into which the packed package is installed. */
import { spawn, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import typescript from "typescript";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));

/** Playwright sets `FORCE_COLOR`, which makes Node warn wherever the user has set `NO_COLOR`. */
const env = { ...process.env, FORCE_COLOR: undefined };

/** A package at the version that this repository has, or Babylon's at `BABYLON_VERSION`. */
export function pinned(name) {
  const { version } = JSON.parse(
    readFileSync(join(REPOSITORY, "node_modules", name, "package.json"), "utf8"),
  );
  const asked = name === "@babylonjs/core" && process.env.BABYLON_VERSION;
  return `${name}@${asked || version}`;
}

export class Project {
  folder = mkdtempSync(join(tmpdir(), "worldstream-"));
  #installed = new Set();
  #children = [];

  constructor() {
    this.write("package.json", '{ "private": true, "type": "module" }');
  }

  path(name) {
    return join(this.folder, name);
  }

  write(name, content) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content);
  }

  copy(from, to) {
    cpSync(join(REPOSITORY, from), this.path(to), { recursive: true });
  }

  copyWithoutTypes(from, to) {
    const source = readFileSync(join(REPOSITORY, from), "utf8");
    this.write(to, typescript.transpile(source, { target: "es2022", module: "esnext" }));
  }

  /** Returns all that the command printed. */
  run(command, within = ".") {
    const { status, stdout, stderr } = spawnSync(command, {
      shell: true,
      cwd: this.path(within),
      encoding: "utf8",
      env,
    });
    const printed = stripVTControlCharacters(stdout + stderr);
    if (status !== 0) throw new Error(`${command} ended with ${status}:\n${printed}`);
    return printed;
  }

  /** Starts a Node program, and waits until it prints something that matches. */
  start(args, within, pattern) {
    const child = spawn(process.execPath, args, { cwd: this.path(within), env });
    this.#children.push(child);
    let printed = "";
    return new Promise((resolve, reject) => {
      const hear = (text) => {
        const match = pattern.exec((printed += stripVTControlCharacters(String(text))));
        if (match) resolve({ match: match[1], printed: () => printed });
      };
      child.stdout.on("data", hear);
      child.stderr.on("data", hear);
      child.on("exit", () => reject(new Error(`${args.join(" ")} ended:\n${printed}`)));
    });
  }

  /** `command` is "dev" or "preview". */
  async serveWithVite(command, within) {
    const args = [this.path("node_modules/vite/bin/vite.js"), command, "--host", "127.0.0.1", "--port", "0"];
    const { match, printed } = await this.start(args, within, /(http:\/\/127\.0\.0\.1:\d+\/)/);
    return { url: match, printed };
  }

  install(...specifiers) {
    const fresh = specifiers.filter((specifier) => !this.#installed.has(specifier));
    if (fresh.length === 0) return;
    const list = fresh.map((specifier) => `"${specifier}"`).join(" ");
    this.run(`npm install --save-exact --prefer-offline --no-audit --no-fund ${list}`);
    for (const specifier of fresh) this.#installed.add(specifier);
  }

  /** As the README says. */
  installPackage() {
    const printed = this.run(`npm pack --ignore-scripts --json "${REPOSITORY}"`);
    const tarball = /"filename": "(.*)"/.exec(printed)[1];
    this.install(`./${tarball}`, pinned("@babylonjs/core"), pinned("@babylonjs/havok"));
  }

  stopPrograms() {
    for (const child of this.#children.splice(0)) child.kill();
  }

  dispose() {
    this.stopPrograms();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
