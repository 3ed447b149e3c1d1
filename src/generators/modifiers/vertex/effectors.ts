import * as v from "valibot";
import { lengthOf } from "../../../base/geometry.js";
import { fields, listOf, numberIn } from "../../../base/schema.js";
import { unit } from "../../vector.js";
import { X, Y, Z, type Step } from "../block.js";
import { center, direction, masked, metres, size } from "../keys.js";
import { fallOff } from "../mask.js";

export const effectorsSchema = fields({
  /** Drags the vertices inside some spheres. Where spheres overlap, their pulls add up. */
  op: v.literal("effectors"),
  /** One to four. */
  spheres: listOf(
    fields({
      /** Default: the mesh's origin. */
      center: center(),
      /** The way that it drags. Default: up. */
      direction: v.optional(direction(), { x: 0, y: 1, z: 0 }),
      /** Default 0.5. */
      radius: v.optional(size(), 0.5),
      /** How far it drags a vertex at its centre. Default 0.25. */
      weight: v.optional(metres(), 0.25),
    }),
    1,
    4,
  ),
  /** The pull is `(1 − distance / radius)` to this power. Default 2. */
  falloff: v.optional(numberIn(0, 16), 2),
  /** Multiplies every weight. Default 1. */
  gain: v.optional(numberIn(-1000, 1000), 1),
  ...masked,
});

export function effectors({ spheres, falloff, gain }: v.InferOutput<typeof effectorsSchema>): Step {
  const ways = spheres.map(({ direction }) => unit(direction));
  return {
    move({ points, count }) {
      for (let at = 0; at < count; at++) {
        const x = points[X + at];
        const y = points[Y + at];
        const z = points[Z + at];
        for (let index = 0; index < spheres.length; index++) {
          const { center, radius, weight } = spheres[index];
          const share = lengthOf(x - center.x, y - center.y, z - center.z) / radius;
          const pull = gain * weight * fallOff(share, falloff);
          points[X + at] += pull * ways[index].x;
          points[Y + at] += pull * ways[index].y;
          points[Z + at] += pull * ways[index].z;
        }
      }
    },
  };
}
