/** The `heightmap` layer: a grid of samples stretched over an area, smooth between them. */
import * as v from "valibot";
import { MAX_AXIS, type Grid, type Plane } from "../../kernels/types.js";
import type { Workspace } from "../../kernels/workspace.js";
import { WorldError } from "../../math/errors.js";
import { clamp, distanceToSpan, MAX_COORDINATE, MAX_HEIGHT, type Area } from "../../math/geometry.js";
import { smoothStep } from "../../math/portable.js";
import { fields, finiteNumber, name, numberIn } from "../../math/schema.js";
import { interpolateCubic } from "../../raster/cubic.js";
import { hiddenDetail, type SurveyedMap } from "../../raster/survey.js";
import type { Layer, LayerContext, Span } from "../layer.js";
import { areaSchema, findMap } from "../placed-maps.js";

export const heightmapSchema = fields({
  op: v.literal("heightmap"),
  /** A key of `WorldOptions.heightmaps`. */
  source: name(),
  /** Corner samples lie on its corners, column 0 at minX, row 0 at maxZ. */
  area: areaSchema,
  scale: v.optional(finiteNumber(), 1),
  offset: v.optional(finiteNumber(), 0),
  /** Metres outside the area over which its edge fades to nothing. Default: an eighth of its shorter side. */
  falloff: v.optional(numberIn(0, MAX_COORDINATE)),
});

type HeightmapLayer = v.InferOutput<typeof heightmapSchema>;

interface Placing extends Omit<HeightmapLayer, "op" | "source"> {
  /** The map takes the place of the ground below, and fades inside its area. Otherwise it is added, and fades outside. */
  readonly replaces?: boolean;
}

/** Scratch: where the grid's columns fall on the map, and four of the map's rows read at those places. */
interface Scratch {
  readonly columnAt: Float64Array;
  readonly columnWeight: Float64Array;
  readonly lines: readonly Float64Array[];
  readonly lineRows: number[];
}

