import { describe, expect, it } from "vitest";
import { Governor, GOVERNOR_STEPS } from "../../src/streaming/governor.ts";
import { seededRandom } from "../support/worlds.js";

const REFRESH_MS = 1000 / 60;

/** A machine whose frames cost `costMs(seconds)` at full quality and 13% less for each step down, with noise and hitches. */
function play({ costMs, seconds, vsync }) {
  const governor = new Governor(60);
  const random = seededRandom(5);
  const changes = [];
  let slowMs = 0;
  for (let nowMs = 0; nowMs < 1000 * seconds;) {
    const work = costMs(nowMs / 1000) * 0.87 ** governor.step * (0.97 + 0.06 * random());
    const shown = vsync ? Math.ceil(work / REFRESH_MS) * REFRESH_MS : work;
    const frameMs = random() < 0.005 ? 80 : shown;
    nowMs += frameMs;
    if (shown > 1.15 * REFRESH_MS) slowMs += frameMs;
    if (governor.addFrame(frameMs)) changes.push(nowMs / 1000);
  }
  return { step: governor.step, changes, slowShare: slowMs / (1000 * seconds) };
}

describe.each([true, false])("the governor, with vsync %s,", (vsync) => {
  it("leaves a fast machine alone, whatever its hitches", () => {
    expect(play({ costMs: () => 12, seconds: 300, vsync }).changes).toEqual([]);
  });

  it.each([19, 23, 28, 35, 44])(
    "finds the best quality for frames of %i ms, and ever more seldom leaves it",
    (cost) => {
      const { step, changes, slowShare } = play({ costMs: () => cost, seconds: 1200, vsync });
      const frameAt = (at) => cost * 0.87 ** at;
      expect(frameAt(step)).toBeLessThan(1.08 * REFRESH_MS);
      expect(frameAt(step - 1)).toBeGreaterThan(0.96 * REFRESH_MS);
      expect(slowShare).toBeLessThan(0.025);
      expect(changes.filter((second) => second > 120).length).toBeLessThanOrEqual(2);
    },
  );

  it("comes back up when the load has passed", () => {
    // Under vsync only its next try, a few minutes on, can show that.
    const { step, changes } = play({
      costMs: (second) => (second < 40 ? 40 : 10),
      seconds: vsync ? 330 : 80,
      vsync,
    });
    expect([step, changes.length > 4]).toEqual([0, true]);
  });

  it("rests at the bottom on a machine that cannot keep up", () => {
    const { step, changes } = play({ costMs: () => 200, seconds: 300, vsync });
    expect([step, changes.filter((second) => second > 30)]).toEqual([GOVERNOR_STEPS, []]);
  });
});
