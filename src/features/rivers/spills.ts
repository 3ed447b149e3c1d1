/**
 * A baked lake is traced on samples, and the ground between two of those may dip under its level. There the water is drawn down to the
 * ground, as it is over a weir, so that it never ends in mid-air.
 */
import { clamp, type Area } from "../../base/geometry.js";
import { GridCache } from "../../base/grid-cache.js";
import { smoothStep } from "../../base/portable.js";
import type { Workspace } from "../../kernels/workspace.js";
import type { Samples } from "../../raster/samples.js";
import type { PlacedMap } from "../heightmaps/placed-map.js";

/** Metres between the probes on a rim, unless a side of a cell would then have more than `MOST_PROBES`. */
const PROBE_STEP = 0.5;
const MOST_PROBES = 64;
/** The water ends this far under a probe, since the ground may be lower beside it. */
const MARGIN = 0.1;
const CACHED_CELLS = 4096;

/** Writes to `probe.height`, for its points, the highest of the ground and of any other water. */
export type Support = (probe: Workspace) => void;

/** Its `x` and `z` are the column and the row of its first corner. */
interface Cell {
  readonly x: number;
  readonly z: number;
  /** A column, a row and a drop for each low place on the rim along its top and left sides. */
  readonly gaps: readonly number[];
}

export class Spills {
  readonly #lakes: PlacedMap;
  readonly #support: Support;
  readonly #sides = new GridCache<Cell>(CACHED_CELLS);
  /** The same, with the gaps of all sides that come within a cell of it. */
  readonly #surroundings = new GridCache<Cell>(CACHED_CELLS);

  constructor(lakes: PlacedMap, support: Support) {
    this.#lakes = lakes;
    this.#support = support;
  }

  /** How far the lake over a place is drawn down. `probe` is a workspace that nobody else is using. */
  dropAt(x: number, z: number, probe: Workspace): number {
    const levels = this.#lakes.samplesFor(0);
    const column = this.#lakes.columnOf(x, levels);
    const row = this.#lakes.rowOf(z, levels);
    const gaps = this.#gapsAround(Math.floor(column), Math.floor(row), probe);
    let drop = 0;
    for (let at = 0; at < gaps.length; at += 3) {
      const across = gaps[at] - column;
      const down = gaps[at + 1] - row;
      if (gaps[at + 2] > drop)
        drop = Math.max(drop, gaps[at + 2] * smoothStep(1 - Math.sqrt(across * across + down * down)));
    }
    return drop;
  }

  #gapsAround(x: number, z: number, probe: Workspace): readonly number[] {
    const known = this.#surroundings.get(x, z);
    if (known) return known.gaps;
    const gaps: number[] = [];
    for (let row = z - 1; row <= z + 1; row++) {
      for (let column = x - 1; column <= x + 1; column++)
        gaps.push(...(this.#sides.get(column, row) ?? this.#probeSides(column, row, probe)).gaps);
    }
    return this.#surroundings.add({ x, z, gaps }).gaps;
  }

  #probeSides(x: number, z: number, probe: Workspace): Cell {
    const levels = this.#lakes.samplesFor(0);
    const { area } = this.#lakes;
    const gaps: number[] = [];
    for (const [across, down] of [
      [1, 0],
      [0, 1],
    ]) {
      const level = lakeBeside(levels, x, z, across, down);
      if (level === -Infinity) continue;
      const [width, depth] = cellSizeOf(levels, area);
      const steps = clamp(Math.ceil((across * width + down * depth) / PROBE_STEP), 1, MOST_PROBES);
      for (let step = 0; step <= steps; step++) {
        probe.xs[step] = area.minX + (x + (across * step) / steps) * width;
        probe.zs[step] = area.maxZ - (z + (down * step) / steps) * depth;
      }
      probe.usePoints(steps + 1);
      this.#support(probe);
      for (let step = 0; step <= steps; step++) {
        const drop = level - probe.height[step];
        if (drop > 0) gaps.push(x + (across * step) / steps, z + (down * step) / steps, drop + MARGIN);
      }
    }
    return this.#sides.add({ x, z, gaps });
  }
}

function cellSizeOf({ width, height }: Samples, { minX, minZ, maxX, maxZ }: Area): [number, number] {
  return [(maxX - minX) / (width - 1), (maxZ - minZ) / (height - 1)];
}

/** The level of the lake whose rim runs along a side of a cell, or -Infinity. Such a side has two dry ends, and a lake's sample across from one. */
function lakeBeside(levels: Samples, x: number, z: number, across: number, down: number): number {
  const at = (column: number, row: number): number =>
    column < 0 || row < 0 || column >= levels.width || row >= levels.height
      ? -Infinity
      : levels.at(column, row);
  if (Math.max(at(x, z), at(x + across, z + down)) > -Infinity) return -Infinity;
  return Math.max(
    ...[-1, 1].flatMap((side) => [
      at(x + side * down, z + side * across),
      at(x + across + side * down, z + down + side * across),
    ]),
  );
}
