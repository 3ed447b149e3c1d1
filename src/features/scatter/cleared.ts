/** The generated items that structures have cleared away. They are those that sites clear. */
import { areaAround, type Area, type Vec3 } from "../../base/geometry.js";
import type { Ground } from "../../ground/ground.js";
import type { Clearing } from "../structures/clearing.js";
import type { ScatterAsset } from "./assets.js";

const EVERYWHERE = /* @__PURE__ */ areaAround(0, 0, Infinity);

function clearingOf({ terrain }: Ground): Clearing | undefined {
  for (const { clearing } of terrain.recipe.features) if (clearing) return clearing;
  return undefined;
}

/** A drawn plant does not know its layer, so an asset that any layer keeps stays in all. */
function stays({ terrain }: Ground, asset: ScatterAsset): boolean {
  const { layers = [], assets = [] } = terrain.recipe.plan ?? {};
  const index = assets.findIndex(({ name }) => name === asset.name);
  return layers.some(({ assets, onSites = !asset.isPlant }) => onSites && assets.includes(index));
}

/** `root` is where it was generated. */
export function isCleared(ground: Ground, root: Vec3, asset: ScatterAsset, scale: number): boolean {
  const clears = clearingOf(ground)?.clears(ground, {
    root,
    height: scale * asset.height,
    isCover: asset.kind === "cover",
  });
  return clears === true && !stays(ground, asset);
}

export function mayClear(ground: Ground): boolean {
  return clearingOf(ground) !== undefined;
}

/** Where structures may clear other items in the two states. Without `before`, where they clear any. */
export function clearedBetween(before: Ground | undefined, after: Ground, area = EVERYWHERE): Area[] {
  return clearingOf(after)?.changesIn(area, before, after) ?? [];
}
