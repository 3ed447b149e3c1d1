/** A road's tunnels as solids: a bore with upright walls and an arched roof, over a slab that paves it. */
import { growArea, type Box } from "../../base/geometry.js";
import type { Solid } from "../../base/solids.js";
import { areaOf, Gauge } from "./gauge.js";
import { runsOf, TUNNEL, type LaidRoad } from "./laid.js";

/** The share of its height at which the roof starts. */
const SPRING = 0.4;
/** Marching cubes bevel the foot of a wall. This many cells keep that off the road. */
const WALL_CELLS = 3;
const SLAB_CELLS = 2.5;

/** The signed distance to a cross-section, from the road's half width and a place beside and above its centre line. */
type Section = (halfWidth: number, beside: number, above: number) => number;

const gauge = /* @__PURE__ */ new Gauge();

/** Each is solid only between its own stations, and has no end walls, so that their union is one smooth tube. */
function segmentOf(road: LaidRoad, segment: number, section: Section, bounds: Box): Solid {
  return {
    bounds,
    distance(x, y, z) {
      const { before, after, offset, halfWidth } = gauge.read(road, segment, x, z);
      const above = y - gauge.heightOn(road, halfWidth + road.shoulder);
      const across = section(halfWidth, Math.abs(offset), above);
      const along = Math.max(before, after);
      return along === 0 ? across : Math.sqrt(along * along + (across > 0 ? across * across : 0));
    },
  };
}

export function tunnelsOf(road: LaidRoad, cellSize: number): { slabs: Solid[]; bores: Solid[] } {
  const { tunnelHeight, kinds, y, crossfall, halfWidth } = road;
  const margin = Math.max(road.shoulder, WALL_CELLS * cellSize);
  const thickness = SLAB_CELLS * cellSize;
  const arch = (1 - SPRING) * tunnelHeight;
  const bore: Section = (half, beside, above) => {
    const across = beside / (half + margin);
    const up = Math.max(above - SPRING * tunnelHeight, 0) / arch;
    return Math.max(-above, (Math.sqrt(across * across + up * up) - 1) * Math.min(half + margin, arch));
  };
  const slab: Section = (half, beside, above) =>
    Math.max(above, -above - thickness, beside - half - road.shoulder);

  const [slabs, bores]: Solid[][] = [[], []];
  for (const [first, last] of runsOf(kinds, TUNNEL)) {
    for (let segment = first; segment < last; segment++) {
      const next = segment + 1;
      const { minX, minZ, maxX, maxZ } = growArea(areaOf(road, segment, next), margin - road.shoulder);
      const spread = Math.max(halfWidth[segment], halfWidth[next]) + road.shoulder;
      const lean = spread * Math.max(Math.abs(crossfall[segment]), Math.abs(crossfall[next]));
      const boxOf = (under: number, over: number): Box => ({
        min: { x: minX, y: Math.min(y[segment], y[next]) - lean - under, z: minZ },
        max: { x: maxX, y: Math.max(y[segment], y[next]) + lean + over, z: maxZ },
      });
      slabs.push(segmentOf(road, segment, slab, boxOf(thickness, 0)));
      bores.push(segmentOf(road, segment, bore, boxOf(0, tunnelHeight)));
    }
  }
  return { slabs, bores };
}
