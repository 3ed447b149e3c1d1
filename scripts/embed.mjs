/** Compiles the SIMD kernels and bundles the default worker into modules that the source imports, and writes the JSON Schema. */
import { writeFile } from "node:fs/promises";
import { nodeResolve } from "@rollup/plugin-node-resolve";
import terser from "@rollup/plugin-terser";
import typescript from "@rollup/plugin-typescript";
import { CommonFlags, Node, NodeKind } from "assemblyscript";
import asc from "assemblyscript/asc";
import { rollup } from "rollup";
import { createDefinitionSchema } from "./definition-schema.mjs";

const NOTICE = "// Written by scripts/embed.mjs. Do not edit.\n";
/** Of 64 kB each: one for the kernels' tables, and room for the workspace's planes. */
const MEMORY_PAGES = "31";

function writeModule(path, name, text) {
  return writeFile(path, `${NOTICE}export const ${name}: string = ${JSON.stringify(text)};\n`);
}

async function compileKernels() {
  let binary;
  const { error, stderr } = await asc.main(
    [
      ["noise", "gullies", "selection", "spline", "sites", "doubles", "surface", "march"].map(
        (name) => `src/kernels/${name}.as.ts`,
      ),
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
      ["--initialMemory", MEMORY_PAGES],
    ].flat(),
    { writeFile: (_name, contents) => void (binary = contents), transforms: [inlineEverything()] },
  );
  if (error) throw new Error(`The kernels did not compile:\n${stderr.toString()}`);
  await writeModule("src/kernels/wasm.generated.ts", "WASM_BASE64", Buffer.from(binary).toString("base64"));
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

async function bundleWorker() {
  const bundle = await rollup({
    input: "src/jobs/embedded-worker.ts",
    plugins: [
      nodeResolve(),
      typescript({ tsconfig: "src/tsconfig.json", filterRoot: ".", noEmit: false, noCheck: true }),
      terser(),
    ],
  });
  const { output } = await bundle.generate({ format: "iife" });
  await bundle.close();
  await writeModule("src/jobs/worker-source.generated.ts", "WORKER_SOURCE", output[0].code);
}

await compileKernels();
await bundleWorker();
await writeFile("definition.schema.json", `${JSON.stringify(await createDefinitionSchema(), null, 2)}\n`);
