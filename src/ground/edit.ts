/** Edits as plain JSON, and their schema. */
import * as v from "valibot";
import { WorldError } from "../math/errors.js";
import type { Vec3 } from "../math/geometry.js";
import {
  fields,
  finiteNumber,
  kinds,
  listOf,
  name,
  numberIn,
  parse,
  partsOf,
  positiveNumber,
  vector,
} from "../math/schema.js";
import type { Rotation } from "../math/solids.js";

export const MAX_STROKE_POINTS = 16384;
const MAX_NAMED_MATERIALS = 256;
const MAX_ID_LENGTH = 16384;

/** What a volume brush is, where it is not a sphere. */
export type BrushShape =
  /** `size` is its full width, height and depth. Default: a cube of twice the radius. */
  | { type: "box"; size?: Vec3; rotation?: Rotation }
  /** The sphere, swept from the centre to here. */
  | { type: "capsule"; to: Vec3 };

/** A radius under one cell is refused. */
export type VolumeBrush = { radius: number } & (
  | /** `only` names the materials that the tool can break. `work` limits it to `work / hardness` metres from open air. */
    { op: "dig"; only?: readonly string[]; work?: number }
  | { op: "fill"; material?: string }
  | { op: "paint"; material: string }
);

/** It ignores `y`, acts in full within `radius`, and fades over `falloff` beyond it (default: half the radius). */
export type HeightBrush = { radius: number; falloff?: number } & (
  | { op: "raise"; amount: number }
  | { op: "lower"; amount: number }
  | { op: "flatten"; height: number }
  | { op: "smooth" }
);

/** A tool without a place. */
export type Brush = VolumeBrush | HeightBrush;

export type GroundEdit =
  | (VolumeBrush & { center: Vec3; shape?: BrushShape })
  | (HeightBrush & { center: Vec3 })
  /** A crater with a rim, of this radius or of `∛(energy / (5000 × hardness))`. `scorch` names a material to line it with. */
  | ({ op: "impact"; center: Vec3; direction?: Vec3; scorch?: string } & (
      { radius: number } | { energy: number }
    ))
  /** The brush, swept along each path. It works from the ground as it was at the start, and never adds up. */
  | { op: "stroke"; brush: Brush; paths: readonly (readonly Vec3[])[] };

export type Edit = GroundEdit | { op: "removeScatter"; id: string };

const point = vector(finiteNumber());
const size = positiveNumber();
const atLeastZero = numberIn(0, Number.MAX_VALUE, "a number of 0 or more");
const unit = numberIn(-1e6, 1e6);

const shape = v.optional(
  kinds("type", [
    fields({
      type: v.literal("box"),
      size: v.optional(vector(size)),
      rotation: v.optional(
        v.pipe(
          partsOf({ x: unit, y: unit, z: unit, w: unit }),
          v.check(
            (parts) => Object.values(parts).some((part) => Math.abs(part) > 1e-6),
            "must be a quaternion with a length.",
          ),
        ),
      ),
    }),
    fields({ type: v.literal("capsule"), to: point }),
  ]),
);

function brushes<const Volume extends v.ObjectEntries, const Height extends v.ObjectEntries>(
  volume: Volume,
  height: Height,
) {
  const soft = { ...height, radius: size, falloff: v.optional(atLeastZero) };
  return [
    fields({
      op: v.literal("dig"),
      ...volume,
      radius: size,
      only: v.optional(listOf(name(), 0, MAX_NAMED_MATERIALS)),
      work: v.optional(atLeastZero),
    }),
    fields({ op: v.literal("fill"), ...volume, radius: size, material: v.optional(name()) }),
    fields({ op: v.literal("paint"), ...volume, radius: size, material: name() }),
    fields({ op: v.literal("raise"), ...soft, amount: finiteNumber() }),
    fields({ op: v.literal("lower"), ...soft, amount: finiteNumber() }),
    fields({ op: v.literal("flatten"), ...soft, height: finiteNumber() }),
    fields({ op: v.literal("smooth"), ...soft }),
  ] as const;
}

const brushSchema = kinds("op", brushes({}, {}));

const editSchema = kinds("op", [
  ...brushes({ center: point, shape }, { center: point }),
  fields({
    op: v.literal("impact"),
    center: point,
    radius: v.optional(size),
    energy: v.optional(atLeastZero),
    direction: v.optional(
      v.pipe(
        point,
        v.check(({ x, y, z }) => x !== 0 || y !== 0 || z !== 0, "must have a length, got (0, 0, 0)."),
      ),
    ),
    scorch: v.optional(name()),
  }),
  fields({ op: v.literal("removeScatter"), id: name(MAX_ID_LENGTH) }),
  fields({
    op: v.literal("stroke"),
    brush: brushSchema,
    paths: v.pipe(
      v.custom<Vec3[][]>(
        (paths) =>
          !Array.isArray(paths) ||
          paths.reduce((sum: number, path) => sum + (Array.isArray(path) ? path.length : 1), 0) <=
            MAX_STROKE_POINTS,
        `must hold at most ${MAX_STROKE_POINTS} points in all.`,
      ),
      listOf(listOf(point, 1, MAX_STROKE_POINTS), 0, MAX_STROKE_POINTS),
    ),
  }),
]);

/** Going through JSON drops keys that are undefined and turns -0 into 0, as the network would. */
function toJson<Value>(value: unknown): Value {
  return JSON.parse(JSON.stringify(value)) as Value;
}

/** `path` says which edit of a list it is. */
export function parseEdit(input: unknown, path = "edit"): Edit {
  const edit = parse(editSchema, input, { code: "invalid-edit", name: path, prefix: path });
  if (edit.op === "impact" && (edit.radius === undefined) === (edit.energy === undefined)) {
    throw new WorldError("invalid-edit", `${path} must have either a radius or an energy, and not both.`);
  }
  return toJson(edit);
}

export function parseBrush(input: unknown): Brush {
  return toJson(parse(brushSchema, input, { code: "invalid-edit", name: "brush", prefix: "brush" }));
}

/** Validates an edit, from the network too, and returns it as plain JSON. A Vector3 does not survive `JSON.stringify`. */
export function normalizeEdit(edit: unknown): Edit {
  return parseEdit(edit);
}
