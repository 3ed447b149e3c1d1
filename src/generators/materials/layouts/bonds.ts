/** Layouts that floors, walls and roofs share. Each covers the unit square exactly once, when its edges wrap. */
import type { Random } from "../../vector.js";
import { clipped, moved, polygon, rectangle, strips, times, type Piece } from "./piece.js";

/** The ends of `count` lengths that add up to 1, from 0 to 1. */
export function cuts(count: number, unevenness: number, random: Random): number[] {
  const ends = [0];
  for (let at = 0; at < count; at++) ends.push(ends[at] + random(1 - unevenness, 1 + unevenness));
  return ends.map((end) => end / ends[count]);
}

/** How far a row is shifted, in pieces. It is a half for each row, or as near as an odd number of rows allows. */
export function stagger(row: number, rows: number): number {
  return ((row * Math.floor(rows / 2)) / rows) % 1;
}

export function runningBond(columns: number, rows: number): Piece[] {
  return times(rows, (row) =>
    times(columns, (at) =>
      strips([(at + stagger(row, rows)) / columns, row / rows, 1 / columns, 1 / rows], 1, false),
    ),
  );
}

/** Rows of pieces of differing lengths. Each row is the best of a few tries to keep its joints from those beside it. */
export function randomBond(
  columns: number,
  rows: number,
  unevenness: { length: number; height: number },
  random: Random,
): Piece[] {
  const levels = cuts(rows, unevenness.height, random);
  const joints: number[][] = [];
  for (let row = 0; row < rows; row++) {
    const beside = [...(joints[row - 1] ?? []), ...(row > 0 && row === rows - 1 ? joints[0] : [])];
    const tries = Array.from({ length: 4 }, () => {
      const start = random();
      const ends = cuts(columns, unevenness.length, random).map((end) => end + start);
      const apart = (end: number) => beside.map((other) => Math.abs(end - other - Math.round(end - other)));
      return { ends, room: Math.min(...ends.map((end) => Math.min(1, ...apart(end)))) };
    });
    joints.push(tries.reduce((best, next) => (next.room > best.room ? next : best)).ends);
  }
  return joints.flatMap((ends, row) =>
    times(columns, (at) =>
      strips([ends[at], levels[row], ends[at + 1] - ends[at], levels[row + 1] - levels[row]], 1, false),
    ),
  );
}

/** True rectangles at 45°, `rows / columns` times as long as they are wide. */
export function herringbone(columns: number, rows: number): Piece[] {
  const [length, width] = [1 / columns, 1 / rows];
  const pair = [
    ...strips([0, 0, length, width], 1, false),
    ...strips([length, width - length, width, length], 1, true),
  ];
  return times(columns * rows, (at) =>
    moved(pair, (p, q) => [
      (p - q) / 2 + (at % columns) * length,
      (p + q) / 2 + Math.floor(at / columns) * width,
    ]),
  );
}

/** The band that is on top where two cross at (u, v), and the hole beside it. Crossings are 1 apart. */
export function weave(u: number, v: number, band: number, count: number): Piece[] {
  const length = 2 - band;
  const isUpright = (u + v) % 2 !== 0;
  const [width, height] = isUpright ? [band, length] : [length, band];
  return [
    ...strips([u - width / 2, v - height / 2, width, height], count, isUpright),
    rectangle(u + band / 2, v + band / 2, 1 - band, 1 - band, 2),
  ];
}

/** A cell of two by two crossings. */
export function basketCell(band: number, count: number): Piece[] {
  const crossings = times(4, (at) => weave(at & 1, at >> 1, band, count));
  return moved(crossings, (u, v) => [u / 2, v / 2]);
}

/** Stones of differing sizes: a power diagram of jittered points, worked out in cells so that the stones lie flat. */
export function fieldStones(columns: number, rows: number, random: Random): Piece[] {
  const sites = times(columns * rows, (at) => ({
    u: stagger(Math.floor(at / columns), rows) + random(-0.42, 0.42),
    v: random(-0.42, 0.42),
    weight: random(0, 0.55),
  }));
  const stones = sites.map((site, at): Piece => {
    const [column, row] = [at % columns, Math.floor(at / columns)];
    let outline = polygon(-3, -3, 3, -3, 3, 3, -3, 3);
    for (let near = 0; near < 49; near++) {
      const [across, up] = [(near % 7) - 3, Math.floor(near / 7) - 3];
      const other =
        sites[((row + up + 3 * rows) % rows) * columns + ((column + across + 3 * columns) % columns)];
      const [du, dv] = [across + other.u - site.u, up + other.v - site.v];
      if (near !== 24)
        outline = clipped(outline, du, dv, (du * du + dv * dv + site.weight - other.weight) / 2);
    }
    return { outline: outline.map(([u, v]) => [(column + site.u + u) / columns, (row + site.v + v) / rows]) };
  });
  return stones.filter(({ outline }) => outline.length > 2);
}
