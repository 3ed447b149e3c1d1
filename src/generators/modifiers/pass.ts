import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { extentOf } from "../deform/mesh-arrays.js";
import type { MeshInput } from "../meshes/read-mesh.js";
import type { Context, Step } from "./block.js";
import { withMask } from "./mask.js";
import { applyWhole, isPerVertex, stepOf, type ParsedModifier } from "./modifiers.js";
import { moveVertices } from "./move-vertices.js";
import { place } from "./place.js";
import { reshape } from "./reshape.js";
import { compose } from "./vertex/transform.js";

export interface Stage {
  readonly modifier: ParsedModifier;
  /** For errors. */
  readonly path: string;
  /** Gives the mesh that the modifier's `other` stands for. */
  readonly read: (other: MeshInput) => MeshGeometry;
}

/** How much work some modifiers took. */
export interface ModifierStats {
  /** How many meshes were made: one for each run of per-vertex modifiers, and one for each other operation. */
  readonly passes: number;
  /** How many per-vertex modifiers shared their pass with another. */
  readonly fused: number;
}

export function statsOf(lengths: readonly number[]): ModifierStats {
  return {
    passes: lengths.length,
    fused: lengths.reduce((sum, length) => sum + (length > 1 ? length : 0), 0),
  };
}

/** Applies one whole-mesh modifier, or a run of per-vertex ones. */
export function runPass(mesh: MeshGeometry, stages: readonly Stage[]): MeshGeometry {
  const steps: Step[] = [];
  let [positions, done] = [mesh.positions, 0];
  const catchUp = (): Float32Array => {
    if (done < steps.length) [positions, done] = [moveVertices(positions, steps.slice(done)), steps.length];
    return positions;
  };
  const extent = () => (positions.length > 0 ? extentOf(catchUp()) : { min: [0, 0, 0], size: [0, 0, 0] });
  for (const { modifier, path, read } of stages) {
    const context: Context = { path, mesh, extent, read };
    if (!isPerVertex(modifier)) return applyWhole(modifier, context);
    steps.push(withMask(stepOf(modifier, context), "mask" in modifier ? modifier.mask : undefined));
  }
  // Normals follow the matrices exactly. Only the rest of the change is read from the faces.
  const matrices = steps.flatMap(({ matrix }) => (matrix ? [matrix] : []));
  const placed = matrices.length > 0 ? place(mesh, matrices.reduce(compose)) : mesh;
  return matrices.length === steps.length ? placed : reshape(placed, catchUp(), mesh.positions);
}
