import { checkVector } from "../../base/arguments.js";
import { between, dot, type Vec3 } from "../../base/geometry.js";
import { gather } from "../deform/mesh-arrays.js";
import { scaled } from "../deform/placement.js";
import type { Deformation, Workbench } from "../deform/workbench.js";
import { Gesture, type Target } from "./target.js";

/** Selected vertices in the hand. All its moves are one undo step. An undo, a redo, a restore, a bake or a load lets go of it. */
export interface Grab {
  /** Where the selection's centre was when it was grabbed. */
  readonly start: Vec3;
  /** Whether `moveTo` still moves it. */
  readonly isHeld: boolean;
  /** Takes the selection's centre to a point in the world, as far as `maxDisplacement` allows. Null if nothing moved. */
  moveTo(point: Vec3): Deformation | null;
  /** Leaves the vertices where they are. */
  release(): void;
  /** Puts the vertices back, and leaves no undo step. */
  cancel(): Deformation | null;
}

export function startGrab(
  target: Target,
  bench: Workbench,
  weights: ReadonlyMap<number, number>,
  start: Vec3,
): Grab {
  const [points, shares] = [[...weights.keys()], [...weights.values()]];
  const gesture = new Gesture(bench);
  /** The lasting offsets when the hand was at `from`. Each move starts from them, so what the limit held back is not lost. */
  let offsets: Float32Array | undefined;
  let [from, hand] = [start, start];
  let isReleased = false;
  const isHeld = (): boolean => !isReleased && !gesture.isBroken;

  const drag = (to: Vec3): Deformation | null => {
    const step = between(hand, to);
    if (dot(step, step) === 0) return null;
    if (!offsets || !gesture.isLatest) [offsets, from] = [gather(bench.lasting, 3, points), hand];
    gesture.remember(points);
    hand = to;
    const shift = bench.placement.vectorToMesh(between(from, to));
    for (let at = 0; at < points.length; at++) {
      for (let axis = 0; axis < 3; axis++) bench.lasting[3 * points[at] + axis] = offsets[3 * at + axis];
      const by = scaled(shift, shares[at]);
      bench.displace(points[at], by, by);
    }
    return bench.show("move", points);
  };

  return {
    start,
    get isHeld() {
      return isHeld();
    },
    moveTo(point) {
      const to = checkVector("point", point);
      return isHeld() ? target.work(() => drag(to)) : null;
    },
    release: () => void (isReleased = true),
    cancel() {
      if (!isHeld()) return null;
      isReleased = true;
      return target.work(() => {
        const change = drag(start);
        if (from === start) gesture.forget();
        return change;
      });
    },
  };
}
