/** Doors, windows and corners. A way through leads along z. */
import { vector } from "../../vector.js";
import { boxes, type Box } from "../boxes.js";
import { prism } from "../loft.js";
import { arc, ellipse, mirrored, polygon, rectangle, type Outline, type Point } from "../outline.js";
import { piece, type Measures, type Opening } from "../piece.js";
import type { Shell } from "../shell.js";

/** `head` runs over the doorway from its right side to its left. */
function doorWall({ w, h, d }: Measures, { half }: Opening, head: Outline): Shell {
  return prism(
    "z",
    [0, d],
    [...polygon(-half, 0, -w / 2, 0, -w / 2, h, w / 2, h, w / 2, 0, half, 0), ...head],
  );
}

function windowWall({ w, h, d }: Measures, hole: Outline): Shell {
  return prism("z", [0, d], rectangle(-w / 2, 0, w / 2, h), hole);
}

function roundHead({ half, bottom, top }: Opening, segments: number): Point[] {
  const rise = Math.min(half, 0.8 * (top - bottom));
  return arc([0, top - rise], [half, rise], [0, 0.5], segments);
}

function frameOf({ w, h, d }: Measures, t: number): Shell {
  return prism("z", [0, d], mirrored(polygon(w / 2, h, w / 2, 0, w / 2 - t, 0, w / 2 - t, h - t)));
}

/** Walls as seen from above. */
function planned(outlineOf: (t: number, measures: Measures) => Outline) {
  return (measures: Measures): Shell => {
    const { w, h, d, thickness } = measures;
    return prism("y", [0, h], outlineOf(thickness(0.25, 0.45 * Math.min(w, d)), measures));
  };
}

export const WALLS = {
  doorway: piece(4, 3, 0.25, (measures) => {
    const door = measures.opening(1.2, 2.2);
    return doorWall(measures, door, polygon(door.half, door.top, -door.half, door.top));
  }),
  archedDoorway: piece(4, 3, 0.25, (measures) => {
    const door = measures.opening(1.6, 2.6);
    return doorWall(measures, door, roundHead(door, measures.segments));
  }),
  pointedDoorway: piece(4, 4, 0.5, (measures) => {
    const door = measures.opening(1.8, 3.4);
    const { half, top } = door;
    // Each side is a sixth of a circle around the foot of the other.
    const rise = Math.min(Math.sqrt(3) * half, 0.6 * top);
    const side = arc(
      [-half, top - rise],
      [2 * half, (2 * rise) / Math.sqrt(3)],
      [0, 1 / 6],
      measures.segments,
    );
    return doorWall(measures, door, mirrored([...side.slice(0, -1), [0, top]]));
  }),
  doorFrame: piece(1.5, 2.35, 0.35, (measures) => {
    const { w, h, thickness } = measures;
    return frameOf(measures, thickness(0.15, 0.4 * Math.min(w, h)));
  }),
  door: piece(1.2, 2.2, 0.25, (measures) => {
    const { w, h, d, thickness } = measures;
    const t = thickness(0.08, 0.3 * Math.min(w, h));
    const [half, top] = [w / 2 - 1.1 * t, h - 1.1 * t];
    const leaf: Box = [-half, half, 0.1 * t, top, 0.4 * d, 0.6 * d];
    const handle: Box = [0.6 * half, 0.85 * half, 0.46 * top, 0.48 * top, 0.2 * d, 0.8 * d];
    const pivot = vector(-half, 0, d / 2);
    return { body: frameOf(measures, t), moving: boxes([leaf, handle]), motion: "turn", pivot, axis: "y" };
  }),

  window: piece(4, 3, 0.25, (measures) => {
    const { half, bottom, top } = measures.opening(1.6, 1.2, 1);
    return windowWall(measures, rectangle(-half, bottom, half, top));
  }),
  crossWindow: piece(4, 3, 0.25, ({ w, h, d, opening, thickness }) => {
    const { half, bottom, top } = opening(1.4, 1.6, 0.8);
    const [bar, middle] = [thickness(0.07, Math.min(half, (top - bottom) / 2)) / 2, (bottom + top) / 2];
    const panes = polygon(-half, -bar, bar, half).flatMap(([left, right]) =>
      polygon(bottom, middle - bar, middle + bar, top).map(([low, high]): Box => [
        left,
        right,
        low,
        high,
        0,
        d,
      ]),
    );
    const reveals = polygon(0, 0.35 * d, 0.65 * d, d).map(([near, far]): Box => [
      -half,
      half,
      bottom,
      top,
      near,
      far,
    ]);
    return boxes([[-w / 2, w / 2, 0, h, 0, d]], { cuts: [...panes, ...reveals] });
  }),
  archedWindow: piece(4, 3, 0.25, (measures) => {
    const hole = measures.opening(1.2, 1.7, 0.9);
    const sill = polygon(-hole.half, hole.bottom, hole.half, hole.bottom);
    return windowWall(measures, [...sill, ...roundHead(hole, measures.segments)]);
  }),
  roundWindow: piece(4, 3, 0.25, (measures) => {
    const { half, bottom, top } = measures.opening(1.4, 1.4, 0.9);
    return windowWall(
      measures,
      ellipse([0, (bottom + top) / 2], [half, (top - bottom) / 2], measures.segments),
    );
  }),
  arrowSlit: piece(2, 3, 0.25, ({ w, h, d, opening, thickness }) => {
    const { half, bottom, top } = opening(0.8, 1.6, 0.8);
    const slit = thickness(0.22, Math.min(half, (top - bottom) / 2)) / 2;
    const eye = bottom + 0.6 * (top - bottom);
    const cuts: Box[] = [
      [-slit, slit, bottom, top, 0, d],
      [-half, half, eye - slit, eye + slit, 0, d],
    ];
    return boxes([[-w / 2, w / 2, 0, h, 0, d]], { cuts });
  }),

  cornerWall: piece(
    2,
    3,
    2,
    planned((t, { w, d }) => polygon(w, 0, w, d, 0, d, 0, d - t, w - t, d - t, w - t, 0)),
  ),
  roundCorner: piece(
    2,
    3,
    2,
    planned((t, { w, d, segments }) => [
      ...arc([0, 0], [w, d], [0, 0.25], segments),
      ...arc([0, 0], [w - t, d - t], [0.25, 0], segments),
    ]),
  ),
  chamferCorner: piece(
    2,
    3,
    2,
    planned((t, { w, d }) => {
      const cut = 0.5 * Math.min(w, d);
      // The slanting part is as thick as the others.
      const inner = cut + t * (Math.SQRT2 - 1);
      return [
        ...polygon(w, 0, w, d - cut, w - cut, d, 0, d),
        ...polygon(0, d - t, w - inner, d - t, w - t, d - inner, w - t, 0),
      ];
    }),
  ),
  teeWall: piece(
    4,
    3,
    2,
    planned((t, { w, d }) => mirrored(polygon(t / 2, 0, t / 2, d - t, w / 2, d - t, w / 2, d))),
  ),
  crossWall: piece(
    4,
    3,
    4,
    planned((t, { w, d }) => {
      const [x, near, far] = [t / 2, (d - t) / 2, (d + t) / 2];
      return mirrored(polygon(x, 0, x, near, w / 2, near, w / 2, far, x, far, x, d));
    }),
  ),
};
