/** The solids that only the definition's volumes use. */
import { joinBoxes, lengthOf } from "../../base/geometry.js";
import { Placed, type Solid } from "../../base/solids.js";

export class Ellipsoid extends Placed {
  protected localDistance(x: number, y: number, z: number): number {
    const { half } = this;
    return (lengthOf(x / half.x, y / half.y, z / half.z) - 1) * Math.min(half.x, half.y, half.z);
  }
}

export function unionOf(solids: readonly Solid[]): Solid {
  if (solids.length === 1) return solids[0];
  return {
    bounds: solids.map(({ bounds }) => bounds).reduce(joinBoxes),
    distance(x, y, z) {
      let nearest = Infinity;
      for (const solid of solids) nearest = Math.min(nearest, solid.distance(x, y, z));
      return nearest;
    },
  };
}
