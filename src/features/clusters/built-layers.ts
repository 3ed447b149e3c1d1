/** The layers that a rule of places stands for when it builds a prefab. */
import { describe, WorldError } from "../../base/errors.js";
import { quoted } from "../../base/spelling.js";
import type { ResolvedDefinition } from "../../world/definition.js";
import type { ResolvedScatterLayer } from "../scatter/layers.js";

/** Metres within which the parts that nothing draws are announced. */
const RANGE = 100;

export function builtLayersOf({
  places = [],
  prefabs = [],
  scatter,
}: ResolvedDefinition): ResolvedScatterLayer[] {
  return places.flatMap(({ name, build }, index): ResolvedScatterLayer[] => {
    if (!build) return [];
    const refuse = (fault: string): never => {
      throw new WorldError("invalid-definition", `places[${index}].${fault}`);
    };
    if (scatter.some((layer) => layer.name === name))
      refuse(
        `name must differ from those of the scatter layers, since what it builds is the layer ${describe(name)}.`,
      );
    const known = prefabs.map((prefab) => prefab.name);
    if (!known.includes(build.prefab))
      refuse(
        `build.prefab must name one of the world's prefabs (${quoted(known) || "it has none"}), got ${describe(build.prefab)}.`,
      );
    return [{ name, range: RANGE, nodes: [{ op: "place", rule: name }, build] }];
  });
}
