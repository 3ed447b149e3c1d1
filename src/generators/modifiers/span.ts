import { WorldError } from "../../base/errors.js";
import { clamp, type Vec3 } from "../../base/geometry.js";
import type { Turn } from "../../kernels/warps.js";
import { partsOf, type Context } from "./block.js";
import { axesOf, type Axis } from "./keys.js";

interface Span {
  readonly axis: Axis;
  readonly from?: number | undefined;
  readonly to?: number | undefined;
}

function checkSpan({ from = -Infinity, to = Infinity }: Partial<Span>, path: string): [number, number] {
  if (from < to) return [from, to];
  throw new WorldError("invalid-argument", `${path}.to must be above its "from" of ${from}, got ${to}.`);
}

/** An end that is not given is the mesh's. The length is never 0. */
export function spanOf(span: Span, context: Context): { from: number; length: number } {
  let [from, to] = checkSpan(span, context.path);
  if (from === -Infinity || to === Infinity) {
    const { min, size } = context.extent();
    const [along] = axesOf(span.axis);
    [from, to] = [span.from ?? min[along], span.to ?? min[along] + size[along]];
  }
  return { from, length: Math.max(to - from, 1e-9) };
}

/** `still` is the place along the axis whose slice stays. */
export function turnOf(
  options: Span & { center: Vec3; angle: number; length: number },
  path: string,
  still = 0,
): Turn {
  const axes = axesOf(options.axis);
  const [h, u, w] = axes.map((part) => partsOf(options.center)[part]);
  const [from, to] = checkSpan(options, path);
  return [axes[0], h, u, w, from, to, clamp(still, from, to), options.angle / options.length];
}
