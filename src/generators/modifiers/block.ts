/** Per-vertex modifiers work on blocks of vertices that stay in the processor's cache from the first modifier to the last. */
import type { Vec3 } from "../../base/geometry.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { BLOCK, type WarpKernels } from "../../kernels/warps.js";
import type { MeshInput } from "../meshes/read-mesh.js";

export { BLOCK };
/** Where each coordinate starts in a block's `points`. */
export const X = 0;
export const Y = BLOCK;
export const Z = 2 * BLOCK;

export interface Block {
  /** All x, then all y, then all z. */
  readonly points: Float64Array;
  /** Where the kernels take and leave a mesh's own floats. */
  readonly packed: Float32Array;
  readonly kernels: WarpKernels;
  /** The mask's, and otherwise 1. */
  readonly weights: Float64Array;
  /** The first vertex. */
  start: number;
  count: number;
}

export interface Step {
  move(block: Block): void;
  /** It applies `weights` itself. The results of other steps are blended with their input. */
  readonly isWeighted?: boolean;
  /** If `move` is this matrix, so that normals can follow exactly. */
  readonly matrix?: readonly number[];
}

/** What a modifier may know of its input. */
export interface Context {
  /** For errors, such as `modifiers[2]`. */
  readonly path: string;
  /** As it was before the run of per-vertex modifiers. */
  readonly mesh: MeshGeometry;
  /** The box round the vertices as the modifier before leaves them. Asking reads them all. */
  extent(): { min: number[]; size: number[] };
  read(other: MeshInput): MeshGeometry;
}

export const partsOf = ({ x, y, z }: Vec3): [number, number, number] => [x, y, z];
