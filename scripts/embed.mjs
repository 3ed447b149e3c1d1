/** Compiles the SIMD kernels, embeds manifold-3d, lists the features and bundles the default worker, as modules that the source imports. Writes the JSON Schema. */
import { existsSync, readFileSync } from "node:fs";
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { CommonFlags, Node, NodeKind } from "assemblyscript";
import asc from "assemblyscript/asc";
import { transformWithOxc } from "vite";
import { createDefinitionSchema } from "./definition-schema.mjs";
import { embedGenerators } from "./embed-generators.mjs";
import { embedManifold } from "./embed-manifold.mjs";
import { bundleWorker, EMBEDDED } from "./embed-worker.mjs";

const TABLE = "src/world/feature-table.ts";
const NOTICE = "// Written by scripts/embed.mjs. Do not edit.\n";
/** Of 64 kB each: one for the kernels' tables, and room for the workspace's planes. */
const MEMORY_PAGES = "31";
/** Room for about 1,200 tiles of moving water. Pages that are never used cost nothing. */
const FLOW_PAGES = "512";
const KERNELS = ["noise", "gullies", "selection", "spline", "sites", "doubles", "surface", "march"];
/** Characters that a string need not escape, from the commonest in minified code to the rarest. */
const ALPHABET = "etrin,s.()ao =lhucf:d}{;mp0g#yv1[]w+&xb>?*-2SkM!|3z/A4E65OT_C8jPDI7RXFBZLNW9YGHqUV~JKQ^";

function writeModule(path, name, text) {
  return writeFile(path, `${NOTICE}export const ${name}: string = ${JSON.stringify(text)};\n`);
}

/**
 * Writes what `src/kernels/binary.ts` reads. Unlike base 64, a code for each byte lets gzip find the repeats. The commonest bytes get
 * the characters that are commonest in the code around them, for which gzip has the fewest bits.
 */
function encodeBinary(binary) {
  const codes = ["", "%", "@"].flatMap((prefix) => Array.from(ALPHABET, (character) => prefix + character));
  const counts = new Array(256).fill(0);
  for (const byte of binary) counts[byte]++;
  const ranked = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  return [...counts.keys(), ...binary].map((byte) => codes[ranked.indexOf(byte)]).join("");
}

async function compileKernels(names, pages) {
  let binary;
  const { error, stderr } = await asc.main(
    [
      names.map((name) => `src/kernels/${name}.as.ts`),
      [
        "--outFile",
        "kernels.wasm",
        "-O3",
        "--noAssert",
        "--enable",
        "simd",
        "--runtime",
        "stub",
        "--use",
        "abort=",
      ],
      ["--initialMemory", pages],
    ].flat(),
    { writeFile: (_name, contents) => void (binary = contents), transforms: [inlineEverything()] },
  );
  if (error) throw new Error(`The kernels did not compile:\n${stderr.toString()}`);
  return encodeBinary(binary);
}

/**
 * Inlines every function that is not exported: a call spills all vector registers. The `@inline` decorator would do
 * the same, but it is not TypeScript, and the formatter and the linter could not read the files.
 */
function inlineEverything() {
  return {
    afterParse(parser) {
      const statements = parser.sources
        .filter((source) => !source.isLibrary)
        .flatMap((source) => source.statements);
      for (const statement of statements) {
        if (statement.kind !== NodeKind.FunctionDeclaration || !statement.body) continue;
        if (statement.is(CommonFlags.Export)) continue;
        const name = Node.createIdentifierExpression("inline", statement.range);
        statement.decorators = [Node.createDecorator(name, null, statement.range)];
      }
    },
  };
}

/** Those that every stream has, and then those of the table in its order. */
async function findFeatures() {
  const { code } = await transformWithOxc(await readFile(TABLE, "utf8"), TABLE);
  const { FEATURES } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  const others = (await readdir("src/features")).filter((name) => !Object.hasOwn(FEATURES, name)).sort();
  return [...others, ...Object.keys(FEATURES)].map((name) => {
    const path = `src/features/${name}/worker.ts`;
    const hasWorker = existsSync(path);
    const hasJobs = hasWorker && /^ +jobs\b/m.test(readFileSync(path, "utf8"));
    return {
      name,
      isOptional: Object.hasOwn(FEATURES, name),
      needs: FEATURES[name]?.needs ?? [],
      hasWorker,
      hasJobs,
    };
  });
}

/** `ALL_FEATURES` in `features.generated.ts`, say, for what cannot wait for a feature to load. */
function writeList(title, file, features) {
  const imports = features.map(
    ({ name }, index) => `import { ${file} as f${index} } from "./${name}/${file}.js";\n`,
  );
  const list = `export const ALL_${title.toUpperCase()} = [${features.map((_, index) => `f${index}`)}] as const;\n`;
  return writeFile(`src/features/${title}.generated.ts`, NOTICE + imports.join("") + list);
}

async function embedWorker(features) {
  const modules = [...(await bundleWorker(features)), ...(await embedGenerators(NOTICE))];
  await rm(EMBEDDED, { recursive: true, force: true });
  for (const [path, text] of modules) {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, NOTICE + text);
  }
}

const features = await findFeatures();
const withWorkers = features.filter(({ hasWorker }) => hasWorker);
await writeModule("src/kernels/wasm.generated.ts", "WASM_TEXT", await compileKernels(KERNELS, MEMORY_PAGES));
await writeModule("src/kernels/flow.generated.ts", "FLOW_TEXT", await compileKernels(["flow"], FLOW_PAGES));
await writeModule(
  "src/kernels/mesh.generated.ts",
  "MESH_TEXT",
  await compileKernels(["facings", "warps"], "1"),
);
await writeFile("src/generators/booleans/manifold-3d.generated.ts", NOTICE + embedManifold());
await writeList(
  "features",
  "feature",
  features.filter(({ isOptional }) => isOptional),
);
await writeList("workers", "worker", withWorkers);
await writeList(
  "jobs",
  "worker",
  features.filter(({ hasJobs }) => hasJobs),
);
await embedWorker(withWorkers);
await writeFile("definition.schema.json", `${JSON.stringify(await createDefinitionSchema(), null, 2)}\n`);
