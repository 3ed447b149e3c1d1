/** The `stamps` layer. Each stamp is drawn only on the samples within its own bounds. */
import type { Workspace } from "../../../kernels/workspace.js";
import { endsOf } from "../../../base/choice.js";
import { WorldError } from "../../../base/errors.js";
import { isLeftOut } from "../../../terrain/distant.js";
import { Fractal } from "../../../terrain/fractal.js";
import type { Layer, LayerContext } from "../../../terrain/layer.js";
import { createPen } from "./drawing.js";
import { StampPlacer } from "./placing.js";
import type { StampsLayer } from "./schema.js";
import { StrokeList } from "./strokes.js";

/** In spacings. It bounds the cells that a sample must look at. */
const MAX_REACH = 3;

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

/** It overwrites `workspace.mask`. */
function selectStrokes(workspace: Workspace, { strokes, count }: StrokeList): void {
  const { mask, stride } = workspace;
  workspace.fill(mask, 0);
  for (let index = 0; index < count; index++) {
    const { left, right, top, bottom } = strokes[index];
    // One sample selects its whole group of four.
    for (let row = top; row < bottom; row++)
      for (let column = left & ~3; column < right; column += 4) mask[row * stride + column] = 1;
  }
  workspace.select(mask);
}

export function compileStamps(layer: StampsLayer, context: LayerContext): Layer {
  const { spacing, choices, warp } = layer;
  const stream = `stamps/${layer.name ?? spacing}`;
  const placer = new StampPlacer(layer, context, stream);
  const all = choices.flatMap((choice) => [choice, ...(choice.children?.choices ?? [])]);
  const pens = new Map(all.map((choice) => [choice, createPen(choice, context, warp !== undefined)]));
  const warps = warp
    ? ["x", "z"].map((axis) => new Fractal(warp, context.seed, `${stream}/warp/${axis}`))
    : [];
  const fraying = Math.SQRT2 * (warps.at(0)?.reach() ?? 0);
  const reach = reachOf(layer, fraying, context.path);

  const needsGround = all.some(({ mode }) => mode !== "add" && mode !== "subtract");
  const stampsOf = needsGround ? placer.stampsOf.bind(placer) : placer.outlinesOf.bind(placer);
  const list = new StrokeList(stampsOf, { spacing, reach, fraying });

  const across = 2 * Math.ceil(reach / spacing) + 1;
  const family = 1 + Math.max(...choices.map(({ children }) => greatest(children?.count ?? 0)));
  const tallest = Math.max(...all.map(({ height }) => greatest(height)));
  const most = across * across * family * tallest;
  const widest = 2 * Math.max(...all.map(({ radius }) => greatest(radius)));
  return {
    span: { low: context.below.low - most, high: context.below.high + most },
    apply(workspace, heights) {
      if (isLeftOut(widest, workspace.coarseness)) return;
      list.find(workspace);
      if (list.count === 0) return;
      if (warp) {
        selectStrokes(workspace, list);
        warps[0].writeTo(workspace, workspace.warp.x, null, workspace.selection);
        warps[1].writeTo(workspace, workspace.warp.z, null, workspace.selection);
      }
      for (let index = 0; index < list.count; index++) {
        const stroke = list.strokes[index];
        pens.get(stroke.stamp.choice)?.(stroke, workspace, heights);
      }
    },
    hiddenDetail(_area, step, hidden) {
      if (isLeftOut(widest, step)) return hidden + tallest;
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
