/** The JSON Schema of a world definition, from the valibot schemas that `World.create` checks with. */
import { toJsonSchema } from "@valibot/to-json-schema";
import { loadDefinitionSchema } from "./documented-schema.mjs";

/** A lazy schema picks a branch by its input's type or keys, so these find them all. The proxy claims every key. */
const PROBES = [0, "", false, true, [], {}, new Proxy({}, { has: () => true })];
/** Characters of JSON. A shorter part reads better in place than behind a reference. */
const LEAST_SHARED = 400;

function branchesOf(lazy) {
  const branches = PROBES.map((probe) => convert(lazy.getter(probe)));
  return [...new Map(branches.map((branch) => [JSON.stringify(branch), branch])).values()];
}

/** Throws for a schema or an action that JSON Schema cannot state, so that none is left out unnoticed. */
export function convert(schema) {
  const converted = toJsonSchema(schema, {
    // A pipe's last schema is the one that has the structure.
    typeMode: "output",
    // Checks between values are left to `World.create`, and JSON has no numbers but finite ones.
    ignoreActions: ["check", "transform", "finite"],
    overrideSchema({ valibotSchema, jsonSchema, errors }) {
      if (errors) return undefined;
      return valibotSchema.type === "lazy"
        ? { anyOf: branchesOf(valibotSchema) }
        : describe(jsonSchema, valibotSchema);
    },
  });
  delete converted.$schema;
  delete converted.$defs;
  return converted;
}

function describe(jsonSchema, { entries = {} }) {
  for (const [key, { comment }] of Object.entries(entries)) {
    if (comment) jsonSchema.properties[key] = { description: comment, ...jsonSchema.properties[key] };
  }
  return jsonSchema;
}

/** A copy with `change(part, name)` in place of each schema directly inside. */
function mapParts(schema, name, change) {
  const copy = { ...schema };
  if (schema.properties) {
    const entries = Object.entries(schema.properties);
    copy.properties = Object.fromEntries(entries.map(([key, part]) => [key, change(part, key)]));
  }
  for (const key of ["items", "additionalProperties"]) {
    if (typeof schema[key] === "object") copy[key] = change(schema[key], `${name}-item`);
  }
  for (const key of ["oneOf", "anyOf"]) {
    const tagOf = ({ properties = {} }) => Object.values(properties).find((part) => part.const)?.const;
    if (schema[key]) copy[key] = schema[key].map((part) => change(part, tagOf(part) ?? name));
  }
  return copy;
}

/** Masks stand in dozens of places. Each large part that repeats is stated once. */
function shareRepeats(root) {
  const counts = new Map();
  const count = (part) => {
    const text = JSON.stringify(part);
    counts.set(text, (counts.get(text) ?? 0) + 1);
    if (counts.get(text) === 1) mapParts(part, "", count);
  };
  count(root);

  const definitions = {};
  const names = new Map();
  const share = (part, wanted) => {
    const text = JSON.stringify(part);
    if (text.length < LEAST_SHARED || counts.get(text) < 2) return mapParts(part, wanted, share);
    if (!names.has(text)) {
      const inner = mapParts(part, wanted, share);
      let name = wanted;
      for (let number = 2; Object.hasOwn(definitions, name); number++) name = `${wanted}-${number}`;
      definitions[name] = inner;
      names.set(text, name);
    }
    return { $ref: `#/definitions/${names.get(text)}` };
  };
  return { ...mapParts(root, "", share), definitions };
}

/** Assets hold the options of generators. A strict validator would refuse their marks for pages of controls. */
function withoutMarks(schema) {
  const copy = mapParts(schema, "", withoutMarks);
  delete copy.advanced;
  return copy;
}

export async function createDefinitionSchema() {
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "WorldDefinition",
    description: "A world of babylon-worldstream. Units are metres and radians, and y is up.",
    ...shareRepeats(withoutMarks(convert(await loadDefinitionSchema()))),
  };
}
