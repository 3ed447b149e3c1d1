/** Snow packed by the wind: soft drifts, cut into low terraces, with a crust of grains. */
import { SIDE, texelAt, type Canvas } from "./canvas.js";
import { FULL, shaded } from "./color.js";
import { createNoise, eachRow, grainAt } from "./field.js";
import type { Finish } from "./layer.js";

const SNOW = 0xe8ecf2;

export function* drawSnow(canvas: Canvas): Generator<void, Finish> {
  const { height, color } = canvas;
  const drifts = yield* createNoise(SIDE, { coarsest: 4, finest: 256, gain: 0.52 }, canvas);
  yield* eachRow(SIDE, (start, end, row) => {
    for (let at = start; at < end; at++) {
      // Read three times as fast across the wind, the same noise makes streaks along it.
      const streak = 1.1 * drifts[texelAt(at - start + row, 3 * row)];
      const part = streak - Math.floor(streak);
      const grain = grainAt(at) / 256;
      height[at] = 6 * drifts[at] + 1.6 * (streak - part + part * part * part) + 0.3 * grain;
      color[at] = shaded(SNOW, (FULL * (1 + 0.03 * grain)) | 0);
    }
  });
  return { relief: 0.6, hollowDepth: 22, polish: 0.9 };
}
