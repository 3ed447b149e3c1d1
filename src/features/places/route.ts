/** The way that a link's road takes through its lane, as seen from above. */
import { clamp, lengthOf } from "../../base/geometry.js";
import { Heap } from "../../base/heap.js";
import { gapBetween, type Vec2 } from "../../base/polygon.js";
import { finish } from "../../base/steps.js";
import { costOfMove, listMoves, tollsOf, type RouteMap } from "../roads/route-costs.js";
import type { Link } from "./network.js";
import type { Plot, PlotFinder } from "./plots.js";
import type { RoadStyle } from "./rules.js";
import type { Survey } from "./survey.js";

/** Metres between the stations of a road. */
export const STATION_STEP = 4;
/** The search has about this many columns, unless they would lie closer or further apart than these metres. */
const COLUMNS = 44;
const SPACINGS = [16, 120] as const;
/** A road leaves a plot straight toward the other, for this far beyond its edge. */
const LEAD = 10;
/** Beside its own width, a road keeps this far from the edge of its lane, and from sites. */
const MARGIN = 8;
/** How many metres of detour a metre of water is worth, and a metre beside one of the definition's roads. */
const WATER_COST = 14;
const ROADSIDE_COST = 4;
/** And a metre along a shore, which a rounded corner might cut into the water. */
const SHORE_COST = 5;
/** It is aimed under its grade, since rounding its corners shortens it. */
const GRADE_SHARE = 0.75;
/** The cosine of the sharpest turn from one move to the next. */
const SHARPEST_TURN = -0.1;
/** A right angle would cost as much as this many metres. */
const TURN_COST = 110;
/** Above 1, the search gives up the very best way for speed. */
const GREED = 1.15;
const CORNER_CUTS = 3;
const SMOOTHING_PASSES = 8;

interface Lane extends RouteMap {
  /** Infinity where the road may not go. */
  readonly tolls: Float32Array;
  readonly points: readonly Vec2[];
}

/** A grid along the straight line, whose middle row runs from the gate of one plot to that of the other. */
function surveyLane(
  link: Link,
  style: RoadStyle,
  finders: readonly PlotFinder[],
  survey: Survey,
): Lane | undefined {
  const { from, to, length } = link;
  const first = from.rule.radius + LEAD;
  const span = length - first - to.rule.radius - LEAD;
  const columns = Math.round(span / clamp(span / COLUMNS, ...SPACINGS)) + 1;
  if (columns < 2) return undefined;
  const spacing = span / (columns - 1);
  const half = Math.max(Math.floor(link.roomAt(length / 2) / spacing), 1);
  const rows = 2 * half + 1;
  const margin = style.width / 2 + MARGIN;
  // A move may pass this far from the samples that it is judged by.
  const blur = 0.6 * spacing;

  const middle = link.pointAt(length / 2, 0);
  // A plot with roads that is further off is never the nearest one to a point of the lane.
  const strangers = finders
    .flatMap((finder) =>
      finder.around(
        middle,
        (finder.rule.roads ? 0.9 * length : length / 2) + finder.reach + 2 * (margin + blur),
      ),
    )
    .filter(({ id }) => id !== from.id && id !== to.id);
  const bars = (plot: Plot, point: Vec2, own: number): boolean =>
    gapBetween(plot, point) <
    Math.max(
      plot.rule.radius + plot.falloff + margin + blur,
      plot.rule.roads ? own + 2 * (margin + blur) : 0,
    );
  const points: Vec2[] = [];
  const open: number[] = [];
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const [along, across] = [first + column * spacing, (row - half) * spacing];
      const point = link.pointAt(along, across);
      const own = lengthOf(Math.min(along, length - along), 0, across);
      const isInLane = across === 0 || Math.abs(across) <= link.roomAt(along) - margin;
      if (isInLane && !strangers.some((plot) => bars(plot, point, own))) open.push(points.length);
      points.push(point);
    }
  }

  const openPoints = open.map((at) => points[at]);
  const { heights: grounds, levels } = survey.at(openPoints);
  const heights = new Float32Array(points.length).fill(NaN);
  const wet = new Uint8Array(points.length);
  open.forEach((at, index) => {
    wet[at] = Number(levels[index] > grounds[index]);
    heights[at] = Math.max(grounds[index], levels[index]);
  });
  heights[half * columns] = from.height;
  heights[half * columns + columns - 1] = to.height;
  // Slopes at the lane's edge read the samples beyond it.
  for (let column = 0; column < columns; column++) {
    for (let out = 0; out <= half; out++) {
      for (const side of [-1, 1]) {
        const at = (half + side * out) * columns + column;
        if (Number.isNaN(heights[at])) heights[at] = out > 0 ? heights[at - side * columns] : heights[at - 1];
      }
    }
  }

  const map = { columns, rows, spacing, heights, wet };
  const usual = finish(tollsOf(map, WATER_COST));
  const tolls = new Float32Array(points.length).fill(Infinity);
  const [toSites, toRoads] = (["site", "road"] as const).map((by) =>
    survey.distancesTo(by, openPoints, 2 * (margin + blur)),
  );
  open.forEach((at, index) => {
    if (toSites[index] <= margin + blur) return;
    const isOnShore = wet[at - 1] || wet[at + 1] || wet[at - columns] || wet[at + columns];
    tolls[at] =
      usual[at] + (toRoads[index] < margin + blur ? ROADSIDE_COST : 0) + (isOnShore ? SHORE_COST : 0);
  });
  return { ...map, tolls, points };
}

