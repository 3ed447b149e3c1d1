/** Turns the objects of a JSON Schema into tables of their keys. */
import { code, table } from "./markdown.mjs";

/** Their meaning is that of the key that they are under. */
const COORDINATES = /^([xyzw]|(min|max)[XZ])$/;
const HALF_TURNS = new Map([
  [0.5, "π/2"],
  [1, "π"],
  [2, "2π"],
]);
/** Of every name, unless the table says otherwise. */
export const NAME_LENGTH = 256;

export const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** The key that tells an object from the others of its union, such as `op`. */
export function tagOf({ properties }) {
  const [key, part] = Object.entries(properties).find(([, { const: value }]) => value !== undefined);
  return { key, name: part.const, description: part.description };
}

function formatNumber(number) {
  if (number < 0) return `−${formatNumber(-number)}`;
  if (HALF_TURNS.has(number / Math.PI)) return HALF_TURNS.get(number / Math.PI);
  if (number >= 1e6 && Number.isInteger(Math.log10(number))) return `1e${Math.log10(number)}`;
  return number < 0.1 && Number.isInteger(Math.log2(number))
    ? `1/${1 / number}`
    : number.toLocaleString("en", { maximumFractionDigits: 20 });
}

function formatValue(value) {
  if (typeof value === "number") return formatNumber(value);
  if (Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === "number"))
    return `[${value.map(formatNumber).join(", ")}]`;
  return code(JSON.stringify(value));
}

function rangeOf({ minimum, maximum }) {
  if (minimum === undefined) return "";
  if (maximum === Number.MAX_VALUE)
    return minimum === Number.MIN_VALUE ? "above 0" : `from ${formatNumber(minimum)}`;
  return minimum === -maximum
    ? `±${formatNumber(maximum)}`
    : `${formatNumber(minimum)} to ${formatNumber(maximum)}`;
}

export class KeyTables {
  /** The paths of the keys and operators that have no description. */
  undescribed = [];
  #links;

  /** `links` has pairs of a schema that has a section of its own, and the text that stands for it elsewhere. */
  constructor(links) {
    this.#links = links;
  }

  /** Keys inside keys get rows of their own, such as `warp.wavelength`. `owner` is for `undescribed`. */
  of(owner, schema, omitted = []) {
    const rows = this.#rowsOf(schema, "", omitted);
    for (const { path, description, isCoordinate } of rows)
      if (!description && !isCoordinate) this.undescribed.push(`${owner}: ${path}`);
    return table(
      ["Key", "Value", "Default", "Meaning"],
      rows.map(({ path, value, usual, description }) => [code(path), value, usual, description]),
    );
  }

