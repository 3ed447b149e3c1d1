/** How elevation tile services pack metres into 8-bit red, green and blue. */
/** How elevation tile services pack metres into 8-bit red, green and blue. */
export type HeightEncoding = "terrain-rgb" | "terrarium";

export const HEIGHT_ENCODINGS: Record<HeightEncoding, (red: number, green: number, blue: number) => number> =
  {
    "terrain-rgb": (red, green, blue) => (red * 65536 + green * 256 + blue) / 10 - 10000,
    terrarium: (red, green, blue) => red * 256 + green + blue / 256 - 32768,
  };

export const CHANNELS = ["red", "green", "blue", "alpha"] as const;
/** One part of an image's pixels. */
export type ImageChannel = (typeof CHANNELS)[number];

/** Which part of an image's pixels is the height. */
export interface PixelReading {
  /**
   * How a PNG packs metres. "terrain-rgb" is −10000 + (R × 65536 + G × 256 + B) × 0.1, and "terrarium" is R × 256
   * + G + B / 256 − 32768.
   */
  encoding?: HeightEncoding;
  /** Of a PNG or a JPEG. Default: the first. A grey image has the same red, green and blue. */
  channel?: ImageChannel;
}
