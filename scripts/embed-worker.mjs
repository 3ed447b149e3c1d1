/**
 * Bundles the default worker as strings: one part for the core, one for each feature, and one for the kernels' twins. A page's
 * policy may forbid a worker to import anything, so `src/jobs/embedded-worker.ts` joins the parts that it needs into one script.
 */
import { SourceMap } from "node:module";
import { relative, resolve, sep } from "node:path";
import { build, parseAst } from "vite";
import { markPure } from "./typescript-source.mjs";
import { copyOf } from "./worker-copies.mjs";

const PART = "\0part:";
export const EMBEDDED = "src/jobs/embedded";
/** Characters. A shorter chunk is copied into each part that needs it, which costs less than a file of its own. */
const LEAST_SHARED = 1200;
/** Characters. A shorter part comes with its feature. */
const LEAST_PART = 2500;
/** Characters. A shorter copy of a module saves less than its import costs. */
const LEAST_COPY = 100;
/** Parts. Code of the core that so many of them need is needed by most worlds, so its copy comes with the core. */
const COMMON = 3;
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

const entryOf = (code, needs) => needs.map((name) => `import "${PART}${name}";`).join("") + code;

/** `entries` has the code of each by its name. */
async function bundle(entries, options = {}) {
  const { output } = await build({
    configFile: false,
    logLevel: "warn",
    publicDir: false,
    plugins: [
      {
        name: "worker-parts",
        enforce: "pre",
        resolveId: (id) => (id.startsWith(PART) ? { id, moduleSideEffects: true } : null),
        load: (id) => (id.startsWith(PART) ? entries.get(id.slice(PART.length)) : null),
        transform: (source, id) => (id.endsWith(".ts") ? { code: markPure(source), map: null } : null),
      },
    ],
    build: {
      write: false,
      target: "es2022",
      modulePreload: false,
      sourcemap: "hidden",
      rolldownOptions: {
        input: Object.fromEntries(Array.from(entries.keys(), (name) => [name, PART + name])),
        treeshake: { moduleSideEffects: false },
        output: {
          topLevelVar: false,
          entryFileNames: "[name].js",
          chunkFileNames: "shared-[name].js",
          sourcemapPathTransform: (path, map) => resolve(map, "..", path),
        },
        ...options,
      },
    },
  });
  return new Map(output.filter(({ type }) => type === "chunk").map((chunk) => [chunk.fileName, chunk]));
}

/** By the name of a part, the source files that the main thread has loaded when it asks for that part. */
async function findLoadedFiles(parts) {
  const use = (name, path) => `import { ${name} } from ${sourceFile(path)}; $.push(${name});`;
  const codeOf = (name) => {
    if (name === "core") return use("World", "world/world.ts") + use("Streamer", "streamer.ts");
    return name === "twins" ? "" : use("feature", `features/${name}/feature.ts`);
  };
  const entries = new Map(Array.from(parts, ([name, { needs }]) => [name, entryOf(codeOf(name), needs)]));
  const chunks = await bundle(entries, {
    external: /embedded\/|^[a-z-]+$/,
    checks: { ineffectiveDynamicImport: false },
  });
  const filesOf = (name) => {
    const loaded = new Set([`${name}.js`]);
    for (const file of loaded) chunks.get(file)?.imports.forEach((imported) => loaded.add(imported));
    return new Set([...loaded].flatMap((file) => chunks.get(file)?.moduleIds.map((id) => resolve(id)) ?? []));
  };
  return new Map(Array.from(parts.keys(), (name) => [name, filesOf(name)]));
}

/** A chunk and all that it imports, each after its own imports. */
function inOrder(name, chunks, found = new Set(), path = []) {
  if (path.includes(name)) throw new Error(`The worker's chunks import each other: ${path.join(", ")}.`);
  for (const imported of chunks.get(name).imports) inOrder(imported, chunks, found, [...path, name]);
  return found.add(name);
}

/** The function expressions in a node that lie in no other function. */
function functionsIn(node) {
  if (typeof node !== "object" || node === null || /^(Arrow|Class|FunctionDecl)/.test(node.type)) return [];
  return node.type === "FunctionExpression" ? [node] : Object.values(node).flatMap(functionsIn);
}

/** Cuts a statement where its source file may change: the minifier joins declarations, and moves a function to its only use. */
function piecesOf(statement, code, sourceMap) {
  const fileAt = (offset) => {
    const lines = code.slice(0, offset).split("\n");
    return sourceMap.findEntry(lines.length - 1, lines.at(-1).length).originalSource;
  };
  const cuts = (statement.declarations ?? [statement]).flatMap((node, index) => {
    const file = fileAt((node.id ?? node).start);
    const moved = functionsIn(node).flatMap(({ start, end, body }) => [
      { start, file: fileAt(body.start) },
      { start: end, file },
    ]);
    return [{ start: (index === 0 ? statement : node).start, file }, ...moved];
  });
  return cuts.map(({ start, file }, index) => ({
    file,
    text: code.slice(start, cuts[index + 1]?.start ?? statement.end),
  }));
}

/**
 * An ES module as a statement that reads its imports from `$`, and puts its exports there. It comes in pieces of text, each with
 * the source file that it was made from, if any.
 */
