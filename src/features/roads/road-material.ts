import { WorldError } from "../../base/errors.js";
import { parse } from "../../base/schema.js";
import { materialsSchema, MAX_MATERIALS } from "../../terrain/materials.js";
import type { ResolvedDefinition } from "../../world/definition.js";
import { ROAD_MATERIAL } from "./schema.js";

/** For a road that names none. `path` leads to that road. */
export function addRoadMaterial({ materials }: ResolvedDefinition, path: string): void {
  if (materials.some(({ name }) => name === ROAD_MATERIAL.name)) return;
  if (materials.length === MAX_MATERIALS)
    throw new WorldError(
      "limit-exceeded",
      `${path}.material must name one of the world's ${MAX_MATERIALS} materials, which leave no room for "road".`,
    );
  materials.push(
    ...parse(materialsSchema, [ROAD_MATERIAL], { code: "invalid-definition", name: "materials" }),
  );
}
