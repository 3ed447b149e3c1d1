/** What a blow and each brush do to the points near them. All of it is in the world's space. */
import * as v from "valibot";
import { along, between, clamp, dot, lengthOf, toUnit, type Vec3 } from "../../base/geometry.js";
import { coordinate, fields, finiteNumber, kinds, numberIn, vector } from "../../base/schema.js";
import { scaled, unitOrZero, vectorAt, ZERO, type Placement } from "./placement.js";
import type { NearPoint, Surface } from "./surface.js";

export const MAX_LENGTH = 1e6;

/** A blow to a mesh, in the world's space. */
export interface DeformImpact {
  /** Where it lands. */
  readonly point: Vec3;
  /** The way that the blow travels, of any length. */
  readonly direction: Vec3;
  /** In joules. */
  readonly energy: number;
  /** Default: three times the depth that the energy then gives. */
  readonly radius?: number;
}

/** A brush for a mesh, in the world's space. It fades to nothing at its radius. */
export type DeformBrush = { readonly center: Vec3; readonly radius: number } & (
  | { readonly op: "inflate"; readonly amount?: number }
  | { readonly op: "dent"; readonly amount?: number; readonly direction?: Vec3 }
  | { readonly op: "flatten"; readonly strength?: number; readonly normal?: Vec3 }
  | { readonly op: "smooth"; readonly strength?: number }
);

export function direction(): v.GenericSchema<Vec3> {
  return v.pipe(
    vector(finiteNumber()),
    v.check(({ x, y, z }) => x !== 0 || y !== 0 || z !== 0, "must have a length, got 0, 0, 0."),
    v.transform(toUnit),
  );
}

export function impactSchema(): v.GenericSchema<DeformImpact> {
  return fields({
    point: vector(coordinate()),
    direction: direction(),
    energy: numberIn(0, Number.MAX_VALUE, "a number of 0 or more"),
    radius: v.optional(numberIn(1e-6, MAX_LENGTH)),
  });
}

export function brushSchema(): v.GenericSchema<DeformBrush> {
  const place = { center: vector(coordinate()), radius: numberIn(1e-6, MAX_LENGTH) };
  const amount = v.optional(numberIn(0, MAX_LENGTH));
  const strength = v.optional(numberIn(0, 1));
  return kinds("op", [
    fields({ op: v.literal("inflate"), ...place, amount }),
    fields({ op: v.literal("dent"), ...place, amount, direction: v.optional(direction()) }),
    fields({ op: v.literal("flatten"), ...place, strength, normal: v.optional(direction()) }),
    fields({ op: v.literal("smooth"), ...place, strength }),
  ]);
}

export interface Workpiece {
  readonly surface: Surface;
  readonly placement: Placement;
  /** Default: half the tool's radius. */
  readonly thickness: number | undefined;
  /** How far behind the place given the surface may lie, as when a collider has not followed its dents. */
  readonly slack: number;
}

export interface Shift {
  readonly point: number;
  readonly by: Vec3;
}

interface Punch {
  readonly center: Vec3;
  /** Into the surface. */
  readonly axis: Vec3;
  readonly radius: number;
  readonly depth: number;
}

/** 1 in the middle and 0 at the rim, where it has neither slope nor curve. Under it lies a quarter of its cylinder. */
function bowl(distanceSquared: number, radius: number): number {
  return Math.max(1 - distanceSquared / (radius * radius), 0) ** 3;
}

/**
 * Weighs the points in a cylinder along the punch. The weight is the same right through a plate, so both faces move
 * together, and behind it fades too slowly for any point to overtake another.
 */
function underPunch(
  piece: Workpiece,
  { center, axis, radius, depth }: Punch,
): (NearPoint & { weight: number })[] {
  const { surface, placement, thickness = radius / 2, slack } = piece;
  const offAxis = (way: Vec3): number => dot(way, way) - dot(way, axis) ** 2;
  const isInside = ({ way }: NearPoint): boolean => offAxis(way) < radius * radius;
  const struck = least(surface.near(center, radius + slack, placement).filter(isInside), ({ way }) => {
    return dot(way, way) + 3 * offAxis(way);
  });
  if (!struck) return [];

  const start = dot(struck.way, axis);
  const fade = Math.max(radius / 2, 2 * depth);
  const ahead = Math.max(thickness, radius);
  const reach = lengthOf(radius, Math.abs(start) + ahead + fade, 0);
  const weighed = [];
  for (const { point, way } of surface.near(center, reach, placement)) {
    const behind = dot(way, axis) - start;
    const share = clamp(1 - Math.max(behind - thickness, -behind - ahead) / fade, 0, 1);
    const weight = bowl(offAxis(way), radius) * share * share * (3 - 2 * share);
    if (weight > 0) weighed.push({ point, way, weight });
  }
  return weighed;
}

