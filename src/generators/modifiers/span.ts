import { WorldError } from "../../base/errors.js";
import type { Context } from "./block.js";
import { axesOf, type Axis } from "./keys.js";

interface Span {
  readonly axis: Axis;
  readonly from?: number | undefined;
  readonly to?: number | undefined;
}

export function checkSpan(
  { from = -Infinity, to = Infinity }: Partial<Span>,
  path: string,
): [number, number] {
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
