/** The noise that the ground's shader reads at many scales, for all that is larger than a tile. */
import { createNoise, Dice, eachRow } from "./field.js";
import { MOTTLE_SIDE } from "./names.js";

/** RGBA, each with a mean of one half: fractal noise, smooth noise, and the slopes of the first along columns and rows. */
export function* bakeMottle(): Generator<void, Uint8Array> {
  const side = MOTTLE_SIDE;
  const dice = new Dice(5);
  const fractal = yield* createNoise(side, { coarsest: 8, finest: 128, gain: 0.85 }, dice);
  const smooth = yield* createNoise(side, { coarsest: 16, finest: 32, gain: 0.45 }, dice);
  const texels = new Uint8ClampedArray(4 * side * side);
  const at = (x: number, y: number): number => fractal[(y & (side - 1)) * side + (x & (side - 1))];
  yield* eachRow(side, (start, _end, y) => {
    for (let x = 0, byte = 4 * start; x < side; x++, byte += 4) {
      texels[byte] = 127.5 + 42 * at(x, y);
      texels[byte + 1] = 127.5 + 42 * smooth[start + x];
      texels[byte + 2] = 127.5 + 70 * (at(x + 1, y) - at(x - 1, y));
      texels[byte + 3] = 127.5 + 70 * (at(x, y + 1) - at(x, y - 1));
    }
  });
  return new Uint8Array(texels.buffer);
}
