/** A world's sites and roads, for whichever grid the workspace is set to: their ground, their paint and the room that they keep. */
import { MAX_SAMPLES, type Plane } from "../../kernels/types.js";
import type { Workspace } from "../../kernels/workspace.js";
import { areaAround, clamp, distanceToArea, growArea, type Area } from "../../base/geometry.js";
import { smoothStep } from "../../base/portable.js";
import type { WaterPlanes } from "../../terrain/water/planes.js";
import type { Waters } from "../../terrain/water/waters.js";
import type { Plot } from "../places/plots.js";
import { Gauge } from "./gauge.js";
import { Grader, stretchesOf, type Stretch } from "./grading.js";
import { OPEN, TUNNEL, type LaidRoad, type LaidWorks } from "./laid.js";
import { isBridged, isInChannel } from "./land.js";
import { distanceToPad, levelGround, padsOf, type Pad } from "./pads.js";
import { Paint } from "./paint.js";
import type { Part, Plots } from "./plots.js";

/** Paint fades out over this many metres beyond an edge. */
const PAINT_EDGE = 0.9;
/** A road's slopes keep under this rise in a metre from a site, which is so left level. */
const SITE_WALL = 2;
export const SITE_GUARD = 32;
/** A bank that holds water is cut no lower than this above it. */
const RIM = 0.1;
/** Ground this near to the height of a deck or of a tunnel's floor counts as the road. */
const HEADROOM = 1.5;
/** From afar a thin river is drawn lying on the ground, but not this near to a road or a site. */
const CULVERT = 6;

/** Tells whether a plant with its root at a point is in the way. */
export type Clearing = (x: number, y: number, z: number, isCover: boolean, staysOnSites: boolean) => boolean;

/** What a mask measures the distance from. */
export interface WorksMeasure {
  readonly by: "road" | "site" | "place";
  /** Of the rules whose places count. Default: all. */
  readonly names?: readonly string[] | undefined;
}

/** What a terrain asks of all that is built on its layers. */
export interface GroundWorks {
  /** They raise no ground above it. */
  readonly ceiling: number;
  apply(workspace: Workspace, heights: Plane, waters: Waters): void;
  /** Takes the rivers that are drawn on the ground off them. */
  pour(workspace: Workspace, heights: Plane, planes: WaterPlanes): void;
  /** Adds to the coats of sites and of roads. It needs the heights in `workspace.height`. */
  paint(workspace: Workspace, paints: readonly [sites: Paint, roads: Paint]): void;
  /** Lowers a plane to the distance from each edge within `range`, which is below 0 inside. Bridges and tunnels do not count. */
  measure(workspace: Workspace, measure: WorksMeasure, range: number, into: Plane): void;
  /** Undefined where none is near the area. */
  clearingIn(area: Area): Clearing | undefined;
  /** As a layer's. */
  hiddenDetail(area: Area, spacing: number): number;
  /** The most by which a picture of this coarseness is off, for what it or its draft leaves out. At 0 it has no draft. */
  leftOut?(coarseness: number): number;
  /** Those of one rule of places whose middle lies in the area. */
  plotsIn?(area: Area, rule: string): Plot[];
  /** The one that a point lies on. */
  plotAt?(x: number, z: number): Plot | undefined;
}

let planes: [natural: Float32Array, levelled: Float32Array] | undefined;
let coats: [Paint, Paint] | undefined;
const byWorks = /* @__PURE__ */ new WeakMap<LaidWorks, Earthworks>();

/** The ground before sites and roads, and before roads. All worlds on a thread share them. */
export function groundPlanes(): [natural: Float32Array, levelled: Float32Array] {
  return (planes ??= [new Float32Array(MAX_SAMPLES), new Float32Array(MAX_SAMPLES)]);
}

/** The coats that lie on the workspace's grid, from the lowest. They last until the next call. */
export function coatsOf(works: GroundWorks, workspace: Workspace): Paint[] {
  for (const paint of (coats ??= [new Paint(), new Paint()])) paint.begin(workspace.count);
  works.paint(workspace, coats);
  return coats.filter(({ isBlank }) => !isBlank);
}

function hasSunk(heights: Plane, before: Float32Array, count: number): boolean {
  for (let at = 0; at < count; at++) if (heights[at] < before[at]) return true;
  return false;
}

function coat(paint: Paint, at: number, material: number, distance: number): void {
  if (distance < PAINT_EDGE) paint.add(at, material, smoothStep(1 - distance / PAINT_EDGE));
}

export class Earthworks implements GroundWorks {
  readonly ceiling: number;
  readonly grader = new Grader();
  readonly #pads: Plots<Pad>;
  readonly #stretches: Plots<Stretch>;
  readonly #gauge = new Gauge();
  /** No plant is kept further off. */
  readonly #clearance: number;

