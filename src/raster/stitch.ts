/** Joins tiles into one grid. */
import { WorldError } from "../base/errors.js";
import { clamp } from "../base/geometry.js";
import type { Progress } from "../base/steps.js";
import type { Grid } from "./arrange.js";
import { MAX_HEIGHTMAP_SAMPLES, type Heightmap } from "./heightmap.js";
import { eachLine } from "./raster.js";

type Tile = Grid & Pick<Heightmap, "spacing">;
type Rows = readonly (readonly Tile[])[];

const sum = (sizes: readonly number[]): number => sizes.reduce((total, size) => total + size, 0);
const divisorOf = (a: number, b: number): number => (b === 0 ? a : divisorOf(b, a % b));

function misfit(path: string, fault: string): WorldError {
  return new WorldError("invalid-definition", `${path} ${fault}`);
}

/** Whether every two neighbours repeat the samples of their common edge. A gap matches anything. */
function shareEdges(rows: Rows, areStretched: boolean): boolean {
  const differ = (a: number, b: number): boolean => Math.abs(a - b) > 0;
  const startOf = (tiles: readonly Tile[], column: number): number =>
    sum(tiles.slice(0, column).map(({ width }) => width));
  return rows.every((tiles, row) =>
    tiles.every(({ width, height, data }, column) => {
      const [east, south] = [tiles.at(column + 1), rows.at(row + 1)?.[column]];
      for (let at = 0; east && at < height; at++)
        if (differ(data[at * width + width - 1], east.data[at * east.width])) return false;
      if (!south) return true;
      // Such tiles were sampled apart, so their sizes must tell: 3601 and 1801 share an edge, and 3600 and 1800 do not.
      if (areStretched && south.width !== width)
        return tiles.length > 1 || divisorOf(width - 1, south.width - 1) > divisorOf(width, south.width);
      const isAbove = areStretched || startOf(tiles, column) === startOf(rows[row + 1], column);
      for (let at = 0; isAbove && at < Math.min(width, south.width); at++)
        if (differ(data[(height - 1) * width + at], south.data[at])) return false;
      return true;
    }),
  );
}

function checkHeights(rows: Rows, path: string): void {
  rows.forEach((tiles, row) => {
    if (tiles.length !== rows[0].length)
      throw misfit(
        `${path}[${row}]`,
        `must name as many tiles as the first row, ${rows[0].length}, got ${tiles.length}.`,
      );
    tiles.forEach(({ width, height }, column) => {
      if (height === tiles[0].height) return;
      throw misfit(
        `${path}[${row}][${column}]`,
        `must be ${width} × ${tiles[0].height} to fit its column and its row, got ${width} × ${height}.`,
      );
    });
  });
}

/** The width of each column's widest tile, to which the others are stretched. */
function widestOf(rows: Rows, path: string): number[] {
  return rows[0].map((_, column) => {
    const widest = rows.map((tiles) => tiles[column]).reduce((a, b) => (b.width > a.width ? b : a));
    rows.forEach(({ [column]: { width, spacing } }, row) => {
      const coarseness = spacing && widest.spacing && spacing.x / widest.spacing.x;
      if (!coarseness || width === widest.width) return;
      // A tile whose samples are no further apart covers less ground.
      if (Math.abs(coarseness - widest.width / width) < Math.abs(coarseness - 1)) return;
      throw misfit(
        `${path}[${row}][${column}]`,
        `must cover as much ground as the others in its column, ${Math.round(widest.width * (spacing.x / coarseness))} m, got ${Math.round(width * spacing.x)} m.`,
      );
    });
    return widest.width;
  });
}

/** Linear between its columns. The middle of the samples that it shares with each neighbour stays in place. */
function stretchedAt(
  { width, data }: Tile,
  line: number,
  column: number,
  columns: number,
  shared: number,
): number {
  const place = clamp(
    ((column + (1 - shared) / 2) * (width - shared)) / (columns - shared) + (shared - 1) / 2,
    0,
    width - 1,
  );
  const [left, right] = [data[line * width + Math.floor(place)], data[line * width + Math.ceil(place)]];
  return left + (place - Math.floor(place)) * (right - left);
}

/**
 * Takes rows of tiles from north to south, each of which repeats `overlap` samples of its neighbours: by default 1 if all do. The
 * result's rows run as the tiles' do. `path` is for errors.
 */
export function* stitch(
  listed: Rows,
  { overlap, southFirst }: { overlap?: number; southFirst: boolean },
  path: string,
): Progress<Grid> {
  checkHeights(listed, path);
  const rows = southFirst ? [...listed].reverse() : listed;
  // Rows of one length are only cut at different places. Elevation tiles towards the poles have fewer columns for the same ground.
  const lengths = rows.map((tiles) => sum(tiles.map(({ width }) => width)));
  const widest = lengths.some((length) => length !== lengths[0]) ? widestOf(listed, path) : undefined;
  const shared = overlap ?? Number(shareEdges(rows, widest !== undefined));
  if (rows.flat().some(({ width, height }) => Math.min(width, height) <= shared))
    throw misfit(path, `names a tile that is no larger than the overlap of ${shared}.`);
  const widthsOf = (tiles: readonly Tile[]): number[] => widest ?? tiles.map(({ width }) => width);
  const heights = rows.map(([{ height }]) => height);
  const startOf = (sizes: number[], index: number): number => sum(sizes.slice(0, index)) - index * shared;
  const [width, height] = [widthsOf(rows[0]), heights].map((sizes) => startOf(sizes, sizes.length) + shared);
  if (width * height > MAX_HEIGHTMAP_SAMPLES) {
    throw new WorldError(
      "limit-exceeded",
      `${path} comes to ${width} × ${height}, more than the limit of 8193 × 8193 samples. Give each part a layer of its own.`,
    );
  }
  const data = new Float32Array(width * height).fill(NaN);
  for (const [row, tiles] of rows.entries()) {
    const widths = widthsOf(tiles);
    for (const [column, tile] of tiles.entries()) {
      const corner = startOf(heights, row) * width + startOf(widths, column);
      const isStretched = tile.width < widths[column];
      const copying = eachLine(tile.height, widths[column], (line) => {
        for (let at = 0, to = corner + line * width; at < widths[column]; at++, to++) {
          const sample = isStretched
            ? stretchedAt(tile, line, at, widths[column], shared)
            : tile.data[line * tile.width + at];
          // On a seam, the finer tile's samples stay.
          if (isStretched ? Number.isNaN(data[to]) : !Number.isNaN(sample)) data[to] = sample;
        }
      });
      while (!copying.next().done) yield (row + column / tiles.length) / rows.length;
    }
  }
  return { width, height, data };
}
