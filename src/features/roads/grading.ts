/**
 * What roads do to the ground. Each segment allows the heights between a cone that rises from it and one that falls from it, and the
 * ground is brought between the lowest of the first and the highest of the second. That has no seam in any bend or junction.
 */
import { clamp, distanceToArea, lengthOf } from "../../base/geometry.js";
import type { Plane } from "../../kernels/types.js";
import type { Workspace } from "../../kernels/workspace.js";
import { areaOf } from "./gauge.js";
import { BRIDGE, OPEN, TUNNEL, UNDER_DECK, type LaidRoad } from "./laid.js";
import { Plots, type Part, type Plot } from "./plots.js";

const SEGMENTS_PER_STRETCH = 4;
/** Metres over which a shoulder's edge rolls into its slope. */
const ROUNDING = 0.7;
/** Metres of height over which a slope rolls into the land. */
const EASING = 1;
/** How many times steeper than its sides a cut ends at a tunnel, and a fill at a bridge. */
const HEADWALL = 2.5;
/** The same for the walls where two roads lie too close for their slopes. */
const RETAINING_WALL = 3;

/** A few segments of a road: those from station `first` to station `last`. */
export interface Stretch extends Plot {
  readonly road: LaidRoad;
  readonly first: number;
  readonly last: number;
  /** Bounds on its surface, its slopes, and how far it moves the ground. */
  readonly lowest: number;
  readonly highest: number;
  readonly gentlest: number;
  readonly depth: number;
}

function stretchOf(road: LaidRoad, first: number, last: number): Stretch {
  let [reach, depth, spread, crossfall] = [0, 0, 0, 0];
  let [lowest, highest, gentlest] = [Infinity, -Infinity, Infinity];
  for (let at = first; at <= last; at++) {
    reach = Math.max(reach, road.reach[at] + ROUNDING);
    depth = Math.max(depth, road.depth[at]);
    spread = Math.max(spread, road.halfWidth[at] + road.shoulder);
    crossfall = Math.max(crossfall, Math.abs(road.crossfall[at]));
    lowest = Math.min(lowest, road.y[at]);
    highest = Math.max(highest, road.y[at]);
    gentlest = Math.min(gentlest, road.cutSlope[at], road.fillSlope[at]);
  }
  lowest -= spread * crossfall + UNDER_DECK;
  highest += spread * crossfall;
  return { road, first, last, area: areaOf(road, first, last), reach, depth, lowest, highest, gentlest };
}

export function stretchesOf(roads: readonly LaidRoad[]): Plots<Stretch> {
  const stretches: Stretch[] = [];
  for (const road of roads) {
    for (let first = 0; first < road.kinds.length; first += SEGMENTS_PER_STRETCH)
      stretches.push(stretchOf(road, first, Math.min(first + SEGMENTS_PER_STRETCH, road.kinds.length)));
  }
  return new Plots(stretches);
}

/** The lesser of two, rounded where they lie within `easing` of each other. */
function easedMin(a: number, b: number, easing: number): number {
  const overlap = easing - Math.abs(a - b);
  return Math.min(a, b) - (overlap > 0 ? (overlap * overlap) / (4 * easing) : 0);
}

function sinkAt({ kinds }: LaidRoad, station: number): number {
  return kinds[station] === BRIDGE && kinds[station - 1] === BRIDGE ? UNDER_DECK : 0;
}

/** `Math.max` must look out for NaN and -0, which takes several times as long. */
function greater(a: number, b: number): number {
  return a > b ? a : b;
}

/** Samples are graded this many at a time, in loops that keep one stretch's or one segment's numbers at hand. */
const BATCH = 256;
const NOT_MOVED = -1;

const floats = (): Float64Array => new Float64Array(BATCH);
/** For each sample of a batch: its place in the grid, its x and z, and its ground. */
const places = /* @__PURE__ */ new Int32Array(BATCH);
const xs = /* @__PURE__ */ floats();
const zs = /* @__PURE__ */ floats();
const grounds = /* @__PURE__ */ floats();
/** The index of its closest stretch, how far that is, and whether any may move it. */
const closest = /* @__PURE__ */ new Int32Array(BATCH);
const leastGaps = /* @__PURE__ */ floats();
const isMoved = /* @__PURE__ */ new Uint8Array(BATCH);
const ceilings = /* @__PURE__ */ floats();
const floors = /* @__PURE__ */ floats();
/** Of the nearest segment that lies on the ground: its distance, and the heights that walls would allow. */
const nearest = /* @__PURE__ */ floats();
const wallTops = /* @__PURE__ */ floats();
const wallFeet = /* @__PURE__ */ floats();
/** The samples that the stretch in hand is measured at. */
const chosen = /* @__PURE__ */ new Int32Array(BATCH);

