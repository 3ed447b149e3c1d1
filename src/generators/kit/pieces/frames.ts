/** Fences, railings, pillars, ladders and floors. */
import { lerp, vector } from "../../vector.js";
import { boxes, type Box } from "../boxes.js";
import { prism, tiers } from "../loft.js";
import { arc, mirrored, polygon, range, rectangle, type Point } from "../outline.js";
import { piece, type Measures } from "../piece.js";
import { divisionsOf, quarterTurn } from "./slopes.js";
import { slab, turned } from "./solids.js";

/** The two edges of each of `count` bars, of which the first starts at 0 and the last ends at `length`. */
function barsAlong(length: number, count: number, width: number): Point[] {
  return range(count, (at) => {
    const start = ((length - width) * at) / (count - 1);
    return [start, start + width];
  });
}

/** Along x: a post at each end, and thinner balusters between two rails. */
function balustrade(length: number, h: number, d: number, { steps, thickness }: Measures): Box[] {
  const count = steps(length / 0.22) + 2;
  const t = thickness(0.04, Math.min((0.3 * length) / count, h / 8));
  return [
    ...barsAlong(length, 2, 2 * t).map(([left, right]): Box => [left, right, 0, h, 0, d]),
    [0, length, h - 1.5 * t, h, 0, d],
    [0, length, 2 * t, 3 * t, 0.25 * d, 0.75 * d],
    ...barsAlong(length, count, t).map(([left, right]): Box => [left, right, 2 * t, h, 0.25 * d, 0.75 * d]),
  ];
}

/** Between these values of x and of z. */
function ladderOf({ h, steps, thickness }: Measures, [left, right]: Point, [front, back]: Point): Box[] {
  const count = steps(h / 0.3);
  const t = thickness(0.05, Math.min((right - left) / 4, (0.5 * h) / count));
  const [near, far] = [lerp(front, back, 0.25), lerp(front, back, 0.75)];
  return [
    [left, left + t, 0, h, front, back],
    [right - t, right, 0, h, front, back],
    ...range(count, (rung): Box => {
      const middle = (h * (rung + 0.5)) / count;
      return [left, right, middle - 0.4 * t, middle + 0.4 * t, near, far];
    }),
  ];
}

