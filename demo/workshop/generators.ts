/** All that the page knows of generators comes from their JSON Schemas. */
import shipped from "babylon-worldstream/generators.schema.json";
import { propertiesOf, tagOf, type Keys, type Schema } from "../lab/schema.js";

type Output = "mesh" | "material";

/** A generator, or one kind of a generator that has several. */
export interface Entry {
  readonly title: string;
  readonly name: string;
  readonly output: Output;
  readonly description: string;
  readonly schema: Schema;
  /** The least options that it takes. */
  readonly start: Keys;
}

const { definitions } = shipped as unknown as { definitions: Record<string, Schema & { output: Output }> };

export const ENTRIES: readonly Entry[] = Object.entries(definitions).flatMap(([name, whole]) =>
  (whole.oneOf ?? [whole]).map((schema) => {
    const tag = tagOf(schema);
    const { description = "" } = (tag && propertiesOf(schema).get(tag.key)) ?? whole;
    const start = tag ? { [tag.key]: tag.value } : {};
    const kind = String(tag?.value);
    const title = !tag ? name : whole.output === "material" ? kind : `${name} ${kind}`;
    return { title, name, output: whole.output, description, schema, start };
  }),
);

/** What a game writes to get the same result. */
export function codeFor({ name, output }: Entry, options: Keys): string {
  const literal = JSON.stringify(options, null, 1)
    .replace(/^( *)"([a-z]\w*)":/gim, "$1$2:")
    .replace(/\n */g, " ");
  return output === "mesh"
    ? `import { toMesh } from "babylon-worldstream";\nimport { generateMesh } from "babylon-worldstream/meshes";\nconst mesh = toMesh(await generateMesh("${name}", ${literal}), scene);`
    : `import { toMaterial } from "babylon-worldstream";\nimport { bakeMaterial } from "babylon-worldstream/textures";\nconst material = toMaterial(await bakeMaterial(${literal}), scene);`;
}
