/** Tells the game where roads came to lie. */
import { distanceToArea, type Area } from "../../base/geometry.js";
import { angleOf } from "../../base/portable.js";
import { Spline } from "../../base/splines/spline.js";
import type { TerrainRecipe } from "../../terrain/terrain.js";
import { BRIDGE, runsOf, TUNNEL, type LaidRoad, type LaidWorks } from "./laid.js";

/** One of a definition's `roads`, or a road between two places, as it was laid. */
export interface Road {
  /** As it was given. That of a road between places is made of their ids, and is unique. */
  readonly name: string | undefined;
  /** The ids of the two places that it joins, from its start to its end. Empty for a road of the definition. */
  readonly places: readonly string[];
  /** The centre line of the finished surface, with its width and roll. */
  readonly spline: Spline;
  /** A spline for each bridge, in their order. */
  readonly bridges: readonly Spline[];
  /** A spline for each tunnel, in their order. */
  readonly tunnels: readonly Spline[];
}

/** Stations past the last of a closed road go round. */
function splineBetween(road: LaidRoad, first: number, last: number, closed = false): Spline {
  const points = Array.from({ length: last - first + 1 }, (_, step) => {
    const at = road.closed ? (first + step) % road.kinds.length : first + step;
    const roll = angleOf(road.crossfall[at], 1);
    return { x: road.x[at], y: road.y[at], z: road.z[at], width: 2 * road.halfWidth[at], roll };
  });
  return new Spline({ points, closed, width: points[0].width });
}

function stretchesOf(road: LaidRoad, kind: number): readonly Spline[] {
  const end = road.kinds.length;
  const runs = runsOf(road.kinds, kind);
  if (road.closed && runs.length > 1 && runs[0][0] === 0 && runs[runs.length - 1][1] === end)
    runs[runs.length - 1][1] += runs.splice(0, 1, [0, 0])[0][1];
  const own = runs.map(([first, last]) =>
    road.closed ? [first, last] : [Math.max(first, 1), Math.min(last, end - 1)],
  );
  return Object.freeze(
    own.filter(([first, last]) => first < last).map(([first, last]) => splineBetween(road, first, last)),
  );
}

/** Its splines are made when they are first read. */
export function describeRoad(road: LaidRoad, name: string | undefined, places: readonly string[] = []): Road {
  const end = road.kinds.length - 1;
  let spline: Spline | undefined;
  let bridges: readonly Spline[] | undefined;
  let tunnels: readonly Spline[] | undefined;
  return Object.freeze({
    name,
    places: Object.freeze(places),
    get spline() {
      return (spline ??= splineBetween(road, road.closed ? 0 : 1, end, road.closed));
    },
    get bridges() {
      return (bridges ??= stretchesOf(road, BRIDGE));
    },
    get tunnels() {
      return (tunnels ??= stretchesOf(road, TUNNEL));
    },
  });
}

const described = /* @__PURE__ */ new WeakMap<LaidWorks, readonly Road[]>();

export function describeRoads({ roads = [], works }: TerrainRecipe): readonly Road[] {
  if (!works) return Object.freeze([]);
  const all = described.get(works) ?? works.roads.map((road, index) => describeRoad(road, roads[index].name));
  described.set(works, all);
  return Object.freeze(all);
}

/** Whether its surface does, give or take a metre. */
export function reachesInto({ x, z, halfWidth, distance }: LaidRoad, area: Area): boolean {
  return x.some((_, at) => {
    const step = distance[at] - (distance[at - 1] ?? 0);
    return distanceToArea(x[at], z[at], area) <= Math.max(halfWidth[at], step / 2) + 1;
  });
}

/** Of the definition. */
export function ownRoadsIn(recipe: TerrainRecipe, area: Area): Road[] {
  return describeRoads(recipe).filter(
    (_, index) => recipe.works && reachesInto(recipe.works.roads[index], area),
  );
}
