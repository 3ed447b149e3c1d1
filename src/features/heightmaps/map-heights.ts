/** A grid of samples stretched over an area, and smooth between them. */
import { MAX_AXIS, type Plane } from "../../kernels/types.js";
import type { Workspace } from "../../kernels/workspace.js";
import { WorldError } from "../../base/errors.js";
import { clamp, distanceToSpan, MAX_HEIGHT, type Area } from "../../base/geometry.js";
import { smoothStep } from "../../base/portable.js";
import { interpolateCubic } from "../../raster/cubic.js";
import type { Samples } from "../../raster/samples.js";
import { hiddenDetail } from "../../raster/survey.js";
import type { Layer, LayerContext, Span } from "../../terrain/layer.js";
import { PlacedMap } from "./placed-map.js";
import type { SourceMap } from "../../terrain/sources.js";

interface Placing {
  readonly area: Area;
  readonly scale: number;
  readonly offset: number;
  readonly falloff?: number;
  /** The map takes the place of the ground below. Otherwise it is added. */
  readonly replaces?: boolean;
  /** It fades out inside its area, and not beyond it. */
  readonly fadesInside?: boolean;
}

/** Scratch: where the grid's columns fall on the map, and four of the map's rows read at those places. */
interface Scratch {
  readonly columnAt: Float64Array;
  readonly columnWeight: Float64Array;
  readonly lines: readonly Float64Array[];
  readonly lineRows: number[];
}

/** Reads one of the map's rows at the first `count` of `places`. Past the map's edge there is NaN. */
function readLine(
  samples: Samples,
  row: number,
  places: Float64Array,
  count: number,
  into: Float64Array,
): void {
  const { width, height } = samples;
  if (row < 0 || row >= height) return void into.fill(NaN, 0, count);
  let known = -1;
  let before = NaN;
  let from = NaN;
  let to = NaN;
  let after = NaN;
  for (let at = 0; at < count; at++) {
    const left = Math.min(Math.floor(places[at]), width - 2);
    if (left !== known) {
      before = left > 0 ? samples.at(left - 1, row) : NaN;
      from = samples.at(left, row);
      to = samples.at(left + 1, row);
      after = left < width - 2 ? samples.at(left + 2, row) : NaN;
      known = left;
    }
    into[at] = interpolateCubic(before, from, to, after, places[at] - left);
  }
}

