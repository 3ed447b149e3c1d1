/** Fits the road of a link to the land: its heights, its banking and its bridges. */
import { clamp } from "../../base/geometry.js";
import { gapBetween, type Vec2 } from "../../base/polygon.js";
import { smoothStep } from "../../base/portable.js";
import { finish } from "../../base/steps.js";
import { BRIDGE, DECK_FREEBOARD, FREEBOARD, OPEN, runsOf, type LaidRoad } from "../roads/laid.js";
import { APRON_CELLS } from "../roads/pads.js";
import { extended, lineThrough, smoothAlong, type Track } from "../roads/track.js";
import { isOverChannel, sidesOf, surveySections, type Sections } from "../roads/sides.js";
import type { Link } from "./network.js";
import { fitHeights } from "./profile.js";
import { STATION_STEP } from "./route.js";
import type { RoadStyle } from "./rules.js";
import type { Survey } from "./survey.js";

/** No ground further than this from a road's shoulder is moved. */
export const MAX_REACH = 48;
/** Where a road would need a deeper cut, a higher bridge or a longer one, there is none. */
export const DEEPEST_CUT = 14;
const HIGHEST_BRIDGE = 40;
const LONGEST_BRIDGE = 240;
/** It is a bridge over water, and where its fill would be higher than this. */
const HIGHEST_FILL = 6;
/** A bridge has at least so many segments, and so has the ground between two. */
const LEAST_SPAN = 3;
/** Heights are rounded, and triangles cut corners, so the profile keeps under the limit by this share and this grade. */
const [GRADE_SHARE, GRADE_MARGIN] = [0.97, 0.004];
/** A curve of this radius, or a tighter one, leans by this rise in a metre. */
const [FULL_BANK_RADIUS, BANK] = [80, 0.05];
/** Metres over which banking comes and goes. */
const RUNOFF = 20;
const SHOULDER = 1;
const SIDES = { cutSlope: 0.75, fillSlope: 0.55 };
/** All but cover keeps this far off. */
const CLEARANCE = 3.5;

/** For each station: the height that it must have, and the rise in a metre toward its right. NaN where it is free. */
interface Pins {
  readonly y: Float64Array;
  readonly crossfall: Float64Array;
}

/** A road is level on its plots. Where it crosses one of the definition's own, it takes that one's height and tilt. */
function pinsOf(link: Link, track: Track, [middle, left, right]: Sections, survey: Survey): Pins {
  const stations = Array.from(track.x, (x, at) => ({ x, z: track.z[at] }));
  const [y, crossfall] = [0, 1].map(() => new Float64Array(stations.length).fill(NaN));
  const spread = track.halfWidth[0] + track.shoulder;
  const toRoads = survey.distancesTo("road", stations, 2 * spread);
  for (const [first, last] of runsOf(
    Uint8Array.from(toRoads, (gap) => Number(gap < spread)),
    1,
  )) {
    const at = toRoads.indexOf(Math.min(...toRoads.subarray(first, last)), first);
    y.fill(middle.heights[at], first, last);
    crossfall.fill((right.heights[at] - left.heights[at]) / (2 * spread), first, last);
  }
  stations.forEach((station, at) => {
    for (const plot of [link.from, link.to]) {
      if (gapBetween(plot, station) > plot.rule.radius + spread + STATION_STEP) continue;
      y[at] = plot.height;
      crossfall[at] = 0;
    }
  });
  return { y, crossfall };
}

function crossfallsOf(track: Track, { crossfall: pinned }: Pins): Float64Array {
  const leans = track.curvature.map((bend) => -BANK * clamp(bend * FULL_BANK_RADIUS, -1, 1));
  const steps = Math.ceil(RUNOFF / STATION_STEP);
  return smoothAlong(track, leans, RUNOFF / 2).map((lean, at) => {
    for (let step = 0; step < steps; step++) {
      const pin = [pinned[at - step], pinned[at + step]].find(Number.isFinite);
      if (pin !== undefined) return pin + (lean - pin) * smoothStep(step / steps);
    }
    return lean;
  });
}

function kindsOf(y: Float64Array, isWet: readonly boolean[], ground: Float64Array): Uint8Array {
  const isSpanned = (at: number): boolean => isWet[at] || y[at] - ground[at] > HIGHEST_FILL;
  // A bridge reaches one segment onto each bank.
  const kinds = Uint8Array.from({ length: y.length - 1 }, (_, at) =>
    [-1, 0, 1, 2].some((step) => isSpanned(at + step)) ? BRIDGE : OPEN,
  );
  for (const [first, last] of runsOf(kinds, OPEN))
    if (first > 0 && last < kinds.length && last - first < LEAST_SPAN) kinds.fill(BRIDGE, first, last);
  return kinds;
}

/** Undefined where the land asks too much. */
export function layLink(
  link: Link,
  stations: readonly Vec2[],
  style: RoadStyle,
  survey: Survey,
): LaidRoad | undefined {
  const { land } = survey;
  const shoulder = Math.max(SHOULDER, APRON_CELLS * land.cellSize);
  const last = stations.length - 1;
  const ends = [
    extended(stations[0], stations[1], shoulder),
    extended(stations[last], stations[last - 1], shoulder),
  ];
  const line = lineThrough([ends[0], ...stations, ends[1]], false);
  const track = { ...line, shoulder, halfWidth: line.x.map(() => style.width / 2) };
  const sections = finish(surveySections(land, track));
  const ground = sections[0].heights;
  const pins = pinsOf(link, track, sections, survey);
  const crossfall = crossfallsOf(track, pins);

  const water = ground.map((_, at) => Math.max(...sections.slice(0, 3).map(({ levels }) => levels[at])));
  const isWet = Array.from(
    ground,
    (_, at) =>
      isOverChannel(sections, at) ||
      sections.slice(0, 3).some(({ heights, levels }) => levels[at] > heights[at]),
  );
  const least = pins.y.map((pin, at) =>
    Number.isNaN(pin) ? water[at] + (isWet[at] ? DECK_FREEBOARD : FREEBOARD) : pin,
  );
  const most = pins.y.map((pin) => (Number.isNaN(pin) ? Infinity : pin));
  const step = Math.min(...stations.slice(1).map((station, at) => gapBetween(stations[at], station)));
  const y = fitHeights(ground, { least, most }, (GRADE_SHARE * style.maxGrade - GRADE_MARGIN) * step);
  if (!y || y.some((height, at) => ground[at] - height > DEEPEST_CUT || height - ground[at] > HIGHEST_BRIDGE))
    return undefined;
  const kinds = kindsOf(y, isWet, ground);
  if (runsOf(kinds, BRIDGE).some(([from, to]) => (to - from) * step > LONGEST_BRIDGE)) return undefined;

  const { x, z, towardX, towardZ, distance, halfWidth } = track;
  const surface = { x, z, towardX, towardZ, distance, halfWidth, shoulder, y, crossfall, kinds };
  const sides = sidesOf(track, surface, sections, { ...SIDES, maxGrade: style.maxGrade });
  const reach = sides.reach.map((own) => Math.min(own, MAX_REACH));
  return {
    ...surface,
    ...sides,
    reach,
    closed: false,
    tunnelHeight: 0,
    clearance: CLEARANCE,
    material: style.material,
  };
}
