/** Where structures leave no room for plants. Breaches and edits of the ground do not change that. */
import { areaAround, clamp, growArea, lengthOf, touches, type Area, type Vec3 } from "../../base/geometry.js";
import type { Station } from "../../generators/structures/recipe.js";
import { between } from "../../generators/vector.js";
import { EditTree } from "../../ground/edit-tree.js";
import type { Ground } from "../../ground/ground.js";
import type { Section } from "./placed-structure.js";
import { STRUCTURES } from "./rows.js";
import { floorsOf } from "./soundings.js";
import { Structures } from "./structures.js";

/** Tufts of grass keep this far from a side, so that none grows through a deck. */
const COVER_ROOM = 0.25;
/** A plant that ends this near under a structure, or starts this near over it, is in its way. */
const LEEWAY = 0.75;

export interface Plant {
  /** As it was generated. */
  readonly root: Vec3;
  readonly height: number;
  readonly isCover: boolean;
}

export interface Clearing {
  clears(ground: Ground, plant: Plant): boolean;
  /** Where the two states may clear other plants. Without `before`, where `after` clears any. */
  changesIn(area: Area, before: Ground | undefined, after: Ground): Area[];
}

const stationsBySection = /* @__PURE__ */ new WeakMap<Section, Station[]>();

function stationsOf(ground: Ground, section: Section): Station[] {
  let stations = stationsBySection.get(section);
  if (stations) return stations;
  const { structure, plan } = section;
  const floors = floorsOf(ground.with(new EditTree()));
  stations = [structure.layout.bayAt(plan.firstBay, floors).from];
  for (let index = plan.firstBay; index < plan.endBay; index++)
    stations.push(structure.layout.bayAt(index, floors).to);
  stationsBySection.set(section, stations);
  return stations;
}

function isInTheWay(ground: Ground, section: Section, { root, height, isCover }: Plant): boolean {
  const { clearance, layout } = section.structure;
  if (isCover && layout.recipe.hangs) return false;
  const stations = stationsOf(ground, section);
  for (let index = 1; index < stations.length; index++) {
    const [from, to] = [stations[index - 1].position, stations[index].position];
    const [x, z] = [to.x - from.x, to.z - from.z];
    const nearest = between(
      from,
      to,
      clamp(((root.x - from.x) * x + (root.z - from.z) * z) / (x * x + z * z) || 0, 0, 1),
    );
    const aside = lengthOf(root.x - nearest.x, 0, root.z - nearest.z);
    if (aside > stations[index].width / 2 + COVER_ROOM + (isCover ? 0 : clearance)) continue;
    // On a slope, the ground beside a structure is not level with it.
    const leeway = LEEWAY + (layout.style.onGround ? aside : 0);
    if (root.y + height > nearest.y - leeway && root.y < nearest.y + layout.style.height + leeway)
      return true;
  }
  return false;
}

function reachOf({ area, structure }: Section): Area {
  return growArea(area, COVER_ROOM + structure.clearance);
}

export const clearing: Clearing = {
  clears(ground, plant) {
    const structures = Structures.of(ground);
    const area = areaAround(plant.root.x, plant.root.z, COVER_ROOM + structures.widestClearance(ground));
    return structures.builtOver(ground, area).some((section) => isInTheWay(ground, section, plant));
  },

  changesIn(area, before, after) {
    const structures = Structures.of(after);
    const [now, was] = [after, before].map((ground) => ground?.edits.table(STRUCTURES));
    const sections =
      now && was
        ? [...now.changesFrom(was)].flatMap(([id, row]) =>
            [row, was.get(id)].flatMap((either) => structures.ofRow(id, either)?.sections ?? []),
          )
        : structures.builtOver(after, growArea(area, COVER_ROOM + structures.widestClearance(after)));
    return sections.map(reachOf).filter((reach) => touches(reach, area));
  },
};
