/**
 * A rollup plugin that makes the bundled declarations readable. A definition's types are inferred from valibot schemas,
 * whose declarations run to 17,000 lines and would tie the public types to valibot's. Here they are written out instead.
 */
import { readFileSync } from "node:fs";
import ts from "typescript";

const INFERRED = /\bv\.Infer(Input|Output)</;
const INDENT = "    ";

const parse = (name, text) => ts.createSourceFile(name, text, ts.ScriptTarget.Latest, true);
const sortKeyOf = (type) => (type === "undefined" ? "" : type.replace(/\/\*\*.*\*\/\s*/g, ""));

/** Writes the exported types that `entries` reach and that are inferred from a schema. */
class TypeWriter {
  /** By name. */
  aliases = new Map();
  #checker;
  #shapes = new Map();

  constructor(entries, tsconfig) {
    const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
    const program = ts.createProgram(
      entries,
      ts.getParsedCommandLineOfConfigFile(tsconfig, {}, host).options,
    );
    this.#checker = program.getTypeChecker();
    for (const file of program.getSourceFiles().filter(({ isDeclarationFile }) => !isDeclarationFile)) {
      for (const { name, type, modifiers } of file.statements.filter(ts.isTypeAliasDeclaration)) {
        const side = INFERRED.exec(type.getText())?.[1];
        if (!side || !modifiers) continue;
        if (this.aliases.has(name.text)) throw new Error(`Two inferred types are named ${name.text}.`);
        this.aliases.set(name.text, { side, type: this.#checker.getTypeAtLocation(name) });
      }
    }
  }

  write(name) {
    const { side, type } = this.aliases.get(name);
    const writePart = (part) => this.#nameOf(part, side) ?? this.#spell(part, writePart);
    return this.#spell(type, writePart);
  }

  /** The same text for types that are the same. */
  #shapeOf = (type) => {
    if (!this.#shapes.has(type)) this.#shapes.set(type, this.#spell(type, this.#shapeOf));
    return this.#shapes.get(type);
  };

  #nameOf(type, side) {
    const shape = this.#shapeOf(type);
    return [...this.aliases].find(
      ([, alias]) => alias.side === side && this.#shapeOf(alias.type) === shape,
    )?.[0];
  }

  /** One level of a type. `writePart` writes those in it. */
  #spell(type, writePart) {
    const checker = this.#checker;
    const named = [type.aliasSymbol, type.symbol].find(
      (symbol) =>
        symbol?.flags & (ts.SymbolFlags.Interface | ts.SymbolFlags.TypeAlias) &&
        !symbol.declarations[0].getSourceFile().isDeclarationFile &&
        !this.aliases.has(symbol.name),
    );
    if (named) return named.name;
    if (type.isUnion()) {
      // The compiler's own order changes with unrelated code, and the reference would change with it.
      const options = new Set(type.types.map(writePart));
      if (options.has("false") && options.delete("true")) options.add("boolean").delete("false");
      return [...options].sort((a, b) => (sortKeyOf(a) < sortKeyOf(b) ? -1 : 1)).join(" | ");
    }
    if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) return checker.typeToString(type);
    const readonly = type.target?.readonly || type.symbol?.name === "ReadonlyArray" ? "readonly " : "";
    if (checker.isTupleType(type))
      return `${readonly}[${checker.getTypeArguments(type).map(writePart).join(", ")}]`;
    if (checker.isArrayType(type)) {
      const [item] = checker.getTypeArguments(type);
      const text = writePart(item);
      const needsBrackets = text.startsWith("readonly ") || (item.isUnion() && !/^\w+$/.test(text));
      return `${readonly}${needsBrackets ? `(${text})` : text}[]`;
    }
    const value = type.getStringIndexType();
    if (value) return `Record<string, ${writePart(value)}>`;
    // The key that tells the kinds of a union apart comes first.
    const rank = (property) => (checker.getTypeOfSymbol(property).isStringLiteral() ? 0 : 1);
    const properties = type.getProperties().toSorted((a, b) => rank(a) - rank(b));
    const lines = properties.map((property) => this.#spellProperty(property, writePart));
    return `{\n${lines.join("\n").replace(/^/gm, INDENT)}\n}`;
  }

  #spellProperty(property, writePart) {
    const checker = this.#checker;
    const isOptional = property.flags & ts.SymbolFlags.Optional;
    const written = writePart(checker.getTypeOfSymbol(property));
    const text = isOptional ? written.replace(/^undefined \| /, "") : written;
    const comment = ts.displayPartsToString(property.getDocumentationComment(checker)).replace(/\s+/g, " ");
    return `${comment && `/** ${comment} */\n`}${property.name}${isOptional ? "?" : ""}: ${text};`;
  }
}

