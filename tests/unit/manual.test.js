/** The manual's snippets and links, held against the built package and the repository. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import ts from "typescript";
import { describe, expect, it } from "vitest";
import { readDeclarations, readManifest } from "../../scripts/reference/declarations.mjs";
import { parseDefinition } from "../../src/io/parse-definition.ts";
import { linksOf, readPages } from "../support/markdown.js";

const pages = readPages();
const declarations = readDeclarations();
const blocksIn = (...languages) =>
  pages.flatMap(({ blocks }) => blocks).filter(({ language }) => languages.includes(language));

const COMPILER_OPTIONS = {
  strict: true,
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  moduleDetection: ts.ModuleDetectionKind.Force,
  types: ["node", "vite/client"],
  allowJs: true,
  checkJs: true,
  noEmit: true,
};

/**
 * Each block is a module that exists only in memory. One that starts with a comment such as `// operators.ts` has that
 * name among its page's. One that imports nothing from the package gets all that it names.
 */
function moduleOf(block, exported) {
  const { path, line, language, text } = block;
  const name = /^\/\/ ([\w-]+\.[jt]s)\b/.exec(text)?.[1] ?? `${line}.${language}`;
  const words = new Set(text.includes('from "babylon-worldstream') ? [] : text.match(/\w+/g));
  const imports = `import { ${exported.filter((one) => words.has(one))} } from "babylon-worldstream";`;
  return [resolve(`${path}.snippets`, name).replaceAll("\\", "/"), { ...block, text: `${imports}\n${text}` }];
}

function typeErrorsOf(blocks) {
  const exported = declarations
    .filter(({ entries }) => entries.includes("babylon-worldstream"))
    .map(({ name }) => name);
  const modules = new Map(blocks.map((block) => moduleOf(block, exported)));
  expect(modules.size, "Two blocks of a page have one file name.").toBe(blocks.length);

  const host = ts.createCompilerHost(COMPILER_OPTIONS);
  host.jsDocParsingMode = ts.JSDocParsingMode.ParseForTypeErrors;
  host.readFile = (file) => modules.get(file)?.text ?? ts.sys.readFile(file);
  host.fileExists = (file) => modules.has(file) || ts.sys.fileExists(file);
  host.directoryExists = (folder) => folder.endsWith(".snippets") || ts.sys.directoryExists(folder);
  const roots = [...modules.keys(), "tests/support/snippet-context.d.ts"];
  const program = ts.createProgram(roots, COMPILER_OPTIONS, host);

  const faults = roots
    .map((root) => program.getSourceFile(root))
    .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]);
  return [...program.getOptionsDiagnostics(), ...faults].map(({ file, start, messageText }) => {
    const { path = file?.fileName, line = 1 } = modules.get(file?.fileName) ?? {};
    const offset = file?.getLineAndCharacterOfPosition(start).line ?? 0;
    return `${path}:${line + offset}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`;
  });
}

describe("the manual", () => {
  it("has only snippets that compile against the built package", () => {
    const blocks = blocksIn("ts", "js");
    const text = 'world.edit({ op: "dig", center: camera.position, radius: "3" });';
    const faulty = { path: "a-faulty-page.md", line: 7, language: "ts", text };
    expect(blocks.length).toBeGreaterThan(40);
    expect(typeErrorsOf([...blocks, faulty])).toEqual([expect.stringMatching(/^a-faulty-page.md:8: /)]);
  });

  it("has only JSON that is a definition, or some keys of one", () => {
    const blocks = blocksIn("json");
    expect(blocks.length).toBeGreaterThan(10);
    for (const { path, line, text } of blocks) {
      const definition = text.startsWith("{")
        ? JSON.parse(text)
        : { seed: 1, terrain: [], ...JSON.parse(`{${text}}`) };
      expect(() => parseDefinition(JSON.stringify(definition)), `${path}:${line}`).not.toThrow();
    }
  });

  it("labels its blocks so that none of them escapes those checks by a slip", () => {
    // The install tests run the blocks of HTML and JSX, and a declaration is printed from the package's own.
    const known = ["ts", "js", "json", "sh", "text", "html", "jsx", "ts declaration"];
    const strays = pages.flatMap(({ blocks }) => blocks).filter(({ language }) => !known.includes(language));
    expect(strays).toEqual([]);
  });

  it("names only npm scripts that exist", () => {
    const texts = pages.map(({ path }) => readFileSync(path, "utf8"));
    const named = texts.flatMap((text) => text.match(/(?<=npm run )[\w:-]*\w/g) ?? []);
    expect(named).toContain("docs");
    expect(named.filter((name) => !(name in readManifest().scripts))).toEqual([]);
  });

  it("installs the file that `npm pack` writes, since the name is on no registry", () => {
    const { name, version } = readManifest();
    const words = blocksIn("sh").flatMap(({ text }) => text.match(/(?<=npm install ).*/g) ?? []);
    const ours = words.flatMap((line) => line.split(" ")).filter((word) => word.includes(name));
    expect(ours.length).toBeGreaterThan(1);
    expect(
      ours.filter((word) => !word.endsWith(`/${name}-${version}.tgz`) && !word.startsWith("git+")),
    ).toEqual([]);
  });

  it("links only to files and headings that exist, and to every page", () => {
    const links = pages.flatMap(linksOf);
    const isBroken = ({ target, anchor }) =>
      !existsSync(target) || (anchor && !pages.find(({ path }) => path === target)?.anchors.includes(anchor));
    expect(links.filter(isBroken).map(({ path, link }) => `${path}: ${link}`)).toEqual([]);

    const isOrphan = (page) => !links.some(({ path, target }) => target === page && path !== page);
    expect(
      pages.map(({ path }) => path).filter((path) => path.startsWith("docs/") && isOrphan(path)),
    ).toEqual([]);
  });
});

describe("the troubleshooting page", () => {
  /** The code spans in the first column of a section's table. */
  function quotedUnder(heading) {
    const sections = readFileSync("docs/troubleshooting.md", "utf8").split("\n## ");
    const rows = sections
      .find((text) => text.startsWith(heading))
      .match(/^\|[^|]*/gm)
      .slice(2);
    return rows.flatMap((cell) => [...cell.matchAll(/`(.*?)`/g)].map(([, text]) => text));
  }

  it("has every error code", () => {
    const codes = declarations
      .find(({ name }) => name === "WorldErrorCode")
      .text.match(/(?<=")[a-z-]+(?=")/g);
    expect(quotedUnder("Error codes").sort()).toEqual(codes.sort());
  });

  it("quotes only warnings that the package has", () => {
    const files = readdirSync("dist", { recursive: true }).filter((name) => name.endsWith(".js"));
    const built = files.map((name) => readFileSync(`dist/${name}`, "utf8")).join("");
    const quotes = quotedUnder("Warnings");
    expect(quotes.length).toBeGreaterThan(5);
    expect(quotes.filter((quote) => !built.includes(quote))).toEqual([]);
  });
});
