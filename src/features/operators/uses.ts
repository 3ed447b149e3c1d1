/** Finds the uses of the game's own operators in a definition. */
import type { CustomOperator, OperatorKind } from "../../terrain/custom/operator.js";
import type { OperatorSetting } from "../../terrain/custom/registry.js";
import type { OperatorUse } from "../../terrain/custom/use.js";
import { findAll } from "../../world/references.js";
import { startOperator } from "./start.js";

/** Refuses the first use in `parts` that cannot start. Returns the operators that they need, and no others. */
export function operatorsFor(parts: object, setting: OperatorSetting): CustomOperator[] {
  const needed = new Set<CustomOperator>();
  for (const key of ["op", "by"]) {
    for (const { path, owner } of findAll(parts, key, "custom")) {
      const kind: OperatorKind = key === "by" ? "mask" : path.startsWith("scatter") ? "point" : "height";
      needed.add(startOperator(kind, owner as OperatorUse, setting, path).operator);
    }
  }
  return [...needed];
}