export class MapLayer implements Layer {
  readonly span: Span;
  readonly #layer: Placing;
  readonly #map: SurveyedMap;
  readonly #falloff: number;
  readonly #tallest: number;
  readonly #scratch: Scratch = {
    columnAt: new Float64Array(MAX_AXIS),
    columnWeight: new Float64Array(MAX_AXIS),
    lines: [0, 1, 2, 3].map(() => new Float64Array(MAX_AXIS)),
    lineRows: [0, 0, 0, 0],
  };

  constructor(layer: Placing, map: SurveyedMap, context: LayerContext) {
    const { area, scale, offset } = layer;
    this.#layer = layer;
    this.#map = map;
    this.#falloff = layer.falloff ?? Math.min(area.maxX - area.minX, area.maxZ - area.minZ) / 8;

    const ends = [offset + scale * this.#map.min, offset + scale * this.#map.max];
    const { low, high } = context.below;
    this.span = layer.replaces
      ? { low: Math.min(low, ...ends), high: Math.max(high, ...ends) }
      : { low: low + Math.min(0, ...ends), high: high + Math.max(0, ...ends) };
    this.#tallest = Math.max(...ends.map(Math.abs));
    if (this.#tallest > MAX_HEIGHT) {
      throw new WorldError(
        "invalid-definition",
        `${context.path} gives heights from ${ends.join(" to ")} m, but they must lie within ±${MAX_HEIGHT} m. ` +
          (layer.replaces
            ? "Check its effects."
            : "Check its scale and offset, and the encoding that the map was read with."),
      );
    }
  }

  apply(workspace: Workspace, heights: Plane): void {
    if (!workspace.isScattered) return this.#applyToGrid(workspace, heights);
    for (let at = 0; at < workspace.stride; at++) {
      const point = { xs: workspace.xs.subarray(at), zs: workspace.zs.subarray(at), stride: 1, rows: 1 };
      this.#applyToGrid(point, heights.subarray(at));
    }
  }

  #applyToGrid({ xs, zs, stride, rows }: Omit<Grid, "isScattered">, heights: Plane): void {
    const { area, scale, offset, replaces } = this.#layer;
    const { columnAt, columnWeight, lineRows } = this.#scratch;
    let touches = false;
    for (let column = 0; column < stride; column++) {
      columnAt[column] = clamp(this.#columnOf(xs[column]), 0, this.#map.width - 1);
      columnWeight[column] = this.#weightAt(xs[column], area.minX, area.maxX);
      touches ||= columnWeight[column] > 0;
    }
    if (!touches) return;

    lineRows.fill(NaN);
    for (let row = 0; row < rows; row++) {
      const rowWeight = this.#weightAt(zs[row], area.minZ, area.maxZ);
      if (rowWeight === 0) continue;
      const rowAt = clamp(this.#rowOf(zs[row]), 0, this.#map.height - 1);
      const mapRow = Math.min(Math.floor(rowAt), this.#map.height - 2);
      const before = this.#line(mapRow - 1, stride);
      const from = this.#line(mapRow, stride);
      const to = this.#line(mapRow + 1, stride);
      const after = this.#line(mapRow + 2, stride);
      for (let column = 0; column < stride; column++) {
        const sample = interpolateCubic(
          before[column],
          from[column],
          to[column],
          after[column],
          rowAt - mapRow,
        );
        const at = row * stride + column;
        heights[at] +=
          (replaces ? sample - heights[at] : offset + scale * sample) * columnWeight[column] * rowWeight;
      }
    }
  }

  hiddenDetail(part: Area, spacing: number, below: number): number {
    const own = this.#ownDetail(part, spacing);
    return this.#layer.replaces ? Math.max(below, own) : below + own;
  }

  #ownDetail(part: Area, spacing: number): number {
    const { area, scale } = this.#layer;
    const gapX = Math.max(area.minX - part.maxX, part.minX - area.maxX);
    const gapZ = Math.max(area.minZ - part.maxZ, part.minZ - area.maxZ);
    if (Math.max(gapX, gapZ) > (this.#layer.replaces ? 0 : this.#falloff)) return 0;

    const [width, depth] = [area.maxX - area.minX, area.maxZ - area.minZ];
    if (Math.min(width, depth) < 2 * spacing) return this.#tallest;
    const step = spacing * Math.max((this.#map.width - 1) / width, (this.#map.height - 1) / depth);
    const span = {
      firstColumn: this.#columnOf(part.minX),
      lastColumn: this.#columnOf(part.maxX),
      firstRow: this.#rowOf(part.maxZ),
      lastRow: this.#rowOf(part.minZ),
    };
    return Math.abs(scale) * hiddenDetail(this.#map, span, step);
  }

  #columnOf(x: number): number {
    const { minX, maxX } = this.#layer.area;
    return ((x - minX) * (this.#map.width - 1)) / (maxX - minX);
  }

  #rowOf(z: number): number {
    const { minZ, maxZ } = this.#layer.area;
    return ((maxZ - z) * (this.#map.height - 1)) / (maxZ - minZ);
  }

  #weightAt(place: number, min: number, max: number): number {
    const outside = distanceToSpan(place, min, max);
    if (!this.#layer.replaces) return outside === 0 ? 1 : smoothStep(1 - outside / this.#falloff);
    const inside = Math.min(place - min, max - place);
    return inside >= this.#falloff ? 1 : smoothStep(inside / this.#falloff);
  }

  /** One of the map's rows at the grid's columns; NaN past the map's edge. */
  #line(mapRow: number, stride: number): Float64Array {
    const { width, height, data } = this.#map;
    const { columnAt, lines, lineRows } = this.#scratch;
    const line = lines[mapRow & 3];
    if (lineRows[mapRow & 3] === mapRow) return line;
    lineRows[mapRow & 3] = mapRow;
    if (mapRow < 0 || mapRow >= height) return line.fill(NaN);

    for (let column = 0; column < stride; column++) {
      const left = Math.min(Math.floor(columnAt[column]), width - 2);
      const index = mapRow * width + left;
      const before = left > 0 ? data[index - 1] : NaN;
      const after = left < width - 2 ? data[index + 2] : NaN;
      line[column] = interpolateCubic(before, data[index], data[index + 1], after, columnAt[column] - left);
    }
    return line;
  }
}

export function compileHeightmap(layer: HeightmapLayer, context: LayerContext): Layer {
  return new MapLayer(layer, findMap(context, layer.source), context);
}
