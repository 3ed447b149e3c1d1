/** From a structure's definition to its layout, and from a section of that to what is drawn and what is solid. */
import { WorldError } from "../../base/errors.js";
import type { Area, Vec3 } from "../../base/geometry.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import type { SplineSubject } from "../../base/splines/pieces.js";
import { splineOf, type Spline } from "../../base/splines/spline.js";
import { GeometryBuilder } from "../geometry-builder.js";
import { colorVector } from "../plants/builder.js";
import { bridge } from "./bridge.js";
import { hangingCourse, levelCourse, spanningCourse } from "./course.js";
import type { StructureDefinition, StructureType } from "./definition.js";
import { fence } from "./fence.js";
import { partsOfBay } from "./gaps.js";
import { barricade, cable, rampart, twistedRope } from "./further.js";
import { chain, rope } from "./hanging.js";
import { hedge } from "./hedge.js";
import { Layout, type Rise, type SectionPlan } from "./layout.js";
import type { Floors, Gap, Look, SolidParts, StructureRecipe } from "./recipe.js";
import { wall } from "./wall.js";

export const RECIPES: Record<StructureType, StructureRecipe> = {
  fence,
  wall,
  bridge,
  hedge,
  rope,
  chain,
  rampart,
  barricade,
  cable,
  twistedRope,
};
export const SAG = 0.08;
const MAX_LENGTH = 100_000;
const LEVEL: Floors = { floorAt: () => 0, surfaceAt: () => 0 };

/** The ground that a structure is placed on. */
export interface PlacingGround extends Floors {
  /** Whether the height surface is sure to be the only floor in an area. */
  isPlainIn(area: Area): boolean;
}

/** What a structure keeps of the ground that it was placed on, as plain JSON. */
export interface Seating {
  /** Of the topmost ground, at those of the path's points that take their height from it. */
  readonly heights: Record<string, number>;
  readonly rises: Rise[];
}

/** Relative to `origin`. */
export interface SectionSolid {
  readonly origin: Vec3;
  readonly hulls: readonly Float32Array[];
  readonly skin: { readonly positions: Float32Array; readonly indices: Uint32Array };
  readonly friction: number;
}

/** The checks that its schema cannot make. Returns its path. `subject.path` is where the definition stands. */
export function checkStructure(
  { type, height, path }: StructureDefinition,
  subject: SplineSubject,
  maxLength = MAX_LENGTH,
): Spline {
  if (height !== undefined && height < 0.1 && type !== "bridge")
    throw new WorldError(
      subject.code,
      `${subject.path}.height must be 0.1 or more for a ${type}, got ${height}.`,
    );
  const spline = splineOf(path, { ...subject, path: `${subject.path}.path` });
  if (spline.length > maxLength) {
    throw new WorldError(
      "limit-exceeded",
      `${subject.path}.path must be at most ${maxLength} m long, got ${Math.round(spline.length)} m. Make several structures of it.`,
    );
  }
  return spline;
}

/** Places it on some ground, or again as it was once placed. */
export function resolveStructure(
  definition: StructureDefinition,
  subject: SplineSubject,
  place: PlacingGround | Seating,
) {
  const path = checkStructure(definition, subject);
  const { type, solid = true, strands, twists } = definition;
  const recipe = RECIPES[type];
  const { defaults } = recipe;
  const sag = definition.sag ?? defaults.sag ?? SAG;
  const { height = defaults.height, width = defaults.width, onGround = defaults.onGround } = definition;
  const [ground, seating]: [PlacingGround | undefined, Seating] =
    "rises" in place ? [undefined, place] : [place, { heights: {}, rises: [] }];
  const given = {
    path,
    subject: { ...subject, path: `${subject.path}.path` },
    heightAt(point: number): number {
      const { x, z } = path.definition.points[point];
      return (seating.heights[point] ??= (ground?.floorAt(x, z) ?? 0) + 0);
    },
  };
  const { course, posts } = recipe.hangs
    ? hangingCourse(given, onGround)
    : { course: onGround ? levelCourse(given) : spanningCourse(given), posts: [] };
  const clearsGround = type === "bridge" && (onGround || course !== path);
  const color = colorVector(definition.color ?? defaults.color);
  const style = { height, width, onGround, clearsGround, sag, posts, color, strands, twists };
  const layout = new Layout(recipe, course, style, seating.rises);
  if (ground && (onGround || recipe.hangs))
    for (const plan of layout.sections) layout.survey(plan, ground.isPlainIn(plan.area) ? undefined : ground);
  return {
    type,
    path,
    layout,
    seating,
    solid,
    viewDistance: definition.viewDistance ?? defaults.viewDistance,
  };
}

/** A section as it is now. */
export interface SectionState {
  readonly layout: Layout;
  readonly plan: SectionPlan;
  readonly floors: Floors;
  readonly gaps: readonly Gap[];
}

export function* drawSection(
  { layout, plan, floors, gaps }: SectionState,
  isNear: boolean,
  look: Look,
): Generator<void, MeshGeometry> {
  const { recipe } = layout;
  const mesh = new GeometryBuilder(layout.bayAt(plan.firstBay, floors).from.position);
  for (let index = plan.firstBay; index < plan.endBay; index++) {
    yield;
    for (const bay of partsOfBay(layout, index, floors, gaps)) {
      if (bay.isGap && !recipe.hangs) look.drawRubble?.(bay, mesh);
      else yield* look.draw(bay, mesh, isNear);
    }
  }
  return yield* mesh.finish();
}

export function* solidifySection({
  layout,
  plan,
  floors,
  gaps,
}: SectionState): Generator<void, SectionSolid> {
  const { recipe } = layout;
  // It must not move with edits, because a section keeps its body.
  const origin = layout.bayAt(plan.firstBay, LEVEL).from.position;
  const local = ({ x, y, z }: Vec3): number[] => [x - origin.x, y - origin.y, z - origin.z];
  const hulls: Float32Array[] = [];
  const [positions, indices]: number[][] = [[], []];
  const parts: SolidParts = {
    hull: (points) => hulls.push(new Float32Array(points.flatMap(local))),
    strip: (pairs) =>
      pairs.forEach((pair, index) => {
        const at = positions.push(...pair.flatMap(local)) / 3 - 4;
        if (index > 0) indices.push(at, at + 1, at + 2, at + 1, at + 3, at + 2);
      }),
  };
  for (let index = plan.firstBay; index < plan.endBay; index++) {
    yield;
    for (const bay of partsOfBay(layout, index, floors, gaps))
      if (!bay.isGap || recipe.hangs) recipe.solidify(bay, parts);
  }
  const skin = { positions: new Float32Array(positions), indices: new Uint32Array(indices) };
  return { origin, hulls, skin, friction: recipe.friction };
}