  #rowsOf({ properties, required }, prefix, omitted = []) {
    const entries = Object.entries(properties).filter(([key]) => !omitted.includes(key));
    return entries.flatMap(([key, part]) => {
      const path = prefix + key;
      const row = { path, value: this.#valueOf(part), isCoordinate: COORDINATES.test(key), ...explain(part) };
      return [required.includes(key) ? { ...row, usual: "required" } : row, ...this.#rowsInside(part, path)];
    });
  }

  #rowsInside(schema, path) {
    if (this.#linkOf(schema) || isPoint(schema)) return [];
    if (schema.anyOf) return schema.anyOf.flatMap((branch) => this.#rowsInside(branch, path));
    if (schema.oneOf) return this.#rowsOfKinds(schema.oneOf, path);
    if (schema.items) return this.#rowsInside(schema.items, `${path}[]`);
    return schema.properties ? this.#rowsOf(schema, `${path}.`) : [];
  }

  /** For a few small kinds, which need no section: a row for the key that tells them apart, and then each one's keys. */
  #rowsOfKinds(kinds, path) {
    const [key] = Object.keys(kinds[0].properties);
    const names = kinds.map(({ properties }) => formatValue(properties[key].const));
    const keysOf = (kind, index) =>
      this.#rowsOf(kind, `${path}.`, [key]).map((row) => ({
        ...row,
        description: row.description && `Of a ${names[index]}. ${row.description}`,
      }));
    const choice = { path: `${path}.${key}`, value: names.join(", "), usual: "", description: "Its kind." };
    return [choice, ...kinds.flatMap(keysOf)];
  }

  /** `many` asks for the words that follow a count. */
  #valueOf(schema, many = false) {
    const { type, anyOf, items, maxLength, additionalProperties } = schema;
    const s = many ? "s" : "";
    if (this.#linkOf(schema)) return this.#linkOf(schema);
    if (schema.const !== undefined) return formatValue(schema.const);
    if (schema.enum) return `${many ? "of " : ""}${schema.enum.map(formatValue).join(", ")}`;
    if (anyOf?.length === 2 && isPair(anyOf[1]) && isSame(anyOf[0], anyOf[1].items))
      return `${this.#valueOf(anyOf[0])}, or a range`;
    if (anyOf) return [...new Set(anyOf.map((branch) => this.#valueOf(branch, many)))].join("; or ");
    if (isPair(schema)) return `pair${s} of ${this.#valueOf(items, true)}`;
    if (items) return `list${s} of ${countOf(schema)} ${this.#valueOf(items, true)}`;
    if (type === "number" && !rangeOf(schema)) return `number${s}`;
    if (type === "number") return many ? `numbers (${rangeOf(schema)})` : rangeOf(schema);
    if (type === "integer") return many ? `whole numbers (${rangeOf(schema)})` : `whole, ${rangeOf(schema)}`;
    if (type === "boolean") return `flag${s}`;
    if (type === "string" && schema.pattern) return `colour${s}`;
    if (type === "string" && maxLength === NAME_LENGTH) return `name${s}`;
    if (type === "string") return `text${s} of up to ${formatNumber(maxLength)} characters`;
    if (isPoint(schema)) return pointOf(schema);
    if (schema.properties || schema.oneOf) return `object${s}`;
    if (type === "object")
      return `object${s} of up to ${schema.maxProperties} ${this.#valueOf(additionalProperties, true)}`;
    if (type === undefined) return `JSON value${s}`;
    throw new Error(`The reference has no words or section for ${JSON.stringify(schema).slice(0, 200)}`);
  }

  #linkOf(schema) {
    const shape = ({ properties, oneOf, anyOf }) => [properties, oneOf, anyOf];
    if (!shape(schema).some(Boolean)) return undefined;
    return this.#links.find(([part]) => isSame(shape(part), shape(schema)))?.[1];
  }
}

function countOf({ minItems, maxItems }) {
  return `${minItems > 0 ? minItems : "up"} to ${formatNumber(maxItems)}`;
}

function isPair({ minItems, maxItems }) {
  return minItems === 2 && maxItems === 2;
}

function isPoint({ properties, required }) {
  return (
    properties && Object.keys(properties).every((key) => COORDINATES.test(key) && required.includes(key))
  );
}

/** Such as "`{ x, y, z }` (±1e9; y ±16,384)". */
function pointOf({ properties }) {
  const ranges = Object.entries(properties).map(([key, part]) => [key, rangeOf(part)]);
  const [[, usual]] = ranges;
  const limits = [usual, ...ranges.filter(([, range]) => range !== usual).map((pair) => pair.join(" "))];
  return `${code(`{ ${Object.keys(properties).join(", ")} }`)}${usual && ` (${limits.join("; ")})`}`;
}

/** A default that the schema cannot state is the last sentence of the description, and moves to its column. */
function explain({ type, description = "", default: value }) {
  const [, before = description, stated] = /^(.*?) ?Default:? ((?:(?!\. ).)*)\.$/.exec(description) ?? [];
  if (stated) return { description: before, usual: /^("\w+"|false)$/.test(stated) ? code(stated) : stated };
  if (value === undefined) return { description, usual: type === "boolean" ? formatValue(false) : undefined };
  const isEmpty = typeof value === "object" && Object.keys(value).length === 0;
  return { description, usual: isEmpty ? undefined : formatValue(value) };
}
