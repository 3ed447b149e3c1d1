/** What a structure's recipe is given, and what it makes. A structure is built bay by bay, from one station to the next. */
import type { Vec3 } from "../../base/geometry.js";
import type { Spline } from "../../base/splines/spline.js";
import type { GeometryBuilder } from "../geometry-builder.js";
import { add, type Random } from "../vector.js";

export type SurfaceName = "timber" | "stone" | "leaves" | "fibre" | "iron" | "steel" | "hemp";

/** What only some types read. Each has its own defaults. */
export interface Detail {
  /** Of a parapet, a stake or a strand. */
  readonly thickness?: number | undefined;
  readonly strands?: number | undefined;
  /** To a metre. */
  readonly twists?: number | undefined;
  /** Of a strand: to a twist, and to a circle. */
  readonly segmentsAlong?: number | undefined;
  readonly segmentsAround?: number | undefined;
}

export interface Style extends Detail {
  readonly height: number;
  /** Undefined where the path's own widths count. */
  readonly width: number | undefined;
  /** Linear red, green and blue as x, y and z. */
  readonly color: Vec3;
  readonly onGround: boolean;
  /** Whether it keeps above the ground, where its path does not. */
  readonly clearsGround: boolean;
  readonly sag: number;
  /** For each point of a hanging path, whether it stands on the ground. */
  readonly posts: readonly boolean[];
}

/** A cut across the structure. In a corner, `right` and `up` are mitred. */
export interface Station {
  readonly distance: number;
  readonly position: Vec3;
  readonly tangent: Vec3;
  readonly right: Vec3;
  readonly up: Vec3;
  readonly width: number;
}

/** What a structure reads of the ground. */
export interface Floors {
  /** As `World.heightAt` gives it. */
  floorAt(x: number, z: number, belowY?: number): number;
  /** The height surface, which sculpting moves, and which digs and fills leave alone. */
  surfaceAt(x: number, z: number): number;
}

/** A stretch of the path, by the distances of its ends. */
export type Gap = readonly [from: number, to: number];

export interface Bay {
  readonly index: number;
  readonly from: Station;
  readonly to: Station;
  /** Whether the structure ends at `from`, and at `to`. A closed one has no end. */
  readonly isFirst: boolean;
  readonly isLast: boolean;
  /** Whether a breach has cut the bay short at `from`, and at `to`. */
  readonly isCut: readonly [boolean, boolean];
  /** Whether this is what a breach has taken away. */
  readonly isGap: boolean;
  /** Where the nearest gap before it ends, and where the nearest after it starts. They are infinite where none is near. */
  readonly standing: Gap;
  /** How many bays there are. */
  readonly count: number;
  readonly path: Spline;
  /** It starts between the path's point of this number and the next. */
  readonly piece: number;
  readonly style: Style;
  /** The same numbers whenever this bay is built. */
  readonly random: Random;
  /** The floor that the structure stands on there. */
  floorUnder(point: Vec3): number;
  /** The floor that the path's point of this number stands on. */
  floorOfPoint(point: number): number;
  /** The stations that cut it into equal parts, its own two included. */
  divide(parts: number): Station[];
}

export interface SolidParts {
  /** The convex hull of these points. */
  hull(points: readonly Vec3[]): void;
  /** A strip to roll and walk on, through pairs of points. Unlike a row of hulls, it has no inner faces to catch on. */
  strip(pairs: readonly (readonly Vec3[])[]): void;
}

export type LookName = "rampart" | "barricade" | "cable" | "twistedRope";

/** How a type of structure is drawn. */
export interface Look {
  draw(bay: Bay, mesh: GeometryBuilder, isNear: boolean): Generator<void>;
  /** What lies on the ground in a gap. It is low, and not solid. */
  drawRubble?(bay: Bay, mesh: GeometryBuilder): void;
}

export interface StructureRecipe {
  /** The rarer types only name theirs, which a stream downloads when it first draws one. `lookOf` gives any. */
  readonly look: Look | LookName;
  readonly surface: SurfaceName;
  readonly defaults: {
    height: number;
    width?: number;
    color: string;
    onGround: boolean;
    viewDistance: number;
    sag?: number;
  };
  readonly friction: number;
  /** Bays are at most this long. */
  readonly bayLength: number;
  /** It goes straight from one point of the path to the next, whatever the path's kind. It is given its gaps too, since its posts stay. */
  readonly hangs?: boolean;
  /** Whether it follows the path's roll and slope. Otherwise it stands upright. */
  readonly leans?: boolean;
  /** How far it reaches beyond half its width, seen from above. */
  overhang(style: Style): number;
  solidify(bay: Bay, solid: SolidParts): void;
  /** Of one that hangs: where it is, at a share of a bay. */
  lineAt?(bay: Bay, share: number): Vec3;
}

/** The point that far to the right of a station, and above it. */
export function beside({ position, right, up }: Station, across: number, above = 0): Vec3 {
  return add(add(position, right, across), up, above);
}

export function atHeight({ x, z }: Vec3, y: number): Vec3 {
  return { x, y, z };
}

export function shade({ x, y, z }: Vec3, gain: number): Vec3 {
  return { x: x * gain, y: y * gain, z: z * gain };
}