/**
 * By A*, from one gate to the other. Unlike `searchRoute` it keeps one heading for each sample, which is some twenty times quicker,
 * and may miss a way that only another heading allows.
 */
function search(lane: Lane, maxGrade: number): Vec2[] | undefined {
  const { columns, rows, spacing, tolls } = lane;
  const moves = listMoves();
  const middle = rows >> 1;
  const [start, goal] = [middle * columns, (middle + 1) * columns - 1];
  const totals = new Float64Array(tolls.length).fill(Infinity);
  const headings = new Uint8Array(tolls.length);
  const isSettled = new Uint8Array(tolls.length);
  const open = new Heap();
  totals[start] = 0;
  headings[start] = moves.findIndex(({ across, up }) => across === 1 && up === 0);
  for (open.push(start, 0); open.size > 0 && !isSettled[goal];) {
    const from = open.pop();
    if (isSettled[from]) continue;
    isSettled[from] = 1;
    const last = moves[headings[from]];
    for (let heading = 0; heading < moves.length; heading++) {
      const move = moves[heading];
      const column = (from % columns) + move.across;
      const row = Math.floor(from / columns) + move.up;
      const to = row * columns + column;
      const straightness = (move.across * last.across + move.up * last.up) / (move.length * last.length);
      if (straightness < SHARPEST_TURN || column < 0 || row < 0 || column >= columns || row >= rows) continue;
      const least = totals[from] + TURN_COST * (1 - straightness);
      if (isSettled[to] || tolls[to] === Infinity || least + spacing * move.length >= totals[to]) continue;
      const total = least + costOfMove(lane, tolls, maxGrade, from, move);
      if (!(total < totals[to])) continue;
      totals[to] = total;
      headings[to] = heading;
      open.push(to, total + GREED * spacing * lengthOf(columns - 1 - column, 0, row - middle));
    }
  }
  if (!isSettled[goal]) return undefined;
  const way = [lane.points[goal]];
  for (let at = goal; at !== start;) {
    const { across, up } = moves[headings[at]];
    way.push(lane.points[(at -= up * columns + across)]);
  }
  return way.reverse();
}

function blend(a: Vec2, b: Vec2, share: number): Vec2 {
  return { x: a.x + share * (b.x - a.x), z: a.z + share * (b.z - a.z) };
}

/** It keeps both ends. Chaikin, "An algorithm for high-speed curve generation" (1974). */
function cutCorners(points: readonly Vec2[]): Vec2[] {
  const cuts = points
    .slice(1)
    .flatMap((to, at) => [blend(points[at], to, 0.25), blend(points[at], to, 0.75)]);
  return [points[0], ...cuts, points[points.length - 1]];
}

/** Evenly spaced along a line, from one of its ends to the other. */
function stationsOn(line: readonly Vec2[]): Vec2[] {
  const gaps = line.slice(1).map((to, at) => gapBetween(line[at], to));
  const length = gaps.reduce((sum, gap) => sum + gap);
  const steps = Math.ceil(length / STATION_STEP);
  let [piece, passed] = [0, 0];
  const stations = Array.from({ length: steps }, (_, step) => {
    const distance = (length * step) / steps;
    while (passed + gaps[piece] < distance) passed += gaps[piece++];
    return blend(line[piece], line[piece + 1], (distance - passed) / gaps[piece]);
  });
  return [...stations, line[line.length - 1]];
}

function smooth(stations: readonly Vec2[]): Vec2[] {
  return stations.map((own, at) =>
    at === 0 || at === stations.length - 1
      ? own
      : blend(own, blend(stations[at - 1], stations[at + 1], 0.5), 0.5),
  );
}

/** Whether two parts of a road that are far apart along it come within `gap` of each other. */
function meetsItself(stations: readonly Vec2[], gap: number): boolean {
  return stations.some((station, at) => {
    for (let other = at + Math.ceil((3 * gap) / STATION_STEP); other < stations.length;) {
      const spare = gapBetween(station, stations[other]) - gap;
      if (spare < 0) return true;
      other += 1 + Math.floor(spare / STATION_STEP);
    }
    return false;
  });
}

/** Its stations, from the middle of one plot to that of the other. Undefined where the lane has no way. */
export function routeLink(
  link: Link,
  style: RoadStyle,
  finders: readonly PlotFinder[],
  survey: Survey,
): Vec2[] | undefined {
  const lane = surveyLane(link, style, finders, survey);
  const way = lane ? search(lane, GRADE_SHARE * style.maxGrade) : [];
  if (!way) return undefined;
  let line: Vec2[] = [link.from, ...way, link.to];
  for (let cut = 0; cut < CORNER_CUTS; cut++) line = cutCorners(line);
  line = stationsOn(line);
  for (let pass = 0; pass < SMOOTHING_PASSES; pass++) line = smooth(line);
  line = stationsOn(line);
  return meetsItself(line, style.width + MARGIN) ? undefined : line;
}
