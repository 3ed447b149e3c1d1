/** Stairs and ramps. They start at the least z, and rise along +z. Those that turn, turn left. */
import type { Vec3 } from "../../../base/geometry.js";
import { vector } from "../../vector.js";
import { boxes, type Box } from "../boxes.js";
import { loft, prism, tiers } from "../loft.js";
import { arc, around, mirrored, polygon, range, rectangle, type Point } from "../outline.js";
import { piece, type Measures } from "../piece.js";

/** A character's capsule climbs this without any help. */
const RISER = 1 / 6;
const TURN_HEIGHT = 3.2;

/** The risers and treads, as z and y. */
function treadsOf({ h, d }: Measures, count: number): Point[] {
  return range(count, (step) => {
    const top = (h * (step + 1)) / count;
    return polygon((d * step) / count, top, (d * (step + 1)) / count, top);
  }).flat();
}

/** Bends a strip into a quarter of an ellipse. x is the share of the way, and z the distance from its outer edge. */
export function quarterTurn({ w, d }: Measures) {
  return (share: number, y: number, inward: number): Vec3 => {
    const [x, z] = around(share / 4);
    return vector(x * (w - inward), y, z * (d - inward));
  };
}

/** Shares that divide `count` equal parts into `least` parts or more. */
export function divisionsOf(count: number, least: number): number[] {
  const parts = count * Math.ceil(least / count);
  return range(parts, (part) => part / parts);
}

const laneOf = ({ w, d, thickness }: Measures): number => thickness(1.5, 0.8 * Math.min(w, d));

export const SLOPES = {
  stairs: piece(2, 2, 3.6, (measures) => {
    const { w, h, d, steps } = measures;
    return prism("x", [0, w], [[d, 0], [0, 0], ...treadsOf(measures, steps(h / RISER))]);
  }),
  openStairs: piece(1.5, 3, 5.4, (measures) => {
    const { w, h, d, steps, thickness } = measures;
    const t = thickness(0.2, h / 2);
    const underside = polygon(d, h - t, (d * t) / h, 0, 0, 0);
    return prism("x", [0, w], [...underside, ...treadsOf(measures, steps(h / RISER))]);
  }),
  cornerStairs: piece(3.9, 3, 4.2, (measures) => {
    const { w, h, d, steps } = measures;
    const [lane, count] = [laneOf(measures), steps(h / RISER, 3)];
    const [first, second] = [d - lane, w - lane];
    const lower = Math.min(Math.max(Math.round(((count - 1) * first) / (first + second)), 1), count - 2);
    const upper = count - 1 - lower;
    const topOf = (step: number): number => (h * (step + 1)) / count;
    return boxes([
      ...range(lower + 1, (step): Box => [second, w, 0, topOf(step), (first * step) / lower, d]),
      ...range(upper, (step): Box => [0, second * (1 - step / upper), 0, topOf(lower + 1 + step), first, d]),
    ]);
  }),
  switchbackStairs: piece(3, 3, 4.2, ({ w, h, d, steps }) => {
    const count = steps(h / RISER, 3);
    const run = d - Math.min(w / 2, d / 2);
    const upper = Math.floor(count / 2);
    const lower = count - 1 - upper;
    const topOf = (step: number): number => (h * (step + 1)) / count;
    return boxes([
      ...range(lower, (step): Box => [w / 2, w, 0, topOf(step), (run * step) / lower, d]),
      [0, w, 0, topOf(lower), run, d],
      ...range(upper, (step): Box => [0, w / 2, 0, topOf(lower + 1 + step), 0, run * (1 - step / upper)]),
    ]);
  }),
  curvedStairs: piece(4, 3, 4, (measures) => {
    const { h, segments, steps } = measures;
    const [lane, count] = [laneOf(measures), steps(h / RISER)];
    return boxes(
      range(count, (step) => [step / count, 1, 0, (h * (step + 1)) / count, 0, lane]),
      { warp: quarterTurn(measures), divisions: divisionsOf(count, segments / 4), isCurved: true },
    );
  }),
  spiralStairs: piece(4, 3, 4, ({ w, h, d, segments, steps, thickness }) => {
    const count = steps(h / RISER, 4);
    const perTurn = Math.max(Math.ceil(count / Math.max(Math.round(h / TURN_HEIGHT), 1)), 4);
    const pole = thickness(0.4, 0.8 * w) / w;
    const treads = range(count, (step): Box => {
      const [at, low] = [step % perTurn, Math.max(step - 1, 0)];
      return [at / perTurn, (at + 1) / perTurn, (h * low) / count, (h * (step + 1)) / count, pole, 1];
    });
    const warp = (turns: number, y: number, out: number): Vec3 => {
      const [x, z] = around(turns);
      return vector((x * out * w) / 2, y, (z * out * d) / 2);
    };
    const divisions = divisionsOf(perTurn, segments);
    return boxes([[0, 1, 0, h, 0, pole], ...treads], { warp, divisions, isCurved: true, isRing: true });
  }),
  podium: piece(4, 2 / 3, 4, ({ w, h, d, steps, thickness }) => {
    const count = steps(h / RISER);
    const tread = thickness(0.35, (0.5 * Math.min(w, d)) / count);
    const levels = range(2 * count, (at) => {
      const inset = 2 * tread * (at >> 1);
      return [w - inset, (h * ((at + 1) >> 1)) / count, d - inset] as const;
    });
    return tiers(...levels);
  }),

  ramp: piece(2, 1.5, 4, ({ w, h, d }) => prism("x", [0, w], polygon(0, 0, d, 0, d, h))),
  landingRamp: piece(2, 1, 6, ({ w, h, d, thickness }) => {
    const run = (d - thickness(1.5, 0.8 * d)) / 2;
    return prism("x", [0, w], polygon(0, 0, d, 0, d - run, h, run, h));
  }),
  cornerRamp: piece(4, 1.5, 4, ({ w, h, d }) =>
    loft([rectangle(0, 0, w, d)], {
      parts: 1,
      place: (x, z, top) => (top ? vector(0, h, d) : vector(x, 0, z)),
    }),
  ),
  curvedRamp: piece(4, 1.5, 4, (measures) => {
    const parts = Math.ceil(measures.segments / 2);
    const bend = quarterTurn(measures);
    return loft([rectangle(0, 0, laneOf(measures), measures.h)], {
      parts,
      place: (inward, y, part) => bend(part / parts, (y * part) / parts, inward),
      isCurved: true,
    });
  }),
  quarterPipe: piece(3, 2, 2.5, ({ w, h, d, segments, thickness }) => {
    const run = d - thickness(0.5, d / 2);
    return prism("x", [0, w], [...arc([0, h], [run, h], [-0.25, 0], segments), [d, h], [d, 0]]);
  }),
  halfPipe: piece(3, 2, 7, ({ w, h, d, segments, thickness }) => {
    const deck = thickness(0.5, d / 4);
    const [floor, run] = [Math.min(deck, h) / 5, Math.min(h, 0.8 * (d / 2 - deck))];
    const side = arc([d / 2 - deck - run, h], [run, h - floor], [-0.25, 0], segments);
    return prism("x", [0, w], mirrored([...side, [d / 2, h], [d / 2, 0]]));
  }),
};
