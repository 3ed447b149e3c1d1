/** The patterns of tiles. Most are one cell, a unit square, that repeats. */
import type { Random } from "../../vector.js";
import { basketCell, herringbone, randomBond, runningBond } from "./bonds.js";
import { moved, polygon, rectangle, repeated, rounded, times, type Piece, type Point } from "./piece.js";
import { fishScales, lanterns, octagons, rosettes, shells, starsAndCrosses } from "./tile-shapes.js";

export interface TilePattern {
  readonly columns: number;
  /** The rows for each column that keep the tiles in shape. */
  readonly rowsPerColumn: number;
  /** The defaults of the recipe's keys, where they differ from the usual ones. */
  readonly grout?: number;
  readonly bevel?: number;
  /** The share of tiles that take any colour of the palette. */
  readonly mixing?: number;
  lay(columns: number, rows: number, random: Random): Piece[];
}

const cell = (pieces: () => Piece[]) => (columns: number, rows: number) => repeated(pieces(), columns, rows);
const squares = () => [rectangle(0, 0, 1, 1)];
const checkers = () =>
  times(4, (at) => rectangle((at & 1) / 2, (at >> 1) / 2, 0.5, 0.5, at % 3 === 0 ? 0 : 2));

/** A shape, and the same half a cell further each way. */
function interlocked(outline: Point[], role: number): Piece[] {
  return [{ outline }, ...moved([{ outline, role }], (u, v) => [u + 0.5, v + 0.5])];
}

const diamonds = () => interlocked(polygon(0.5, 0, 0, 0.5, -0.5, 0, 0, -0.5), 1);
const hexagons = () =>
  interlocked(polygon(0, -1 / 3, 0.5, -1 / 6, 0.5, 1 / 6, 0, 1 / 3, -0.5, 1 / 6, -0.5, -1 / 6), 0);

/** Large squares that step around small ones of half their side. */
function pinwheels(): Piece[] {
  const pairs = times(5, (at) => [rectangle(2 * at, at, 2, 2), rectangle(2 * at + 2, at, 1, 1, 2)]);
  return moved(pairs, (u, v) => [u / 5, v / 5]);
}

function windmills(): Piece[] {
  const sails = [
    rectangle(0, 0, 2, 1),
    rectangle(2, 0, 1, 2, 1),
    rectangle(1, 2, 2, 1),
    rectangle(0, 1, 1, 2, 1),
  ];
  return moved([...sails, rectangle(1, 1, 1, 1, 2)], (u, v) => [u / 3, v / 3]);
}

/** Cut by hand: each corner lies a little inside its place. */
function tesserae(columns: number, rows: number, random: Random): Piece[] {
  const inset = (end: number) => end + (0.5 - end) * random(0, 0.13);
  const corners = polygon(0, 0, 1, 0, 1, 1, 0, 1);
  return times(columns * rows, (at) => ({
    outline: corners.map(([u, v]): Point => [
      ((at % columns) + inset(u)) / columns,
      (Math.floor(at / columns) + inset(v)) / rows,
    ]),
  }));
}

function cobbles(columns: number, rows: number, random: Random): Piece[] {
  const side = 1 / Math.max(columns, rows);
  return randomBond(columns, rows, { length: 0.35, height: 0.12 }, random).map((piece) =>
    rounded(piece, () => side * random(0.22, 0.55)),
  );
}

export const TILE_PATTERNS = {
  square: { columns: 4, rowsPerColumn: 1, lay: cell(squares) },
  checker: { columns: 3, rowsPerColumn: 1, mixing: 0, lay: cell(checkers) },
  diamond: { columns: 5, rowsPerColumn: 0.6, mixing: 0, lay: cell(diamonds) },
  hexagon: { columns: 7, rowsPerColumn: 0.577, lay: cell(hexagons) },
  subway: { columns: 4, rowsPerColumn: 2, bevel: 0.9, lay: runningBond },
  brick: { columns: 4, rowsPerColumn: 3, grout: 0.55, lay: runningBond },
  stack: { columns: 12, rowsPerColumn: 1 / 3, lay: cell(squares) },
  mosaic: { columns: 20, rowsPerColumn: 1, mixing: 0.7, lay: tesserae },
  basket: { columns: 3, rowsPerColumn: 1, mixing: 0, lay: cell(() => basketCell(0.68, 1)) },
  herringbone: { columns: 3, rowsPerColumn: 3, lay: herringbone },
  octagon: { columns: 4, rowsPerColumn: 1, mixing: 0, lay: cell(octagons) },
  fishScale: { columns: 5, rowsPerColumn: 1, lay: cell(fishScales) },
  scallop: { columns: 3, rowsPerColumn: 1, mixing: 0, lay: cell(shells) },
  pinwheel: { columns: 2, rowsPerColumn: 1, mixing: 0, lay: cell(pinwheels) },
  windmill: { columns: 3, rowsPerColumn: 1, mixing: 0, lay: cell(windmills) },
  star: { columns: 3, rowsPerColumn: 1, mixing: 0, lay: cell(starsAndCrosses) },
  moroccan: { columns: 2, rowsPerColumn: 1, mixing: 0, lay: cell(rosettes) },
  cobble: { columns: 6, rowsPerColumn: 4 / 3, grout: 0.7, bevel: 1, lay: cobbles },
  arabesque: { columns: 4, rowsPerColumn: 0.75, lay: cell(lanterns) },
  terrazzo: { columns: 2, rowsPerColumn: 1, grout: 0.08, bevel: 0.05, mixing: 0, lay: cell(squares) },
} satisfies Record<string, TilePattern>;
