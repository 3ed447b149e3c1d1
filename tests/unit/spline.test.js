import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Spline, WorldError } from "../../src/core.ts";

const at = (x, y, z, more) => ({ x, y, z, ...more });
const gap = (a, b) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);
const dot = (a, b) => a.x * b.x + a.y * b.y + a.z * b.z;
const ring = (count, place) => Array.from({ length: count }, (_, n) => place((2 * Math.PI * n) / count));
const SQUARE = [at(0, 0, 0), at(0, 0, 10), at(10, 0, 10), at(10, 0, 0)];

const coordinate = fc.integer({ min: -5000, max: 5000 }).map((value) => value / 100);
const anySpline = fc
  .record({
    points: fc.array(fc.record({ x: coordinate, y: coordinate, z: coordinate }), {
      minLength: 7,
      maxLength: 7,
    }),
    kind: fc.constantFrom("linear", "catmullRom", "bezier"),
    closed: fc.boolean(),
  })
  .map(({ points, kind, closed }) => {
    try {
      return new Spline({ points: points.slice(Number(closed)), kind, closed });
    } catch (error) {
      if (!(error instanceof WorldError)) throw error;
    }
  })
  .filter(Boolean);

describe("a spline", () => {
  it("measures a polyline, and goes round a closed one", () => {
    const open = new Spline({ points: SQUARE, kind: "linear" });
    expect(open.distances).toEqual([0, 10, 20, 30].map((distance) => expect.closeTo(distance, 9)));
    expect(gap(open.pointAt(14), at(4, 0, 10))).toBeLessThan(1e-9);
    expect(open.pointAt(99)).toEqual(at(10, 0, 0));
    const closed = new Spline({ points: [...SQUARE, SQUARE[0]], kind: "linear", closed: true });
    expect(closed.length).toBeCloseTo(40, 9);
    expect(gap(closed.pointAt(-3), at(3, 0, 0))).toBeLessThan(1e-9);
  });

  it("has the length of a parabola, and of a line whose handles lie on its anchors", () => {
    const points = [at(0, 0, 0), at(1 / 3, 0, 0), at(2 / 3, 0, 1 / 3), at(1, 0, 1)];
    expect(new Spline({ points, kind: "bezier" }).length).toBeCloseTo(
      Math.sqrt(5) / 2 + Math.asinh(2) / 4,
      10,
    );
    const line = new Spline({ points: [SQUARE[0], SQUARE[0], SQUARE[1], SQUARE[1]], kind: "bezier" });
    expect(line.sample(2.5).map(({ position, tangent }) => [position.z, tangent.z])).toEqual(
      [0, 2.5, 5, 7.5, 10].map((z) => [expect.closeTo(z, 8), 1]),
    );
  });

  it("is the centripetal Catmull-Rom curve that three.js draws", async () => {
    const three = await import("three");
    const points = [at(0, 0, 0), at(1, 2, 9), at(2, 2, 9.5), at(30, -4, 2), at(12, 0, -7)];
    const spline = new Spline({ points, closed: true });
    const peer = new three.CatmullRomCurve3(
      points.map(({ x, y, z }) => new three.Vector3(x, y, z)),
      true,
    );
    for (const point of peer.getPoints(100))
      expect(gap(spline.closestTo(point).position, point)).toBeLessThan(1e-8);
    points.forEach((point, index) =>
      expect(gap(spline.pointAt(spline.distances[index]), point)).toBeLessThan(1e-8),
    );
  });

  it("is sampled at equal lengths, and finds the closest point that brute force finds", () => {
    fc.assert(
      fc.property(anySpline, coordinate, coordinate, (spline, x, z) => {
        const frames = spline.sample(spline.length / 2000);
        const step = spline.length / (frames.length - 1);
        const chords = frames.slice(1).map(({ position }, index) => gap(position, frames[index].position));
        expect(Math.max(...chords)).toBeLessThan(step * (1 + 1e-3));
        expect(chords.filter((chord) => chord < step * 0.999).length).toBeLessThan(80);

        const point = at(x, 1, z);
        const found = spline.closestTo(point);
        const least = Math.min(...frames.map(({ position }) => gap(position, point)));
        expect(gap(found.position, point)).toBeLessThan(least + 1e-6);
        expect(gap(spline.pointAt(found.distance), found.position)).toBeLessThan(1e-4);
      }),
      { seed: 7, numRuns: 40 },
    );
  });

  it("keeps its frames level on a climbing curve", () => {
    const spline = new Spline({
      points: ring(12, (turn) => at(9 * Math.cos(turn), 4 * turn, 9 * Math.sin(turn))),
    });
    for (const { right, up } of spline.sample(1)) expect([Math.abs(right.y), up.y > 0.8]).toEqual([0, true]);
  });

  it("carries its frames through a loop and round a knot without a flip, and closes them", () => {
    const loop = ring(12, (turn) => at(0, 9 * Math.sin(turn), 9 * Math.cos(turn)));
    const knot = ring(30, (turn) =>
      at(
        Math.sin(turn) + 2 * Math.sin(2 * turn),
        Math.cos(turn) - 2 * Math.cos(2 * turn),
        0.1 * Math.sin(3 * turn) ** 3 + 0.3 * Math.sin(3 * turn) * Math.cos(turn),
      ),
    );
    for (const points of [loop, knot]) {
      const spline = new Spline({ points, closed: true });
      const frames = spline.sample(spline.length / 3000);
      frames.forEach(({ tangent, right, up }, index) => {
        const next = frames[(index + 1) % frames.length];
        expect(Math.min(dot(right, next.right), dot(up, next.up))).toBeGreaterThan(0.9995);
        expect(Math.abs(dot(right, tangent)) + Math.abs(dot(up, up) - 1)).toBeLessThan(1e-9);
      });
    }
  });

  it("blends width and roll between its points, and takes Babylon's vectors", () => {
    const points = [new Vector3(0, 0, 0), at(0, 0, 10, { width: 6, roll: 1 })];
    const spline = new Spline({ points, width: 2 });
    const { width, roll, right } = spline.frameAt(5);
    expect([width, roll, right.x, right.y]).toEqual(
      [4, 0.5, Math.cos(0.5), Math.sin(0.5)].map((value) => expect.closeTo(value, 9)),
    );
    expect(new Spline(JSON.parse(JSON.stringify(spline.definition))).frameAt(5)).toEqual(spline.frameAt(5));
  });

  it.each([
    [{ points: [SQUARE[0]] }, "spline.points must be a list of 2 to 65536 items, got a list of 1."],
    [{ points: [SQUARE[0], at(NaN, 0, 0)] }, "spline.points[1].x must be a number"],
    [{ points: [SQUARE[0], SQUARE[1], SQUARE[1]] }, "spline.points[2] lies on points[1]."],
    [{ points: [SQUARE[0], SQUARE[1], SQUARE[0]] }, "spline.points[1] makes the spline turn straight back."],
    [
      { points: [SQUARE[0], SQUARE[1], at(0, 0, 4)], kind: "linear" },
      "spline.points[1] makes the spline turn",
    ],
    [{ points: [SQUARE[0], at(0, 0, 30), at(0, 0, 30), SQUARE[1]], kind: "bezier" }, "turn straight back"],
    [{ points: SQUARE.slice(0, 2), closed: true }, "must be 3 or more places in a closed spline, got 2."],
    [{ points: SQUARE.slice(0, 3), kind: "bezier" }, "must number 4, 7, 10… in an open Bézier spline"],
    [{ points: Array(4).fill(SQUARE[1]), kind: "bezier" }, "spline.points[3] lies on points[0]."],
    [{ points: SQUARE, kind: "nurbs" }, 'spline.kind must be one of "linear", "catmullRom", "bezier"'],
  ])("refuses a degenerate definition: %#", (definition, message) => {
    expect(() => new Spline(definition)).toThrow(WorldError);
    expect(() => new Spline(definition)).toThrow(message);
  });
});
