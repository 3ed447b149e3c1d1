/** Edits as plain JSON, and their schema. */
import * as v from "valibot";
import { WorldError } from "../base/errors.js";
import type { Vec3 } from "../base/geometry.js";
import {
  fields,
  finiteNumber,
  kinds,
  listOf,
  name,
  numberIn,
  parse,
  positiveNumber,
  quaternion,
  vector,
} from "../base/schema.js";
import type { Rotation } from "../base/solids.js";
import { structureSchema, type StructureDefinition } from "../generators/structures/definition.js";
import { MAX_ID_LENGTH, scatterEditSchemas, type ScatterEdit } from "./scatter-edits.js";
import { waterEditSchemas, type SmokeEdit, type WaterEdit } from "./water-edits.js";

export const MAX_STROKE_POINTS = 16384;
const MAX_NAMED_MATERIALS = 256;

/** What a volume brush is, where it is not a sphere. */
export type BrushShape =
  /** `size` is its full width, height and depth. Default: a cube of twice the radius. */
  | { type: "box"; size?: Vec3; rotation?: Rotation }
  /** The sphere, swept from the centre to here. */
  | { type: "capsule"; to: Vec3 };

/** A brush that works on a volume: a sphere, unless the edit has a `shape`. A radius under one cell is refused. */
export type VolumeBrush = { radius: number } & (
  | /** `only` names the materials that the tool can break. `work` limits it to `work / hardness` metres from open air. */
    { op: "dig"; only?: readonly string[]; work?: number; roughness?: number }
    /** `roughness` is from 0 to 1. With `repose`, an angle, the fill is poured as a heap. */
  | { op: "fill"; material?: string; roughness?: number; repose?: number }
  | { op: "paint"; material: string }
);

/**
 * A brush that works on heights. It ignores `y`, acts in full within `radius`, and fades over `falloff` beyond
 * it (default: half the radius).
 */
export type HeightBrush = { radius: number; falloff?: number } & (
  | { op: "raise"; amount: number }
  | { op: "lower"; amount: number }
  | { op: "flatten"; height: number }
  | { op: "smooth" }
);

/** A tool without a place. */
export type Brush = VolumeBrush | HeightBrush;

/** An edit of the ground itself. */
export type GroundEdit =
  | (VolumeBrush & { center: Vec3; shape?: BrushShape })
  | (HeightBrush & { center: Vec3 })
  /** A crater with a rim, of this radius or of `∛(energy / (5000 × hardness))`. `scorch` names a material to line it with. */
  | ({ op: "impact"; center: Vec3; direction?: Vec3; scorch?: string } & (
      { radius: number } | { energy: number }
    ))
  /** The brush, swept along each path. It works from the ground as it was at the start, and never adds up. */
  | { op: "stroke"; brush: Brush; paths: readonly (readonly Vec3[])[] };

/** An edit of the world's structures. It needs the key `structures` in the definition. */
export type StructureEdit =
  | { op: "addStructure"; structure: StructureDefinition }
  | { op: "removeStructure"; id: string }
  /** Takes away the stretches that a ball touches: of all structures, or of the one with this `id`. */
  | { op: "breachStructure"; center: Vec3; radius: number; id?: string };

/** One change to a world, as plain JSON. */
export type Edit = GroundEdit | ScatterEdit | StructureEdit | WaterEdit | SmokeEdit;

const point = vector(finiteNumber());
const size = positiveNumber();
const atLeastZero = numberIn(0, Number.MAX_VALUE, "a number of 0 or more");

/** How uneven the surface is that it leaves. Default 0: smooth. */
const roughness = v.optional(numberIn(0, 1));

/** What the brush is. Default: a sphere. */
const shape = v.optional(
  kinds("type", [
    fields({
      /** A box. Its edges are sharp where they lie on the lattice, and bevelled by up to a cell elsewhere. */
      type: v.literal("box"),
      /** Its full width, height and depth. Default: a cube of twice the radius. */
      size: v.optional(vector(size)),
      /** A quaternion, of any length but 0. */
      rotation: v.optional(quaternion()),
    }),
    fields({
      /** The sphere, swept along a line. */
      type: v.literal("capsule"),
      /** The line runs from the centre to here. */
      to: point,
    }),
  ]),
);