function namesDeclaredBy(statement) {
  if (ts.isImportDeclaration(statement)) {
    const bindings = statement.importClause?.namedBindings;
    return (bindings?.elements ?? (bindings ? [bindings] : [])).map(({ name }) => name.text);
  }
  const declarations = statement.declarationList?.declarations ?? [statement];
  return declarations.flatMap(({ name }) => name?.text ?? []);
}

function namesUsedBy(node, names = []) {
  if (ts.isIdentifier(node) && (node.parent.name !== node || ts.isExportSpecifier(node.parent)))
    names.push(node.text);
  ts.forEachChild(node, (child) => void namesUsedBy(child, names));
  return names;
}

/** Leaves only the exports, and what they need. */
function prune(fileName, code) {
  const { statements } = parse(fileName, code);
  const kept = new Set(statements.filter(ts.isExportDeclaration));
  for (const statement of kept) {
    const used = new Set(namesUsedBy(statement));
    for (const other of statements)
      if (namesDeclaredBy(other).some((name) => used.has(name))) kept.add(other);
  }
  const texts = statements
    .filter((statement) => kept.has(statement))
    .map((statement) => statement.getFullText());
  return `${texts.join("").trim()}\n`;
}

/** The bundle has only the aliases that the source's declarations name, so the others are added. */
function withPlainTypes(fileName, code, writer) {
  const { statements } = parse(fileName, code);
  const declared = new Set(statements.flatMap(namesDeclaredBy));
  const missing = [...writer.aliases.keys()].filter((name) => !declared.has(name));
  const texts = statements.map((statement) => {
    const text = statement.getFullText();
    if (!ts.isTypeAliasDeclaration(statement) || !writer.aliases.has(statement.name.text)) return text;
    return text.replace(statement.type.getText(), () => writer.write(statement.name.text));
  });
  const added = missing.map((name) => `\n\ntype ${name} = ${writer.write(name)};`);
  return [...texts, ...added].join("");
}

/**
 * A module that is exported as a whole is bundled as a namespace of aliases, without comments. This writes it as the object that it
 * is to a caller. Its own comment is the one above `export { name }` in a source.
 */
function withModulesAsObjects(fileName, code, paths) {
  const { statements } = parse(fileName, code);
  const sources = paths.map((path) => readFileSync(path, "utf8")).join("\n");
  const constantOf = (name) => {
    const statement = statements.find((other) => namesDeclaredBy(other).includes(name));
    const [{ type }] = statement.declarationList.declarations;
    return ts.isTypeQueryNode(type) ? constantOf(type.exprName.text) : { statement, type };
  };
  const writeMember = ({ name, statement, type }) =>
    `${INDENT}${statement.jsDoc.at(-1).getText()}\n${INDENT}readonly ${name}: ${type.getText()};\n`;
  return statements.filter(ts.isModuleDeclaration).reduce((text, namespace) => {
    const members = namespace.body.statements[0].exportClause.elements
      .map(({ name, propertyName = name }) => ({ name: name.text, ...constantOf(propertyName.text) }))
      .sort((a, b) => a.statement.pos - b.statement.pos);
    const name = namespace.name.text;
    const [, comment] = new RegExp(`(/\\*\\*.*\\*/)\\r?\\nexport \\{ ${name} \\}`).exec(sources);
    const object = `${comment}\ndeclare const ${name}: {\n${members.map(writeMember).join("")}};`;
    return text.replace(namespace.getText(), () => object);
  }, code);
}

/** In a bundle, the comment that heads a file would pass for that of its first declaration. */
function withoutHeadings(code, paths) {
  const headings = paths.flatMap(
    (path) => /^\/\*\*(?:(?!\*\/).)*\*\/\n(?=\n|import )/s.exec(readFileSync(path, "utf8")) ?? [],
  );
  return headings.reduce((text, heading) => text.replace(heading, ""), code).replace(/\n{3,}/g, "\n\n");
}

export function plainDeclarations({ entries, tsconfig }) {
  return {
    name: "plain-declarations",
    generateBundle(_, bundle) {
      const writer = new TypeWriter(entries, tsconfig);
      for (const chunk of Object.values(bundle)) {
        const { fileName, code, moduleIds } = chunk;
        const plain = INFERRED.test(code) ? withPlainTypes(fileName, code, writer) : code;
        const sources = moduleIds.map((id) => id.replace(/\.d\.ts$/, ".ts"));
        chunk.code = prune(
          fileName,
          withoutHeadings(withModulesAsObjects(fileName, plain, sources), sources),
        );
        if (chunk.code.includes("valibot'")) this.error(`${fileName} still needs valibot's types.`);
      }
    },
  };
}
