/** What the package adds to a game's first download. */
import { readFileSync } from "node:fs";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { WORKER_SOURCE } from "../../src/jobs/worker-source.generated.ts";
import { bundleNames } from "../support/bundle.js";

const README_NAMES = "World, WorldStream, presets";
const GAME_NAMES = `${README_NAMES}, DigSession, ImpactSession, Autosave, browserStore`;

function sizeOf(files) {
  const kilobytes = (pack) => Math.round(files.reduce((sum, code) => sum + pack(code).length, 0) / 1000);
  return { "gzip, kB": kilobytes(gzipSync), "Brotli, kB": kilobytes(brotliCompressSync) };
}

/** Without the chunks that are loaded on first use. */
async function sizeOfImport(names, entry) {
  const chunks = await bundleNames(names, { entry });
  const loaded = new Set(chunks.filter(({ isEntry }) => isEntry));
  for (const { imports } of loaded)
    for (const chunk of chunks) if (imports.includes(chunk.fileName)) loaded.add(chunk);
  return sizeOf(Array.from(loaded, ({ code }) => code));
}

export async function measureSizes() {
  return {
    [README_NAMES]: await sizeOfImport(README_NAMES),
    "the embedded worker, of that": sizeOf([WORKER_SOURCE]),
    [GAME_NAMES]: await sizeOfImport(GAME_NAMES),
    "World, from the core": await sizeOfImport("World", "core"),
    "worldstream.js": sizeOf([readFileSync("dist/browser/worldstream.js")]),
  };
}
