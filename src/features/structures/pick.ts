/** Rays against the shapes that Havok is given for structures. */
import { BoundedCache } from "../../base/bounded-cache.js";
import { along, between, toUnit, touches } from "../../base/geometry.js";
import { enterHull, meetTriangles, type RayEntry } from "../../base/ray-shapes.js";
import { finish } from "../../base/steps.js";
import { solidifySection, type SectionSolid } from "../../generators/structures/structure.js";
import type { Ground } from "../../ground/ground.js";
import { squaresUnderRay } from "../../ground/ray-squares.js";
import type { Ray } from "../../ground/raycast.js";
import type { Terrain } from "../../terrain/terrain.js";
import type { WorldHit } from "../../world/pick.js";
import { boundsOf, crosses } from "../colliders/sweep.js";
import type { Section } from "./placed-structure.js";
import { Soundings } from "./soundings.js";
import { Structures } from "./structures.js";

const SQUARES = { size: 64, margin: 0 };
/** A game picks in every frame, mostly at the same few sections. */
const CACHED_SOLIDS = 128;

interface Kept {
  readonly solid: SectionSolid;
  readonly soundings: Soundings;
  readonly gaps: string;
}

const solidsByTerrain = /* @__PURE__ */ new WeakMap<Terrain, BoundedCache<string, Kept>>();

function solidOf(ground: Ground, { name, structure, plan }: Section): SectionSolid {
  const solids = solidsByTerrain.get(ground.terrain) ?? new BoundedCache<string, Kept>(CACHED_SOLIDS);
  solidsByTerrain.set(ground.terrain, solids);
  const gaps = structure.gapsOn(ground, plan);
  const kept = solids.get(name);
  if (kept?.gaps === JSON.stringify(gaps) && kept.soundings.stillHold(ground)) return kept.solid;
  const soundings = new Soundings(ground);
  const solid = finish(solidifySection({ layout: structure.layout, plan, floors: soundings, gaps }));
  solids.set(name, { solid, soundings, gaps: JSON.stringify(gaps) });
  return solid;
}

function entriesOf({ origin, hulls, skin }: SectionSolid, ray: Ray): (RayEntry | undefined)[] {
  const local = { origin: between(origin, ray.origin), direction: ray.direction };
  return [
    ...hulls.map((points) => enterHull(local, points)),
    meetTriangles(local, skin.positions, skin.indices),
  ];
}

export function pickStructure(ground: Ground, ray: Ray, range: number): WorldHit | undefined {
  const structures = Structures.of(ground);
  const sweep = { from: ray.origin, to: along(ray.origin, ray.direction, range), radius: 0 };
  const tried = new Set<string>();
  let nearest: (RayEntry & { section: Section }) | undefined;
  for (const square of squaresUnderRay(ray, range, SQUARES)) {
    if (nearest && nearest.distance <= square.distance) break;
    for (const section of structures.over(ground, square.area)) {
      const { structure, name, area } = section;
      if (!structure.isSolid || tried.has(name) || !touches(area, boundsOf(sweep)) || !crosses(sweep, area))
        continue;
      tried.add(name);
      for (const entry of entriesOf(solidOf(ground, section), ray))
        if (entry && entry.distance < (nearest?.distance ?? range)) nearest = { ...entry, section };
    }
  }
  if (!nearest) return undefined;
  const { distance, normal, section } = nearest;
  const point = along(ray.origin, ray.direction, distance);
  return {
    kind: "structure",
    point,
    normal: toUnit(normal),
    distance,
    structure: section.structure.describe(ground),
  };
}
