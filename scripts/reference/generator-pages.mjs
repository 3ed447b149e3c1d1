/** The reference of the generators' options, from their JSON Schemas. */
import { readFileSync } from "node:fs";
import { KeyTables } from "./key-tables.mjs";
import { code, link, page } from "./markdown.mjs";
import { unionSections } from "./schema-pages.mjs";

export function createGeneratorPages() {
  const { definitions } = JSON.parse(readFileSync("generators.schema.json", "utf8"));
  const tables = new KeyTables([]);
  const text = page(
    "Generators",
    `Part of the ${link("reference", "README.md")}. These are the options of each generator. Units are metres and radians, and y is up. ` +
      `Guide: ${link("Meshes from code", "../meshes.md")}.`,
    Object.entries(definitions).map(([name, schema]) => [
      `## ${code(name)}`,
      schema.description,
      schema.oneOf ? unionSections(tables, name, schema) : tables.of(name, schema),
    ]),
  );
  return { pages: { "generators.md": text }, undescribed: tables.undescribed };
}
