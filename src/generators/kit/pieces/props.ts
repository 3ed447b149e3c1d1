/** Mechanisms and markers. */
import { vector } from "../../vector.js";
import { boxes, type Box } from "../boxes.js";
import { lathe, prism } from "../loft.js";
import { arc, around, ellipse, mirrored, polygon, range, type Outline, type Point } from "../outline.js";
import { piece } from "../piece.js";
import { turned } from "./solids.js";

function stretched(outline: Outline, across: number, up: number): Point[] {
  return outline.map(([x, y, isSmooth]) => [x * across, y * up, isSmooth]);
}

function rotated(outline: Outline, turns: number): Point[] {
  const [cosine, sine] = around(turns);
  return outline.map(([x, y, isSmooth]) => [x * cosine - y * sine, x * sine + y * cosine, isSmooth]);
}

const raised = (outline: Outline, by: number): Point[] =>
  outline.map(([x, y, isSmooth]) => [x, y + by, isSmooth]);

export const PROPS = {
  button: piece(0.8, 0.2, 0.8, ({ w, h, d, segments }) => {
    const turn = (...shares: number[]) => lathe(stretched(polygon(...shares), w / 2, h), segments, d / w);
    return {
      body: turn(0, 0, 1, 0, 1, 0.3, 0.85, 0.55, 0.72, 0.55, 0.72, 0.05, 0, 0.05),
      moving: turn(0, 0.45, 0.7, 0.45, 0.7, 0.85, 0.62, 1, 0, 1),
      motion: "slide",
      pivot: vector(0, h, 0),
      axis: "y",
    };
  }),
  lever: piece(0.3, 1, 0.6, ({ w, h, d, segments }) => {
    const knob = arc([0, 0.85], [0.08, 0.08], [-0.2, 0.7], segments);
    const arm = rotated([...polygon(-0.025, 0, 0.025, 0), ...knob], 0.04);
    const handle = raised(stretched(arm, d / 0.6, h), 0.097 * h);
    const slot: Box = [0.35 * w, 0.65 * w, 0.05 * h, 0.25 * h, -0.35 * d, 0.35 * d];
    const body = boxes(
      [
        [0, w, 0, 0.05 * h, -d / 2, d / 2],
        [0.15 * w, 0.85 * w, 0, 0.25 * h, -0.42 * d, 0.42 * d],
      ],
      { cuts: [slot] },
    );
    const moving = prism("x", [0.38 * w, 0.62 * w], handle);
    return { body, moving, motion: "turn", pivot: vector(w / 2, 0.097 * h, 0), axis: "x" };
  }),
  gear: piece(1.5, 1.5, 0.2, ({ w, h, d, segments, steps, thickness }) => {
    const count = steps(12, 4);
    const root = 1 - thickness(0.15, 0.3 * Math.min(w, h)) / (Math.min(w, h) / 2);
    const rim = range(count, (tooth) =>
      polygon(-0.3, root, -0.14, 1, 0.14, 1, 0.3, root).map(([share, radius]): Point => {
        const [x, y] = around((tooth + share) / count + 0.25);
        return [x * radius, y * radius];
      }),
    ).flat();
    const axle = ellipse([0, 0], [0.3 * root, 0.3 * root], segments);
    return prism("z", [0, d], ...[rim, axle].map((outline) => stretched(outline, w / 2, h / 2)));
  }),
  valveWheel: piece(0.8, 1.4, 0.3, ({ w, h, d, segments }) => {
    const rise = Math.min(w / 2, 0.4 * h);
    const middle = h - rise;
    const gap: Point[] = [[0.08, 0.08], ...arc([0.08, 0.08], [0.68, 0.68], [0, 0.25], segments)];
    const wheel = [
      ellipse([0, 0], [1, 1], 4 * Math.max(Math.ceil(segments / 4), 2)),
      ...range(4, (at) => rotated(gap, at / 4)),
    ];
    const body = boxes([
      [-0.25 * w, 0.25 * w, 0, 0.04 * h, 0, d],
      [-0.08 * w, 0.08 * w, 0, middle + 0.2 * rise, 0.5 * d, 0.9 * d],
      [-0.03 * w, 0.03 * w, middle - 0.06 * rise, middle + 0.06 * rise, 0.21 * d, 0.5 * d],
    ]);
    const moving = prism(
      "z",
      [0, 0.2 * d],
      ...wheel.map((outline) => raised(stretched(outline, w / 2, rise), middle)),
    );
    return { body, moving, motion: "turn", pivot: vector(0, middle, 0.1 * d), axis: "z" };
  }),
  lift: piece(2.4, 4, 2, ({ w, h, d, thickness }) => {
    const t = thickness(0.15, 0.2 * Math.min(w, h, d));
    const [near, far] = [d / 2 - t, d / 2 + t];
    const body = boxes([[0, w, 0, h, near, far]], { cuts: [[t, w - t, 0, h - t, near, far]] });
    const moving = boxes([[1.1 * t, w - 1.1 * t, 0, t, 0, d]]);
    return { body, moving, motion: "slide", pivot: vector(w / 2, t, d / 2), axis: "y" };
  }),

  arrow: piece(1, 0.1, 1.5, ({ w, h, d }) =>
    prism("y", [0, h], stretched(mirrored(polygon(0.2, 0, 0.2, 0.55, 0.5, 0.55, 0, 1)), w, d)),
  ),
  cross: piece(1, 0.05, 1, ({ w, h, d, thickness }) => {
    const t = thickness(0.25, 0.5 * Math.min(w, d)) / Math.min(w, d) / Math.SQRT2;
    const arms = range(4, (at) => rotated(polygon(t, 0, 0.5, 0.5 - t, 0.5 - t, 0.5), at / 4)).flat();
    return prism("y", [0, h], stretched(arms, w, d));
  }),
  flag: piece(1, 2.5, 0.06, ({ w, h, d, thickness }) => {
    const t = thickness(0.06, w / 3);
    const cloth = polygon(t, 0.7 * h, w, 0.7 * h, 0.75 * w, 0.84 * h, w, 0.98 * h, t, 0.98 * h);
    return prism("z", [0, d], [...polygon(t, h, 0, h, 0, 0, t, 0), ...cloth]);
  }),
  pin: piece(
    0.6,
    1,
    0.6,
    turned((r, { h, segments }) => [
      [0, 0],
      [0.9 * r, 0.57 * h, true],
      [r, 0.7 * h, true],
      ...arc([0, 0.7 * h], [r, 0.3 * h], [0, 0.25], segments).slice(1),
    ]),
  ),
  figure: piece(0.6, 1.8, 0.3, ({ w, h, d }) => {
    const side: Box[] = [
      [0.03, 0.28, 0, 0.48, 0.1, 0.65],
      [0.03, 0.28, 0, 0.04, 0.1, 1],
      [0, 0.28, 0.46, 0.82, 0, 0.7],
      [0, 0.5, 0.76, 0.82, 0.1, 0.65],
      [0.33, 0.5, 0.43, 0.82, 0.1, 0.65],
      [0, 0.08, 0.82, 0.9, 0.2, 0.5],
      [0, 0.17, 0.86, 1, 0, 0.7],
      [0, 0.03, 0.9, 0.93, 0, 0.85],
    ];
    const other = side.map(([x0, x1, y0, y1, z0, z1]): Box => [-x1, -x0, y0, y1, z0, z1]);
    return boxes([...side, ...other], { warp: (x, y, z) => vector(x * w, y * h, z * d) });
  }),
};