function brushes<const Volume extends v.ObjectEntries, const Height extends v.ObjectEntries>(
  volume: Volume,
  height: Height,
) {
  const soft = {
    ...height,
    /** It acts in full within this distance on the map. */
    radius: size,
    /** The width beyond the radius over which it fades. Default: half the radius. */
    falloff: v.optional(atLeastZero),
  };
  return [
    fields({
      /** Removes ground. Pieces of up to 8 samples that it cuts loose go too. */
      op: v.literal("dig"),
      ...volume,
      /** Of the sphere or the capsule. */
      radius: size,
      /** The materials that it can break. Default: all. */
      only: v.optional(listOf(name(), 0, MAX_NAMED_MATERIALS)),
      /** Limits it to `work / hardness` metres from open air. Default: no limit. */
      work: v.optional(atLeastZero),
      roughness,
    }),
    fields({
      /** Adds ground. What was solid keeps its material. */
      op: v.literal("fill"),
      ...volume,
      /** Of the sphere or the capsule. */
      radius: size,
      /** What it adds. Default: that of the first plain underground rule, or else the first material. */
      material: v.optional(name()),
      roughness,
      /** Pours it as a heap with sides of this angle. Dry soil has about 0.6. It needs the key `collapse` in the definition. */
      repose: v.optional(numberIn(0.1, 1.4)),
    }),
    fields({
      /** Changes the material, on the surface and under it. */
      op: v.literal("paint"),
      ...volume,
      /** Of the sphere or the capsule. */
      radius: size,
      /** What the ground becomes. */
      material: name(),
    }),
    fields({
      /** Moves the topmost surface up. */
      op: v.literal("raise"),
      ...soft,
      /** How far. */
      amount: finiteNumber(),
    }),
    fields({
      /** Moves the topmost surface down. */
      op: v.literal("lower"),
      ...soft,
      /** How far. */
      amount: finiteNumber(),
    }),
    fields({
      /** Levels the ground, whatever was there. */
      op: v.literal("flatten"),
      ...soft,
      /** Within the radius `heightAt` is then exactly this, rounded to 1/1024 m. */
      height: finiteNumber(),
    }),
    fields({
      /** Draws heights toward the average of those within about half the radius, and 32 cells at most. */
      op: v.literal("smooth"),
      ...soft,
    }),
  ] as const;
}

const brushSchema = kinds("op", brushes({}, {}));

const editSchema = kinds("op", [
  ...brushes(
    {
      /** The middle of the brush. */
      center: point,
      shape,
    },
    {
      /** The middle of the brush. Its `y` is ignored. */
      center: point,
    },
  ),
  fields({
    /** A crater with a rim. */
    op: v.literal("impact"),
    /** Where the blow lands. */
    center: point,
    /** Of the bowl. Give this or `energy`. */
    radius: v.optional(size),
    /** In joules. The radius is then `∛(energy / (5000 × hardness))`. */
    energy: v.optional(atLeastZero),
    /** The way that the blow travels. The bowl tips a little toward where it came from. */
    direction: v.optional(
      v.pipe(
        point,
        v.check(({ x, y, z }) => x !== 0 || y !== 0 || z !== 0, "must have a length, got (0, 0, 0)."),
      ),
    ),
    /** A material to line the bowl with. */
    scorch: v.optional(name()),
  }),
  ...scatterEditSchemas,
  ...waterEditSchemas,
  fields({
    /** Builds a fence, wall, hedge, bridge, rope or chain, on the ground as it is now. */
    op: v.literal("addStructure"),
    /** As in the definition's `structures`, and up to 2 km long. */
    structure: structureSchema,
  }),
  fields({
    /** Takes a whole structure away. */
    op: v.literal("removeStructure"),
    /** The structure's. If none stands with it, nothing changes. */
    id: name(MAX_ID_LENGTH),
  }),
  fields({
    /** Takes away the stretches of structures that a ball touches, at their full height. */
    op: v.literal("breachStructure"),
    /** Of the ball. */
    center: point,
    /** Up to 64. */
    radius: numberIn(0.1, Number.MAX_VALUE, "a number of 0.1 or more"),
    /** Spares all structures but this one. */
    id: v.optional(name(MAX_ID_LENGTH)),
  }),
  fields({
    /** A brush, swept along paths. It works from the ground as it was at the start, and never adds up. */
    op: v.literal("stroke"),
    /** A "dig", "fill", "paint", "raise", "lower", "flatten" or "smooth" edit without its `center` and `shape`. */
    brush: brushSchema,
    /** Each is a list of points. The brush is lifted between them. */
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
