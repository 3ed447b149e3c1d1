import * as v from "valibot";
import { checkFinite, checkVector } from "../../base/arguments.js";
import { WorldError } from "../../base/errors.js";
import { between, distanceBetween, toUnit, type Vec3 } from "../../base/geometry.js";
import { DEFAULT_GROUP, type MeshGeometry } from "../../base/mesh-geometry.js";
import { coordinate, fields, flag, hexColor, numberIn, oneOf, parseArgument } from "../../base/schema.js";
import type { ProfilePoint } from "../extrusions/profile.js";
import type { Axes } from "../mitre.js";
import { ORIGIN, UP, unit } from "../vector.js";
import { jointAxes, stretchAxes } from "./joints.js";
import { RingMesh, type Ring } from "./ring-mesh.js";

const MAX_POINTS = 65_536;
const LEAST_SIZE = 1e-4;

/** The options of a `DrawnStroke`. */
export interface DrawnStrokeOptions {
  /** The cross-section: flat, a triangle or a rectangle. Its base runs through the points. Default "strip". */
  readonly shape?: "strip" | "prism" | "box";
  /** Default 0.1. */
  readonly width?: number;
  /** How far a prism or a box rises from its base. Default: the width. */
  readonly depth?: number;
  /** A point that is nearer than this to the last is left out. Default: half the width. */
  readonly minSpacing?: number;
  /** Holds the stroke to a level plane: at this height, or if true at that of its first point. Default false. */
  readonly level?: boolean | number;
  /** sRGB. Default "#d9482b". */
  readonly color?: string;
}

function optionsSchema() {
  const size = numberIn(LEAST_SIZE, 1e4);
  return fields({
    shape: v.optional(oneOf(["strip", "prism", "box"]), "strip"),
    width: v.optional(size, 0.1),
    depth: v.optional(size),
    minSpacing: v.optional(numberIn(0, 1e4)),
    level: v.optional(
      v.lazy((input) => (typeof input === "number" ? coordinate() : flag())),
      false,
    ),
    color: v.optional(hexColor(), "#d9482b"),
  });
}

function cornersOf(shape: DrawnStrokeOptions["shape"], width: number, depth: number): ProfilePoint[] {
  const [left, right] = [-width / 2, width / 2].map((x) => ({ x, y: 0 }));
  if (shape === "strip") return [left, right];
  const top = shape === "prism" ? [0] : [left.x, right.x];
  return [left, ...top.map((x) => ({ x, y: depth })), right];
}

interface Knot {
  readonly position: Vec3;
  readonly distance: number;
  /** Of the stretch that ends here. */
  readonly axes?: Axes;
  /** The number of its first ring. */
  readonly ring: number;
}

/** Points in the world, as a hand draws them, that become one mesh. The stretches on both sides of a point share its ring of vertices. */
export class DrawnStroke {
  readonly #settings: v.InferOutput<ReturnType<typeof optionsSchema>>;
  readonly #minSpacing: number;
  readonly #rings: RingMesh;
  readonly #knots: Knot[] = [];

  constructor(options: DrawnStrokeOptions = {}) {
    this.#settings = parseArgument("options", optionsSchema(), options);
    const { shape, width, depth = width, minSpacing = width / 2 } = this.#settings;
    this.#minSpacing = Math.max(minSpacing, LEAST_SIZE);
    this.#rings = new RingMesh(cornersOf(shape, width, depth));
  }

  /** A copy of the points that it has kept. */
  get points(): Vec3[] {
    return this.#knots.map(({ position }) => ({ ...position }));
  }

  /** In metres. */
  get length(): number {
    return this.#knots.at(-1)?.distance ?? 0;
  }

  /** Returns whether the point was kept. `normal` is the side that a free stroke faces there, such as that of the surface under it. */
  add(point: Vec3, normal?: Vec3 | null): boolean {
    const knots = this.#knots;
    const { level } = this.#settings;
    const given = checkVector("point", point);
    const facing = normal ? unit(checkVector("normal", normal, checkFinite)) : undefined;
    const y = level === true ? (knots[0]?.position ?? given).y : level === false ? given.y : level;
    const position = { ...given, y };
    const last = knots.at(-1);
    if (!last) return knots.push({ position, distance: 0, ring: 0 }) > 0;

    const step = distanceBetween(last.position, position);
    if (step < this.#minSpacing * (1 - 1e-9)) return false;
    if (knots.length === MAX_POINTS)
      throw new WorldError("limit-exceeded", `A stroke has at most ${MAX_POINTS} points. Start another.`);
    const axes = stretchAxes(
      toUnit(between(last.position, position)),
      last.axes,
      level === false ? facing : UP,
    );
    const joint = last.axes ? jointAxes(last.axes, axes) : [axes];
    joint.forEach((one, at) => this.#rings.write(last.ring + at, this.#ringAt(last, one)));
    knots.push({ position, distance: last.distance + step, axes, ring: last.ring + joint.length });
    return true;
  }

  /** Takes the last point away. Returns whether there was one. */
  undo(): boolean {
    return this.#knots.pop() !== undefined;
  }

  /** Takes all points away. */
  clear(): void {
    this.#knots.length = 0;
  }

  /** The mesh so far, in arrays of its own. With fewer than two points it has no triangles. */
  build(): MeshGeometry {
    const [first, second] = this.#knots;
    const last = this.#knots.at(-1);
    const ends =
      second?.axes && last?.axes ? [this.#ringAt(first, second.axes), this.#ringAt(last, last.axes)] : [];
    const count = last?.axes ? last.ring + 1 : 0;
    if (count > 0) this.#rings.write(count - 1, ends[1]);
    const { color, shape } = this.#settings;
    return {
      origin: { ...(first?.position ?? ORIGIN) },
      ...this.#rings.build(count, ends),
      materials: { [DEFAULT_GROUP]: { color, roughness: 0.6, isTwoSided: shape === "strip" } },
    };
  }

  #ringAt({ position, distance }: Knot, axes: Axes): Ring {
    return { ...axes, position: between(this.#knots[0].position, position), distance };
  }
}