/** A circle that holds them all, with a millimetre to spare for rounding. */
function circleAround(count: number): { x: number; z: number; radius: number } {
  let [minX, minZ, maxX, maxZ] = [xs[0], zs[0], xs[0], zs[0]];
  for (let at = 1; at < count; at++) {
    minX = -greater(-minX, -xs[at]);
    minZ = -greater(-minZ, -zs[at]);
    maxX = greater(maxX, xs[at]);
    maxZ = greater(maxZ, zs[at]);
  }
  return {
    x: (minX + maxX) / 2,
    z: (minZ + maxZ) / 2,
    radius: lengthOf(maxX - minX, 0, maxZ - minZ) / 2 + 0.001,
  };
}

function gapAt(at: number, minX: number, minZ: number, maxX: number, maxZ: number): number {
  const dx = greater(greater(minX - xs[at], xs[at] - maxX), 0);
  const dz = greater(greater(minZ - zs[at], zs[at] - maxZ), 0);
  return Math.sqrt(dx * dx + dz * dz);
}

/** Notes the samples that a stretch may move, and those to which it is the closest so far. */
function surveyStretch(
  { area, reach, gentlest, lowest, highest }: Stretch,
  index: number,
  count: number,
): void {
  const { minX, minZ, maxX, maxZ } = area;
  for (let at = 0; at < count; at++) {
    const gap = gapAt(at, minX, minZ, maxX, maxZ);
    if (gap >= reach) continue;
    const room = gentlest * (gap - ROUNDING) - EASING;
    if (grounds[at] > lowest + room || grounds[at] < highest - room) isMoved[at] = 1;
    if (gap >= leastGaps[at]) continue;
    leastGaps[at] = gap;
    closest[at] = index;
  }
}

/** These two write `chosen`, and return its length. */
function chooseClosest(index: number, count: number): number {
  let length = 0;
  for (let at = 0; at < count; at++) if (closest[at] === index) chosen[length++] = at;
  return length;
}

function chooseNarrowed(
  { area, reach, gentlest, lowest, highest }: Stretch,
  index: number,
  count: number,
): number {
  const { minX, minZ, maxX, maxZ } = area;
  let length = 0;
  for (let at = 0; at < count; at++) {
    if (nearest[at] === 0 || closest[at] === index || closest[at] === NOT_MOVED) continue;
    const gap = gapAt(at, minX, minZ, maxX, maxZ);
    if (gap >= reach) continue;
    const rise = gentlest * (gap - ROUNDING);
    if (lowest + rise < ceilings[at] || highest - rise > floors[at] || gap - ROUNDING < nearest[at])
      chosen[length++] = at;
  }
  return length;
}

/** The loosest limits of any sample that may still be narrowed. */
function loosestLimits(count: number): { ceiling: number; floor: number; distance: number } {
  let [ceiling, floor, distance] = [-Infinity, Infinity, -Infinity];
  for (let at = 0; at < count; at++) {
    if (nearest[at] === 0 || closest[at] === NOT_MOVED) continue;
    ceiling = greater(ceiling, ceilings[at]);
    floor = -greater(-floor, -floors[at]);
    distance = greater(distance, nearest[at]);
  }
  return { ceiling, floor, distance };
}

/** Narrows the chosen samples' heights to what a segment allows. It measures them as a `Gauge` does. */
function narrow(road: LaidRoad, segment: number, length: number): void {
  const next = segment + 1;
  const { shoulder } = road;
  const work = road.works[segment];
  const behind = road.roomBehind[segment];
  const ahead = road.roomAhead[segment];
  const x0 = road.x[segment];
  const z0 = road.z[segment];
  const x1 = road.x[next];
  const z1 = road.z[next];
  const towardX0 = road.towardX[segment];
  const towardZ0 = road.towardZ[segment];
  const towardX1 = road.towardX[next];
  const towardZ1 = road.towardZ[next];
  const sink0 = sinkAt(road, segment);
  const sink1 = sinkAt(road, next);
  const halfWidth = road.halfWidth[segment];
  const reach = road.reach[segment];
  const level = road.y[segment];
  const crossfall = road.crossfall[segment];
  const cut = road.cutSlope[segment];
  const fill = road.fillSlope[segment];
  const halfWidthChange = road.halfWidth[next] - halfWidth;
  const reachChange = road.reach[next] - reach;
  const levelChange = road.y[next] - level;
  const crossfallChange = road.crossfall[next] - crossfall;
  const cutChange = road.cutSlope[next] - cut;
  const fillChange = road.fillSlope[next] - fill;

  for (let entry = 0; entry < length; entry++) {
    const at = chosen[entry];
    const x = xs[at];
    const z = zs[at];
    const past = (x - x0) * towardX0 + (z - z0) * towardZ0;
    const after = (x - x1) * towardX1 + (z - z1) * towardZ1;
    const share = past <= 0 ? 0 : after >= 0 ? 1 : past / (past - after);
    const first = (x - x0) * towardZ0 - (z - z0) * towardX0;
    const offset = first + share * ((x - x1) * towardZ1 - (z - z1) * towardX1 - first);
    const spread = halfWidth + share * halfWidthChange + shoulder;
    const beside = greater(Math.abs(offset) - spread, 0);
    const across = (beside * beside) / (beside + ROUNDING);
    const along = greater(greater(-past, after), 0);
    const distance = Math.sqrt(along * along + across * across);
    const out = distance / (reach + share * reachChange);
    if (out >= 1) continue;

    // A slope steepens without bound toward the end of its reach, so it meets any land.
    const beyond = greater(greater(-past - behind, after - ahead), 0);
    const run = (distance + (HEADWALL - 1) * beyond) / (1 - out * out * out * out);
    const tilt = (crossfall + share * crossfallChange) * clamp(offset, -spread, spread);
    const y = level + share * levelChange + tilt - (sink0 * (1 - share) + sink1 * share);
    const rise = run * (cut + share * cutChange);
    const fall = run * (fill + share * fillChange);
    if (work !== TUNNEL && y + rise < ceilings[at]) ceilings[at] = y + rise;
    if (work !== BRIDGE && y - fall > floors[at]) floors[at] = y - fall;
    if (work !== OPEN || distance >= nearest[at]) continue;
    nearest[at] = distance;
    wallTops[at] = y + RETAINING_WALL * rise;
    wallFeet[at] = y - RETAINING_WALL * fall;
  }
}

