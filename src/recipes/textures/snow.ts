/** Snow packed by the wind: soft drifts, cut into low terraces, with a crust of grains. */
import { SIDE, texelAt, type Canvas, type Color } from "./canvas.js";
import { createNoise, eachRow } from "./field.js";
import type { Finish } from "./layer.js";

const SNOW: Color = [232, 236, 242];

export function* drawSnow(canvas: Canvas): Generator<void, Finish> {
  const { height, random } = canvas;
  const drifts = yield* createNoise(SIDE, { coarsest: 4, finest: 256, gain: 0.52 }, random);
  yield* eachRow(SIDE, (start, end, row) => {
    for (let at = start; at < end; at++) {
      // Read three times as fast across the wind, the same noise makes streaks along it.
      const streak = 1.1 * drifts[texelAt(at - start + row, 3 * row)];
      const part = streak - Math.floor(streak);
      const grain = random() - 0.5;
      height[at] = 6 * drifts[at] + 1.6 * (streak - part + part * part * part) + 0.3 * grain;
      canvas.tint(at, SNOW, 1 + 0.03 * grain, 1);
    }
  });
  return { relief: 0.6, hollowDepth: 22, polish: 0.9 };
}