export const FRAMES = {
  picketFence: piece(2, 1.1, 0.06, ({ w, h, d, steps, thickness }) => {
    const count = steps(w / 0.2, 2);
    const t = thickness(0.11, (0.8 * w) / count);
    const pickets = barsAlong(w, count, t);
    const divisions = pickets.map(([left]) => left + t / 2);
    const point = Math.min(0.7 * t, 0.15 * h);
    return boxes(
      [
        ...pickets.map(([left, right]): Box => [left, right, 0, h, 0, d / 2]),
        ...[0.2, 0.65].map((share): Box => [0, w, share * h, (share + 0.08) * h, d / 2, d]),
      ],
      { divisions, warp: (x, y, z) => vector(x, y === h && !divisions.includes(x) ? h - point : y, z) },
    );
  }),
  railFence: piece(4, 1.2, 0.14, ({ w, h, d, steps, thickness }) => {
    const [rails, posts] = [steps(Math.min(h / 0.4, 12)), Math.max(Math.round(w / 2), 1) + 1];
    const t = thickness(0.14, Math.min((0.4 * w) / posts, (0.5 * h) / rails));
    return boxes([
      ...barsAlong(w, posts, t).map(([left, right]): Box => [left, right, 0, h, 0, d]),
      ...range(rails, (rail): Box => {
        const middle = (h * (rail + 0.6)) / rails;
        return [0, w, middle - t / 2, middle + t / 2, 0.3 * d, 0.7 * d];
      }),
    ]);
  }),
  latticeFence: piece(2, 2, 0.08, ({ w, h, d, steps, thickness }) => {
    const columns = steps(w / 0.3);
    const rows = Math.min(Math.max(Math.round((columns * h) / w), 1), 32);
    const t = thickness(0.04, 0.3 * Math.min(w / columns, h / rows));
    const [near, far, foot] = [0.3 * d, 0.7 * d, 0.06 * h];
    return boxes([
      ...barsAlong(w, 2, 1.5 * t).map(([left, right]): Box => [left, right, 0, h, 0, d]),
      ...barsAlong(w, columns + 1, t).map(([left, right]): Box => [left, right, foot, h, near, far]),
      ...barsAlong(h - foot, rows + 1, t).map(([low, high]): Box => [
        0,
        w,
        foot + low,
        foot + high,
        near,
        far,
      ]),
    ]);
  }),

  railing: piece(2, 1, 0.08, (measures) => boxes(balustrade(measures.w, measures.h, measures.d, measures))),
  stairRailing: piece(0.08, 3, 3.6, (measures) => {
    const { w, h, d } = measures;
    const rail = Math.min(1, h / 2);
    const warp = (along: number, y: number, x: number) => vector(x, y + ((h - rail) * along) / d, along);
    return boxes(balustrade(d, rail, w, measures), { warp });
  }),
  curvedRailing: piece(2, 1, 2, (measures) => {
    const { w, h, d, segments } = measures;
    const length = (Math.PI / 4) * (w + d);
    const bend = quarterTurn(measures);
    const bars = balustrade(length, h, Math.min(0.08, w / 4, d / 4), measures);
    // The bars divide it already, and a division just beside one of their edges would leave a sliver.
    const divisions = divisionsOf(1, segments / 4)
      .map((share) => share * length)
      .filter((x) =>
        bars.every((bar) => Math.min(Math.abs(bar[0] - x), Math.abs(bar[1] - x)) > length / segments),
      );
    return boxes(bars, { warp: (x, y, z) => bend(x / length, y, z), divisions, isCurved: true });
  }),

  squarePillar: piece(0.7, 3, 0.7, ({ w, h, d, thickness }) => {
    const t = thickness(0.2, h / 4);
    const levels = polygon(1, 0, 1, t, 0.7, 1.5 * t, 0.7, h - 1.5 * t, 1, h - t, 1, h);
    return tiers(...levels.map(([share, y]) => [share * w, y, share * d] as const));
  }),
  roundPillar: piece(
    0.7,
    3,
    0.7,
    turned((r, { h, thickness }) => {
      const t = thickness(0.15, h / 5);
      return [
        ...polygon(0, 0, r, 0, r, t, 0.85 * r, t, 0.72 * r, 2 * t),
        ...polygon(0.6 * r, h - 2 * t, 0.88 * r, h - t, r, h - t, r, h, 0, h),
      ];
    }),
  ),
  iBeam: piece(0.4, 3, 0.4, ({ w, h, d, thickness }) => {
    const t = thickness(0.05, 0.4 * Math.min(w, d));
    return prism(
      "y",
      [0, h],
      mirrored(polygon(w / 2, 0, w / 2, t, t / 2, t, t / 2, d - t, w / 2, d - t, w / 2, d)),
    );
  }),
  obelisk: piece(1, 4, 1, ({ w, h, d }) => {
    const levels = polygon(1, 0, 1, 0.1, 0.7, 0.1, 0.45, 0.9, 0, 1);
    return tiers(...levels.map(([share, y]) => [share * w, y * h, share * d] as const));
  }),

  ladder: piece(0.6, 3, 0.08, (measures) => boxes(ladderOf(measures, [0, measures.w], [0, measures.d]))),
  cagedLadder: piece(1, 5, 1, (measures) => {
    const { w, h, d } = measures;
    const t = 0.04 * Math.min(w, h, d);
    const start = Math.min(2.2, 0.45 * h);
    const hoops = barsAlong(h - start, Math.max(Math.round((h - start) / 0.9), 1) + 1, 1.5 * t);
    const [left, right, rails] = [0.2 * w, 0.8 * w, d - 2 * t];
    return boxes([
      ...ladderOf(measures, [left, right], [rails, d]),
      ...hoops.flatMap(([low, high]) =>
        [
          [0, w, 0, t],
          [0, t, 0, d],
          [w - t, w, 0, d],
          [0, left, rails, d],
          [right, w, rails, d],
        ].map(([x0, x1, z0, z1]): Box => [x0, x1, start + low, start + high, z0, z1]),
      ),
      ...barsAlong(w, 3, t).map(([x0, x1]): Box => [x0, x1, start, h, 0, t]),
      ...barsAlong(w, 2, t).map(([x0, x1]): Box => [x0, x1, start, h, (d - t) / 2, (d + t) / 2]),
    ]);
  }),

  floor: piece(4, 0.2, 4, slab),
  hatchFloor: piece(4, 0.2, 4, (measures) => {
    const { w, h, d } = measures;
    const { half, top } = measures.opening(1.5, 1.5, undefined, d);
    return prism(
      "y",
      [0, h],
      rectangle(-w / 2, -d / 2, w / 2, d / 2),
      rectangle(-half, -top / 2, half, top / 2),
    );
  }),
  quarterFloor: piece(4, 0.2, 4, ({ w, h, d, segments }) =>
    prism("y", [0, h], [[0, 0], ...arc([0, 0], [w, d], [0, 0.25], segments)]),
  ),
  grate: piece(2, 0.08, 2, ({ w, h, d, steps, thickness }) => {
    const columns = steps(w / 0.25);
    const rows = Math.min(Math.max(Math.round((columns * d) / w), 1), 32);
    const t = thickness(0.06, 0.4 * Math.min(w / columns, d / rows));
    return boxes([
      ...barsAlong(w, columns + 1, t).map(([left, right]): Box => [left, right, 0, h, 0, d]),
      ...barsAlong(d, rows + 1, t).map(([near, far]): Box => [0, w, 0, h, near, far]),
    ]);
  }),
};
