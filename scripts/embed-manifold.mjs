/**
 * Turns manifold-3d into a module that needs no file beside it. Its own loader reads `manifold.wasm` by a URL, and imports from
 * Node, and each bundler would need settings for those.
 */
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const FOLDER = "node_modules/manifold-3d";

/** Each must match once. With `instantiateWasm` given, the glue runs none of this code. */
const CUTS = [
  [/if\(ENVIRONMENT_IS_NODE\)\{const\{createRequire\}.*?import\.meta\.url\)\}/g, ""],
  [/var _scriptName=import\.meta\.url;/g, ""],
  [/if\(ENVIRONMENT_IS_NODE\)\{var fs=require.*?else\{\}(?=var out=)/g, ""],
  [/new URL\("manifold\.wasm",import\.meta\.url\)\.href/g, '""'],
  [/export default Module;/g, ""],
];

export function embedManifold() {
  const glue = CUTS.reduce(
    (text, [pattern, replacement]) => {
      if (text.match(pattern)?.length !== 1) throw new Error(`manifold.js no longer has ${pattern} once.`);
      return text.replace(pattern, replacement);
    },
    readFileSync(`${FOLDER}/manifold.js`, "utf8"),
  );
  const left = /import\.meta|\bimport\(|\brequire\(|new Function|\beval\(/.exec(glue);
  if (left)
    throw new Error(`manifold.js still has "${left[0]}", which a bundler or a page's policy may refuse.`);
  const binary = gzipSync(readFileSync(`${FOLDER}/manifold.wasm`), { level: 9 }).toString("base64");
  return [
    "// @ts-nocheck",
    glue.trim(),
    "export const startManifold: (settings: object) => Promise<unknown> = Module;",
    `export const GZIPPED_WASM: string = "${binary}";\n`,
  ].join("\n");
}
