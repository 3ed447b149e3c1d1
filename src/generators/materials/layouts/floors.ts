/** The layouts of a wood floor. */
import { invalidArgument } from "../../../base/arguments.js";
import type { Random } from "../../vector.js";
import { basketCell, herringbone, randomBond, runningBond, weave } from "./bonds.js";
import { clipped, frameOf, moved, polygon, repeated, strips, times, type Piece } from "./piece.js";

interface FloorLayout {
  readonly columns: number;
  readonly rows: number;
  lay(columns: number, rows: number, random: Random): Piece[];
}

const planks: FloorLayout["lay"] = (columns, rows, random) =>
  randomBond(columns, rows, { length: 0.35, height: 0 }, random);

function chevron(columns: number, rows: number): Piece[] {
  const rise = (0.42 * rows) / columns;
  const cell: Piece[] = [
    { outline: polygon(0, 0, 0.5, rise, 0.5, rise + 1, 0, 1), grain: [0.5, rise] },
    { outline: polygon(0.5, rise, 1, 0, 1, 1, 0.5, rise + 1), grain: [0.5, -rise] },
  ];
  return repeated(cell, columns, rows);
}

function blocks(repeats: number, count: number): Piece[] {
  const cell = times(4, (at) => strips([(at & 1) / 2, (at >> 1) / 2, 0.5, 0.5], count, at === 1 || at === 2));
  return repeated(cell, repeats, repeats);
}

/** A row at 45° meets itself after it has crossed the square once each way. */
function diagonal(columns: number, rows: number, random: Random): Piece[] {
  return moved(planks(columns, rows, random), (along, across) => [along - across / 2, along + across / 2]);
}

function ladder(columns: number, rows: number): Piece[] {
  const rail = Math.min(0.3, columns / rows);
  const cell = [
    ...strips([rail, 0, 1 - rail, 1], rows, false),
    ...times(2, (at) => strips([0, at / 2 + 0.21, rail, 0.5], 1, true)),
  ];
  return repeated(cell, columns, 1);
}

/** Along one side of the texture. The boards grow as the square of this. */
const MAX_SQUARES = 64;

/** A mitred frame around a diagonal weave. */
function versailles(repeats: number, squares: number): Piece[] {
  if (repeats * squares > MAX_SQUARES)
    throw invalidArgument(
      "options.rows × options.columns",
      `at most ${MAX_SQUARES} for "versailles"`,
      repeats * squares,
    );
  const border = 0.085;
  const half = 0.5 - border;
  const side = { outline: polygon(-0.5, -0.5, 0.5, -0.5, half, -half, -half, -half) };
  const turns = polygon(1, 0, 0, 1, -1, 0, 0, -1);
  const frame = turns.flatMap(([a, b]) => moved([side], (u, v) => [a * u - b * v, b * u + a * v]));
  const span = 2 * squares + 2;
  const crossings = times(span * span, (at) => weave(at % span, Math.floor(at / span), 0.3, 1));
  const [middle, scale] = [squares + 0.5, half / squares];
  const inside = moved(crossings, (p, q) => [(p - q) * scale, (p + q - 2 * middle) * scale])
    .map((piece) => ({
      ...piece,
      outline: turns.reduce((outline, [a, b]) => clipped(outline, a, b, half), piece.outline),
    }))
    .filter((piece) => piece.outline.length > 2 && frameOf(piece).width > 1e-9);
  return repeated(
    moved([...frame, ...inside], (u, v) => [u + 0.5, v + 0.5]),
    repeats,
    repeats,
  );
}

export const FLOOR_LAYOUTS = {
  planks: { columns: 1, rows: 8, lay: planks },
  staggered: { columns: 2, rows: 10, lay: runningBond },
  herringbone: { columns: 2, rows: 10, lay: herringbone },
  chevron: { columns: 2, rows: 10, lay: chevron },
  parquet: { columns: 2, rows: 3, lay: blocks },
  basket: {
    columns: 2,
    rows: 2,
    lay: (repeats, count) => repeated(basketCell(0.66, count), repeats, repeats),
  },
  diagonal: { columns: 2, rows: 7, lay: diagonal },
  ladder: { columns: 3, rows: 14, lay: ladder },
  finger: { columns: 3, rows: 6, lay: blocks },
  versailles: { columns: 1, rows: 3, lay: versailles },
} satisfies Record<string, FloorLayout>;