function writeHeights(count: number, heights: Plane): void {
  for (let at = 0; at < count; at++) {
    if (closest[at] === NOT_MOVED) continue;
    const ceiling = ceilings[at];
    const floor = floors[at];
    const easing = Math.min((ceiling - floor) / 2, EASING);
    heights[places[at]] =
      floor >= ceiling
        ? clamp((floor + ceiling) / 2, wallFeet[at], wallTops[at])
        : -easedMin(-easedMin(grounds[at], ceiling, easing), -floor, easing);
  }
}

export class Grader {
  /** How many times it has measured a sample from a segment. */
  work = 0;

  /** Grades a part of the workspace's grid. The result does not depend on stretches that are out of reach. */
  grade(
    workspace: Workspace,
    { west, east, south, north }: Part,
    stretches: readonly Stretch[],
    heights: Plane,
  ): void {
    let count = 0;
    for (let row = south; row < north; row++) {
      for (let column = west; column < east; column++) {
        xs[count] = workspace.xs[column];
        zs[count] = workspace.zs[workspace.isScattered ? column : row];
        grounds[count] = heights[(places[count] = row * workspace.stride + column)];
        if (++count < BATCH) continue;
        this.#gradeBatch(stretches, count, heights);
        count = 0;
      }
    }
    if (count > 0) this.#gradeBatch(stretches, count, heights);
  }

  #gradeBatch(stretches: readonly Stretch[], count: number, heights: Plane): void {
    for (let at = 0; at < count; at++) {
      isMoved[at] = 0;
      leastGaps[at] = ceilings[at] = nearest[at] = wallTops[at] = Infinity;
      floors[at] = wallFeet[at] = -Infinity;
    }
    // No sample is nearer to a stretch than its entry here, nor further by more than the circle's width.
    const { x, z, radius } = circleAround(count);
    const gaps = stretches.map(({ area }) => distanceToArea(x, z, area) - radius);
    let furthest = Infinity;
    stretches.forEach(({ reach }, index) => {
      if (gaps[index] + 2 * radius < reach) furthest = Math.min(furthest, gaps[index] + 2 * radius);
    });
    stretches.forEach((stretch, index) => gaps[index] <= furthest && surveyStretch(stretch, index, count));
    if (isMoved.subarray(0, count).includes(0)) {
      stretches.forEach((stretch, index) => gaps[index] > furthest && surveyStretch(stretch, index, count));
      for (let at = 0; at < count; at++) if (!isMoved[at]) closest[at] = NOT_MOVED;
    }

    // The closest rules most others out. Where two are as close, it is the earlier road, whose surface comes first.
    stretches.forEach(
      (stretch, index) => gaps[index] <= furthest && this.#narrowTo(stretch, chooseClosest(index, count)),
    );
    const { ceiling, floor, distance } = loosestLimits(count);
    stretches.forEach((stretch, index) => {
      const rise = stretch.gentlest * (gaps[index] - ROUNDING);
      if (
        stretch.lowest + rise < ceiling ||
        stretch.highest - rise > floor ||
        gaps[index] - ROUNDING < distance
      )
        this.#narrowTo(stretch, chooseNarrowed(stretch, index, count));
    });
    writeHeights(count, heights);
  }

  #narrowTo({ road, first, last }: Stretch, length: number): void {
    this.work += length * (last - first);
    for (let segment = first; length > 0 && segment < last; segment++) narrow(road, segment, length);
  }
}
