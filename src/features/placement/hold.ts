/** Where edits leave a generated item that has a height of its own. */
import { clamp, type Vec3 } from "../../base/geometry.js";
import type { Ground } from "../../ground/ground.js";
import type { ScatterAsset } from "../scatter/assets.js";
import { followFooting, footingAt, footprintOf } from "../scatter/footing.js";
import { GIVE } from "../scatter/roots.js";
import { uneditedOf } from "./frames.js";

/** Whether both rock and air lie near a point. It looks only in the point's own column, whose edits are known to reach the item. */
function isOnFace(ground: Ground, root: Vec3): boolean {
  const { cellSize } = ground;
  const probes = (["x", "y", "z"] as const).flatMap((axis) => {
    const cell = Math.floor(root[axis] / cellSize);
    return [-GIVE, GIVE].map((step) => {
      const place = root[axis] / cellSize + step;
      return {
        ...root,
        [axis]: cellSize * (axis === "y" ? place : clamp(place, cell + 1e-6, cell + 1 - 1e-6)),
      };
    });
  });
  return new Set(probes.map((probe) => ground.isSolid(probe))).size > 1;
}

/** Its height, or NaN where it is gone. One on a floor follows that, one on a wall or a roof needs its rock, and any other stays. */
export function holdItem(ground: Ground, home: Vec3, asset: ScatterAsset, scale: number): number {
  const unedited = uneditedOf(ground.terrain);
  const footing = footingAt(unedited, home, footprintOf(asset, scale));
  if (footing) return home.y + followFooting(ground, home, asset, footing);
  if (!isOnFace(unedited, home) || isOnFace(ground, home)) return home.y;
  if (asset.onEdit === "remove") return NaN;
  return ground.isSolid(home) ? home.y : ground.heightAt(home.x, home.z, home.y);
}
