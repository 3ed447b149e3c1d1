/** The checked ways into a world's places and the roads between them. */
import { WorldError } from "../../base/errors.js";
import type { Area, Vec3 } from "../../base/geometry.js";
import { cosine, sine } from "../../base/portable.js";
import { EditTree } from "../../ground/edit-tree.js";
import type { Ground } from "../../ground/ground.js";
import type { Terrain } from "../../terrain/terrain.js";
import { unknownRule } from "../../world/queries.js";
import { describeRoad, ownRoadsIn, reachesInto, type Road } from "../roads/describe-roads.js";
import type { LaidRoad } from "../roads/laid.js";
import { compareLinks } from "./network.js";
import { settlementOf } from "./place-works.js";
import { comparePlots, type Plot } from "./plots.js";
import type { PlannedRule } from "./rules.js";

/** Squares of a rule's spacing that one query may cover: for places, and for roads. */
const MAX_SQUARES = { placesIn: 100_000, roadsIn: 2500 };

/** A point on a floor of a place. */
export interface PlaceMarker {
  /** What it stands for, such as "entrance". */
  readonly role: string;
  /** In the world. */
  readonly position: Vec3;
}

/** A plot that one of the definition's `places` has put into the world. No edit changes it. */
export interface Place {
  /** The same on every machine and in every session. */
  readonly id: string;
  /** That of its rule. */
  readonly name: string;
  /** The middle of its plot, on the generated ground. */
  readonly position: Vec3;
  /** Of its plot. */
  readonly radius: number;
  /** Radians around the upright, by which what stands there is turned. */
  readonly rotation: number;
  /** A whole number of its own, from 0 to 2³² − 1, for what a game builds there. */
  readonly seed: number;
  /** The ids of the places that its roads lead to. Reading it first lays those roads. */
  readonly links: string[];
  /** Points on its floors. A place that is built has an "entrance", and a bare plot has none. */
  readonly markers: PlaceMarker[];
}

function checkSize(query: keyof typeof MAX_SQUARES, rules: readonly PlannedRule[], area: Area): void {
  const { minX, minZ, maxX, maxZ } = area;
  for (const { name, spacing } of rules) {
    const squares = Math.ceil((maxX - minX) / spacing + 1) * Math.ceil((maxZ - minZ) / spacing + 1);
    if (squares <= MAX_SQUARES[query]) continue;
    throw new WorldError(
      "limit-exceeded",
      `The area covers ${squares} squares of the spacing of ${JSON.stringify(name)}, and ${query} takes ${MAX_SQUARES[query]} at most. Ask about it in parts.`,
    );
  }
}

function markersOf({ rule, x, z, yaw }: Plot, ground: Ground): PlaceMarker[] {
  const [along, across] = [cosine(yaw), sine(yaw)];
  return rule.markers.map(({ role, offset }) => {
    const spot = { x: x + offset.x * along + offset.z * across, z: z + offset.z * along - offset.x * across };
    return { role, position: { x: spot.x, y: ground.heightAt(spot.x, spot.z) + offset.y, z: spot.z } };
  });
}

function describePlace(plot: Plot, unedited: Ground): Place {
  const settlement = settlementOf(unedited.terrain);
  const { id, rule, x, z, height, hash } = plot;
  let links: string[] | undefined;
  let markers: PlaceMarker[] | undefined;
  return {
    id,
    name: rule.name,
    position: { x, y: height, z },
    radius: rule.radius,
    rotation: plot.yaw,
    seed: hash >>> 0,
    get links() {
      return (links ??= settlement.network
        .linksOf(plot)
        .filter((link) => settlement.roadOf(link))
        .map(({ from, to }) => (from.id === id ? to : from).id));
    },
    get markers() {
      return (markers ??= markersOf(plot, unedited));
    },
  };
}

export function placesIn(ground: Ground, area: Area, name: string | undefined): Place[] {
  const { terrain } = ground;
  const { placeRules = [] } = terrain.recipe;
  const rules = placeRules.filter((rule) => name === undefined || rule.name === name);
  if (rules.length === 0 && name !== undefined)
    throw unknownRule(
      name,
      placeRules.map((rule) => rule.name),
    );
  checkSize("placesIn", rules, area);
  const unedited = ground.with(new EditTree());
  return rules.flatMap((rule) => {
    const plots = settlementOf(terrain).plotsIn(area, placeRules.indexOf(rule));
    return plots.sort(comparePlots).map((plot) => describePlace(plot, unedited));
  });
}

const described = /* @__PURE__ */ new WeakMap<LaidRoad, Road>();

/** Those between places. */
export function linkRoadsIn(terrain: Terrain, area: Area): Road[] {
  if (!terrain.recipe.placeRules) return [];
  const settlement = settlementOf(terrain);
  return settlement
    .linksNear(area)
    .sort(compareLinks)
    .flatMap((link) => {
      const laid = settlement.roadOf(link);
      if (!laid || !reachesInto(laid, area)) return [];
      const road = described.get(laid) ?? describeRoad(laid, link.id, [link.from.id, link.to.id]);
      described.set(laid, road);
      return road;
    });
}

export function roadsIn(terrain: Terrain, area: Area): Road[] {
  checkSize("roadsIn", terrain.recipe.placeRules?.filter(({ roads }) => roads) ?? [], area);
  return [...ownRoadsIn(terrain.recipe, area), ...linkRoadsIn(terrain, area)];
}