function least<Item>(items: readonly Item[], score: (item: Item) => number): Item | undefined {
  return items.reduce<Item | undefined>(
    (best, item) => (best && score(best) <= score(item) ? best : item),
    undefined,
  );
}

export function press(piece: Workpiece, punch: Punch): Shift[] {
  return underPunch(piece, punch).map(({ point, weight }) => ({
    point,
    by: scaled(punch.axis, punch.depth * weight),
  }));
}

/** The mean normal under a brush, of the face that is nearest to its centre. */
function facingOf({ surface, placement }: Workpiece, near: readonly NearPoint[], radius: number): Vec3 {
  const nearest = least(near, ({ way }) => dot(way, way));
  if (!nearest) return ZERO;
  const face = placement.normalToWorld(surface.sideNormalOf(nearest.point));
  let sum = scaled(face, 1e-9);
  for (const { point, way } of near) {
    const normal = placement.normalToWorld(surface.normalOf(point));
    if (dot(normal, face) > 0) sum = along(sum, normal, bowl(dot(way, way), radius));
  }
  return unitOrZero(sum);
}

/** The back of a plate goes to a plane of its own, so that the plate keeps its thickness. */
function flatten(piece: Workpiece, punch: Punch, strength: number): Shift[] {
  const { surface, placement } = piece;
  const points = underPunch(piece, punch).map(({ point, way, weight }) => {
    const isBack = dot(placement.normalToWorld(surface.normalOf(point)), punch.axis) > 0.1;
    return { point, weight, isBack, behind: dot(way, punch.axis) };
  });
  const [front, back] = [false, true].map((isBack) => {
    const face = points.filter((point) => point.isBack === isBack);
    const total = face.reduce((sum, { weight }) => sum + weight, 0);
    return face.reduce((sum, { weight, behind }) => sum + (weight * behind) / total, 0);
  });
  return points.map(({ point, weight, isBack, behind }) => ({
    point,
    by: scaled(punch.axis, ((isBack ? back - front : 0) - behind) * weight * strength),
  }));
}

/** Points move along their normals only, so that textures do not slide. A hard edge loses its dents, and stays an edge. */
function smooth(piece: Workpiece, punch: Punch, strength: number): Shift[] {
  const { surface, placement } = piece;
  const offsetOf = (point: number): Vec3 =>
    between(vectorAt(surface.origins, point), surface.positionOf(point));
  return underPunch(piece, punch).map(({ point, weight }) => {
    const isEdge = surface.isOnHardEdge(point);
    const valueOf = isEdge ? offsetOf : (other: number) => surface.positionOf(other);
    let [sum, count] = [ZERO, 0];
    surface.visitNeighbours(point, (neighbour) => {
      sum = along(sum, between(valueOf(point), valueOf(neighbour)), 1);
      count++;
    });
    const pull = scaled(placement.vectorToWorld(sum), (weight * strength) / (count || 1));
    const normal = placement.normalToWorld(surface.normalOf(point));
    return { point, by: isEdge ? pull : scaled(normal, dot(pull, normal)) };
  });
}

export function applyBrush(piece: Workpiece, brush: DeformBrush): Shift[] {
  const { surface, placement } = piece;
  const { center, radius } = brush;
  const near = surface.near(center, radius, placement);
  if (near.length === 0) return [];
  const punch = { center, radius, depth: 0, axis: scaled(facingOf(piece, near, radius), -1) };
  switch (brush.op) {
    case "inflate":
      return near.map(({ point, way }) => {
        const normal = placement.normalToWorld(surface.normalOf(point));
        const outward = dot(normal, normal) > 0 ? normal : scaled(punch.axis, -1);
        return { point, by: scaled(outward, (brush.amount ?? radius / 10) * bowl(dot(way, way), radius)) };
      });
    case "dent":
      return press(piece, {
        ...punch,
        axis: brush.direction ?? punch.axis,
        depth: brush.amount ?? radius / 10,
      });
    case "flatten": {
      // The caller's normal may point either way.
      const { normal } = brush;
      const axis = normal ? scaled(normal, dot(normal, punch.axis) > 0 ? 1 : -1) : punch.axis;
      return flatten(piece, { ...punch, axis }, brush.strength ?? 0.5);
    }
    case "smooth":
      return smooth(piece, punch, brush.strength ?? 0.5);
  }
}
