/** The `lakes` layer: level lakes in the hollows of endless ground. Each deepens its hollow, and makes sure of a rim that holds it. */
import * as v from "valibot";
import type { Workspace } from "../../kernels/workspace.js";
import { endsOf, rangeOf } from "../../base/choice.js";
import { WorldError } from "../../base/errors.js";
import { smoothStep } from "../../base/portable.js";
import { fields, name, numberIn } from "../../base/schema.js";
import { isLeftOut } from "../../terrain/distant.js";
import { findHook } from "../../terrain/feature.js";
import { Fractal } from "../../terrain/fractal.js";
import type { Layer, LayerContext } from "../../terrain/layer.js";
import { layerMasksSchema } from "../../terrain/mask-schema.js";
import type { StampsLayer } from "../landforms/stamps/schema.js";
import { BANK, Basins, FREEBOARD, rimRadius, type Basin } from "./basins.js";
import { shoreOf } from "../../terrain/water/planes.js";

/** The share of the old relief that stays on a lake's floor, where it makes shoals and islands. */
const RELIEF = 0.45;
/** In rim radii: from the rim to the deep part. */
const SHELF = 0.8;
/** The mean and the amplitude of the noise that bends the shore, in shelves. */
const [SPARED, SPARING] = [0.22, 1];
const ATTEMPTS = 12;
/** As a place for a stamp in the lowland. Level ground scores one half, and a slope of 3° a little less than this. */
const LEAST_SCORE = 0.4;

export const lakesSchema = fields({
  /** Endless lakes, in the hollowest places. It is the last layer. */
  op: v.literal("lakes"),
  /** No two are closer, from middle to middle. */
  spacing: numberIn(64, 1e6),
  /** Of the ground that each shapes, up to half the spacing. Its water is about half as wide. */
  radius: rangeOf(numberIn(16, 1e5)),
  /** Of the water. The wider lakes are the deeper. */
  depth: v.optional(rangeOf(numberIn(0.5, 1000)), [3, 9]),
  /** That a square of `spacing` tries for a lake at all. */
  chance: v.optional(numberIn(0, 1), 1),
  /** Scales the chance of a place, judged at its middle. */
  where: v.optional(layerMasksSchema),
  /** Names the random stream. */
  name: v.optional(name()),
});

type LakesLayer = v.InferOutput<typeof lakesSchema>;

function sitesOf({ spacing, radius, depth, chance, where, name }: LakesLayer): StampsLayer {
  const hollow = {
    weight: 1,
    shape: "hill",
    mode: "subtract",
    narrowing: 1,
    rotation: 0,
    falloff: 1,
  } as const;
  const placing = { spacing, chance, where, name, attempts: ATTEMPTS, minScore: LEAST_SCORE };
  return { op: "stamps", ...placing, prefer: ["lowland"], choices: [{ ...hollow, radius, height: depth }] };
}

/** `reach` is 0 in the middle, and 1 on the rim. Where `spared` is high the ground sinks less, which leaves headlands between bays. */
function shapeGround({ level, depth, ground }: Basin, height: number, reach: number, spared: number): number {
  const floor = Math.min(level - depth + RELIEF * (height - ground), height);
  const sunk = height + smoothStep((1 - reach) / SHELF - Math.max(spared, 0)) * (floor - height);
  return sunk + smoothStep(1 - Math.abs(reach - 1) / BANK) * Math.max(level + FREEBOARD - sunk, 0);
}

export type Visit = (basin: Basin, at: number, reach: number) => void;

function reachAt(basin: Basin, dx: number, dz: number): number {
  const distance = Math.sqrt(dx * dx + dz * dz);
  return distance && distance / rimRadius(basin, dx / distance, dz / distance);
}

function eachPointInBasin(
  { xs, zs, stride, inner }: Workspace,
  basins: Basins,
  spacing: number,
  visit: Visit,
): void {
  // A run of points lies in one cell.
  for (let first = 0, end = 1; first < stride; first = end++) {
    const [cellX, cellZ] = [Math.floor(xs[first] / spacing), Math.floor(zs[first] / spacing)];
    while (end < stride && Math.floor(xs[end] / spacing) === cellX && Math.floor(zs[end] / spacing) === cellZ)
      end++;
    for (const basin of basins.inCell(cellX, cellZ, inner)) {
      for (let at = first; at < end; at++) {
        const dx = xs[at] - basin.x;
        const dz = zs[at] - basin.z;
        if (dx * dx >= basin.radius * basin.radius - dz * dz) continue;
        const reach = reachAt(basin, dx, dz);
        if (reach < 1 + BANK) visit(basin, at, reach);
      }
    }
  }
}

export function compileLakes(layer: LakesLayer, context: LayerContext): Layer {
  const { spacing } = layer;
  const [widest, deepest] = [endsOf(layer.radius)[1], endsOf(layer.depth)[1]];
  if (2 * widest > spacing) {
    throw new WorldError(
      "invalid-definition",
      `${context.path}.radius must be at most half of its spacing, ${spacing / 2}, so that no two lakes meet, got ${widest}.`,
    );
  }
  const basins = new Basins(sitesOf(layer), context);
  const shape = { wavelength: 0.55 * widest, amplitude: SPARING, octaves: 3, gain: 0.4 };
  const bays = new Fractal(shape, context.seed, `lakes/${layer.name ?? ""}/bays`);

  const eachSampleInBasin = (workspace: Workspace, visit: Visit): void => {
    const { xs, zs, stride, rows, isScattered, inner } = workspace;
    if (isLeftOut(widest, workspace.coarseness)) return;
    if (isScattered) return eachPointInBasin(workspace, basins, spacing, visit);
    // A run of columns lies in one column of cells.
    for (let first = 0, end = 1; first < stride; first = end++) {
      const cellX = Math.floor(xs[first] / spacing);
      while (end < stride && Math.floor(xs[end] / spacing) === cellX) end++;
      for (let row = 0; row < rows; row++) {
        const z = zs[row];
        for (const basin of basins.inCell(cellX, Math.floor(z / spacing), inner)) {
          const dz = z - basin.z;
          const room = basin.radius * basin.radius - dz * dz;
          for (let column = first; room > 0 && column < end; column++) {
            const dx = xs[column] - basin.x;
            if (dx * dx >= room) continue;
            const reach = reachAt(basin, dx, dz);
            if (reach < 1 + BANK) visit(basin, row * stride + column, reach);
          }
        }
      }
    }
  };

  const apply: Layer["apply"] = (workspace, heights) => {
    let hasNoise = false;
    eachSampleInBasin(workspace, (basin, at, reach) => {
      if (!hasNoise) bays.writeTo(workspace, workspace.layer);
      hasNoise = true;
      heights[at] = shapeGround(basin, heights[at], reach, SPARED + workspace.layer[at]);
    });
  };

  const { low, high } = context.below;
  return {
    span: { low: low - FREEBOARD - deepest - RELIEF * (high - low), high },
    apply,
    seal: findHook(
      context.features,
      ({ sealLakes }) => sealLakes,
    )?.({ context, apply, eachSampleInBasin, rimRadius }),
    pour: (workspace, heights, { level, shore }) =>
      eachSampleInBasin(workspace, (basin, at, reach) => {
        if (reach < 1) level[at] = basin.level;
        shore[at] = Math.min(shore[at], shoreOf(heights[at] - basin.level, (reach - 1) / BANK));
      }),
    hiddenDetail: (_area, step, hidden) =>
      hidden + (endsOf(layer.radius)[0] < 2 * step || isLeftOut(widest, step) ? deepest : 0),
  };
}
