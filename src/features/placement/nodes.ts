/** The tables of this feature's nodes. The table of features names their ops too. */
import type * as v from "valibot";
import type { NodeContext, NodeRunner } from "../scatter/node.js";
import type { Operator } from "../scatter/nodes/index.js";
import type { Planned, Planning } from "../scatter/planning.js";
import { boundsSchema, compileBounds, compileFit, fitSchema, planBounds } from "./bounds.js";
import { caveSchema, compileCave, planCave } from "./cave.js";
import { compileCompute, computeSchema, planCompute } from "./compute.js";
import { compileCopy, copySchema, planCopy } from "./copy.js";
import { compileCounts, countsSchema, planCounts } from "./counts.js";
import { compileElevate, elevateSchema, planElevate } from "./elevate.js";
import { compileProject, planProject, projectSchema } from "./project.js";
import { compileInside, compileVolume, insideSchema, planVolume, volumeNodeSchema } from "./regions.js";
import { compileSeparate, planSeparate, separateSchema } from "./separate.js";
import { compileShade, shadeSchema } from "./shade.js";
import { compileSurface, planSurface, surfaceSchema } from "./surface.js";
import { compileTransform, planTransform, transformSchema } from "./transform.js";

export const PLACEMENT_SCHEMAS = [
  caveSchema,
  surfaceSchema,
  volumeNodeSchema,
  countsSchema,
  insideSchema,
  projectSchema,
  elevateSchema,
  transformSchema,
  copySchema,
  computeSchema,
  boundsSchema,
  separateSchema,
  fitSchema,
  shadeSchema,
] as const;

export type PlacementOperator = v.InferOutput<(typeof PLACEMENT_SCHEMAS)[number]> & Planned;

type Table<Given, Result> = {
  [Op in PlacementOperator["op"]]: (node: Extract<PlacementOperator, { op: Op }>, given: Given) => Result;
};

const PLANNERS: Partial<Table<Planning, Planned>> = {
  cave: planCave,
  surface: planSurface,
  volume: planVolume,
  counts: planCounts,
  project: planProject,
  elevate: planElevate,
  transform: planTransform,
  copy: planCopy,
  compute: planCompute,
  bounds: planBounds,
  separate: planSeparate,
};

export const COMPILERS: Table<NodeContext, NodeRunner> = {
  cave: compileCave,
  surface: compileSurface,
  volume: compileVolume,
  counts: compileCounts,
  inside: compileInside,
  project: compileProject,
  elevate: compileElevate,
  transform: compileTransform,
  copy: compileCopy,
  compute: compileCompute,
  bounds: compileBounds,
  separate: compileSeparate,
  fit: compileFit,
  shade: compileShade,
};

export function isPlacing(node: Operator): node is PlacementOperator {
  return node.op in COMPILERS;
}

export function planNode(node: PlacementOperator, planning: Planning): PlacementOperator {
  return { ...node, ...PLANNERS[node.op]?.(node as never, planning) };
}
