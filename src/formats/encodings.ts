/** How elevation tile services pack metres into 8-bit red, green and blue. */
export const HEIGHT_ENCODINGS = {
  "terrain-rgb": (red: number, green: number, blue: number): number =>
    (red * 65536 + green * 256 + blue) / 10 - 10000,
  terrarium: (red: number, green: number, blue: number): number => red * 256 + green + blue / 256 - 32768,
};

export type HeightEncoding = keyof typeof HEIGHT_ENCODINGS;

export const CHANNELS = ["red", "green", "blue", "alpha"] as const;
export type Channel = (typeof CHANNELS)[number];

/** Which part of an image's pixels is the height. */
export interface PixelReading {
  /** How a PNG packs metres into red, green and blue. */
  encoding?: HeightEncoding;
  /** Of a PNG or a JPEG. Default: the first. A grey image has the same red, green and blue. */
  channel?: Channel;
}
