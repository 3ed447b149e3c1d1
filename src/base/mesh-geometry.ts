import type { Vec3 } from "./geometry.js";

/** A mesh as plain arrays, wound as Babylon's default left-handed scene wants. */
export interface MeshGeometry {
  /** `positions` count from here, so that they stay exact far from the world's origin. */
  readonly origin: Vec3;
  /** Three numbers for each vertex. */
  readonly positions: Float32Array;
  /** Three numbers for each vertex. */
  readonly normals: Float32Array;
  /** Two numbers for each vertex. */
  readonly uvs: Float32Array;
  /** Three vertices for each triangle. */
  readonly indices: Uint32Array;
  /** Red, green, blue and alpha for each vertex. */
  readonly colors?: Float32Array;
}
