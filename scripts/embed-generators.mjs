/** Finds the generators, bundles a worker for each, and writes their table and their JSON Schemas. */
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { build } from "vite";
import { convert } from "./definition-schema.mjs";
import { loadSchemas } from "./documented-schema.mjs";
import { EMBEDDED } from "./embed-worker.mjs";
import { markPure } from "./typescript-source.mjs";

const ENDING = ".generator.ts";
const ENTRY = "\0worker";
const LIST = "src/generators/all.generated.ts";
/** It gets a worker as a generator does, but is in no table. */
const SIMPLIFIER = { name: "simplifier", path: "simplifying/levels-job.ts" };

/** `kit-piece.generator.ts` has the generator "kitPiece". */
function findGenerators() {
  const paths = readdirSync("src/generators", { recursive: true }).filter((path) => path.endsWith(ENDING));
  return paths.sort().map((path) => {
    const text = readFileSync(`src/generators/${path}`, "utf8");
    const comment = /\/\*\*((?:(?!\*\/).)*)\*\/\s*export const generator\b/s.exec(text);
    if (!comment) throw new Error(`${path} must export a \`generator\` with a doc comment.`);
    return {
      path: path.replaceAll("\\", "/"),
      name: basename(path, ENDING).replace(/-(\w)/g, (_, letter) => letter.toUpperCase()),
      output: /\boutput: "(\w+)"/.exec(text)[1],
      description: comment[1].replace(/\s[\s*]*/g, " ").trim(),
    };
  });
}

async function bundleWorkerOf({ path }) {
  const from = (file) => JSON.stringify(resolve("src", file));
  const code = `import { generator } from ${from(`generators/${path}`)};
    import { serveGenerator } from ${from("jobs/generators/serve-generator.ts")};
    serveGenerator(generator);`;
  const plugin = {
    name: "generator-worker",
    enforce: "pre",
    resolveId: (id) => (id === ENTRY ? id : null),
    load: (id) => (id === ENTRY ? code : null),
    transform: (source, id) => (id.endsWith(".ts") ? { code: markPure(source), map: null } : null),
  };
  const { output } = await build({
    configFile: false,
    logLevel: "warn",
    publicDir: false,
    plugins: [plugin],
    build: {
      write: false,
      target: "es2022",
      modulePreload: false,
      rolldownOptions: { input: ENTRY, output: { format: "iife" } },
    },
  });
  return output[0].code;
}

function tableOf(generators, output) {
  const rows = generators
    .filter((one) => one.output === output)
    .map(({ name, path }) => {
      const loadWorker = `() => import("./generators/${name}.generated.js")`;
      const load = `() => import("../../generators/${path.replace(/ts$/, "js")}")`;
      return `  ${name}: new GeneratorThread({ loadWorker: ${loadWorker}, load: ${load} }),\n`;
    });
  return `export const ${output.toUpperCase()}_THREADS: Record<string, GeneratorThread> = {\n${rows.join("")}};\n`;
}

async function writeSchemas(generators, notice) {
  const imports = generators.map(
    ({ path }, index) => `import { generator as g${index} } from "./${path.replace(/ts$/, "js")}";\n`,
  );
  writeFileSync(
    LIST,
    `${notice}${imports.join("")}export const SCHEMAS: unknown[] = [${generators.map((_, index) => `g${index}.schema`)}];\n`,
  );
  const schemas = await loadSchemas(resolve(LIST));
  const definitions = generators.map(({ name, output, description }, index) => [
    name,
    { description, output, ...convert(schemas[index]) },
  ]);
  const file = {
    $schema: "http://json-schema.org/draft-07/schema#",
    description: "The options of each generator of babylon-worldstream, by its name.",
    definitions: Object.fromEntries(definitions),
  };
  writeFileSync("generators.schema.json", `${JSON.stringify(file, null, 2)}\n`);
}

/** The text of each module that it adds to `EMBEDDED`, by its path. */
export async function embedGenerators(notice) {
  const generators = findGenerators();
  await writeSchemas(generators, notice);
  const head = `import { GeneratorThread } from "../generators/generator-thread.js";\n`;
  const table = head + tableOf(generators, "mesh") + tableOf(generators, "material");
  const modules = new Map([[resolve(EMBEDDED, "generators.generated.ts"), table]]);
  for (const generator of [...generators, SIMPLIFIER]) {
    const text = `export const source: string = ${JSON.stringify(await bundleWorkerOf(generator))};\n`;
    modules.set(resolve(EMBEDDED, `generators/${generator.name}.generated.ts`), text);
  }
  return modules;
}
