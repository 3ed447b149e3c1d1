/** The built declarations, as a game's compiler sees them. */
import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import ts from "typescript";
import { afterAll, expect, it } from "vitest";

const GAME = resolve("game.ts");
const { options } = ts.convertCompilerOptionsFromJson(
  JSON.parse(readFileSync("tsconfig.json")).compilerOptions,
  ".",
);

const parsed = new Map();
afterAll(() => parsed.clear());

function compile(code) {
  const host = ts.createCompilerHost(options);
  const { readFile, getSourceFile } = host;
  host.readFile = (name) => (resolve(name) === GAME ? code : readFile(name));
  host.getSourceFile = (name, ...rest) => {
    if (resolve(name) === GAME || !parsed.has(name)) parsed.set(name, getSourceFile(name, ...rest));
    return parsed.get(name);
  };
  host.jsDocParsingMode = ts.JSDocParsingMode.ParseForTypeErrors;
  return ts.createProgram([GAME], { ...options, skipLibCheck: false }, host);
}

const faultsIn = (program, path) =>
  program
    .getSemanticDiagnostics(program.getSourceFile(resolve(path)))
    .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n"));

it("needs the types of no package but Babylon", () => {
  const files = readdirSync("dist", { recursive: true }).filter((name) => name.endsWith(".d.ts"));
  const imports = files.flatMap(
    (name) => ts.preProcessFile(readFileSync(`dist/${name}`, "utf8")).importedFiles,
  );
  const packages = imports
    .map(({ fileName }) => fileName.split("/")[0])
    .filter((name) => !name.startsWith("."));
  expect([...new Set(packages)]).toEqual(["@babylonjs"]);
});

it("gives a definition the very keys and values that its schema takes and returns", () => {
  const program = compile(`
    import type * as Built from "./dist/core.js";
    import type * as Source from "./src/world/definition.js";
    type Full<T> = { [Key in keyof T]-?: Full<T[Key]> };
    type Both<Given, Resolved> = [Given, Resolved, Full<Given>, Full<Resolved>];
    type Written = Both<Built.WorldDefinition, Built.ResolvedDefinition>;
    type Inferred = Both<Source.WorldDefinition, Source.ResolvedDefinition>;
    export const there = (types: Written): Inferred => types;
    export const back = (types: Inferred): Written => types;
    // @ts-expect-error A layer cannot ask for the slope.
    export const mask: Built.LayerMask = { by: "slope", from: 0, to: 1 };
  `);
  expect(faultsIn(program, "dist/core.d.ts")).toEqual([]);
  expect(faultsIn(program, GAME)).toEqual([]);
}, 120_000);

it.each(["core", "worker"])(
  "declares as values just what dist/%s.js exports",
  async (entry) => {
    const program = compile(`export * as entry from "./dist/${entry}.js";`);
    const checker = program.getTypeChecker();
    const [namespace] = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(GAME)));
    const declared = checker
      .getTypeOfSymbol(namespace)
      .getProperties()
      .map(({ name }) => name);
    expect(declared.sort()).toEqual(Object.keys(await import(resolve(`dist/${entry}.js`))).sort());
  },
  120_000,
);
