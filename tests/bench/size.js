/** What the package adds to a game's download. */
import { readFileSync } from "node:fs";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { downloadsOf, GAMES, kilobytesOf } from "../support/downloads.js";

function sizeOf(chunks) {
  return {
    files: chunks.length,
    "gzip, kB": Math.round(kilobytesOf(chunks, gzipSync)),
    "Brotli, kB": Math.round(kilobytesOf(chunks, brotliCompressSync)),
  };
}

export async function measureSizes() {
  const sizes = {};
  for (const [name, game] of Object.entries(GAMES))
    sizes[`${name}, until idle`] = sizeOf(await downloadsOf(game));
  return { ...sizes, "worldstream.js": sizeOf([{ code: readFileSync("dist/browser/worldstream.js") }]) };
}
