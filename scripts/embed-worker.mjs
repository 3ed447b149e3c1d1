/**
 * Bundles the default worker as strings: one part for the core, one for each feature, and one for the kernels' twins. A page's
 * policy may forbid a worker to import anything, so `src/jobs/embedded-worker.ts` joins the parts that it needs into one script.
 */
import { resolve } from "node:path";
import { build, parseAst } from "vite";
import { markPure } from "./typescript-source.mjs";

const PART = "\0part:";
const sourceFile = (path) => JSON.stringify(resolve("src", path));

/** The entry of each part. All import the core, so that none of it is split off. */
function entriesOf(features) {
  const add = ({ name }, index = 0) =>
    `import { worker as w${index} } from ${sourceFile(`features/${name}/worker.ts`)}; $.kit.features.push(w${index});`;
  const core = `import "${PART}core";`;
  return {
    core: [
      `import { serve } from ${sourceFile("jobs/serve.ts")}; $.serve = serve;`,
      ...features.filter(({ isOptional }) => !isOptional).map(add),
    ].join("\n"),
    twins: `${core} import { createTwinKernels } from ${sourceFile("kernels/twins.ts")}; $.kit.createTwinKernels = createTwinKernels;`,
    ...Object.fromEntries(
      features.filter(({ isOptional }) => isOptional).map((feature) => [feature.name, core + add(feature)]),
    ),
  };
}

async function bundle(entries) {
  const { output } = await build({
    configFile: false,
    logLevel: "warn",
    publicDir: false,
    plugins: [
      {
        name: "worker-parts",
        enforce: "pre",
        resolveId: (id) => (id.startsWith(PART) ? { id, moduleSideEffects: true } : null),
        load: (id) => (id.startsWith(PART) ? entries[id.slice(PART.length)] : null),
        transform: (source, id) => (id.endsWith(".ts") ? markPure(source) : null),
      },
    ],
    build: {
      write: false,
      target: "es2022",
      modulePreload: false,
      rolldownOptions: {
        input: Object.fromEntries(Object.keys(entries).map((name) => [name, PART + name])),
        treeshake: { moduleSideEffects: false },
        output: { topLevelVar: false, entryFileNames: "[name].js", chunkFileNames: "shared-[name].js" },
      },
    },
  });
  return output;
}

/** A chunk and all that it imports, each after its own imports. */
function inOrder(name, chunks, found = new Set(), path = []) {
  if (path.includes(name)) throw new Error(`The worker's chunks import each other: ${path.join(", ")}.`);
  for (const imported of chunks.get(name).imports) inOrder(imported, chunks, found, [...path, name]);
  return found.add(name);
}

/** An ES module as a statement that reads its imports from `$`, and puts its exports there. */
function asStatement({ code, fileName, dynamicImports }, rankOf) {
  if (dynamicImports.length > 0) throw new Error(`The worker cannot import ${dynamicImports[0]} on demand.`);
  const [imports, body, exports] = [new Map(), [], []];
  for (const node of parseAst(code).body) {
    if (node.type === "ImportDeclaration") {
      const names = node.specifiers.map(({ imported, local }) => `${imported.name}:${local.name}`);
      if (names.length > 0) imports.set(`{${names}}`, `$[${rankOf(node.source.value.slice(2))}]`);
    } else if (node.type.startsWith("Export")) {
      if (node.declaration || node.source)
        throw new Error(`${fileName} has an export that cannot be rewritten.`);
      exports.push(...node.specifiers.map(({ exported, local }) => `${exported.name}:${local.name}`));
    } else {
      body.push(code.slice(node.start, node.end));
    }
  }
  return `$[${rankOf(fileName)}]=((${[...imports.keys()]})=>{${body.join("")};return{${exports}}})(${[...imports.values()]});`;
}

/** The text of each module of `src/jobs/embedded/`, by its name. */
export async function bundleWorker(features) {
  const entries = entriesOf(features);
  const chunks = new Map((await bundle(entries)).map((chunk) => [chunk.fileName, chunk]));
  const needs = Object.keys(entries).map((part) => [part, [...inOrder(`${part}.js`, chunks)]]);
  const order = [...new Set(needs.flatMap(([, names]) => names))];
  const rankOf = (name) => order.indexOf(name);

  const modules = {};
  for (const [rank, name] of order.entries()) {
    const code = JSON.stringify(asStatement(chunks.get(name), rankOf));
    modules[`chunk-${rank}`] = `export const chunk = [${rank}, ${code} as string] as const;\n`;
  }
  const [[, core]] = needs;
  for (const [part, names] of needs) {
    const ranks = names.filter((name) => part === "core" || !core.includes(name)).map(rankOf);
    const imports = ranks.map(
      (rank) => `import { chunk as c${rank} } from "./chunk-${rank}.generated.js";\n`,
    );
    modules[`${part}-worker`] =
      `${imports.join("")}export const chunks = [${ranks.map((rank) => `c${rank}`)}];\n`;
  }
  modules.parts = [
    "type Part = { chunks: readonly (readonly [rank: number, code: string])[] };",
    "export const WORKER_PARTS: Readonly<Record<string, (() => Promise<Part>) | undefined>> = {",
    ...needs.map(([part]) => `  "${part}": () => import("./${part}-worker.generated.js"),`),
    "};\n",
  ].join("\n");
  return modules;
}
