/** A bank that is narrower than a cell can slip between the lattice's samples. Its lake then stands only as high as the lattice holds it. */
import { cosine, sine } from "../../base/portable.js";
import { heightInCell } from "../../ground/cell.js";
import type { Workspace } from "../../kernels/workspace.js";
import type { Layer, LayerContext } from "../../terrain/layer.js";
import type { Basin, rimRadius } from "../lakes/basins.js";
import type { Visit } from "../lakes/lakes.js";

/** The lattice holds the bank of a basin whose radius is this many cells. */
const HELD_RADIUS = 16;
const RIM_PROBES = 256;
/** Each takes the four corners of its cell. */
const PROBES_PER_BATCH = 64;
/** The water stands this far under the lowest probe, since the ground may be lower beside it. */
const MARGIN = 0.1;

/** The parts of a `lakes` layer. */
interface Lakes {
  readonly context: LayerContext;
  readonly apply: Layer["apply"];
  readonly eachSampleInBasin: (workspace: Workspace, visit: Visit) => void;
  readonly rimRadius: typeof rimRadius;
}

function spillLevelOf(
  basin: Basin,
  cellSize: number,
  probe: Workspace,
  { context, apply, rimRadius }: Lakes,
): number {
  let level = basin.level;
  for (let first = 0; first < RIM_PROBES; first += PROBES_PER_BATCH) {
    const places = Array.from({ length: PROBES_PER_BATCH }, (_, at) => {
      const angle = (2 * Math.PI * (first + at)) / RIM_PROBES;
      const [cos, sin] = [cosine(angle), sine(angle)];
      const radius = rimRadius(basin, cos, sin);
      const [x, z] = [(basin.x + cos * radius) / cellSize, (basin.z + sin * radius) / cellSize];
      for (let corner = 0; corner < 4; corner++) {
        probe.xs[4 * at + corner] = (Math.floor(x) + (corner & 1)) * cellSize;
        probe.zs[4 * at + corner] = (Math.floor(z) + (corner >> 1)) * cellSize;
      }
      return [x - Math.floor(x), z - Math.floor(z)];
    });
    probe.usePoints(4 * PROBES_PER_BATCH);
    context.generateBelow(probe, probe.height);
    apply(probe, probe.height);
    places.forEach(([across, down], at) => {
      const [h00, h10, h01, h11] = probe.height.subarray(4 * at, 4 * at + 4);
      level = Math.min(level, heightInCell({ h00, h10, h01, h11 }, across, down) - MARGIN);
    });
  }
  return Math.max(level, context.seaLevel ?? -Infinity);
}

export function sealLakes(lakes: Lakes): Layer["seal"] {
  const levels = new WeakMap<Basin, number>();
  return (workspace, { level }, cellSize) =>
    lakes.eachSampleInBasin(workspace, (basin, at, reach) => {
      if (reach >= 1 || basin.radius >= HELD_RADIUS * cellSize) return;
      if (!levels.has(basin)) levels.set(basin, spillLevelOf(basin, cellSize, workspace.inner, lakes));
      level[at] = levels.get(basin) as number;
    });
}
