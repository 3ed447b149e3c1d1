/** The land across a road, and the slopes that meet it. */
import type { Terrain } from "../../terrain/terrain.js";
import { BRIDGE, OPEN, runsOf, TUNNEL, type Sides, type Surface } from "./laid.js";
import { surveyLand, type Land } from "./land.js";
import type { ResolvedRoad } from "./schema.js";
import { smoothAlong, sweep, type Track } from "./track.js";

/** Where the land is probed at each station: the side, and the metres beyond the shoulder. */
const PROBES = [
  [0, 0],
  [-1, 0],
  [1, 0],
  [-1, 10],
  [1, 10],
] as const;
/** A slope is at least this much steeper than the hillside, or it would never meet it. */
const STEEPER = 0.3;
const LEAST_REACH = 9;
const MAX_REACH = 600;
/** A reach is this many times the distance at which the slope would meet an even hillside. */
const SPARE_REACH = 1.8;
/** More than any reach. */
const ENDLESS = 1e6;

/** For each of the probes. The first lies on the centre line, and the next two on the shoulders' edges. */
export type Sections = readonly Land[];

export function* surveySections(terrain: Terrain, track: Track): Generator<void, Sections> {
  const { x, z, towardX, towardZ, halfWidth, shoulder } = track;
  const sections: Land[] = [];
  for (const [side, beyond] of PROBES) {
    sections.push(
      yield* surveyLand(terrain, x.length, (at) => {
        const offset = side * (halfWidth[at] + shoulder + beyond);
        return { x: x[at] + offset * towardZ[at], z: z[at] - offset * towardX[at] };
      }),
    );
  }
  return sections;
}

/** Whether a road's surface would touch a channel that must be bridged. */
export function isOverChannel(sections: Sections, station: number): boolean {
  return sections[0].bridged[station] + sections[1].bridged[station] + sections[2].bridged[station] > 0;
}

/** The ground runs on for a little under each end of a bridge, so that no cell before the deck is tilted. */
function worksOf({ distance, shoulder }: Track, kinds: Uint8Array): Uint8Array {
  const works = kinds.slice();
  for (const [first, last] of runsOf(kinds, BRIDGE)) {
    for (let at = first; at < last; at++) {
      const isAtStart = first > 0 && distance[at] - distance[first] < shoulder;
      if (isAtStart || (last < kinds.length && distance[last] - distance[at + 1] < shoulder))
        works[at] = OPEN;
    }
  }
  return works;
}

function roomsOf({ distance }: Track, works: Uint8Array): Pick<Sides, "roomBehind" | "roomAhead"> {
  const [roomBehind, roomAhead] = [0, 1].map(() => new Float64Array(works.length).fill(ENDLESS));
  for (const [first, last] of runsOf(works, OPEN)) {
    for (let at = first; at < last; at++) {
      if (first > 0) roomBehind[at] = distance[at] - distance[first];
      if (last < works.length) roomAhead[at] = distance[last] - distance[at + 1];
    }
  }
  return { roomBehind, roomAhead };
}

export function sidesOf(
  track: Track,
  { y, crossfall, kinds }: Surface,
  sections: Sections,
  road: Pick<ResolvedRoad, "cutSlope" | "fillSlope" | "maxGrade">,
): Sides {
  const { halfWidth, shoulder } = track;
  const works = worksOf(track, kinds);
  const [, left, right, farLeft, farRight] = sections.map(({ heights }) => heights);
  const hillside = y.map((_, at) => {
    const rise = Math.max(Math.abs(farLeft[at] - left[at]), Math.abs(farRight[at] - right[at]));
    return rise / PROBES[3][1];
  });
  smoothAlong(track, hillside, 12);
  // Along its centre line a cone must rise faster than the road does.
  const slopesOf = (asked: number): Float64Array =>
    Float64Array.from(hillside, (slope) => Math.max(asked, slope + STEEPER, 1.25 * road.maxGrade));
  const [cutSlope, fillSlope] = [slopesOf(road.cutSlope), slopesOf(road.fillSlope)];

  const depth = new Float64Array(y.length);
  const reach = Float64Array.from(y, (centre, at) => {
    const work = works[Math.min(at, works.length - 1)];
    const lean = crossfall[at] * (halfWidth[at] + shoulder);
    const lifts = [centre - sections[0].heights[at], centre - lean - left[at], centre + lean - right[at]];
    const cut = work === TUNNEL ? 0 : Math.max(0, -Math.min(...lifts));
    const fill = work === BRIDGE ? 0 : Math.max(0, ...lifts);
    depth[at] = Math.max(cut, fill);
    const meeting = Math.max(cut / (cutSlope[at] - hillside[at]), fill / (fillSlope[at] - hillside[at]));
    return Math.min(LEAST_REACH + SPARE_REACH * meeting, MAX_REACH);
  });
  sweep(track, (from, to, length) => (reach[to] = Math.max(reach[to], reach[from] - length)));
  return { cutSlope, fillSlope, reach, depth, works, ...roomsOf(track, works) };
}
