/** The looks of the rarer types. */
import { barricadeLook } from "./barricade-look.js";
import { rampartLook } from "./rampart-look.js";
import type { Look, LookName, StructureRecipe } from "./recipe.js";
import { cableLook, twistedRopeLook } from "./stranded-look.js";

const LOOKS: Record<LookName, Look> = {
  rampart: rampartLook,
  barricade: barricadeLook,
  cable: cableLook,
  twistedRope: twistedRopeLook,
};

export function lookOf({ look }: StructureRecipe): Look {
  return typeof look === "string" ? LOOKS[look] : look;
}
