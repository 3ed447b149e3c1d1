import { findPlace, isTextOrBytes, parseJson, textOf } from "./formats/json.js";
import { checkOptions, invalidArgument } from "../base/arguments.js";
import { WorldError } from "../base/errors.js";
import { resolveDefinition } from "./resolve-definition.js";
import type { WorldDefinition } from "../world/definition.js";

/**
 * Reads a definition file, in UTF-8 or UTF-16, which may have comments and trailing commas. It returns the definition as
 * it is written, once that fits the schema. An error starts with `name`, the line and the column.
 */
export function parseDefinition(file: string | Uint8Array, options: { name?: string } = {}): WorldDefinition {
  if (!isTextOrBytes(file)) throw invalidArgument("file", "a text or a Uint8Array", file);
  const { name = "The definition" } = checkOptions(options, { name: true });
  const text = textOf(file, name);
  const definition = parseJson(text, { name, code: "invalid-definition" });
  try {
    resolveDefinition(definition);
  } catch (cause) {
    if (!(cause instanceof WorldError)) throw cause;
    // The schema's messages start with the path of the value at fault.
    const place = findPlace(text, cause.message.split(" ", 1)[0]);
    const where = place ? `${name}, ${place}` : options.name;
    throw where ? new WorldError(cause.code, `${where}: ${cause.message}`, { cause }) : cause;
  }
  return definition as WorldDefinition;
}
