/** What a game downloads until its stream is idle. Vite bundles the game, and a fresh process runs it as a page would. */
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { build } from "vite";

const NOISE = `{ seed: 1, terrain: [{ op: "noise", wavelength: 400, amplitude: 40 }] }`;

/** What each imports besides `World` and `WorldStream`, and its definition. */
export const GAMES = {
  "a noise world": { names: "", definition: NOISE },
  temperate: { names: "presets", definition: "presets.temperate({ seed: 1 })" },
};

/** The chunks that Vite makes of a game with its default settings. Babylon is left out. */
async function bundleGame({ names, definition }) {
  const game = `
    import { World, WorldStream, ${names} } from ${JSON.stringify(resolve("dist/index.js"))};
    World.create(${definition}).then((world) => play(new WorldStream(scene, world, options)));`;
  const { output } = await build({
    configFile: false,
    logLevel: "warn",
    publicDir: false,
    plugins: [
      {
        name: "game",
        resolveId: (id) => (id === "game" ? id : null),
        load: (id) => (id === "game" ? game : null),
      },
    ],
    build: { write: false, rolldownOptions: { input: "game", external: /^@babylonjs/ } },
  });
  return output;
}

/** The chunks that the game has loaded when its stream is idle. */
export async function downloadsOf(game, nodeFlags = []) {
  const chunks = await bundleGame(game);
  // Inside the project, where Node finds Babylon.
  mkdirSync(".cache", { recursive: true });
  const folder = mkdtempSync(resolve(".cache/game-"));
  try {
    for (const { fileName, code } of chunks) {
      // Preloading needs a document, and fetches only what is then imported.
      const runnable = code.replace(/__vite__mapDeps\(\[[\d,]*\]\)/g, "[]");
      mkdirSync(dirname(join(folder, fileName)), { recursive: true });
      writeFileSync(join(folder, fileName), `loaded.push(${JSON.stringify(fileName)});${runnable}`);
    }
    const entry = join(folder, chunks.find(({ isEntry }) => isEntry).fileName);
    const { stdout } = await promisify(execFile)(process.execPath, [
      ...nodeFlags,
      "tests/support/run-game.js",
      entry,
    ]);
    if (stdout.includes("worldstream:")) throw new Error(`The stream has warned:\n${stdout}`);
    const loaded = JSON.parse(stdout.trim().split("\n").at(-1));
    return chunks.filter(({ fileName }) => loaded.includes(fileName));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Each chunk is packed by itself, as a server does it. */
export function kilobytesOf(chunks, pack) {
  return chunks.reduce((sum, { code }) => sum + pack(code).length, 0) / 1000;
}
