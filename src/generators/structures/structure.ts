/** From a structure's definition to its layout, and from a section of that to what is drawn and what is solid. */
import * as v from "valibot";
import { WorldError } from "../../base/errors.js";
import type { Vec3 } from "../../base/geometry.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { fields, flag, hexColor, numberIn, oneOf, parseArgument } from "../../base/schema.js";
import type { SplineDefinition } from "../../base/splines/pieces.js";
import { splineOf, type Spline } from "../../base/splines/spline.js";
import { GeometryBuilder } from "../geometry-builder.js";
import { colorVector } from "../plants/builder.js";
import { bridge } from "./bridge.js";
import { hangingCourse, levelCourse, PATH, spanningCourse } from "./course.js";
import { fence } from "./fence.js";
import { chain, rope } from "./hanging.js";
import { hedge } from "./hedge.js";
import { Layout, type SectionPlan } from "./layout.js";
import type { FloorAt, SolidParts, StructureRecipe } from "./recipe.js";
import { wall } from "./wall.js";

/** What a `Structure` can be. */
export type StructureType = "fence" | "wall" | "bridge" | "hedge" | "rope" | "chain";

const RECIPES: Record<StructureType, StructureRecipe> = { fence, wall, bridge, hedge, rope, chain };
const MAX_LENGTH = 100_000;

export interface StructureDefinition {
  /** What it is. This also sets the defaults of its size and view distance. */
  readonly type: StructureType;
  /** What it runs along, up to 100 km. */
  readonly path: Spline | SplineDefinition;
  /**
   * 0.1 to 100. Of a bridge it is the railings', and 0 leaves them out. Of a rope or a chain, where it is fixed to
   * its posts.
   */
  readonly height?: number;
  /** 0.005 to 100. Of a bridge it is the room between the railings, and by default the path's width. */
  readonly width?: number;
  /** sRGB, such as "#8d7358". */
  readonly color?: string;
  /** Whether the ground's height takes the place of the path's. Default: true for fences, walls and hedges. */
  readonly onGround?: boolean;
  /** How far a rope or a chain hangs in the middle, as a share of the way between its points. Default 0.08. */
  readonly sag?: number;
  /** How far from a source it is drawn, and no further than the source's `viewRadius`. */
  readonly viewDistance?: number;
  /** Whether it has colliders. Default true. */
  readonly solid?: boolean;
}

/** Relative to `origin`. */
export interface SectionSolid {
  readonly origin: Vec3;
  readonly hulls: readonly Float32Array[];
  readonly skin: { readonly positions: Float32Array; readonly indices: Uint32Array };
}

function createSchema() {
  const checkedApart = v.optional(v.unknown());
  return fields({
    type: oneOf(Object.keys(RECIPES) as StructureType[]),
    path: checkedApart,
    height: v.optional(numberIn(0, 100)),
    width: v.optional(numberIn(0.005, 100)),
    color: v.optional(hexColor()),
    onGround: v.optional(flag()),
    sag: v.optional(numberIn(0, 1), 0.08),
    viewDistance: v.optional(numberIn(0, 100_000)),
    solid: v.optional(flag(), true),
    material: checkedApart,
  });
}

export function resolveStructure(definition: StructureDefinition, floorAt: FloorAt) {
  const options = parseArgument("options", createSchema(), definition);
  const { type, sag, solid } = options;
  const recipe = RECIPES[type];
  const { defaults } = recipe;
  const { height = defaults.height, width = defaults.width, onGround = defaults.onGround } = options;
  if (height < 0.1 && type !== "bridge")
    throw new WorldError(
      "invalid-argument",
      `options.height must be 0.1 or more for a ${type}, got ${height}.`,
    );
  const path = splineOf(definition.path, PATH);
  if (path.length > MAX_LENGTH) {
    throw new WorldError(
      "limit-exceeded",
      `options.path must be at most ${MAX_LENGTH} m long, got ${Math.round(path.length)} m. Make several structures of it.`,
    );
  }
  const { course, posts } = recipe.hangs
    ? hangingCourse(path, floorAt, onGround)
    : { course: onGround ? levelCourse(path) : spanningCourse(path, floorAt), posts: [] };
  const clearsGround = type === "bridge" && (onGround || course !== path);
  const color = colorVector(options.color ?? defaults.color);
  const layout = new Layout(recipe, course, { height, width, onGround, clearsGround, sag, posts, color });
  return { type, path, layout, solid, viewDistance: options.viewDistance ?? defaults.viewDistance };
}

export function* drawSection(
  layout: Layout,
  plan: SectionPlan,
  floorAt: FloorAt,
  isNear: boolean,
): Generator<void, MeshGeometry> {
  const mesh = new GeometryBuilder(layout.bayAt(plan.firstBay, floorAt).from.position);
  for (let index = plan.firstBay; index < plan.endBay; index++) {
    yield;
    yield* layout.recipe.draw(layout.bayAt(index, floorAt), mesh, isNear);
  }
  return yield* mesh.finish();
}

export function* solidifySection(
  layout: Layout,
  plan: SectionPlan,
  floorAt: FloorAt,
): Generator<void, SectionSolid> {
  // It must not move with edits, because a section keeps its body.
  const origin = layout.bayAt(plan.firstBay, () => 0).from.position;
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
    layout.recipe.solidify(layout.bayAt(index, floorAt), parts);
  }
  return {
    origin,
    hulls,
    skin: { positions: new Float32Array(positions), indices: new Uint32Array(indices) },
  };
}
