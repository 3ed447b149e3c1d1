import type { Plane } from "../kernels/types.js";
import type { Workspace } from "../kernels/workspace.js";
import type { Area } from "../base/geometry.js";
import type { Sources } from "./sources.js";
import type { WaterPlanes } from "./water/planes.js";

/** Bounds on heights. */
export interface Span {
  readonly low: number;
  readonly high: number;
}

/** What an operator is given to build a layer. */
export interface LayerContext extends Sources {
  /** Of the layers before it. */
  readonly below: Span;
  /** Writes the heights that those layers give. */
  generateBelow(workspace: Workspace, into: Plane): void;
  /** The same, as far as the first that only adds detail: gullies, stamps, or one of the stage "residual". */
  readonly generateBroad: (workspace: Workspace, into: Plane) => void;
  readonly index: number;
  /** How many of them have its operator. */
  readonly ordinal: number;
  /** Where the layer stands in the definition, for errors: `terrain[1]`. */
  readonly path: string;
}

/** One entry of a definition's `terrain`, ready to run. */
export interface Layer {
  /** Of the ground that it leaves. */
  readonly span: Span;
  /** Changes the heights of the workspace's grid. A sample's result depends on its position alone. */
  apply(workspace: Workspace, heights: Plane): void;
  /** Adds its water to the planes. `heights` are those of the finished ground. */
  pour?(workspace: Workspace, heights: Plane, planes: WaterPlanes): void;
  /** After all have poured: lowers its water where that would end in mid-air. No ground depends on it. */
  readonly seal?: (workspace: Workspace, planes: WaterPlanes, cellSize: number) => void;
  /** Whether roads always cross its water on bridges, and keep their slopes out of it. */
  readonly isBridged?: boolean;
  /** How tall a feature can hide in `area` between samples that lie `spacing` apart, given that of the layers before it. */
  hiddenDetail(area: Area, spacing: number, below: number): number;
}
