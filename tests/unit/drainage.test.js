import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { findDrainage } from "../../src/core.ts";
import {
  hillsMap,
  isOnBorder,
  mapOf,
  metresApart,
  neighboursOf,
  smallMaps,
  sumOf,
} from "../support/rasters.js";

/** Planchon and Darboux: flood all, and let the water run off until none does. */
function fillByBruteForce(map) {
  const water = map.data.map((height, at) => (isOnBorder(map, at) ? height : Infinity));
  for (let hasChanged = true; hasChanged;) {
    hasChanged = false;
    water.forEach((level, at) => {
      water[at] = Math.max(
        map.data[at],
        Math.min(level, ...neighboursOf(map, at).map((next) => water[next])),
      );
      hasChanged ||= water[at] !== level;
    });
  }
  return water;
}

function courseFrom({ receivers }, start) {
  const course = [];
  for (let at = start; at >= 0 && course.length <= receivers.length; at = receivers[at]) course.push(at);
  return course;
}

const check = (test) =>
  fc.assert(fc.property(smallMaps, (map) => void test(map, findDrainage(map, { minFlow: 6 }))));

describe("drainage", () => {
  it("fills each depression just to where it spills", () => {
    check((map, { filled }) => expect(filled).toEqual(fillByBruteForce(map)));
  });

  it("leads every sample to the border, by the steepest way down and never up", () => {
    check((map, drainage) => {
      const { filled, receivers } = drainage;
      receivers.forEach((next, at) => {
        expect(isOnBorder(map, courseFrom(drainage, at).at(-1))).toBe(true);
        expect(next < 0).toBe(isOnBorder(map, at));
        if (next < 0) return;
        const fallTo = (other) => (filled[at] - filled[other]) / metresApart(map, at, other);
        expect(neighboursOf(map, at)).toContain(next);
        expect(fallTo(next)).toBeCloseTo(Math.max(0, ...neighboursOf(map, at).map(fallTo)), 9);
      });
    });
  });

  it("gives each sample the area of all that drain through it", () => {
    check((map, drainage) => {
      const flow = new Float32Array(map.data.length);
      for (const start of flow.keys())
        for (const at of courseFrom(drainage, start)) flow[at] += map.spacing.x * map.spacing.z;
      expect(drainage.flow).toEqual(flow);
    });
  });

  it("orders streams as Strahler does", async () => {
    const { receivers, flow, streamOrder } = findDrainage(await hillsMap(65), { minFlow: 300 });
    const donors = Array.from(receivers, () => []);
    receivers.forEach((next, at) => donors[next]?.push(at));
    const orderOf = (at) => {
      if (flow[at] < 300) return 0;
      const [first = 0, second] = donors[at].map(orderOf).sort((a, b) => b - a);
      return first === 0 ? 1 : first + Number(first === second);
    };
    expect([...streamOrder]).toEqual(Array.from(streamOrder.keys(), orderOf));
    expect(Math.max(...streamOrder)).toBeGreaterThanOrEqual(3);
  });

  it("finds level lakes that are closed in by ground, each with an outlet at its level", () => {
    check((map, { filled, lakes, lakeIndices }) => {
      lakeIndices.forEach((lake, at) => {
        expect(lake >= 0).toBe(filled[at] > map.data[at]);
        if (lake < 0) return;
        expect(filled[at]).toBe(lakes[lake].level);
        for (const next of neighboursOf(map, at))
          expect(lakeIndices[next] === lake || (lakeIndices[next] < 0 && map.data[next] >= filled[at])).toBe(
            true,
          );
      });
      lakes.forEach(({ level, outlet }, lake) => {
        expect(map.data[outlet]).toBe(level);
        expect(neighboursOf(map, outlet).map((next) => lakeIndices[next])).toContain(lake);
      });
      const water = sumOf(filled) - sumOf(map.data);
      expect(sumOf(lakes.map(({ volume }) => volume))).toBe(water * map.spacing.x * map.spacing.z);
    });
  });

  it("measures the lake in a paraboloid", () => {
    const { lakes } = findDrainage(
      mapOf(201, 301, { x: 1.5, z: 1 }, (x, z) => Math.min((x * x + z * z) / 1000, 10)),
    );
    expect(lakes).toMatchObject([{ level: 10, depth: 10 }]);
    expect(lakes[0].area / (Math.PI * 100 * 100)).toBeCloseTo(1, 2);
    expect(lakes[0].volume / (Math.PI * 100 * 100 * 5)).toBeCloseTo(1, 2);
  });
});