function asStatement({ code, map, fileName, dynamicImports }, rankOf) {
  if (dynamicImports.length > 0) throw new Error(`The worker cannot import ${dynamicImports[0]} on demand.`);
  const [imports, body, exports] = [new Map(), [], []];
  const sourceMap = new SourceMap(map ?? { sources: [], mappings: "" });
  for (const node of parseAst(code).body) {
    if (node.type === "ImportDeclaration") {
      const names = node.specifiers.map(({ imported, local }) => `${imported.name}:${local.name}`);
      if (names.length > 0) imports.set(`{${names}}`, `$[${rankOf(node.source.value.slice(2))}]`);
    } else if (node.type.startsWith("Export")) {
      if (node.declaration || node.source)
        throw new Error(`${fileName} has an export that cannot be rewritten.`);
      exports.push(...node.specifiers.map(({ exported, local }) => `${exported.name}:${local.name}`));
    } else {
      body.push(...piecesOf(node, code, sourceMap));
    }
  }
  return [
    { text: `$[${rankOf(fileName)}]=((${[...imports.keys()]})=>{` },
    ...body,
    { text: `;return{${exports}}})(${[...imports.values()]});` },
  ];
}

/** Joins neighbours that are of the same file, or of none. A piece keeps its file only if `keepsFile` says so. */
function joinPieces(pieces, keepsFile) {
  const joined = [];
  for (const piece of pieces) {
    const file = keepsFile(piece) ? piece.file : undefined;
    if (joined.length > 0 && joined.at(-1).file === file) joined.at(-1).text += piece.text;
    else joined.push({ file, text: piece.text });
  }
  return joined;
}

/** Adds the pieces that have a file to the modules of copies. Returns the code of the chunk, and how much text is left in it. */
function writeChunk(rank, pieces, modules) {
  const imports = [];
  const texts = pieces.map(({ file, text }, index) => {
    if (!file) return JSON.stringify(text);
    const [name, copy] = [`WORKER_TEXT_${rank}_${index}`, copyOf(file)];
    modules.set(copy, `${modules.get(copy) ?? ""}export const ${name} = ${JSON.stringify(text)};\n`);
    const path = relative(EMBEDDED, copy).replaceAll(sep, "/").replace(/\.ts$/, ".js");
    imports.push(`import { ${name} } from "./${path}";\n`);
    return name;
  });
  const length = pieces.reduce((sum, { file, text }) => sum + (file ? 0 : text.length), 0);
  return { imports: imports.join(""), value: `[${rank}, [${texts}] as readonly string[]] as const`, length };
}

/** The text of each module of `EMBEDDED`, by its path. */
export async function bundleWorker(features) {
  const parts = partsOf(features);
  const [chunks, loadedFiles] = await Promise.all([
    bundle(new Map(Array.from(parts, ([name, { code, needs }]) => [name, entryOf(code, needs)]))),
    findLoadedFiles(parts),
  ]);
  const chunksOf = (part) => [...inOrder(`${part}.js`, chunks)];
  const order = [...new Set([...parts.keys()].flatMap(chunksOf))];
  const rankOf = (name) => order.indexOf(name);
  const partsWith = (name) =>
    [...parts]
      .filter(([part, { needs }]) => chunksOf(part).includes(name) && !needs.flatMap(chunksOf).includes(name))
      .map(([part]) => part);
  // A file that is loaded before would bring its copy to worlds that have no use for it.
  const comesWith = (part, file) =>
    loadedFiles.get(part).has(file) && !parts.get(part).needs.some((need) => loadedFiles.get(need).has(file));

  const modules = new Map();
  const write = (name, text) => modules.set(resolve(EMBEDDED, `${name}.generated.ts`), text);
  const written = order.map((name, rank) => {
    const owners = partsWith(name);
    const isLoaded = ({ file }) =>
      (owners.length >= COMMON && comesWith("core", file)) || owners.every((part) => comesWith(part, file));
    const copies = joinPieces(asStatement(chunks.get(name), rankOf), isLoaded);
    const chunk = writeChunk(
      rank,
      joinPieces(copies, ({ text }) => text.length >= LEAST_COPY),
      modules,
    );
    if (owners.length === 1 || chunk.length < LEAST_SHARED) return { ...chunk, owners };
    write(`shared-${rank}`, `${chunk.imports}export const chunk = ${chunk.value};\n`);
    const imports = `import { chunk as c${rank} } from "./shared-${rank}.generated.js";\n`;
    return { ...chunk, owners, imports, value: `c${rank}` };
  });

  for (const part of parts.keys()) {
    const own = written.filter(({ owners }) => owners.includes(part));
    const imports = own.map(({ imports }) => imports).join("");
    write(`${part}-worker`, `${imports}export const chunks = [${own.map(({ value }) => value)}];\n`);
    const path = `"./${part}-worker.generated.js"`;
    write(
      part,
      own.reduce((sum, { length }) => sum + length, 0) < LEAST_PART
        ? `import { chunks } from ${path};\nexport const loadWorkerPart = () => Promise.resolve({ chunks });\n`
        : `export const loadWorkerPart = () => import(${path});\n`,
    );
  }
  return modules;
}
