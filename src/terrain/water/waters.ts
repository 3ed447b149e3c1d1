/** A world's sea, lakes and rivers. Water is a static level over each column of the generated ground. */
import * as v from "valibot";
import type { Plane } from "../../kernels/types.js";
import type { Workspace } from "../../kernels/workspace.js";
import { elevation, fields, hexColor, numberIn } from "../../base/schema.js";
import type { Layer } from "../layer.js";
import { FAR_FROM_WATER, waterPlanes, type WaterPlanes } from "./planes.js";

export const waterSchema = fields({
  /** All generated ground below it is under the sea. Default: there is no sea. */
  seaLevel: v.optional(elevation()),
  /** sRGB, of deep water. */
  color: v.optional(hexColor(), "#12323f"),
  /** sRGB, of the tint that shallows lay over their bed. */
  shallowColor: v.optional(hexColor(), "#3f7468"),
  /** The metres of water that hide two thirds of what is behind them. */
  clarity: v.optional(numberIn(0.05, 100), 2.5),
});

/** A definition's `water`. */
export type WaterDefinition = v.InferInput<typeof waterSchema>;
/** A definition's `water` with its defaults filled in. */
export type ResolvedWater = v.InferOutput<typeof waterSchema>;

export class Waters {
  /** -Infinity where there is no sea. */
  readonly seaLevel: number;
  readonly isEmpty: boolean;
  /** Whether there are lakes or rivers. */
  readonly isInland: boolean;
  /** Those that have water, and then what lies over it. */
  readonly layers: readonly Pick<Layer, "pour" | "seal" | "isBridged">[];
  readonly #cellSize: number;

  /** `cover` is what lies over lakes and rivers. */
  constructor(layers: readonly Layer[], cellSize: number, seaLevel = -Infinity, cover?: Pick<Layer, "pour">) {
    this.seaLevel = Math.fround(seaLevel);
    const wet = layers.filter((layer) => layer.pour !== undefined);
    this.isInland = wet.length > 0;
    this.#cellSize = cellSize;
    this.layers = cover && this.isInland ? [...wet, cover] : wet;
    this.isEmpty = seaLevel === -Infinity && !this.isInland;
  }

  /** For the workspace's grid, whose ground is at `heights`. The result lasts until the next call. */
  survey(workspace: Workspace, heights: Plane): WaterPlanes {
    const planes = this.surveyUnsealed(workspace, heights);
    for (const layer of this.layers) layer.seal?.(workspace, planes, this.#cellSize);
    return planes;
  }

  /** The same with each lake at its full level, even where it would spill. Whatever shapes or paints the ground goes by this. */
  surveyUnsealed(workspace: Workspace, heights: Plane): WaterPlanes {
    const { seaLevel } = this;
    const { count } = workspace;
    const planes = waterPlanes();
    const { shore } = planes;
    planes.level.fill(seaLevel, 0, count);
    planes.flowX.fill(0, 0, count);
    planes.flowZ.fill(0, 0, count);
    planes.offRiver.fill(Infinity, 0, count);
    if (seaLevel === -Infinity) shore.fill(FAR_FROM_WATER, 0, count);
    else for (let at = 0; at < count; at++) shore[at] = heights[at] - seaLevel;
    for (const layer of this.layers) layer.pour?.(workspace, heights, planes);
    return planes;
  }
}
