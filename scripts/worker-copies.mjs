/**
 * Queries run the generator on the main thread, so a game downloads that code twice: as modules, and as the worker's text. In
 * `dist/`, each such module holds the worker's copy of itself. Any bundler then writes the two side by side, where the server's
 * compression finds the repeats. That saves about two thirds of the copy.
 */
import { existsSync, readFileSync } from "node:fs";
import { relative, resolve } from "node:path";

/** It mirrors `src/`, and has the copies for as long as the sources are run as they are. */
const COPIES = resolve("src/jobs/embedded/copies");

/** The module that has the worker's copy of a source file. */
export const copyOf = (source) => resolve(COPIES, relative("src", source)).replace(/\.ts$/, ".generated.ts");

/** A Rollup plugin that moves each copy to the end of its module. */
export const workerCopies = () => ({
  name: "worker-copies",
  resolveId: {
    order: "pre",
    handler(path, importer) {
      const copy = importer && path.startsWith(".") ? resolve(importer, "..", path) : "";
      if (!copy.startsWith(COPIES)) return null;
      return resolve("src", relative(COPIES, copy)).replace(/\.generated\.js$/, ".ts");
    },
  },
  transform(code, id) {
    if (!id.startsWith(resolve("src")) || !existsSync(copyOf(id))) return null;
    return { code: code + readFileSync(copyOf(id), "utf8").replace(/^\/\/.*/, ""), map: null };
  },
});
