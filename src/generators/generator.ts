/** How a generator is declared. The build finds each `generator` that a file named `*.generator.ts` exports. */
import * as v from "valibot";
import type { MeshGeometry, MeshMaterial } from "../base/mesh-geometry.js";
import { parseArgument } from "../base/schema.js";

interface Outputs {
  mesh: MeshGeometry;
  material: MeshMaterial;
}

export interface AssetGenerator<Result = Outputs[keyof Outputs]> {
  readonly output: keyof Outputs;
  /** The doc comments of its keys become the descriptions in `generators.schema.json`. */
  readonly schema: v.GenericSchema;
  /** Checks the options, and does the work on this thread. */
  run(options: unknown): Result;
}

/** `make` gets the options with their defaults, and returns arrays that nothing else holds: a worker gives them away. */
export function defineGenerator<
  Output extends keyof Outputs,
  Schema extends v.GenericSchema,
  Result extends Outputs[Output],
>(parts: {
  output: Output;
  schema: Schema;
  make: (options: v.InferOutput<Schema>) => Result;
}): AssetGenerator<Result> {
  const { output, schema, make } = parts;
  return { output, schema, run: (options = {}) => make(parseArgument("options", schema, options)) };
}

/** Marks a key that a page of controls shows only on request. */
export function advanced<Schema extends v.GenericSchema>(
  schema: Schema,
): v.GenericSchema<v.InferInput<Schema>, v.InferOutput<Schema>> {
  return v.pipe(schema, v.metadata({ advanced: true }));
}
