/** Rays against the colliders of items. */
import { along, areaAround, toUnit, type Vec3 } from "../../base/geometry.js";
import { GridCache } from "../../base/grid-cache.js";
import { enterCapsule, enterHull, enterPlaced, meetTriangles, type RayEntry } from "../../base/ray-shapes.js";
import { axesOf } from "../../base/solids.js";
import type { Ground } from "../../ground/ground.js";
import { squaresUnderRay } from "../../ground/ray-squares.js";
import type { Ray } from "../../ground/raycast.js";
import type { WorldHit } from "../../world/pick.js";
import { crosses } from "../colliders/sweep.js";
import type { ScatterItem } from "./items.js";
import {
  layOutPlants,
  PLANT_TILE_SIZE,
  solidLayers,
  tallestCollider,
  type PlantCollider,
} from "./plant-colliders.js";
import { Scatter } from "./scatter.js";
import { additionsOf } from "./state/additions.js";

/** No boulder reaches further from its root than this many times its height. */
const BOULDER_REACH = 1.5;
/** An item that leans far or lies flat is not looked for further than this from its root, unless it is wider. */
const LEAN_REACH = 8;
const ORIGIN: Vec3 = { x: 0, y: 0, z: 0 };
/** A game picks in every frame, mostly in the same few tiles. */
const CACHED_TILES = 64;

interface Tile {
  readonly x: number;
  readonly z: number;
  readonly colliders: readonly PlantCollider[];
}

/** Only those of a world's latest state are kept. */
const tilesByScatter = /* @__PURE__ */ new WeakMap<Scatter, { ground: Ground; tiles: GridCache<Tile> }>();

function collidersOf(ground: Ground, { x, z }: { x: number; z: number }): readonly PlantCollider[] {
  const scatter = Scatter.of(ground.terrain);
  let kept = tilesByScatter.get(scatter);
  if (kept?.ground !== ground)
    tilesByScatter.set(scatter, (kept = { ground, tiles: new GridCache(CACHED_TILES) }));
  const layOut = (): PlantCollider[] =>
    [...layOutPlants(ground, { x, z })].filter((piece) => piece !== undefined);
  return (kept.tiles.get(x, z) ?? kept.tiles.add({ x, z, colliders: layOut() })).colliders;
}

function enterCollider(
  ray: Ray,
  { shape, item: { position, rotation, scale } }: PlantCollider,
): RayEntry | undefined {
  // A capsule keeps its round ends, as it does in Havok.
  const stretch = scale.y / scale.x;
  const up = shape.type === "capsule" ? scale.x : scale.y;
  const axes = axesOf(rotation).map((axis, at) => along(ORIGIN, axis, at === 1 ? up : scale.x));
  return enterPlaced(ray, position, axes, (local) => {
    if (shape.type === "mesh") return meetTriangles(local, shape.points, shape.indices);
    if (shape.type === "hull") return enterHull(local, shape.points);
    return enterCapsule(local, shape.radius, stretch * Math.max(shape.height - shape.radius, 0));
  });
}

/** How far from its root, on the map and upward, any collider can reach. */
function reachOf(ground: Ground): { margin: number; height: number } {
  const { plan } = Scatter.of(ground.terrain);
  const { isAnyAloft, largestScale } = additionsOf(ground);
  const widths = plan.layers.flatMap(({ assets, largest }) =>
    assets.map((index) => {
      const { collider, height } = plan.assets[index];
      const radius = typeof collider === "object" ? collider.radius : collider ? BOULDER_REACH * height : 0;
      return radius * Math.max(largest, largestScale);
    }),
  );
  const margin = Math.max(LEAN_REACH, ...widths);
  return { margin, height: isAnyAloft ? Infinity : Math.max(tallestCollider(plan) * largestScale, margin) };
}

export function pickItem(ground: Ground, ray: Ray, range: number): WorldHit | undefined {
  if (solidLayers(Scatter.of(ground.terrain).plan).length === 0) return undefined;
  const { margin, height } = reachOf(ground);
  const squares = squaresUnderRay(ray, range, { size: PLANT_TILE_SIZE, margin }, (area, lowest) =>
    ground.mayReach(area, lowest - height),
  );
  const sweep = { from: ray.origin, to: along(ray.origin, ray.direction, range), radius: margin };
  let nearest: (RayEntry & { item: ScatterItem }) | undefined;
  for (const square of squares) {
    if (nearest && nearest.distance <= square.distance) break;
    for (const collider of collidersOf(ground, square)) {
      const { x, z } = collider.center;
      const entry = crosses(sweep, areaAround(x, z, 0)) ? enterCollider(ray, collider) : undefined;
      if (entry && entry.distance < (nearest?.distance ?? range)) nearest = { ...entry, item: collider.item };
    }
  }
  if (!nearest) return undefined;
  const { distance, normal, item } = nearest;
  return {
    kind: "item",
    point: along(ray.origin, ray.direction, distance),
    normal: toUnit(normal),
    distance,
    item: structuredClone(item),
  };
}
