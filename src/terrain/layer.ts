import type { Plane } from "../kernels/types.js";
import type { Workspace } from "../kernels/workspace.js";
import type { Area } from "../math/geometry.js";
import type { SurveyedMap } from "../raster/survey.js";

/** What an operator is given to build a layer. */
export interface LayerContext {
  readonly seed: number;
  readonly maps: ReadonlyMap<string, SurveyedMap>;
  /** Where the layer stands in the definition, for errors: `terrain[1]`. */
  readonly path: string;
}

/** One entry of a definition's `terrain`, ready to run. */
export interface Layer {
  /** The most that it can raise the ground anywhere. */
  readonly maxRise: number;
  /** Changes the heights of the workspace's grid. A sample's result depends on its position alone. */
  apply(workspace: Workspace, heights: Plane): void;
  /** How tall a feature of this layer can hide in `area` between samples that lie `spacing` apart. */
  hiddenDetail(area: Area, spacing: number): number;
}