  constructor(pads: Plots<Pad>, stretches: Plots<Stretch>) {
    this.#pads = pads;
    this.#stretches = stretches;
    const sites = pads.items.map(({ site }) => site);
    const tops = [...sites.map(({ height }) => height), ...stretches.items.map(({ highest }) => highest)];
    this.ceiling = tops.reduce((most, top) => Math.max(most, top), -Infinity);
    const works = [...sites, ...stretches.items.map(({ road }) => road)];
    this.#clearance = works.reduce((most, { clearance }) => Math.max(most, clearance), 0);
  }

  static of(works: LaidWorks): Earthworks {
    const earthworks =
      byWorks.get(works) ?? new Earthworks(padsOf(works.sites, works.cellSize), stretchesOf(works.roads));
    byWorks.set(works, earthworks);
    return earthworks;
  }

  apply(workspace: Workspace, heights: Plane, waters: Waters): void {
    const [natural, levelled] = groundPlanes();
    const { count } = workspace;
    let [isLevelled, isGraded, isCut] = [false, false, false];
    this.#pads.eachSample(workspace, undefined, (at, x, z, pads) => {
      if (!isLevelled) natural.set(heights.subarray(0, count));
      isLevelled = true;
      heights[at] = levelGround(pads, x, z, heights[at]);
      isCut ||= heights[at] < natural[at];
    });
    this.#stretches.eachPart(workspace, undefined, (part, stretches) => {
      if (!isGraded) levelled.set(heights.subarray(0, count));
      isGraded = true;
      this.grader.grade(workspace, part, stretches, heights);
    });
    isCut ||= isGraded && hasSunk(heights, levelled, count);
    if (isGraded) this.#spareSites(workspace, heights, levelled);
    if (isGraded && isBridged(waters)) keepChannels(workspace, heights, levelled, waters);
    if (isCut && waters.isInland) keepRims(workspace, heights, isLevelled ? natural : levelled, waters);
  }

  pour(workspace: Workspace, _heights: Plane, { offRiver }: WaterPlanes): void {
    this.#stretches.eachSample(workspace, CULVERT, (at, x, z, stretches) => {
      if (offRiver[at] === Infinity) return;
      for (const stretch of stretches)
        if (this.#distanceTo(stretch, x, z, CULVERT) < CULVERT) offRiver[at] = Infinity;
    });
    this.#pads.eachSample(workspace, CULVERT, (at, x, z, pads) => {
      if (offRiver[at] === Infinity) return;
      for (const pad of pads) if (distanceToPad(pad, x, z, CULVERT) < CULVERT) offRiver[at] = Infinity;
    });
  }

  paint(workspace: Workspace, paints: readonly [Paint, Paint]): void {
    this.#pads.eachSample(workspace, PAINT_EDGE, (at, x, z, pads) => {
      for (let index = pads.length - 1; index >= 0; index--) {
        const { site, disc } = pads[index];
        if (site.material === undefined) continue;
        const distance = distanceToPad(pads[index], x, z, PAINT_EDGE);
        coat(paints[0], at, site.material, disc ? disc.fray(distance, x, z) : distance);
      }
    });
    this.#stretches.eachPart(workspace, PAINT_EDGE, (part, stretches) => {
      for (const stretch of stretches) this.#paintStretch(workspace, part, stretch, paints[1]);
    });
  }

  measure(workspace: Workspace, { by, names }: WorksMeasure, range: number, into: Plane): void {
    if (by !== "road") {
      this.#pads.eachSample(workspace, range, (at, x, z, pads) => {
        for (const pad of pads)
          if (!names || names.includes(pad.disc?.name ?? ""))
            into[at] = Math.min(into[at], distanceToPad(pad, x, z, range));
      });
    } else {
      this.#stretches.eachSample(workspace, range, (at, x, z, stretches) => {
        for (const stretch of stretches)
          into[at] = Math.min(into[at], this.#distanceTo(stretch, x, z, range));
      });
    }
  }

  clearingIn(area: Area): Clearing | undefined {
    const range = this.#clearance + PAINT_EDGE;
    if (this.#pads.near(area, range).length + this.#stretches.near(area, range).length === 0)
      return undefined;
    return (x, y, z, isCover, staysOnSites) => {
      const root = areaAround(x, z, 0);
      const [pads, stretches] = [this.#pads.near(root, range), this.#stretches.near(root, range)];
      const roomOf = ({ clearance }: { clearance: number }): number =>
        PAINT_EDGE / 2 + (isCover ? 0 : clearance);
      // The roads of a place run to its middle, which is just where a game wants its well or its fire.
      if (staysOnSites && pads.some((pad) => pad.disc && distanceToPad(pad, x, z, range) <= 0)) return false;
      const clears = (pad: Pad): boolean =>
        pad.site.clearance >= 0 && distanceToPad(pad, x, z, range) < roomOf(pad.site);
      return (
        (!staysOnSites && pads.some(clears)) ||
        stretches.some((stretch) => {
          const room = roomOf(stretch.road);
          return this.#distanceTo(stretch, x, z, room, y, !isCover) < room;
        })
      );
    };
  }

  hiddenDetail(area: Area, spacing: number): number {
    let hidden = 0;
    for (const { site } of this.#pads.near(area))
      if (spacing > site.falloff / 2) hidden = Math.max(hidden, site.depth);
    for (const { road, first, depth } of this.#stretches.near(area)) {
      if (spacing <= road.halfWidth[first] + road.shoulder) continue;
      const slope = Math.max(road.cutSlope[first], road.fillSlope[first]);
      hidden = Math.max(hidden, Math.min(depth, slope * spacing));
    }
    return hidden;
  }

  #paintStretch(
    { xs, zs, stride, isScattered, height }: Workspace,
    part: Part,
    stretch: Stretch,
    paint: Paint,
  ): void {
    const { material } = stretch.road;
    if (material === undefined) return;
    const { minX, minZ, maxX, maxZ } = growArea(stretch.area, 2 * PAINT_EDGE);
    for (let row = part.south; row < part.north; row++) {
      if (!isScattered && (zs[row] < minZ || zs[row] > maxZ)) continue;
      for (let column = part.west, at = row * stride + column; column < part.east; column++, at++) {
        const x = xs[column];
        const z = zs[isScattered ? column : row];
        if (x < minX || x > maxX || z < minZ || z > maxZ || (!paint.isBlank && paint.shares[at] === 1))
          continue;
        coat(paint, at, material, this.#distanceTo(stretch, x, z, PAINT_EDGE, height[at]));
      }
    }
  }

  #spareSites(workspace: Workspace, heights: Plane, levelled: Float32Array): void {
    this.#pads.eachSample(workspace, SITE_GUARD, (at, x, z, pads) => {
      if (heights[at] === levelled[at]) return;
      for (const pad of pads) {
        const distance = distanceToPad(pad, x, z, SITE_GUARD);
        if (distance > SITE_GUARD || pad.disc?.level === false) continue;
        const room = SITE_WALL * Math.max(distance - pad.apron, 0);
        const { height } = pad.site;
        heights[at] = clamp(
          heights[at],
          Math.min(levelled[at], height - room),
          Math.max(levelled[at], height + room),
        );
      }
    });
  }

  /**
   * From the edge of a stretch's surface, or anything from `range` up. A bridge or a tunnel counts only where the `ground` is about
   * level with it, and a bridge also for something tall.
   */
  #distanceTo(
    { area, road, first, last }: Stretch,
    x: number,
    z: number,
    range: number,
    ground = NaN,
    isTall = false,
  ): number {
    if (distanceToArea(x, z, area) > Math.max(range, 0)) return Infinity;
    let least = Infinity;
    for (let segment = first; segment < last; segment++) {
      const { distance, halfWidth } = this.#gauge.read(road, segment, x, z);
      const gap = distance - halfWidth;
      if (gap < least && gap < range && this.#counts(road, segment, ground, isTall)) least = gap;
    }
    return least;
  }

  #counts(road: LaidRoad, segment: number, ground: number, isTall: boolean): boolean {
    const kind = road.kinds[segment];
    if (kind !== TUNNEL && isTall) return true;
    const gauge = this.#gauge;
    // Past the end of a segment on the ground may lie the wall over a tunnel's mouth, or the drop under a bridge.
    if (kind === OPEN && (gauge.before + gauge.after === 0 || Number.isNaN(ground))) return true;
    return Math.abs(ground - gauge.heightOn(road)) < HEADROOM;
  }
}

/** Dry ground that a lake or a river would cover if it were lower holds that water in, so it stays above it. */
function keepRims(workspace: Workspace, heights: Plane, natural: Float32Array, waters: Waters): void {
  const { level } = waters.surveyUnsealed(workspace, heights);
  for (let at = 0; at < workspace.count; at++) {
    if (level[at] > waters.seaLevel && natural[at] >= level[at])
      heights[at] = Math.max(heights[at], Math.min(natural[at], level[at] + RIM));
  }
}

/** No slope of a road reaches into a river that is bridged. */
function keepChannels(workspace: Workspace, heights: Plane, ungraded: Float32Array, waters: Waters): void {
  const planes = waters.surveyUnsealed(workspace, heights);
  for (let at = 0; at < workspace.count; at++)
    if (isInChannel(planes, at, waters.seaLevel)) heights[at] = ungraded[at];
}
