/** The `stamps` layer. Each stamp is drawn only on the samples within its own bounds. */
import type { Plane } from "../../kernels/types.js";
import type { Workspace } from "../../kernels/workspace.js";
import { endsOf } from "../../math/choice.js";
import { WorldError } from "../../math/errors.js";
import { Fractal } from "../fractal.js";
import type { Layer, LayerContext } from "../layer.js";
import { createPen } from "../stamps/drawing.js";
import { StampPlacer, type Stamp } from "../stamps/placing.js";
import type { StampsLayer } from "../stamps/schema.js";

/** In spacings. It bounds the cells that a sample must look at. */
const MAX_REACH = 3;
/** Scattered samples are drawn one by one when they touch more cells than this each. */
const CELLS_PER_POINT = 4;

/** The cells within reach of some of an axis's samples, in rising order. */
function cellsAlong(places: Float64Array, reach: number, spacing: number): number[] {
  const cells = new Set<number>();
  let [lastFirst, lastEnd] = [NaN, NaN];
  for (const place of places) {
    const first = Math.floor((place - reach) / spacing);
    const end = Math.floor((place + reach) / spacing);
    if (first === lastFirst && end === lastEnd) continue;
    for (let cell = first; cell <= end; cell++) cells.add(cell);
    [lastFirst, lastEnd] = [first, end];
  }
  return [...cells].sort((a, b) => a - b);
}

const greatest = (range: Parameters<typeof endsOf>[0]): number => endsOf(range)[1];

/** How far from its parent's middle a stamp may reach. */
function reachOf({ choices, spacing }: StampsLayer, fraying: number, path: string): number {
  const reaches = choices.map(({ radius, children }) => {
    const furthest =
      children &&
      greatest(radius) * greatest(children.distance) +
        Math.max(...children.choices.map((child) => greatest(child.radius)));
    return fraying + Math.max(greatest(radius), furthest ?? 0);
  });
  const reach = Math.max(...reaches);
  if (reach <= MAX_REACH * spacing) return reach;
  throw new WorldError(
    "invalid-definition",
    `${path}.choices[${reaches.indexOf(reach)}] reaches ${reach} m with its children and its warp, more than ${MAX_REACH} times the spacing. Raise ${path}.spacing.`,
  );
}

export function compileStamps(layer: StampsLayer, context: LayerContext): Layer {
  const { spacing, choices } = layer;
  const stream = `stamps/${layer.name ?? spacing}`;
  const placer = new StampPlacer(layer, context, stream);
  const all = choices.flatMap((choice) => [choice, ...(choice.children?.choices ?? [])]);
  const pens = new Map(all.map((choice) => [choice, createPen(choice, context)]));
  const { warp } = layer;
  const warps = warp
    ? ["x", "z"].map((axis) => new Fractal(warp, context.seed, `${stream}/warp/${axis}`))
    : [];
  const fraying = Math.SQRT2 * (warps.at(0)?.reach() ?? 0);
  const reach = reachOf(layer, fraying, context.path);

  /** On the columns from `first` up to `end`. */
  const draw = (stamp: Stamp, workspace: Workspace, heights: Plane, first: number, end: number): void => {
    const { xs, zs, stride, rows, isScattered } = workspace;
    const { x: warpX, z: warpZ } = workspace.warp;
    const pen = pens.get(stamp.choice) as ReturnType<typeof createPen>;
    const bound = stamp.radius + fraying;
    for (let column = first; column < end; column++) {
      const dx = xs[column] - stamp.x;
      if (Math.abs(dx) >= bound) continue;
      for (let row = 0, at = column; row < rows; row++, at += stride) {
        const dz = zs[isScattered ? column : row] - stamp.z;
        if (Math.abs(dz) < bound)
          heights[at] = warp
            ? pen(stamp, heights[at], dx + warpX[at], dz + warpZ[at])
            : pen(stamp, heights[at], dx, dz);
      }
    }
  };

  // Where stamps overlap, every sample must meet them in the same order: that of their cells.
  const drawAll = (workspace: Workspace, heights: Plane, first: number, end: number): void => {
    const { xs, zs, rows, isScattered } = workspace;
    const columns = cellsAlong(xs.subarray(first, end), reach, spacing);
    const lines = cellsAlong(isScattered ? zs.subarray(first, end) : zs.subarray(0, rows), reach, spacing);
    if (isScattered && end - first > 1 && columns.length * lines.length > CELLS_PER_POINT * (end - first)) {
      for (let at = first; at < end; at++) drawAll(workspace, heights, at, at + 1);
      return;
    }
    for (const z of lines) {
      for (const x of columns)
        for (const stamp of placer.stampsOf(x, z, workspace.inner))
          draw(stamp, workspace, heights, first, end);
    }
  };

  const across = 2 * Math.ceil(reach / spacing) + 1;
  const family = 1 + Math.max(...choices.map(({ children }) => greatest(children?.count ?? 0)));
  const most = across * across * family * Math.max(...all.map(({ height }) => greatest(height)));
  return {
    span: { low: context.below.low - most, high: context.below.high + most },
    apply(workspace, heights) {
      warps.at(0)?.writeTo(workspace, workspace.warp.x);
      warps.at(1)?.writeTo(workspace, workspace.warp.z);
      drawAll(workspace, heights, 0, workspace.stride);
    },
    hiddenDetail(_area, step, hidden) {
      const missed = all.filter(({ radius, narrowing }) => endsOf(radius)[0] * endsOf(narrowing)[0] < step);
      // One that is wider than the samples are apart shows in them, so only the smaller, and lower, ones count.
      return (
        hidden +
        Math.max(
          0,
          ...missed.map(
            ({ radius, height, narrowing }) =>
              greatest(height) * Math.min(step / (greatest(radius) * endsOf(narrowing)[0]), 1),
          ),
        )
      );
    },
  };
}
