/** The built package, in Node processes of its own. */
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { describe, expect, inject, it } from "vitest";
import * as core from "../../src/core.ts";
import { fingerprint } from "../support/fingerprint.js";
import { CLIFFS } from "../support/worlds.js";

async function run(code) {
  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    [...inject("v8Flags"), "--input-type=module", "-e", code],
    { timeout: 90_000 },
  );
  return { printed: JSON.parse(stdout.trim().split("\n").at(-1)), stderr };
}

describe("the built package", () => {
  it("can be imported without a DOM, and changes nothing by it", async () => {
    const { printed, stderr } = await run(`
      const { Scene } = await import("@babylonjs/core/scene.pure.js");
      const { Mesh } = await import("@babylonjs/core/Meshes/mesh.pure.js");
      const { ThinEngine } = await import("@babylonjs/core/Engines/thinEngine.pure.js");
      const names = () => [globalThis, Scene.prototype, Mesh.prototype, ThinEngine.prototype].flatMap(Object.getOwnPropertyNames);
      const before = new Set(names());
      const main = await import("babylon-worldstream");
      const core = await import("babylon-worldstream/core");
      const worker = await import("babylon-worldstream/worker");
      console.log(JSON.stringify({
        added: names().filter((name) => !before.has(name)),
        copies: Object.keys(core).filter((name) => main[name] !== core[name]),
        sharesOperators: worker.defineOperator === core.defineOperator,
      }));`);
    expect(stderr).toBe("");
    expect(printed).toEqual({ added: [], copies: [], sharesOperators: true });
  });

  it("streams with nothing of Babylon imported but an engine and a scene, and lets the process end undisposed", async () => {
    const { printed, stderr } = await run(`
      import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
      import { Scene } from "@babylonjs/core/scene.js";
      import { presets, World, WorldStream } from "babylon-worldstream";
      const world = await World.create(presets.temperate({ seed: 7 }));
      const stream = new WorldStream(new Scene(new NullEngine()), world, { viewDistance: 200, workers: 2 });
      stream.addSource({ x: 0, y: 0, z: 0 });
      await stream.whenReady();
      console.log(JSON.stringify(stream.stats));`);
    expect(stderr).toBe("");
    expect(printed.simd).toBe(true);
    expect(printed.workers).toBeGreaterThan(0);
    expect(printed.chunks).toBeGreaterThan(10);
  });

  it("gives the same ground without WebAssembly, with one warning", async () => {
    const { printed, stderr } = await run(`
      delete globalThis.WebAssembly;
      const { fingerprint } = await import("./tests/support/fingerprint.js");
      const core = await import("babylon-worldstream/core");
      console.log(JSON.stringify(await fingerprint(core, ${JSON.stringify(CLIFFS)}, { workers: 0 })));`);
    expect(printed).toEqual({ ...(await fingerprint(core, CLIFFS, { workers: 0 })), simd: false });
    expect(stderr.trim().split("\n")).toEqual([
      expect.stringContaining("WebAssembly with SIMD is unavailable"),
    ]);
  });
});
