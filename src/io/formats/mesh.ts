/** What the writers of mesh files take. */

/** Right-handed with y up, in metres, and wound counter-clockwise as seen from the air. */
export interface ColoredMesh {
  /** What the positions are measured from, so that float32 holds them however far out they lie. */
  readonly origin: readonly [x: number, y: number, z: number];
  readonly positions: Float32Array;
  /** Of unit length. */
  readonly normals: Float32Array;
  /** Linear red, green, blue and alpha, times 65535. */
  readonly colors: Uint16Array;
  readonly indices: Uint32Array;
}
