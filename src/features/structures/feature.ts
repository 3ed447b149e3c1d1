/** A definition's `structures`, and the edits that add, remove and breach them. */
import { WorldError } from "../../base/errors.js";
import type { Area } from "../../base/geometry.js";
import { listOf } from "../../base/schema.js";
import { structureSchema } from "../../generators/structures/definition.js";
import { checkStructure } from "../../generators/structures/structure.js";
import type { Ground } from "../../ground/ground.js";
import type { ResolvedDefinition } from "../../world/definition.js";
import type { Feature } from "../feature.js";
import { clearing } from "./clearing.js";
import { addStructure, breachStructure, removeStructure } from "./edits.js";
import { pickStructure } from "./pick.js";
import type { WorldStructure } from "./placed-structure.js";
import { rowSchemas } from "./rows.js";
import { StructureLayers } from "./section-layers.js";
import { definedStructures, Structures } from "./structures.js";

const MAX_STRUCTURES = 4096;
const MAX_TOTAL_LENGTH = 1_000_000;
/** Of an area in which generated structures are looked for. */
const MAX_QUERY_SIDE = 4096;

function checkStructures({ structures }: ResolvedDefinition): void {
  let length = 0;
  for (const { definition, subject } of definedStructures(structures).values()) {
    length += checkStructure(definition, subject).length;
    if (length <= MAX_TOTAL_LENGTH) continue;
    throw new WorldError(
      "limit-exceeded",
      `The structures must be at most ${MAX_TOTAL_LENGTH} m long together, and ${subject.path} goes beyond that.`,
    );
  }
}

function structuresIn(ground: Ground, area: Area): WorldStructure[] {
  const structures = Structures.of(ground);
  const side = Math.max(area.maxX - area.minX, area.maxZ - area.minZ);
  if (structures.hasGenerated && side > MAX_QUERY_SIDE) {
    throw new WorldError(
      "limit-exceeded",
      `area must be at most ${MAX_QUERY_SIDE} m wide in a world that generates structures, got ${side} m. Ask about it in parts.`,
    );
  }
  const byId = new Map(structures.over(ground, area).map(({ structure }) => [structure.id, structure]));
  return Array.from(byId.values(), (structure) => structure.describe(ground)).sort((a, b) =>
    a.id < b.id ? -1 : 1,
  );
}

export const feature: Feature = {
  name: "structures",
  schemas: { structures: listOf(structureSchema, 0, MAX_STRUCTURES) },
  check: checkStructures,
  queries: {
    structuresIn,
    structure: (ground, id) => Structures.of(ground).find(ground, id)?.describe(ground) ?? null,
  },
  clearing,
  pick: pickStructure,
  edits: { addStructure, removeStructure, breachStructure },
  tables: rowSchemas,
  addStreamLayers({ layers, colliders, options: { structureSink } }) {
    if (structureSink) StructureLayers.of({ layers, colliders, sink: structureSink });
    return {};
  },
};
