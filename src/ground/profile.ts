/** The ground's exact profile under a straight line on the map. */
import type { Vec3 } from "../base/geometry.js";
import { gapBetween, turnOf } from "../base/polygon.js";
import { columnAt, planeHeight, type Facet } from "./facets.js";
import type { Ground } from "./ground.js";

/** Crossings nearer than this many metres count as one. */
const ROUNDING = 1e-6;
/** So do two heights at one crossing. */
const LEAST_STEP = 1e-4;
/** An edge counts as this share longer, so that no line slips through a vertex. */
const EDGE_SLACK = 1e-9;

export interface ProfilePoint {
  /** Of the way along the line, from 0 to 1. */
  readonly share: number;
  readonly height: number;
}

function latticeCrossings(from: number, to: number, cellSize: number): number[] {
  const shares: number[] = [];
  for (let line = Math.floor(Math.min(from, to) / cellSize) + 1; line * cellSize < Math.max(from, to); line++)
    shares.push((line * cellSize - from) / (to - from));
  return shares;
}

/** Where the line crosses a facet's edges, and where its own height passes through the facet's. */
function facetCrossings(facet: Facet, from: Vec3, to: Vec3): number[] {
  const shares = facet.flatMap((a, corner) => {
    const b = facet[(corner + 1) % 3];
    const [first, second] = [turnOf(from, to, a), turnOf(from, to, b)];
    const onEdge = first / (first - second);
    const before = turnOf(a, b, from);
    return onEdge >= -EDGE_SLACK && onEdge <= 1 + EDGE_SLACK ? before / (before - turnOf(a, b, to)) : [];
  });
  if (from.y === Infinity) return shares;
  const clearance = from.y - planeHeight(facet, from);
  const share = clearance / (clearance - to.y + planeHeight(facet, to));
  const y = from.y + share * (to.y - from.y);
  const isWithin = facet.some((corner) => corner.y <= y) && facet.some((corner) => corner.y >= y);
  return isWithin ? [...shares, share] : shares;
}

/** In order, from 0 to 1. Between two of them, `heightAt` finds one triangle. */
function crossingsOf(ground: Ground, from: Vec3, to: Vec3): number[] {
  const { cellSize } = ground;
  const ascending = (a: number, b: number): number => a - b;
  const borders = [0, 1]
    .concat(latticeCrossings(from.x, to.x, cellSize), latticeCrossings(from.z, to.z, cellSize))
    .sort(ascending);
  return borders.slice(1).flatMap((end, index) => {
    const start = borders[index];
    const cellX = Math.floor((from.x + ((start + end) / 2) * (to.x - from.x)) / cellSize);
    const cellZ = Math.floor((from.z + ((start + end) / 2) * (to.z - from.z)) / cellSize);
    const [near, far] = [from, to].map(({ x, y, z }) => ({
      x: x - cellX * cellSize,
      y,
      z: z - cellZ * cellSize,
    }));
    const { floors, ceilings } = columnAt(ground, cellX, cellZ);
    const inside = [...floors, ...ceilings]
      .flatMap((facet) => facetCrossings(facet, near, far))
      .filter((share) => share > start && share < end);
    return [...inside.sort(ascending), end];
  });
}

/**
 * The ground is straight from each point to the next, and two share a place where it is sheer. The line's own height, which is
 * infinite at both ends or at neither, is the `belowY` of `heightAt`.
 */
export function profileOf(ground: Ground, from: Vec3, to: Vec3): ProfilePoint[] {
  const least = ROUNDING / gapBetween(to, from);
  const heightAt = (share: number): number =>
    ground.heightAt(
      from.x + share * (to.x - from.x),
      from.z + share * (to.z - from.z),
      from.y === to.y ? from.y : from.y + share * (to.y - from.y),
    );
  const points: ProfilePoint[] = [];
  let start = 0;
  for (const end of crossingsOf(ground, from, to)) {
    if (end < 1 ? end - start < least || 1 - end < least : end === start) continue;
    // On a crossing itself, either triangle could answer.
    const [early, late] = [heightAt(0.75 * start + 0.25 * end), heightAt(0.25 * start + 0.75 * end)];
    const [first, last] = [early - (late - early) / 2, late + (late - early) / 2];
    if (start === 0 || Math.abs(points[points.length - 1].height - first) > LEAST_STEP)
      points.push({ share: start, height: first });
    points.push({ share: end, height: last });
    start = end;
  }
  return points;
}
