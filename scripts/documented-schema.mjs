/** Loads the valibot schema of a definition with the source's doc comments on it, which so cost the package no bytes. */
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { nodeResolve } from "@rollup/plugin-node-resolve";
import { rollup } from "rollup";
import ts from "typescript";

const ENTRY = resolve("src/world/definition.ts");
/** It copies, since one schema may stand under several keys. */
const PRELUDE = `const withComment = (value, comment) => (value?.kind === "schema" ? { ...value, comment } : value);`;

function commentOf(node) {
  return ts.getTextOfJSDocComment(node.jsDoc?.at(-1).comment)?.replace(/\s+/g, " ");
}

/** Turns each `key: value` that has a doc comment into `key: withComment(value, "…")`. */
function attachComments(context) {
  const { factory } = context;
  const visit = (original) => {
    const node = ts.visitEachChild(original, visit, context);
    const isEntry = ts.isPropertyAssignment(node) || ts.isShorthandPropertyAssignment(node);
    const comment = isEntry && commentOf(original);
    if (!comment) return node;
    const values = [node.initializer ?? node.name, factory.createStringLiteral(comment)];
    const call = factory.createCallExpression(factory.createIdentifier("withComment"), undefined, values);
    return factory.createPropertyAssignment(node.name, call);
  };
  return visit;
}

const documentedSource = {
  name: "documented-source",
  resolveId(name, importer) {
    if (!importer?.endsWith(".ts") || !name.startsWith(".")) return null;
    return resolve(dirname(importer), name.replace(/\.js$/, ".ts"));
  },
  transform(code, fileName) {
    if (!fileName.endsWith(".ts")) return null;
    const { outputText } = ts.transpileModule(code, {
      fileName,
      compilerOptions: { target: "es2022", module: "esnext", verbatimModuleSyntax: true },
      transformers: { before: [attachComments] },
    });
    return fileName === ENTRY ? `${outputText}\nexport default definitionSchema;` : outputText;
  },
};

/** The outermost keys have their comments on the public type. */
function commentsOfType(name) {
  const source = ts.createSourceFile(ENTRY, readFileSync(ENTRY, "utf8"), ts.ScriptTarget.Latest);
  const { members } = source.statements.find((statement) => statement.name?.text === name);
  return Object.fromEntries(members.map((member) => [member.name.text, commentOf(member)]));
}

/** An entry that has a doc comment has its text as `comment`. */
export async function loadDocumentedSchema() {
  const bundle = await rollup({ input: ENTRY, plugins: [documentedSource, nodeResolve()] });
  const { output } = await bundle.generate({ intro: PRELUDE });
  await bundle.close();
  const { default: schema } = await import(`data:text/javascript,${encodeURIComponent(output[0].code)}`);
  const comments = commentsOfType("WorldDefinition");
  for (const [key, entry] of Object.entries(schema.entries))
    schema.entries[key] = { comment: comments[key], ...entry };
  return schema;
}
