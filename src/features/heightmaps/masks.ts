/** The masks that read a map. */
import type { Plane } from "../../kernels/types.js";
import type { Workspace } from "../../kernels/workspace.js";
import type { ResolvedMask } from "../../terrain/mask-schema.js";
import { writeMeasure, type Measure } from "../../terrain/measure.js";
import { findMap, type Sources } from "../../terrain/sources.js";
import { PlacedMap } from "./placed-map.js";

/** The last map that covers a sample gives its measure, and 0 stands for none. */
function measureMaps(maps: readonly PlacedMap[]) {
  const valueAt = (x: number, z: number, coarseness: number): number => {
    for (let index = maps.length - 1; index >= 0; index--) {
      const value = maps[index].read(x, z, coarseness);
      if (!Number.isNaN(value)) return value;
    }
    return 0;
  };
  return (workspace: Workspace): Plane => writeMeasure(workspace, valueAt);
}

export function measureImage(mask: ResolvedMask & { by: "image" }, sources: Sources): Measure {
  return measureMaps([new PlacedMap(findMap(sources, mask.source), mask.area, sources)]);
}

export function measureFlow(_mask: ResolvedMask, sources: Sources): Measure {
  return measureMaps(
    [...sources.bakes.values()].flatMap(({ flow, area }) => (flow ? new PlacedMap(flow, area, sources) : [])),
  );
}
