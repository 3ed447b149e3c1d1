/** Loads valibot schemas with the source's doc comments on them, which so cost the package no bytes. */
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { nodeResolve } from "@rollup/plugin-node-resolve";
import { rollup } from "rollup";
import ts from "typescript";

const DEFINITION = resolve("src/world/definition.ts");
const RESOLVER = resolve("src/io/resolve-definition.ts");
const EDIT = resolve("src/ground/edit.ts");

/**
 * Runs in the bundle. It copies, since one schema may stand under several keys. An operator's comment goes on its `op`,
 * so that it stays with the entries when another schema is made of them.
 */
function withComment(value, comment) {
  if (value?.kind !== "schema") return value;
  const op = value.entries?.op;
  return op ? { ...value, entries: { ...value.entries, op: { ...op, comment } } } : { ...value, comment };
}

function commentOf(node) {
  return ts.getTextOfJSDocComment(node.jsDoc?.at(-1).comment)?.replace(/\s+/g, " ");
}

/** The doc comment of the key or the constant that `node` is the value of, or its own as an item of a list. */
function commentOn(node) {
  const { parent } = node;
  if (parent?.initializer === node && ts.isPropertyAssignment(parent)) return commentOf(parent);
  if (!ts.isCallExpression(node)) return undefined;
  if (ts.isVariableDeclaration(parent)) return commentOf(parent.parent.parent);
  if (!ts.isArrayLiteralExpression(parent)) return undefined;
  return /\/\*\*(.*?)\*\//s
    .exec(node.getFullText().slice(0, node.getLeadingTriviaWidth()))?.[1]
    .replace(/\s[\s*]*/g, " ")
    .trim();
}

/** Turns each value that has a doc comment into `withComment(value, "…")`. */
function attachComments(context) {
  const { factory } = context;
  const wrap = (value, comment) =>
    factory.createCallExpression(factory.createIdentifier("withComment"), undefined, [
      value,
      factory.createStringLiteral(comment),
    ]);
  const visit = (original) => {
    const node = ts.visitEachChild(original, visit, context);
    const isShorthand = ts.isShorthandPropertyAssignment(node);
    const comment = isShorthand ? commentOf(original) : commentOn(original);
    if (!comment) return node;
    return isShorthand
      ? factory.createPropertyAssignment(node.name, wrap(node.name, comment))
      : wrap(node, comment);
  };
  return visit;
}

/** A rollup plugin. The module `entry` exports the value of `expression`. */
const documentedSource = (entry, expression) => ({
  name: "documented-source",
  resolveId(path, importer) {
    if (!importer?.endsWith(".ts") || !path.startsWith(".")) return null;
    return resolve(dirname(importer), path.replace(/\.js$/, ".ts"));
  },
  transform(code, fileName) {
    if (!fileName.endsWith(".ts")) return null;
    const { outputText } = ts.transpileModule(code, {
      fileName,
      compilerOptions: { target: "es2022", module: "esnext", verbatimModuleSyntax: true },
      transformers: { before: [attachComments] },
    });
    return fileName === entry ? `${outputText}\nexport default ${expression};` : outputText;
  },
});

/** The outermost keys have their comments on the public type. */
function commentsOfType(name) {
  const source = ts.createSourceFile(DEFINITION, readFileSync(DEFINITION, "utf8"), ts.ScriptTarget.Latest);
  const { members } = source.statements.find((statement) => statement.name?.text === name);
  return Object.fromEntries(members.map((member) => [member.name.text, commentOf(member)]));
}

/** An entry that has a doc comment has its text as `comment`. */
async function load(entry, expression) {
  const bundle = await rollup({
    input: entry,
    plugins: [documentedSource(entry, expression), nodeResolve()],
  });
  const { output } = await bundle.generate({ inlineDynamicImports: true, intro: String(withComment) });
  await bundle.close();
  return (await import(`data:text/javascript,${encodeURIComponent(output[0].code)}`)).default;
}

export function loadSchemas(list) {
  return load(list, "SCHEMAS");
}

export function loadEditSchema() {
  return load(EDIT, "editSchema");
}

export async function loadDefinitionSchema() {
  const schema = await load(RESOLVER, "wholeSchema()");
  const comments = commentsOfType("WorldDefinition");
  for (const [key, entry] of Object.entries(schema.entries))
    schema.entries[key] = { ...entry, comment: comments[key] };
  return schema;
}
