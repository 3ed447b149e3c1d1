/** Lays a definition's sites and roads when its world is created, and tells the game where they came to lie. */
import { finishInSlices } from "../../jobs/slices.js";
import type { Workspace } from "../../kernels/workspace.js";
import { WorldError } from "../../base/errors.js";
import type { Vec2 } from "../../base/polygon.js";
import type { Spline } from "../../base/splines/spline.js";
import { materialIndex } from "../../terrain/materials.js";
import { Joins } from "./joins.js";
import type { LaidRoad, LaidSite, LaidWorks } from "./laid.js";
import { layRoad } from "./lay-road.js";
import { laySite } from "./lay-site.js";
import { courseOf, planRoad } from "./plan.js";
import { ROAD_MATERIAL } from "./schema.js";
import { Terrain, type TerrainRecipe } from "../../terrain/terrain.js";
import type { ResolvedDefinition } from "../../world/definition.js";

const MAX_TOTAL_LENGTH = 500_000;

/** One of a definition's `sites`, as it was laid. */
export interface Site {
  /** As it was given. */
  readonly name: string | undefined;
  /** Its corners. */
  readonly points: readonly Vec2[];
  /** Exactly that of the ground inside it. */
  readonly height: number;
  /** The width of its soft edge, with the default worked out. */
  readonly falloff: number;
}

/** What can be checked before any ground is made. */
export interface WorksOrder {
  readonly courses: readonly Spline[];
  readonly siteMaterials: readonly (number | undefined)[];
  readonly roadMaterials: readonly (number | undefined)[];
}

export function checkWorks({ sites = [], roads = [], materials }: ResolvedDefinition): WorksOrder {
  let length = 0;
  const courses = roads.map((road, index) => {
    const course = courseOf(road, `roads[${index}]`);
    if ((length += course.length) <= MAX_TOTAL_LENGTH) return course;
    throw new WorldError(
      "limit-exceeded",
      `The lengths of the roads must add up to ${MAX_TOTAL_LENGTH} m at most, got ${Math.round(length)} by roads[${index}].`,
    );
  });
  const indexOf = (name: string | undefined, path: string): number | undefined =>
    name === undefined ? undefined : materialIndex(materials, name, `${path}.material`, "invalid-definition");
  return {
    courses,
    siteMaterials: sites.map(({ material }, index) => indexOf(material, `sites[${index}]`)),
    roadMaterials: roads.map(({ material = ROAD_MATERIAL.name }, index) =>
      indexOf(material, `roads[${index}]`),
    ),
  };
}

function* layAll(recipe: TerrainRecipe, order: WorksOrder, workspace: Workspace): Generator<void, LaidWorks> {
  const { cellSize } = recipe;
  const bare = new Terrain({ ...recipe, volumes: [] }, workspace);
  const sites: LaidSite[] = [];
  for (const [index, site] of (recipe.sites ?? []).entries())
    sites.push({ ...(yield* laySite(site, bare, `sites[${index}]`)), material: order.siteMaterials[index] });

  const roads: LaidRoad[] = [];
  const levelled =
    sites.length > 0
      ? new Terrain({ ...bare.recipe, works: { cellSize, sites, roads: [] } }, workspace)
      : bare;
  const joins = new Joins(sites, cellSize);
  for (const [index, road] of (recipe.roads ?? []).entries()) {
    const path = `roads[${index}]`;
    const plan = yield* planRoad(road, order.courses[index], cellSize, path);
    roads.push({
      ...(yield* layRoad({ road, path, plan }, levelled, joins)),
      material: order.roadMaterials[index],
    });
  }
  return { cellSize, sites, roads };
}

/** They go into the recipe, so that no worker has to lay them again. */
export function layWorks(
  recipe: TerrainRecipe,
  order: WorksOrder,
  workspace: Workspace,
  signal: AbortSignal | undefined,
): Promise<LaidWorks> {
  return finishInSlices(layAll(recipe, order, workspace), () => signal?.throwIfAborted());
}

export function describeSites({ sites = [], works }: TerrainRecipe): readonly Site[] {
  return Object.freeze(
    (works?.sites ?? []).map(({ points, height, falloff }, index) =>
      Object.freeze({ name: sites[index].name, points, height, falloff }),
    ),
  );
}
