/** The cells of the tile patterns that have curves or stars. */
import { arc, moved, polar, polygon, times, type Piece, type Point } from "./piece.js";

const MIDDLE: Point = [0.5, 0.5];

const withHalfDrop = (pieces: Piece[]): Piece[] => [
  ...pieces,
  ...moved(pieces, (u, v) => [u + 0.5, v + 0.5]),
];

/** Points around a centre, whose radii take turns. */
function star(count: number, radii: readonly number[], center?: Point, start = 0): Point[] {
  return Array.from({ length: count }, (_, at) =>
    polar(radii[at % radii.length], start + at / count, center),
  );
}

/** A regular octagon's corners, when it is 1 across. */
const OCTAGON_RADIUS = 0.5411961001461969;
/** From the middle to a corner of the square between four of them. */
const DOT_RADIUS = 1 - Math.SQRT1_2;

export function octagons(): Piece[] {
  return [
    { outline: star(8, [OCTAGON_RADIUS], MIDDLE, 1 / 16) },
    { outline: star(4, [DOT_RADIUS]), role: 2, grain: [1, 1] },
  ];
}

/** Two hollow arcs that meet in a point, from the left end of a half circle around the origin to its right end. */
function stem(): Point[] {
  return [...arc([-0.5, -0.5], 0.5, 0.25, 0, 12), ...arc([0.5, -0.5], 0.5, 0.5, 0.25, 12).slice(1)];
}

export function fishScales(): Piece[] {
  const outline = [...arc([0, 0], 0.5, 0, 0.5, 24).slice(1, -1), ...stem()];
  return withHalfDrop([{ outline: outline.map(([u, v]) => [u, -v]) }]);
}

/** The fish scale the other way up, cut into ribs that fan out from its point. */
export function shells(): Piece[] {
  const [ribs, steps] = [7, 4];
  const rim = arc([0, 0], 0.5, 0, 0.5, ribs * steps);
  // Each line between ribs is the stem's arc, scaled to end on the rim.
  const line = ([u, v]: Point) =>
    arc([1, 0], 1, 0.5, 0.25, 14).map(([x, y]): Point => [x * u, y * (v + 0.5) - 0.5]);
  return withHalfDrop(
    times(ribs, (rib) => {
      const top = rim.slice(rib * steps, (rib + 1) * steps + 1);
      return {
        outline: [...line(top[0]), ...top.slice(1, -1), ...line(top[steps]).reverse()],
        role: rib % 2,
      };
    }),
  );
}

/** Each side is the same curve turned about its middle, so the side of one lantern fits that of the next. */
export function lanterns(): Piece[] {
  const belly = Array.from({ length: 9 }, (_, at): Point => {
    const t = at / 8;
    const [a, b, c] = [(1 - t) * (1 - t), 2 * t * (1 - t), t * t];
    return [0.5 * a + 0.46 * b + 0.27 * c, 0.17 * b + 0.195 * c];
  });
  const side = [...belly, ...belly.map(([u, v]): Point => [0.5 - u, 0.5 - v]).reverse()];
  const top = [
    ...side,
    ...side
      .map(([u, v]): Point => [-u, v])
      .reverse()
      .slice(1, -1),
  ];
  return withHalfDrop([{ outline: [...top, ...top.map(([u, v]): Point => [-u, -v])] }]);
}

export function starsAndCrosses(): Piece[] {
  const outline = star(16, [0.5, OCTAGON_RADIUS * Math.SQRT1_2]);
  const quarter = outline.slice(0, 4).map(([u, v]): Point => [u - 0.5, v - 0.5]);
  const turns = polygon(1, 0, 0, -1, -1, 0, 0, 1);
  const cross = turns.flatMap(([a, b]) =>
    quarter.map(([u, v]): Point => [0.5 + a * u - b * v, 0.5 + b * u + a * v]),
  );
  return [{ outline }, { outline: cross, role: 2, grain: [1, 1] }];
}

/** Zellige: a star of eight points in a ring of kites and a ring of petals, with a small star where four rosettes meet. */
export function rosettes(): Piece[] {
  const [tip, notch, core] = [0.5, 0.2706, 0.2071];
  const at = (radius: number, sixteenths: number) => polar(radius, sixteenths / 16, MIDDLE);
  const inner = 0.1585;
  const kites = times(8, (point) => ({
    outline: [at(tip, 2 * point), at(notch, 2 * point + 1), at(core, 2 * point), at(notch, 2 * point - 1)],
    role: 2,
  }));
  const darts = times(8, (point) => ({
    outline: [
      at(notch, 2 * point + 1),
      at(core, 2 * point + 2),
      at(inner, 2 * point + 1),
      at(core, 2 * point),
    ],
    role: 1,
  }));
  const [near, far] = [0.5 - tip * Math.SQRT1_2, 0.085];
  const left = at(notch, 9);
  const petal = { outline: polygon(0, 0.5, ...left, near, near, 0, far, -near, near, -left[0], left[1]) };
  const turns = polygon(1, 0, 0, 1, -1, 0, 0, -1);
  return [
    ...darts,
    ...kites,
    { outline: star(16, [core, inner], MIDDLE), role: 3 },
    { outline: star(8, [far, near * Math.SQRT2]), role: 3 },
    ...turns.flatMap(([a, b]) => moved([petal], (u, v) => [a * u - b * v, b * u + a * v])),
  ];
}
