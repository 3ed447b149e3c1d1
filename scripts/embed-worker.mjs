/**
 * Bundles the default worker as strings: one part for the core, one for each feature, and one for the kernels' twins. A page's
 * policy may forbid a worker to import anything, so `src/jobs/embedded-worker.ts` joins the parts that it needs into one script.
 */
import { resolve } from "node:path";
import { build, parseAst } from "vite";
import { markPure } from "./typescript-source.mjs";

const PART = "\0part:";
/** Characters. A shorter chunk is copied into each part that needs it, which costs less than a file of its own. */
const LEAST_SHARED = 2500;
const sourceFile = (path) => JSON.stringify(resolve("src", path));

/** The entry of each part, and the parts that are always loaded with it. It imports those, so that none of them is split. */
function partsOf(features) {
  const add = ({ name }, index = 0) =>
    `import { worker as w${index} } from ${sourceFile(`features/${name}/worker.ts`)}; $.kit.features.push(w${index});`;
  const core = [
    `import { serve } from ${sourceFile("jobs/serve.ts")}; $.serve = serve;`,
    ...features.filter(({ isOptional }) => !isOptional).map(add),
  ];
  const twins = `import { createTwinKernels } from ${sourceFile("kernels/twins.ts")}; $.kit.createTwinKernels = createTwinKernels;`;
  const hasPart = (needed) => features.some(({ name }) => name === needed);
  return new Map([
    ["core", { code: core.join("\n"), needs: [] }],
    ["twins", { code: twins, needs: ["core"] }],
    ...features
      .filter(({ isOptional }) => isOptional)
      .map((feature) => [
        feature.name,
        { code: add(feature), needs: ["core", ...feature.needs.filter(hasPart)] },
      ]),
  ]);
}

const entryOf = ({ code, needs }) => needs.map((name) => `import "${PART}${name}";`).join("") + code;

async function bundle(parts) {
  const { output } = await build({
    configFile: false,
    logLevel: "warn",
    publicDir: false,
    plugins: [
      {
        name: "worker-parts",
        enforce: "pre",
        resolveId: (id) => (id.startsWith(PART) ? { id, moduleSideEffects: true } : null),
        load: (id) => (id.startsWith(PART) ? entryOf(parts.get(id.slice(PART.length))) : null),
        transform: (source, id) => (id.endsWith(".ts") ? markPure(source) : null),
      },
    ],
    build: {
      write: false,
      target: "es2022",
      modulePreload: false,
      rolldownOptions: {
        input: Object.fromEntries(Array.from(parts.keys(), (name) => [name, PART + name])),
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
  const parts = partsOf(features);
  const chunks = new Map((await bundle(parts)).map((chunk) => [chunk.fileName, chunk]));
  const chunksOf = (part) => [...inOrder(`${part}.js`, chunks)];
  const order = [...new Set([...parts.keys()].flatMap(chunksOf))];
  const rankOf = (name) => order.indexOf(name);
  const ownChunks = Array.from(parts, ([part, { needs }]) => {
    const given = needs.flatMap(chunksOf);
    return [part, chunksOf(part).filter((name) => !given.includes(name))];
  });

  const modules = {};
  for (const [part, names] of ownChunks) {
    const [imports, items] = [[], []];
    for (const name of names) {
      const [rank, code] = [rankOf(name), asStatement(chunks.get(name), rankOf)];
      const chunk = `[${rank}, ${JSON.stringify(code)} as string] as const`;
      const isShared = ownChunks.filter(([, others]) => others.includes(name)).length > 1;
      if (!isShared || code.length < LEAST_SHARED) {
        items.push(chunk);
        continue;
      }
      modules[`shared-${rank}`] = `export const chunk = ${chunk};\n`;
      imports.push(`import { chunk as c${rank} } from "./shared-${rank}.generated.js";\n`);
      items.push(`c${rank}`);
    }
    modules[`${part}-worker`] = `${imports.join("")}export const chunks = [${items}];\n`;
  }
  modules.parts = [
    "type Part = { chunks: readonly (readonly [rank: number, code: string])[] };",
    "export const WORKER_PARTS: Readonly<Record<string, (() => Promise<Part>) | undefined>> = {",
    ...ownChunks.map(([part]) => `  "${part}": () => import("./${part}-worker.generated.js"),`),
    "};\n",
  ].join("\n");
  return modules;
}
