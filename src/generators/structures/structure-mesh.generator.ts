import { defineGenerator } from "../generator.js";
import { buildStructureMesh, structureMeshSchema } from "./structure-mesh.js";

/** A fence, wall, rampart, barricade, bridge, hedge, rope, chain or cable as a plain mesh of equal units along +x. */
export const generator = defineGenerator({
  output: "mesh",
  schema: structureMeshSchema,
  make: buildStructureMesh,
});
