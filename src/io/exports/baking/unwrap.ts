/** Lays a piece of ground out in one texture: first the view from above, with north up, and under it the charts, on shelves. */
import type { Progress } from "../../../base/steps.js";
import type { GroundMesh } from "../joined-mesh.js";
import type { MeshPlan } from "../triangles.js";
import { findCharts, type Chart } from "./charts.js";
import { BLEED } from "./coverage.js";

/** Charts that would make the texture taller than this get coarser pixels. */
const MAX_ROWS = 4096;
const SHRINK = 0.8;
const MAX_SHRINKS = 12;

export interface Unwrapped {
  /** Its vertices are split along the borders of the charts. */
  readonly mesh: Omit<GroundMesh, "colors">;
  /** The column and the row of each vertex. */
  readonly places: Float32Array;
  readonly width: number;
  readonly height: number;
  /** Of the view from above. Its corner pixels' centres lie on the corners of the area, so neighbours meet in the same colours. */
  readonly top: { readonly columns: number; readonly rows: number };
}

/** A vertex goes to `column + (u - least u) × scale u` and `row + (greatest v - v) × scale v`. */
interface Placed extends Chart {
  readonly corner: readonly [u: number, v: number];
  readonly extent: readonly [u: number, v: number];
  scale: readonly [u: number, v: number];
  column: number;
  row: number;
}

function measure(chart: Chart, { positions, indices }: GroundMesh): Placed {
  const [[left, right], [bottom, top]] = chart.axes.map((axis) => {
    let [low, high] = [Infinity, -Infinity];
    for (const start of chart.starts) {
      for (let corner = start; corner < start + 3; corner++) {
        low = Math.min(low, positions[3 * indices[corner] + axis]);
        high = Math.max(high, positions[3 * indices[corner] + axis]);
      }
    }
    return [low, high];
  });
  return {
    ...chart,
    corner: [left, top],
    extent: [right - left, top - bottom],
    scale: [0, 0],
    column: 0,
    row: 0,
  };
}

/** The tallest chart comes first. Returns the size of the texture. */
function shelve(
  charts: readonly Placed[],
  scale: number,
  top: Unwrapped["top"],
): [width: number, height: number] {
  const roomFor = (metres: number): number => Math.ceil(metres * scale) + 1 + 2 * BLEED;
  const width = charts.reduce((widest, { extent }) => Math.max(widest, roomFor(extent[0])), top.columns);
  if (charts.length === 0) return [width, top.rows];
  let [column, row, end] = [width, 0, top.rows + BLEED];
  for (const chart of charts) {
    if (column + roomFor(chart.extent[0]) > width)
      [column, row, end] = [0, end, end + roomFor(chart.extent[1])];
    Object.assign(chart, { scale: [scale, scale], column: column + BLEED, row: row + BLEED });
    column += roomFor(chart.extent[0]);
  }
  return [width, end];
}

function pick<Values extends Float32Array | Uint8Array>(
  values: Values,
  size: number,
  sources: readonly number[],
): Values {
  const picked = new (values.constructor as new (length: number) => Values)(size * sources.length);
  for (let vertex = 0, at = 0; vertex < sources.length; vertex++)
    for (let part = 0; part < size; part++) picked[at++] = values[size * sources[vertex] + part];
  return picked;
}

export function* unwrap(
  mesh: GroundMesh,
  plan: MeshPlan,
  pixelSize: number,
  materials: number,
): Progress<Unwrapped> {
  const found = yield* findCharts(mesh, plan.spacing, materials);
  const extent = [plan.columns * plan.spacing, plan.rows * plan.spacing] as const;
  const [columns, rows] = extent.map((metres) => Math.max(Math.round(metres / pixelSize), 1) + 1);
  const top = { columns, rows };
  const charts = found.charts.map((chart) => measure(chart, mesh)).sort((a, b) => b.extent[1] - a.extent[1]);
  let [width, height] = shelve(charts, 1 / pixelSize, top);
  for (let shrinks = 0; height > MAX_ROWS && shrinks < MAX_SHRINKS; shrinks++)
    [width, height] = shelve(charts, SHRINK * charts[0].scale[0], top);
  const scale = [(columns - 1) / extent[0], (rows - 1) / extent[1]] as const;
  charts.unshift({
    starts: found.top,
    axes: [0, 2],
    corner: [0, extent[1]],
    extent,
    scale,
    column: 0,
    row: 0,
  });

  const indices = new Uint32Array(mesh.indices.length);
  const numbers = new Int32Array(mesh.positions.length / 3).fill(-1);
  const [sources, places]: number[][] = [[], []];
  for (const { starts, axes, corner, scale, column, row } of charts) {
    const first = sources.length;
    for (const start of starts) {
      for (let at = start; at < start + 3; at++) {
        const vertex = mesh.indices[at];
        if (numbers[vertex] < first) {
          numbers[vertex] = sources.push(vertex) - 1;
          places.push(
            column + (mesh.positions[3 * vertex + axes[0]] - corner[0]) * scale[0],
            row + (corner[1] - mesh.positions[3 * vertex + axes[1]]) * scale[1],
          );
        }
        indices[at] = numbers[vertex];
      }
    }
    yield 1;
  }
  const [positions, normals] = [pick(mesh.positions, 3, sources), pick(mesh.normals, 3, sources)];
  const cuts = mesh.cuts && pick(mesh.cuts, materials + 1, sources);
  return {
    mesh: { origin: mesh.origin, positions, normals, indices, cuts },
    places: Float32Array.from(places),
    width,
    height,
    top,
  };
}
