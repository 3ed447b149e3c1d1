/** The outlines of boards, tiles and stones, and what the layouts build them with. */
import { cosine, sine } from "../../../base/portable.js";

export type Point = readonly [u: number, v: number];

export interface Piece {
  /** It may be concave, and may reach beyond the unit square. */
  readonly outline: readonly Point[];
  /** Which colour of a palette it takes. 0 is the main one. */
  readonly role?: number;
  /** The direction of its grain, of any length. Default: that of u. */
  readonly grain?: Point;
}

/** A piece's box, turned to its grain. */
export interface Frame {
  readonly center: Point;
  readonly direction: Point;
  readonly length: number;
  readonly width: number;
}

export function frameOf({ outline, grain: [x, y] = [1, 0] }: Piece): Frame {
  const norm = Math.sqrt(x * x + y * y);
  const [du, dv] = [x / norm, y / norm];
  const along = outline.map(([u, v]) => u * du + v * dv);
  const across = outline.map(([u, v]) => v * du - u * dv);
  const [start, end] = [Math.min(...along), Math.max(...along)];
  const [low, high] = [Math.min(...across), Math.max(...across)];
  const [a, c] = [(start + end) / 2, (low + high) / 2];
  return {
    center: [a * du - c * dv, a * dv + c * du],
    direction: [du, dv],
    length: end - start,
    width: high - low,
  };
}

export function times<Item>(count: number, make: (index: number) => Item | Item[]): Item[] {
  return Array.from({ length: count }, (_, index) => index).flatMap(make);
}

/** From u, v, u, v and so on. */
export function polygon(...numbers: number[]): Point[] {
  return Array.from({ length: numbers.length / 2 }, (_, at) => [numbers[2 * at], numbers[2 * at + 1]]);
}

/** Its grain follows its longer side. */
export function rectangle(u: number, v: number, width: number, height: number, role = 0): Piece {
  const outline = polygon(u, v, u + width, v, u + width, v + height, u, v + height);
  return { outline, role, grain: width >= height ? [1, 0] : [0, 1] };
}

/** A rectangle cut into equal strips that run along u, or along v if `isUpright`. */
export function strips(
  box: readonly [number, number, number, number],
  count: number,
  isUpright: boolean,
): Piece[] {
  const [u, v, width, height] = box;
  return times(count, (at) => ({
    ...(isUpright
      ? rectangle(u + (at * width) / count, v, width / count, height)
      : rectangle(u, v + (at * height) / count, width, height / count)),
    grain: isUpright ? [0, 1] : [1, 0],
  }));
}

export function polar(radius: number, turns: number, [u, v]: Point = [0, 0]): Point {
  return [u + radius * cosine(2 * Math.PI * turns), v + radius * sine(2 * Math.PI * turns)];
}

/** With both of its ends. */
export function arc(center: Point, radius: number, from: number, to: number, steps: number): Point[] {
  return Array.from({ length: steps + 1 }, (_, at) =>
    polar(radius, from + ((to - from) * at) / steps, center),
  );
}

/** `move` must keep straight lines straight. */
export function moved(pieces: readonly Piece[], move: (u: number, v: number) => Point): Piece[] {
  const [u0, v0] = move(0, 0);
  return pieces.map(({ outline, role, grain = [1, 0] }) => {
    const [u, v] = move(...grain);
    return { outline: outline.map((point) => move(...point)), role, grain: [u - u0, v - v0] };
  });
}

/** Fills the unit square with copies of a cell, which is a unit square too. */
export function repeated(cell: readonly Piece[], columns: number, rows: number): Piece[] {
  return times(columns * rows, (at) =>
    moved(cell, (u, v) => [(u + (at % columns)) / columns, (v + Math.floor(at / columns)) / rows]),
  );
}

/** The part of a convex outline where `a * u + b * v <= limit`. */
export function clipped(outline: readonly Point[], a: number, b: number, limit: number): Point[] {
  const kept: Point[] = [];
  outline.forEach(([u, v], at) => {
    const [nextU, nextV] = outline[(at + 1) % outline.length];
    const [here, next] = [a * u + b * v - limit, a * nextU + b * nextV - limit];
    if (here <= 0) kept.push([u, v]);
    const share = here / (here - next);
    if (here * next < 0) kept.push([u + (nextU - u) * share, v + (nextV - v) * share]);
  });
  return kept;
}

/** Replaces each corner by a curve that starts `radius()` before it, or halfway along a shorter side. */
export function rounded(piece: Piece, radius: () => number): Piece {
  const { outline } = piece;
  const curves = outline.map(([u, v], at) => {
    const reach = radius();
    const [[u0, v0], [u1, v1]] = [outline.length - 1, 1].map((step) => {
      const [toU, toV] = outline[(at + step) % outline.length];
      const [du, dv] = [toU - u, toV - v];
      const share = Math.min(0.5, reach / (Math.sqrt(du * du + dv * dv) + 1e-12));
      return [du * share, dv * share];
    });
    return [0, 0.25, 0.5, 0.75, 1].map((t): Point => {
      const [before, after] = [(1 - t) * (1 - t), t * t];
      return [u + u0 * before + u1 * after, v + v0 * before + v1 * after];
    });
  });
  return { ...piece, outline: curves.flat() };
}
