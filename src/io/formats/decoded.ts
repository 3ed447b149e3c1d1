/** What a reader hands on: a file's samples as stored, and what the file says of them. */
import type { Orientation } from "../../raster/arrange.js";
import type { Heightmap } from "../../raster/heightmap.js";
import type { Crs } from "./geo/crs.js";
import type { Placing } from "./geo/placing.js";

/** As stated, by a file or by a companion of it. */
export interface Facts {
  readonly placing?: Placing;
  readonly crs?: Crs;
  readonly noData?: number;
  readonly scale?: number;
  readonly offset?: number;
  /** Of the heights. */
  readonly unitName?: string;
}

export interface Decoded {
  readonly width: number;
  readonly height: number;
  /** Doubles only where floats would round. */
  readonly data: Float32Array | Float64Array;
  /** The map's, unless the facts make it metres. */
  readonly unit: Heightmap["unit"];
  /** Of a normalized map: its type's greatest sample. */
  readonly white?: number;
  readonly isZeroWhite?: boolean;
  /** 0 where a sample is missing. */
  readonly mask?: ArrayLike<number>;
  readonly facts?: Facts;
}

/** What the facts come to. A height is `offset + scale × sample`. */
export interface Meaning
  extends Pick<Heightmap, "unit" | "spacing">, Pick<Facts, "noData" | "scale" | "offset"> {
  readonly orientation?: Orientation;
}
