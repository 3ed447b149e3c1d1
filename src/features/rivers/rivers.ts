/** The `rivers` layer: within an area, rivers and lakes lie where rain would go. A bake traces them, and their beds are cut at full resolution. */
import * as v from "valibot";
import type { Workspace } from "../../kernels/workspace.js";
import { touches } from "../../base/geometry.js";
import { smoothStep } from "../../base/portable.js";
import { fields, numberIn } from "../../base/schema.js";
import type { Layer, LayerContext } from "../../terrain/layer.js";
import { areaSchema } from "../../terrain/area-schema.js";
import { REACH, shoreOf } from "../../terrain/water/planes.js";
import type { RiverNet } from "./reaches.js";
import { CREST, LakeGauge, RiverGauge, SINK } from "./river-net.js";
import { Spills } from "./spills.js";

const DEEPEST = 3;

export const riversSchema = fields({
  /** Rivers and lakes where rain would go on the layers before it. It is baked. */
  op: v.literal("rivers"),
  /** Where water is traced. The areas of two such layers must not overlap. */
  area: areaSchema,
  /** The most metres between the samples on which water finds its way. */
  spacing: numberIn(2, 1e4),
  /** A river starts where this many square metres drain. Up to a million samples may be river. */
  minFlow: v.optional(numberIn(1000, 1e15), 150_000),
  /** Of a river where it starts. It doubles as the flow grows fourfold. */
  width: v.optional(numberIn(0.5, 200), 2.5),
  /** No river grows wider. */
  maxWidth: v.optional(numberIn(0.5, 200), 40),
  /** In square metres. A smaller hollow stays dry, unless a river runs through it. */
  minLakeArea: v.optional(numberIn(0, 1e15), 2000),
});

export type RiversLayer = v.InferOutput<typeof riversSchema>;

/** How much of the ground is a river's own, that far outside its edge. */
function swayOf(outside: number): number {
  return smoothStep((REACH - outside) / (REACH - CREST));
}

function depthOf(halfWidth: number): number {
  return Math.min(0.25 + 0.14 * halfWidth, DEEPEST);
}

/** Up to the crest of its bank the ground is the river's own, so it can neither dam the river nor let it out. Where it is still, it
 * has no bank as far as the place is `flooded` by a lake or the sea. */
function cutBed({ outside, level, halfWidth, banked }: RiverGauge, height: number, flooded: number): number {
  const across = Math.max(1 + outside / halfWidth, 0);
  const climb = Math.min(outside / CREST, 1);
  const bed = level + (outside < 0 ? depthOf(halfWidth) * (across * across - 1) : SINK * climb * (2 - climb));
  const change = (bed - height) * swayOf(outside);
  return height + (change > 0 ? (1 - (1 - banked) * flooded) * change : change);
}

export function compileRivers({ area, width, spacing }: RiversLayer, context: LayerContext): Layer {
  const { seaLevel = -Infinity } = context;
  const net = context.bakes.get(context.index)?.rivers as RiverNet;
  const [river, lake] = [new RiverGauge(net, area, context), new LakeGauge(net, area, context)];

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

  const apply: Layer["apply"] = (workspace, heights) =>
    eachSampleInArea(workspace, (at, x, z) => {
      if (!river.read(x, z)) return;
      const inLake = river.banked < 1 && lake.read(x, z) ? 2 * lake.share : 0;
      heights[at] = cutBed(
        river,
        heights[at],
        smoothStep(Math.max(inLake, 1 + (seaLevel - heights[at]) / SINK)),
      );
    });
  const spills = new Spills(lake.map, (probe) => {
    const { height } = probe;
    context.generateBelow(probe, height);
    apply(probe, height);
    eachSampleInArea(probe, (at, x, z) => {
      height[at] = Math.max(
        height[at],
        seaLevel,
        river.read(x, z) && river.outside < CREST ? river.level : -Infinity,
      );
    });
  });

  return {
    span: {
      low: context.below.low - SINK - DEEPEST,
      high: Math.max(context.below.high, seaLevel + SINK),
    },
    apply,
    seal(workspace, { level }) {
      // A picture from afar could not show it, and would have to read the ground in full.
      if (workspace.coarseness > spacing) return;
      eachSampleInArea(workspace, (at, x, z) => {
        if (!(level[at] > seaLevel && lake.read(x, z))) return;
        const full = lake.level;
        const drop = spills.dropAt(x, z, workspace.inner);
        if (drop === 0) return;
        // A river keeps its level. In a lake it has no banks, so its water falls to the lake's where those would be.
        const held =
          river.read(x, z) && river.outside < CREST
            ? river.level - drop * smoothStep(river.outside / CREST)
            : seaLevel;
        level[at] = Math.min(level[at], Math.max(full - drop, held, seaLevel));
      });
    },
    pour: (workspace, heights, planes) =>
      eachSampleInArea(workspace, (at, x, z) => {
        const { level, shore } = planes;
        const isByLake = lake.read(x, z);
        const isByRiver = river.read(x, z);
        // The cut of a river that leaves a lake lowers the rim, so over its last half cell the lake is drawn down with it.
        const fall = isByLake && isByRiver && river.banked > 0 ? lake.level - river.level : 0;
        if (isByLake) {
          const surface =
            lake.level - Math.max(fall, 0) * swayOf(river.outside) * smoothStep(1 - 2 * lake.share);
          const above = heights[at] - surface;
          level[at] = Math.max(level[at], surface);
          shore[at] = Math.min(shore[at], above < 0 ? above : above / Math.min(2 * lake.share, 1));
        }
        if (!isByRiver) return;
        if (river.outside < CREST && (!isByLake || fall < 0)) level[at] = river.level;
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
