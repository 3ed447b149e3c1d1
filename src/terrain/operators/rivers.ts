/** The `rivers` layer: within an area, rivers and lakes lie where rain would go. A bake traces them, and their beds are cut at full resolution. */
import * as v from "valibot";
import type { Workspace } from "../../kernels/workspace.js";
import { touches } from "../../math/geometry.js";
import { smoothStep } from "../../math/portable.js";
import { fields, numberIn } from "../../math/schema.js";
import type { Layer, LayerContext } from "../layer.js";
import { areaSchema } from "../placed-maps.js";
import { shoreOf } from "../water/planes.js";
import { CREST, LakeGauge, REACH, RiverGauge, SINK, type RiverNet } from "../water/river-net.js";

const DEEPEST = 3;

export const riversSchema = fields({
  op: v.literal("rivers"),
  area: areaSchema,
  /** The most metres between the samples on which water finds its way. */
  spacing: numberIn(2, 1e4),
  /** A river starts where this many square metres drain. */
  minFlow: v.optional(numberIn(1000, 1e15), 150_000),
  /** Where it starts. It doubles as the flow grows fourfold. */
  width: v.optional(numberIn(0.5, 200), 2.5),
  maxWidth: v.optional(numberIn(0.5, 200), 40),
  /** In square metres. A smaller hollow stays dry, unless a river runs through it. */
  minLakeArea: v.optional(numberIn(0, 1e15), 2000),
});

export type RiversLayer = v.InferOutput<typeof riversSchema>;

function depthOf(halfWidth: number): number {
  return Math.min(0.25 + 0.14 * halfWidth, DEEPEST);
}

/** Up to the crest of its bank the ground is the river's own, so it can neither dam the river nor let it out. */
function cutBed({ outside, level, halfWidth, banked }: RiverGauge, height: number): number {
  const across = Math.max(1 + outside / halfWidth, 0);
  const climb = Math.min(outside / CREST, 1);
  const bed = level + (outside < 0 ? depthOf(halfWidth) * (across * across - 1) : SINK * climb * (2 - climb));
  const change = (bed - height) * smoothStep((REACH - outside) / (REACH - CREST));
  return height + (change > 0 ? banked * change : change);
}

export function compileRivers({ area, width }: RiversLayer, context: LayerContext): Layer {
  const net = context.bakes.get(context.index)?.rivers as RiverNet;
  const [river, lake] = [new RiverGauge(net), new LakeGauge(net)];

  const eachSampleInArea = (
    { xs, zs, stride, rows, isScattered }: Workspace,
    visit: (at: number, x: number, z: number) => void,
  ): void => {
    for (let row = 0; row < rows; row++) {
      if (!isScattered && (zs[row] < area.minZ || zs[row] > area.maxZ)) continue;
      for (let column = 0; column < stride; column++)
        visit(row * stride + column, xs[column], zs[isScattered ? column : row]);
    }
  };

  return {
    span: {
      low: context.below.low - SINK - DEEPEST,
      high: Math.max(context.below.high, (context.seaLevel ?? -Infinity) + SINK),
    },
    apply: (workspace, heights) =>
      eachSampleInArea(workspace, (at, x, z) => {
        if (river.read(x, z)) heights[at] = cutBed(river, heights[at]);
      }),
    pour: (workspace, heights, planes) =>
      eachSampleInArea(workspace, (at, x, z) => {
        const { level, shore } = planes;
        const isByLake = lake.read(x, z);
        if (isByLake) {
          const above = heights[at] - lake.level;
          level[at] = Math.max(level[at], lake.level);
          shore[at] = Math.min(shore[at], above < 0 ? above : above / Math.min(2 * lake.share, 1));
        }
        if (!river.read(x, z)) return;
        // In a lake, a river has no level of its own.
        if (river.outside < CREST && !(isByLake && river.banked === 0)) level[at] = river.level;
        const beyond = (river.outside - CREST) / (REACH - CREST);
        shore[at] = Math.min(shore[at], shoreOf(heights[at] - river.level, beyond));
        planes.flowX[at] = river.flowX * (1 - Math.max(beyond, 0));
        planes.flowZ[at] = river.flowZ * (1 - Math.max(beyond, 0));
        planes.offRiver[at] = river.outside + river.halfWidth;
        planes.halfWidth[at] = river.halfWidth;
      }),
    hiddenDetail: (part, spacing, hidden) =>
      hidden + (spacing > width && touches(part, area) ? SINK + depthOf(spacing / 2) : 0),
  };
}
