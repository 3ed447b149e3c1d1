import type { Vec3 } from "./geometry.js";

/** A mesh as plain arrays, wound as Babylon's default left-handed scene wants. */
export interface MeshGeometry {
  /** `positions` count from here, so that they stay exact far from the world's origin. */
  readonly origin: Vec3;
  readonly positions: Float32Array;
  readonly normals: Float32Array;
  readonly uvs: Float32Array;
  readonly indices: Uint32Array;
  readonly colors?: Float32Array;
}
