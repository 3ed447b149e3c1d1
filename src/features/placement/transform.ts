/** The `transform` node. */
import * as v from "valibot";
import { between } from "../../base/choice.js";
import { lengthOf, type Vec3 } from "../../base/geometry.js";
import { numberIn, oneOf, vector } from "../../base/schema.js";
import {
  inputEntry,
  MOVE_SLACK,
  nodeOf,
  spanOf,
  type NodeContext,
  type NodeRunner,
} from "../scatter/node.js";
import { childrenOf } from "../scatter/nodes/children.js";
import { offsetSchema } from "../scatter/nodes/cluster.js";
import { SCALE_LIMITS } from "../scatter/nodes/dressing.js";
import type { Planned, Planning } from "../scatter/planning.js";
import { chanceOf } from "../scatter/points.js";
import { compose, fromAngles, rotate, stretched, Turns, ZERO } from "./frames.js";

const POINTS_PER_STEP = 256;

const anglesSchema = vector(numberIn(-2 * Math.PI, 2 * Math.PI));
const factorsSchema = spanOf(numberIn(SCALE_LIMITS[0], SCALE_LIMITS[1]));

/** Moves each point, then turns it, and then stretches it. */
export const transformSchema = nodeOf("transform", {
  ...inputEntry,
  /** "local" is along the point's own axes, and at its scale. "world" is along x, y and z. */
  space: v.optional(oneOf(["local", "world"]), "local"),
  /** How far it moves. A point on the ground keeps to the ground, and y lifts it off. */
  offset: v.optional(offsetSchema),
  /** The most that chance adds to each part of the offset, or takes away. */
  offsetSpread: v.optional(offsetSchema),
  /** Angles, as in a mesh's `rotation`. */
  rotation: v.optional(anglesSchema),
  /** The most that chance adds to each angle, or takes away. */
  rotationSpread: v.optional(anglesSchema),
  /** The least and the most by which its width is multiplied. */
  width: v.optional(factorsSchema),
  /** The same for its height. */
  height: v.optional(factorsSchema),
});

type TransformNode = v.InferOutput<typeof transformSchema>;

function sizeOf({ x, y, z }: Vec3 = ZERO): number {
  return lengthOf(x, y, z);
}

export function planTransform(node: TransformNode, planning: Planning): Planned {
  const { flow } = planning;
  const away =
    (sizeOf(node.offset) + sizeOf(node.offsetSpread)) * (node.space === "local" ? flow.largest : 1);
  flow.largest *= Math.max(node.width?.[1] ?? 1, node.height?.[1] ?? 1);
  if (!node.offset && !node.offsetSpread) return {};
  flow.isAloft = true;
  planning.addChildren(away + MOVE_SLACK);
  return { needs: [{ margin: away + MOVE_SLACK, allRanks: false }] };
}

export function compileTransform(node: TransformNode, context: NodeContext): NodeRunner {
  const { width: widths = [1, 1], height: heights = [1, 1] } = node;
  const [moves, isLocal] = [Boolean(node.offset ?? node.offsetSpread), node.space === "local"];
  const draw = (key: number, name: string, middle = ZERO, spread = ZERO): Vec3 => {
    const part = (axis: keyof Vec3): number =>
      middle[axis] + spread[axis] * (2 * chanceOf(key, context.stream(`${name} ${axis}`)) - 1);
    return { x: part("x"), y: part("y"), z: part("z") };
  };
  return function* ([input]) {
    const points = moves ? childrenOf(input, context, [...input.columns.x.keys()]) : input;
    const { x, z, key } = points.columns;
    const [scale, width, lift] = ["scale", "width", "lift"].map((name) => points.read(name).slice());
    const turns = new Turns(points);
    for (let at = 0; at < points.count; at++) {
      if (moves) {
        const offset = draw(key[at], "offset", node.offset, node.offsetSpread);
        const move = isLocal ? rotate(turns.get(at), stretched(offset, scale[at], width[at])) : offset;
        [x[at], lift[at], z[at]] = [x[at] + move.x, lift[at] + move.y, z[at] + move.z];
      }
      if (node.rotation ?? node.rotationSpread) {
        const turn = fromAngles(draw(key[at], "rotation", node.rotation, node.rotationSpread));
        turns.set(at, isLocal ? compose(turns.get(at), turn) : compose(turn, turns.get(at)));
      }
      const taller = between(heights, chanceOf(key[at], context.stream("height")));
      scale[at] *= taller;
      width[at] *= between(widths, chanceOf(key[at], context.stream("width"))) / taller;
      if (at % POINTS_PER_STEP === 0) yield;
    }
    return points.with({ ...turns.columns, scale, width, lift });
  };
}
