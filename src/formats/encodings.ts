/** How elevation tile services pack metres into 8-bit red, green and blue. */
export const HEIGHT_ENCODINGS = {
  "terrain-rgb": (red: number, green: number, blue: number): number =>
    (red * 65536 + green * 256 + blue) / 10 - 10000,
  terrarium: (red: number, green: number, blue: number): number => red * 256 + green + blue / 256 - 32768,
};

export type HeightEncoding = keyof typeof HEIGHT_ENCODINGS;
