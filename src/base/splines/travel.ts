import { checkFinite, checkObject, invalidArgument } from "../arguments.js";
import { clamp } from "../geometry.js";
import type { SplineFrame } from "./spline.js";

/**
 * Where something is on a `Spline` or a `SplinePath` after it has gone `distance` metres, such as its speed times the time. At the end,
 * `"once"` stops, `"loop"` starts again and `"pingPong"` comes back. `direction` is -1 on the way back. The frame is not turned round.
 */
export function travelAlong<Frame extends SplineFrame>(
  path: { readonly length: number; frameAt(distance: number): Frame },
  distance: number,
  mode: "once" | "loop" | "pingPong" = "once",
): Frame & { readonly direction: 1 | -1 } {
  const expected = "a Spline or a SplinePath";
  if (typeof checkObject("path", path, expected).frameAt !== "function")
    throw invalidArgument("path", expected, path);
  if (!["once", "loop", "pingPong"].includes(mode))
    throw invalidArgument("mode", '"once", "loop" or "pingPong"', mode);
  checkFinite("distance", distance);
  const { length } = path;
  const lap = mode === "pingPong" ? 2 * length : length;
  const gone = mode === "once" ? distance : (distance % lap) + (distance % lap < 0 ? lap : 0);
  const isReturning = mode === "pingPong" && gone >= length;
  const frame = path.frameAt(clamp(isReturning ? lap - gone : gone, 0, length));
  return { ...frame, direction: isReturning ? -1 : 1 };
}
