/** Reads all that the entries' built declarations reach, as plain data. */
import { readdirSync, readFileSync } from "node:fs";
import ts from "typescript";

/** Their meaning is that of the type that they are in. */
const COORDINATES = /^([xyzw]|(min|max)[XZ])$/;

const UNNAMED_MEMBERS = ["__constructor", "__new", "__call", "__index"];

const printer = ts.createPrinter({ removeComments: true });
const print = (node) => printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile());
const inOneLine = (text) => text.replace(/\s+/g, " ").replaceAll("; }", " }").replace(/;$/, "");
const withoutKeywords = (text) => text.replace(/^(export )?(declare )?/, "");
const isOurs = (node) => !node.getSourceFile().fileName.includes("/node_modules/typescript/");

/** The compiler orders an inferred union by where it first met each text, which an unrelated change can alter. */
function withTextsSorted(code) {
  return code.replace(/"[^"]*"( \| "[^"]*")+/g, (union) => union.split(" | ").sort().join(" | "));
}

class DeclarationReader {
  #program;
  #checker;

  /** Babylon's types are only named, so they are not loaded. */
  constructor() {
    const files = readdirSync("dist", { recursive: true }).filter((file) => file.endsWith(".d.ts"));
    this.#program = ts.createProgram(
      files.map((file) => `dist/${file}`),
      { strict: true, module: ts.ModuleKind.Preserve, lib: ["lib.es5.d.ts"], types: [], noResolve: true },
    );
    this.#checker = this.#program.getTypeChecker();
  }

  /** Pairs of a name and a symbol. */
  exportsOf(path) {
    const module = this.#checker.getSymbolAtLocation(this.#program.getSourceFile(path));
    return this.#checker.getExportsOfModule(module).map((symbol) => [symbol.name, this.#resolve(symbol)]);
  }

  /** `bases` and `uses` hold symbols. The members of a base that is not exported count as the type's own. */
  read(symbol, isExported) {
    const [node] = symbol.declarations;
    const description = this.#describe(symbol);
    if (ts.isFunctionDeclaration(node)) {
      const text = symbol.declarations.map((overload) => withoutKeywords(print(overload))).join("\n");
      return { kind: "function", description, text, uses: this.#usedBy(symbol.declarations) };
    }
    if (ts.isClassDeclaration(node) || ts.isInterfaceDeclaration(node))
      return { description, ...this.#readShape(symbol, isExported) };
    if (ts.isVariableDeclaration(node)) {
      const content = ts.isTypeLiteralNode(node.type)
        ? this.#readMembers(this.#checker.getTypeOfSymbol(symbol).getProperties())
        : { text: `const ${print(node)};`, uses: this.#usedBy([node]) };
      return { kind: "constant", description, ...content };
    }
    return { kind: "type", description, ...this.#readAlias(node) };
  }

  #readShape(symbol, isExported) {
    const [node] = symbol.declarations;
    const isClass = ts.isClassDeclaration(node);
    const type = this.#checker.getDeclaredTypeOfSymbol(symbol);
    const bases = isClass ? [] : type.getBaseTypes().filter((base) => isExported(base.symbol));
    const isOwn = (property) =>
      isOurs(property.declarations[0]) && !bases.some((base) => base.getProperties().includes(property));
    const statics = isClass ? [...symbol.exports.values()].filter(({ name }) => name !== "prototype") : [];
    const unnamed = UNNAMED_MEMBERS.flatMap((name) => symbol.members.get(name) ?? []);
    const { members, uses } = this.#readMembers([
      ...unnamed,
      ...statics,
      ...type.getProperties().filter(isOwn),
    ]);

    if (isClass && !symbol.members.has("__constructor"))
      members.unshift({ signatures: [`new ${symbol.name}()`] });

    const heritage = isClass ? (node.heritageClauses ?? []) : [];
    const parameters = node.typeParameters ? `<${node.typeParameters.map(print).join(", ")}>` : "";
    const kind = isClass ? "class" : "interface";
    const head = [`${kind} ${symbol.name}${parameters}`, ...heritage.map((clause) => print(clause).trim())];
    return {
      kind,
      head: parameters || heritage.length > 0 ? head.join(" ") : undefined,
      bases: bases.map((base) => base.symbol),
      members,
      uses: new Set([...this.#usedBy([...heritage, ...(node.typeParameters ?? [])]), ...uses]),
    };
  }

  #readMembers(symbols) {
    const isPublic = ({ declarations: [node] }) =>
      !(ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Private) && !node.name?.text?.startsWith("#");
    const shown = symbols.filter(isPublic);
    const members = shown.map((symbol) => ({
      name: symbol.name,
      signatures: this.#signaturesOf(symbol),
      description: this.#describe(symbol),
      needsDescription: needsDescription(symbol),
    }));
    return { members, uses: this.#usedBy(shown.flatMap(({ declarations }) => declarations)) };
  }

  /** Accessors read as the properties that they are to a caller. */
  #signaturesOf({ declarations, parent }) {
    const [getter, setter] = [ts.isGetAccessor, ts.isSetAccessor].map((is) => declarations.find(is));
    if (getter && (!setter || print(setter.parameters[0].type) === print(getter.type))) {
      const words = [
        ...(getter.modifiers ?? []).map(print),
        ...(setter ? [] : ["readonly"]),
        getter.name.text,
      ];
      return [inOneLine(`${words.join(" ")}: ${print(getter.type)}`)];
    }
    return declarations.map((node) =>
      inOneLine(print(node)).replace(/^constructor/, () => `new ${parent.name}`),
    );
  }

  /** Texts that are taken from a table are spelled out, since the table is not public. */
  #readAlias(node) {
    const { types = [] } = this.#checker.getTypeAtLocation(node.name);
    if (ts.isUnionTypeNode(node.type) || types.length === 0 || !types.every((type) => type.isStringLiteral()))
      return {
        text: withoutKeywords(node.getText()),
        bareText: withTextsSorted(withoutKeywords(print(node))),
        uses: this.#usedBy([node]),
      };
    const texts = types.map(({ value }) => JSON.stringify(value)).sort();
    return { text: `type ${node.name.text} = ${texts.join(" | ")};`, uses: new Set() };
  }

  /** The package's own top-level declarations that these nodes name. */
  #usedBy(nodes) {
    const used = new Set();
    const visit = (node) => {
      const name =
        node.typeName ?? node.exprName ?? (ts.isExpressionWithTypeArguments(node) && node.expression);
      const named = name && this.#checker.getSymbolAtLocation(name);
      const symbol = named && this.#resolve(named);
      const declaration = symbol?.declarations?.[0];
      if (declaration && isOurs(declaration) && !ts.isTypeParameterDeclaration(declaration)) used.add(symbol);
      ts.forEachChild(node, visit);
    };
    nodes.forEach(visit);
    return used;
  }

  #resolve(symbol) {
    return symbol.flags & ts.SymbolFlags.Alias ? this.#checker.getAliasedSymbol(symbol) : symbol;
  }

  #describe(symbol) {
    return ts.displayPartsToString(symbol.getDocumentationComment(this.#checker)).replace(/\s+/g, " ");
  }
}

