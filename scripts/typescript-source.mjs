/** Rollup plugins for this package's TypeScript. They strip types one file at a time: `npm run typecheck` checks them. */
import { dirname, resolve, sep } from "node:path";
import { parseAst, transformWithOxc } from "vite";

export const typescriptSource = () => ({
  name: "typescript-source",
  resolveId(path, importer) {
    if (!importer?.endsWith(".ts") || !path.startsWith(".")) return null;
    return resolve(dirname(importer), path.replace(/\.js$/, ".ts"));
  },
  async transform(source, id) {
    if (!id.endsWith(".ts")) return null;
    const isShading = id.includes(`${sep}plugin${sep}`) && source.includes("`");
    const { code, map } = await transformWithOxc(markPure(isShading ? trimShaders(source) : source), id, {
      target: "es2022",
      sourcemap: true,
    });
    return { code, map: { ...map, sourcesContent: [source] } };
  },
});

/** Whether a bundler would suspect side effects in an expression. */
function looksImpure(node) {
  if (typeof node !== "object" || node === null || /Function|Class/.test(node.type)) return false;
  if (/^(CallExpression|NewExpression|MemberExpression|SpreadElement)$/.test(node.type)) return true;
  return Object.values(node).some(looksImpure);
}

/** Sums and products are left alone, so that they can be folded into constants. */
const isBuilt = ({ type, expression }) =>
  type.startsWith("TS") ? isBuilt(expression) : /^(Call|New|Object|Array)Expression$/.test(type);

/**
 * Importing has no side effects, but a bundler cannot see that. This marks a module's constants as pure, so that a schema
 * beside its code is dropped where nothing reads it. Lines keep their numbers.
 */
export function markPure(source) {
  const values = parseAst(source, { lang: "ts" })
    .body.flatMap((statement) => (statement.declaration ?? statement).declarations ?? [])
    .flatMap(({ init }) => (init && isBuilt(init) && looksImpure(init) ? init : []));
  return values.reduceRight(
    (text, { start, end }) =>
      `${text.slice(0, start)}/* @__PURE__ */ (() => (${text.slice(start, end)}))()${text.slice(end)}`,
    source,
  );
}

function* templatePartsIn(node) {
  if (typeof node !== "object" || node === null) return;
  if (node.type === "TemplateElement") yield node;
  else for (const child of Object.values(node)) yield* templatePartsIn(child);
}

/** In the plugin, a template of several lines is shader code. This takes out its indents, its lines of comment and the spaces around its arithmetic, and keeps the line breaks. */
function trimShaders(source) {
  const parts = [...templatePartsIn(parseAst(source, { lang: "ts" }))].sort((a, b) => a.start - b.start);
  return parts.reduceRight((text, { start, end }) => {
    if (!text.slice(start, end).includes("\n")) return text;
    const trimmed = text
      .slice(start, end)
      .replace(/\n *(\/\/ [^\n]*(?=\n))?/g, "\n")
      .replace(/ ([*/+-]=?) (?![-+*])/g, "$1");
    return text.slice(0, start) + trimmed + text.slice(end);
  }, source);
}