export class MapLayer implements Layer {
  readonly span: Span;
  readonly #layer: Placing;
  readonly #map: SourceMap;
  readonly #placed: PlacedMap;
  readonly #falloff: number;
  readonly #tallest: number;
  readonly #scratch: Scratch = {
    columnAt: new Float64Array(MAX_AXIS),
    columnWeight: new Float64Array(MAX_AXIS),
    lines: [0, 1, 2, 3].map(() => new Float64Array(MAX_AXIS)),
    lineRows: [0, 0, 0, 0],
  };

  /** `advice` ends the error for heights that are out of range. */
  constructor(layer: Placing, map: SourceMap, context: LayerContext, advice: string) {
    const { area, scale, offset } = layer;
    this.#layer = layer;
    this.#map = map;
    this.#placed = new PlacedMap(map, area, context);
    this.#falloff = layer.falloff ?? Math.min(area.maxX - area.minX, area.maxZ - area.minZ) / 8;

    const ends = [offset + scale * map.min, offset + scale * map.max];
    const { low, high } = context.below;
    this.span = layer.replaces
      ? { low: Math.min(low, ...ends), high: Math.max(high, ...ends) }
      : { low: low + Math.min(0, ...ends), high: high + Math.max(0, ...ends) };
    this.#tallest = Math.max(...ends.map(Math.abs));
    if (this.#tallest > MAX_HEIGHT) {
      throw new WorldError(
        "invalid-definition",
        `${context.path} gives heights from ${ends.join(" to ")} m, but they must lie within ±${MAX_HEIGHT} m. ${advice}`,
      );
    }
  }

  apply(workspace: Workspace, heights: Plane): void {
    const { xs, zs, stride, rows, isScattered, coarseness } = workspace;
    const samples = this.#placed.samplesFor(coarseness);
    if (isScattered) {
      for (let at = 0; at < stride; at++)
        if (this.#useColumns(samples, xs, at, 1)) this.#applyToRow(samples, zs[at], heights, at, 1);
    } else if (this.#useColumns(samples, xs, 0, stride)) {
      for (let row = 0; row < rows; row++) this.#applyToRow(samples, zs[row], heights, row * stride, stride);
    }
  }

  /** False where the map has no say at any of them. */
  #useColumns(samples: Samples, xs: Float64Array, first: number, count: number): boolean {
    const { area } = this.#layer;
    const { columnAt, columnWeight, lineRows } = this.#scratch;
    let touches = false;
    for (let column = 0; column < count; column++) {
      columnAt[column] = clamp(this.#placed.columnOf(xs[first + column], samples), 0, samples.width - 1);
      columnWeight[column] = this.#weightAt(xs[first + column], area.minX, area.maxX);
      touches ||= columnWeight[column] > 0;
    }
    for (let line = 0; line < 4; line++) lineRows[line] = -2;
    return touches;
  }

  #applyToRow(samples: Samples, z: number, heights: Plane, first: number, count: number): void {
    const { area, scale, offset, replaces } = this.#layer;
    const { columnWeight } = this.#scratch;
    const rowWeight = this.#weightAt(z, area.minZ, area.maxZ);
    if (rowWeight === 0) return;
    const rowAt = clamp(this.#placed.rowOf(z, samples), 0, samples.height - 1);
    const row = Math.min(Math.floor(rowAt), samples.height - 2);
    const before = this.#line(samples, row - 1, count);
    const from = this.#line(samples, row, count);
    const to = this.#line(samples, row + 1, count);
    const after = this.#line(samples, row + 2, count);
    for (let column = 0, at = first; column < count; column++, at++) {
      const own =
        offset +
        scale * interpolateCubic(before[column], from[column], to[column], after[column], rowAt - row);
      heights[at] += (replaces ? own - heights[at] : own) * columnWeight[column] * rowWeight;
    }
  }

  #line(samples: Samples, row: number, count: number): Float64Array {
    const { columnAt, lines, lineRows } = this.#scratch;
    if (lineRows[row & 3] !== row) readLine(samples, row, columnAt, count, lines[row & 3]);
    lineRows[row & 3] = row;
    return lines[row & 3];
  }

  hiddenDetail(part: Area, spacing: number, below: number): number {
    const own = this.#ownDetail(part, spacing);
    return this.#layer.replaces ? Math.max(below, own) : below + own;
  }

  #ownDetail(part: Area, spacing: number): number {
    const { area, scale, fadesInside } = this.#layer;
    const [map, placed] = [this.#map, this.#placed];
    const gapX = Math.max(area.minX - part.maxX, part.minX - area.maxX);
    const gapZ = Math.max(area.minZ - part.maxZ, part.minZ - area.maxZ);
    if (Math.max(gapX, gapZ) > (fadesInside ? 0 : this.#falloff)) return 0;

    const [width, depth] = [area.maxX - area.minX, area.maxZ - area.minZ];
    if (Math.min(width, depth) < 2 * spacing) return this.#tallest;
    const step = spacing * Math.max((map.width - 1) / width, (map.height - 1) / depth);
    const span = {
      firstColumn: placed.columnOf(part.minX, map),
      lastColumn: placed.columnOf(part.maxX, map),
      firstRow: placed.rowOf(part.maxZ, map),
      lastRow: placed.rowOf(part.minZ, map),
    };
    return Math.abs(scale) * hiddenDetail(map, span, step);
  }

  #weightAt(place: number, min: number, max: number): number {
    const outside = distanceToSpan(place, min, max);
    if (!this.#layer.fadesInside) return outside === 0 ? 1 : smoothStep(1 - outside / this.#falloff);
    const inside = Math.min(place - min, max - place);
    return inside >= this.#falloff ? 1 : smoothStep(inside / this.#falloff);
  }
}