/** A constructor is described by its class, and a member with one possible value by that value. */
function needsDescription({ name, declarations: [node] }) {
  const isConstant = node.type && ts.isLiteralTypeNode(node.type);
  return !ts.isConstructorDeclaration(node) && !isConstant && !COORDINATES.test(name);
}

export function readManifest() {
  return JSON.parse(readFileSync("package.json", "utf8"));
}

/**
 * Every export with its `entries`, and after those each type that they reach and no entry exports. Such a one has the
 * `user` that first named it.
 */
export function readDeclarations() {
  const manifest = readManifest();
  const reader = new DeclarationReader();
  const found = new Map();
  for (const [path, { types }] of Object.entries(manifest.exports)) {
    for (const [name, symbol] of types ? reader.exportsOf(types) : []) {
      if (!found.has(symbol)) found.set(symbol, { name, entries: [] });
      if (found.get(symbol).name !== name)
        throw new Error(`${found.get(symbol).name} is also exported as ${name}.`);
      found.get(symbol).entries.push(manifest.name + path.slice(1));
    }
  }

  const isExported = (symbol) => found.get(symbol)?.entries.length > 0;
  for (const [symbol, declaration] of found) {
    const { uses, bases = [], members = [], ...content } = reader.read(symbol, isExported);
    for (const used of uses)
      if (!found.has(used)) found.set(used, { name: used.name, entries: [], user: declaration });
    const lookUp = (symbols) =>
      [...symbols].filter((other) => other !== symbol).map((other) => found.get(other));
    Object.assign(declaration, content, { members, uses: lookUp(uses), bases: lookUp(bases) });
  }
  return [...found.values()];
}
