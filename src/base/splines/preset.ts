/** Five common curves, as cubic Bézier splines whose handles follow the exact curve's velocity. */
import * as v from "valibot";
import { along, type Vec3 } from "../geometry.js";
import { cosine, sine, tangentOf } from "../portable.js";
import { coordinate, fields, flag, kinds, numberIn, parseArgument, vector } from "../schema.js";
import type { SplineDefinition } from "./pieces.js";

const TURN = 2 * Math.PI;
const PIECES_PER_TURN = 8;
const PIECES_PER_WAVE = 16;

/** The options of `splinePreset`. Each curve lies level round its `center`, and a line or a wave runs along +z. */
export type SplinePreset = {
  /** Default: the origin. A spiral rises from here. */
  readonly center?: Vec3;
  /** About the upright axis, from +z toward +x. Default 0. */
  readonly rotation?: number;
  /** The spline's. Default 1. */
  readonly width?: number;
} & (
  | { readonly op: "line"; readonly length?: number }
  | { readonly op: "circle"; readonly radius?: number }
  | { readonly op: "arc"; readonly radius?: number; readonly angle?: number }
  | {
      readonly op: "spiral";
      readonly radius?: number;
      readonly endRadius?: number;
      readonly height?: number;
      readonly turns?: number;
    }
  | {
      readonly op: "wave";
      readonly length?: number;
      readonly amplitude?: number;
      readonly waves?: number;
      readonly upright?: boolean;
    }
);

function presetSchema() {
  const size = (usual: number) => v.optional(numberIn(0.01, 1e6), usual);
  const signed = (most: number) =>
    v.pipe(
      numberIn(-most, most),
      v.check((value) => Math.abs(value) >= 0.01, "must be 0.01 or more, or -0.01 or less."),
    );
  const common = {
    center: v.optional(vector(coordinate()), { x: 0, y: 0, z: 0 }),
    rotation: v.optional(numberIn(-1000, 1000), 0),
    width: v.optional(numberIn(0, 1e4), 1),
  };
  return kinds("op", [
    fields({ op: v.literal("line"), ...common, length: size(10) }),
    fields({ op: v.literal("circle"), ...common, radius: size(5) }),
    fields({ op: v.literal("arc"), ...common, radius: size(5), angle: v.optional(signed(TURN), Math.PI) }),
    fields({
      op: v.literal("spiral"),
      ...common,
      radius: size(5),
      endRadius: v.optional(numberIn(0, 1e6)),
      height: v.optional(numberIn(-1e6, 1e6), 10),
      turns: v.optional(signed(1000), 3),
    }),
    fields({
      op: v.literal("wave"),
      ...common,
      length: size(10),
      amplitude: v.optional(numberIn(-1e6, 1e6), 1),
      waves: v.optional(numberIn(0.01, 1000), 2),
      upright: v.optional(flag(), false),
    }),
  ]);
}

interface Curve {
  readonly pieces: number;
  /** How far a handle reaches, as a share of its piece's parameter. */
  readonly reach: number;
  /** Of a parameter from 0 to 1. */
  at(t: number): [position: Vec3, velocity: Vec3];
}

/** It starts on +z, and a positive angle turns right. */
function coil(radius: number, angle: number, growth = 0, height = 0): Curve {
  const pieces = Math.ceil((Math.abs(angle) / TURN) * PIECES_PER_TURN - 1e-9);
  const step = Math.abs(angle) / pieces;
  return {
    pieces,
    reach: ((4 / 3) * tangentOf(step / 4)) / step,
    at(t) {
      const [sin, cos, r] = [sine(angle * t), cosine(angle * t), radius + growth * t];
      return [
        { x: r * sin, y: height * t, z: r * cos },
        { x: growth * sin + r * angle * cos, y: height, z: growth * cos - r * angle * sin },
      ];
    },
  };
}

function wave(length: number, amplitude = 0, waves = 0, upright = false): Curve {
  const aside = (offset: number, z: number): Vec3 =>
    upright ? { x: 0, y: offset, z } : { x: offset, y: 0, z };
  const angle = TURN * waves;
  return {
    pieces: Math.ceil(waves * PIECES_PER_WAVE) || 1,
    reach: 1 / 3,
    at: (t) => [
      aside(amplitude * sine(angle * t), length * (t - 0.5)),
      aside(amplitude * angle * cosine(angle * t), length),
    ],
  };
}

function curveOf(preset: v.InferOutput<ReturnType<typeof presetSchema>>): Curve {
  switch (preset.op) {
    case "line":
      return wave(preset.length);
    case "circle":
      return coil(preset.radius, TURN);
    case "arc":
      return coil(preset.radius, preset.angle);
    case "spiral": {
      const { radius, endRadius = radius, turns, height } = preset;
      return coil(radius, TURN * turns, endRadius - radius, height);
    }
    case "wave":
      return wave(preset.length, preset.amplitude, preset.waves, preset.upright);
  }
}

/** The definition of a line, a circle, an arc, a spiral or a wave. It fits wherever a spline's does. */
export function splinePreset(preset: SplinePreset): Required<SplineDefinition> {
  const checked = parseArgument("preset", presetSchema(), preset);
  const { op, center, rotation, width } = checked;
  const curve = curveOf(checked);
  const reach = curve.reach / curve.pieces;
  const [sin, cos] = rotation === 0 ? [0, 1] : [sine(rotation), cosine(rotation)];
  const closed = op === "circle";
  const points = Array.from({ length: curve.pieces + 1 }, (_, anchor) => curve.at(anchor / curve.pieces))
    .flatMap(([position, velocity]) => [-reach, 0, reach].map((share) => along(position, velocity, share)))
    .slice(1, closed ? -2 : -1)
    .map(({ x, y, z }) => along(center, { x: x * cos + z * sin, y, z: z * cos - x * sin }, 1));
  return { points, kind: "bezier", closed, width };
}
