/** Draws the manual's contact sheets. `node scripts/pictures.mjs kit` runs `pictures/kit.mjs`. */
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "vite";

for (const name of process.argv.slice(2)) {
  const outDir = ".cache/pictures";
  const output = { entryFileNames: "sheet.mjs" };
  const ssr = `scripts/pictures/${name}.mjs`;
  await build({
    configFile: false,
    logLevel: "error",
    build: { ssr, outDir, target: "node20", rolldownOptions: { output } },
  });
  await import(`${pathToFileURL(resolve(outDir, "sheet.mjs"))}?${name}`);
}
