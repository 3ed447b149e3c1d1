/** A grid of heights, as a file holds it. */
export interface Heightmap {
  /** Samples in a row. */
  readonly width: number;
  /** Rows. */
  readonly height: number;
  /** Row-major, from the north-west if the file says where that is, and else in the file's order. NaN where it has no data. */
  readonly data: Float32Array;
  /**
   * "metres": the GIS formats and the RGB encodings. "normalized": plain images and integer RAW, divided by the type's maximum.
   * "stored": EXR and other floats, as stored.
   */
  readonly unit: "metres" | "normalized" | "stored";
  /** Metres on the ground between samples, where the file says. */
  readonly spacing?: { readonly x: number; readonly z: number };
}

/** The most samples in a heightmap: a square of 8193, or any other shape of that size. */
export const MAX_HEIGHTMAP_SAMPLES = 8193 * 8193;
