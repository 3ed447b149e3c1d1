/** Blocks, cones, cylinders, spheres and rings. */
import { vector } from "../../vector.js";
import { boxes, type Box } from "../boxes.js";
import { lathe, loft, prism, tiers } from "../loft.js";
import { arc, around, ellipse, polygon, range, type Point } from "../outline.js";
import { piece, type Measures, type Piece } from "../piece.js";
import type { Shell } from "../shell.js";

export const slab = ({ w, h, d }: Measures): Shell => boxes([[0, w, 0, h, 0, d]]);

/** A round piece, from its outline out to the radius `r`. */
export function turned(outlineOf: (r: number, measures: Measures) => Point[]): Piece["build"] {
  return (measures) => {
    const { w, d, segments } = measures;
    return lathe(outlineOf(w / 2, measures), segments, d / w);
  };
}

/** It is shaded as curved at its ends too, where it runs on into another line. */
const blended = (points: Point[]): Point[] => points.map(([x, y]) => [x, y, true]);

/** An ellipse and its hole. With an odd number of sides, a hole of other proportions could break through the rim. */
function ringOf(width: number, length: number, thickness: number, segments: number): Point[][] {
  const least = Math.min(width, length);
  const inner = (side: number): number => side / 2 - thickness * (segments % 2 ? side / least : 1);
  return [
    ellipse([0, 0], [width / 2, length / 2], segments),
    ellipse([0, 0], [inner(width), inner(length)], segments),
  ];
}

export const SOLIDS = {
  cube: piece(1, 1, 1, slab),
  wall: piece(4, 3, 0.25, slab),
  bevelBlock: piece(1, 1, 1, ({ w, h, d, thickness }) => {
    const t = thickness(0.15, 0.3 * Math.min(w, h, d));
    const plan = polygon(2, 1, 1, 2, -1, 2, -2, 1, -2, -1, -1, -2, 1, -2, 2, -1);
    return loft([plan], {
      parts: 3,
      place(x, z, level) {
        const isFace = level === 0 || level === 3;
        const reach = (at: number, size: number): number =>
          Math.sign(at) * (size / 2 - (isFace || Math.abs(at) === 1 ? t : 0));
        return vector(reach(x, w), [0, t, h - t, h][level], reach(z, d));
      },
    });
  }),
  crate: piece(1.2, 0.8, 0.8, ({ w, h, d, thickness }) => {
    const t = thickness(0.08, 0.4 * Math.min(w, h, d));
    return boxes([[0, w, 0, h, 0, d]], { cuts: [[t, w - t, t, h, t, d - t]] });
  }),
  battlement: piece(4, 1.8, 0.5, ({ w, h, d, steps }) => {
    const count = steps(w / 1.35);
    const cuts = range(count, (at): Box => [
      (w * (at + 0.3)) / count,
      (w * (at + 0.7)) / count,
      0.55 * h,
      h,
      0,
      d,
    ]);
    return boxes([[0, w, 0, h, 0, d]], { cuts });
  }),
  gableRoof: piece(4, 1.5, 4, ({ w, h, d, thickness }) => {
    const t = thickness(0.25, h / 2);
    const eaves = ((w / 2) * t) / h;
    return prism("z", [0, d], polygon(0, 0, w / 2, h, w, 0, w - eaves, 0, w / 2, h - t, eaves, 0));
  }),
  hipRoof: piece(6, 2, 4, ({ w, h, d }) => tiers([w, 0, d], [Math.max(w - d, 0), h, Math.max(d - w, 0)])),

  cone: piece(
    1,
    1.5,
    1,
    turned((r, { h }) => polygon(0, 0, r, 0, 0, h)),
  ),
  truncatedCone: piece(
    2,
    1,
    2,
    turned((r, { h }) => polygon(0, 0, r, 0, r / 2, h, 0, h)),
  ),
  pyramid: piece(2, 1.5, 2, ({ w, h, d }) => tiers([w, 0, d], [0, h, 0])),

  cylinder: piece(1, 2, 1, ({ w, h, d, segments }) =>
    prism("y", [0, h], ellipse([0, 0], [w / 2, d / 2], segments)),
  ),
  halfCylinder: piece(2, 1, 2, ({ w, h, d, segments }) =>
    prism("z", [0, d], arc([0, 0], [w / 2, h], [0, 0.5], segments)),
  ),
  tube: piece(2, 2, 2, ({ w, h, d, segments, thickness }) => {
    const t = thickness(0.15, 0.4 * Math.min(w, d));
    return prism("y", [0, h], ...ringOf(w, d, t, segments));
  }),
  pipeElbow: piece(2, 1, 2, ({ w, h, d, segments, thickness }) => {
    const r = Math.min(h / 2, 0.45 * w, 0.45 * d);
    const t = thickness(0.08, 0.8 * r);
    const parts = Math.ceil(segments / 4);
    return loft(
      [0, t].map((less) => ellipse([-r, 0], [r - less, h / 2 - less], 4 * parts)),
      {
        parts,
        isCurved: true,
        place(out, y, part) {
          const [x, z] = around(part / parts / 4);
          return vector(x * (w + out), y, z * (d + out));
        },
      },
    );
  }),

  sphere: piece(
    1,
    1,
    1,
    turned((r, { h, segments }) => arc([0, 0], [r, h / 2], [-0.25, 0.25], segments)),
  ),
  dome: piece(
    4,
    2,
    4,
    turned((r, { h, segments }) => [[0, 0], ...arc([0, 0], [r, h], [0, 0.25], segments)]),
  ),
  bowl: piece(
    2,
    0.8,
    2,
    turned((r, { h, segments, thickness }) => {
      const t = thickness(0.1, 0.4 * Math.min(r, h));
      const foot = 0.3 * r;
      return [
        [0, 0],
        ...arc([foot, h], [r - foot, h], [-0.25, 0], segments),
        ...arc([0, h], [r - t, h - t], [0, -0.25], segments),
      ];
    }),
  ),
  capsule: piece(
    0.8,
    1.8,
    0.8,
    turned((r, { h, segments }) => {
      const end = Math.min(r, 0.49 * h);
      const side = [
        ...arc([0, end], [r, end], [-0.25, 0], segments),
        ...arc([0, h - end], [r, end], [0, 0.25], segments),
      ];
      return [side[0], ...blended(side.slice(1, -1)), [0, h]];
    }),
  ),

  torus: piece(
    2,
    0.5,
    2,
    turned((r, { h, segments, thickness }) => {
      const t = thickness(h, 0.9 * r);
      return ellipse([r - t / 2, 0], [t / 2, h / 2], 4 * Math.ceil(segments / 8));
    }),
  ),
  hoop: piece(3, 3, 0.3, ({ w, h, d, segments, thickness }) => {
    const t = thickness(0.25, 0.4 * Math.min(w, h));
    return prism("z", [0, d], ...ringOf(w, h, t, segments));
  }),
  vault: piece(5, 2.5, 3, ({ w, h, d, segments, thickness }) => {
    const t = thickness(0.3, 0.8 * Math.min(w / 2, h));
    return prism(
      "z",
      [0, d],
      [
        ...arc([0, 0], [w / 2, h], [0, 0.5], segments),
        ...arc([0, 0], [w / 2 - t, h - t], [0.5, 0], segments),
      ],
    );
  }),
};
