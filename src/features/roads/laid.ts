/** Sites and roads once they are fitted to the land. It is plain data: each worker is sent it once. */
import type { Vec2 } from "../../base/polygon.js";

/** The kinds of stretch. */
export const OPEN = 0;
export const BRIDGE = 1;
export const TUNNEL = 2;

/** The ground under a bridge stays this far below its deck, so that the two never flicker. */
export const UNDER_DECK = 0.15;
/** Roads, and sites that state no height, keep this far above water. */
export const FREEBOARD = 0.75;
/** A deck lies this far above water, which leaves room for its beams. */
export const DECK_FREEBOARD = 1.8;

interface Dressing {
  /** An index into the materials. */
  readonly material: number | undefined;
  /** Below 0 on a plot that keeps its plants. */
  readonly clearance: number;
}

export interface LaidSite extends Dressing {
  readonly points: readonly Vec2[];
  readonly height: number;
  readonly falloff: number;
  /** About the most that it moves the ground. */
  readonly depth: number;
}

/** A centre line as stations a few metres apart. A closed one has its first again at the end. */
export interface Line {
  readonly x: Float64Array;
  readonly z: Float64Array;
  /** Its unit direction on the map. Its right is (`towardZ`, −`towardX`). */
  readonly towardX: Float64Array;
  readonly towardZ: Float64Array;
  /** On the map, from the first station. */
  readonly distance: Float64Array;
  readonly halfWidth: Float64Array;
  readonly shoulder: number;
}

export interface Surface extends Line {
  readonly y: Float64Array;
  /** The rise in a metre toward the right. */
  readonly crossfall: Float64Array;
  /** Of the segment from each station to the next. */
  readonly kinds: Uint8Array;
}

/** How the ground meets each station. */
export interface Sides {
  readonly cutSlope: Float64Array;
  readonly fillSlope: Float64Array;
  /** No ground further from the shoulder is moved. */
  readonly reach: Float64Array;
  /** About the most that the ground is moved. */
  readonly depth: Float64Array;
  /** For a segment: what is done to the ground, and the metres of road before and after it over which that stays so. */
  readonly works: Uint8Array;
  readonly roomBehind: Float64Array;
  readonly roomAhead: Float64Array;
}

export interface LaidRoad extends Surface, Sides, Dressing {
  /** An open road has one more station beyond each end, so that the cells under its ends are whole. */
  readonly closed: boolean;
  readonly tunnelHeight: number;
}

export interface LaidWorks {
  readonly cellSize: number;
  readonly sites: readonly LaidSite[];
  readonly roads: readonly LaidRoad[];
}

/** The first and the last station of each run of segments of one kind. */
export function runsOf(kinds: Uint8Array, kind: number): [first: number, last: number][] {
  const runs: [number, number][] = [];
  kinds.forEach((own, at) => {
    if (own !== kind) return;
    if (kinds[at - 1] === kind) runs[runs.length - 1][1]++;
    else runs.push([at, at + 1]);
  });
  return runs;
}
