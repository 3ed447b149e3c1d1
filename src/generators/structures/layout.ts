/** Cuts a structure's path into bays, and groups those into the sections that are streamed. */
import { distanceBetween, growArea, type Area, type Vec3 } from "../../base/geometry.js";
import type { Vec2 } from "../../base/polygon.js";
import { cosine } from "../../base/portable.js";
import type { Spline, SplineFrame } from "../../base/splines/spline.js";
import { cornerAt, MITRE_LIMIT, mitred } from "../mitre.js";
import { add, between, createRandom, lerp, sideOf, toward, UP } from "../vector.js";
import { atHeight, type Bay, type Floors, type Station, type StructureRecipe, type Style } from "./recipe.js";

const SECTION_LENGTH = 40;
/** A path that lies this little under a floor still stands on that one, and not on a cave's beneath. */
const HEADROOM = 0.5;
/** Keeps the ground between two stations from showing through a deck that lies on it. */
const CLEARANCE = 0.06;
const EASING = 10;
const EASING_STEP = 1.25;
/** Rises are rounded to this, which is well within the headroom. */
const RISE_STEP = 0.25;

/** From this distance along the path on, the structure was placed this far above the height surface, as on a rock or a fill. */
export type Rise = [distance: number, rise: number];

export interface SectionPlan {
  readonly firstBay: number;
  readonly endBay: number;
  /** All of the section lies over it. */
  readonly area: Area;
}

export function stationBetween(from: Station, to: Station, share: number): Station {
  return {
    distance: lerp(from.distance, to.distance, share),
    position: between(from.position, to.position, share),
    tangent: toward(from.position, to.position),
    right: between(from.right, to.right, share),
    up: between(from.up, to.up, share),
    width: lerp(from.width, to.width, share),
  };
}

/** The station of a bay at a distance along the path. */
export function stationAlong({ from, to }: Pick<Bay, "from" | "to">, distance: number): Station {
  return {
    ...stationBetween(from, to, (distance - from.distance) / (to.distance - from.distance)),
    distance,
  };
}

/** Which of the intervals between ascending distances holds this one. */
export function indexBefore(distances: readonly number[], distance: number): number {
  let [low, high] = [0, distances.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (distances[middle] <= distance) low = middle;
    else high = middle;
  }
  return low;
}

/** The floor that a structure was placed on, wherever edits have moved that since. What is built over it does not count. */
function ownFloor(floors: Floors, { x, z }: Vec2, rise: number): number {
  return floors.floorAt(x, z, floors.surfaceAt(x, z) + rise + HEADROOM);
}

export class Layout {
  readonly recipe: StructureRecipe;
  readonly style: Style;
  readonly sections: readonly SectionPlan[];
  readonly path: Spline;
  /** Of the stations. */
  readonly distances: number[] = [0];
  readonly #rises: Rise[];
  readonly #corners = new Set<number>();

  /** The path of a structure on the ground is level. */
  constructor(recipe: StructureRecipe, path: Spline, style: Style, rises: Rise[]) {
    this.recipe = recipe;
    this.style = style;
    this.path = path;
    this.#rises = rises;
    this.#placeStations();
    this.sections = this.#group();
  }

  /** Notes which floor is the topmost under a section, so that it keeps to that one. Without floors, it is the height surface. Sections come in order. */
  survey({ firstBay, endBay }: SectionPlan, floors: Floors | undefined): void {
    for (const distance of this.distances.slice(firstBay && firstBay + 1, endBay + 1)) {
      const point = floors && this.path.pointAt(distance);
      const above = point ? floors.floorAt(point.x, point.z) - floors.surfaceAt(point.x, point.z) : 0;
      const rise = Math.round(above / RISE_STEP) * RISE_STEP + 0;
      if (rise !== (this.#rises.at(-1)?.[1] ?? 0)) this.#rises.push([distance, rise]);
    }
  }

  riseAt(distance: number): number {
    let [low, high] = [-1, this.#rises.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.#rises[middle][0] <= distance) low = middle;
      else high = middle;
    }
    return low < 0 ? 0 : this.#rises[low][1];
  }

  bayAt(index: number, floors: Floors): Bay {
    const [from, to] = [index, index + 1].map((at) => this.#stationAt(this.distances[at], floors));
    return this.bayBetween(index, from, to, floors);
  }

  /** A bay, or a part of it. */
  bayBetween(index: number, from: Station, to: Station, floors: Floors): Bay {
    const { path, style, distances } = this;
    const { closed, kind, points } = path.definition;
    const stationAt = (distance: number): Station => this.#stationAt(distance, floors);
    const rise = Math.max(this.riseAt(distances[index]), this.riseAt(distances[index + 1]));
    return {
      index,
      count: distances.length - 1,
      from,
      to,
      isFirst: from.distance === 0 && !closed,
      isLast: to.distance === path.length && !closed,
      isCut: [from.distance !== distances[index], to.distance !== distances[index + 1]],
      isGap: false,
      standing: [-Infinity, Infinity],
      path,
      piece: indexBefore(path.distances, from.distance),
      style,
      random: createRandom(index, "bay"),
      floorUnder: (point) =>
        style.onGround ? ownFloor(floors, point, rise) : floors.floorAt(point.x, point.z, point.y + HEADROOM),
      floorOfPoint: (point) => ownFloor(floors, points[point], this.riseAt(path.distances[point])),
      divide: (parts) =>
        Array.from({ length: parts + 1 }, (_, part) => {
          if (part === 0 || part === parts) return part === 0 ? from : to;
          if (kind === "linear") return stationBetween(from, to, part / parts);
          return stationAt(lerp(from.distance, to.distance, part / parts));
        }),
    };
  }

  /** Each corner has a station, and between corners they are evenly spaced. */
  #placeStations(): void {
    const path = this.path;
    const { kind, closed } = path.definition;
    if (kind !== "catmullRom")
      for (const distance of path.distances)
        if (kind === "linear" || cornerAt(path, distance)) this.#corners.add(distance);
    let start = 0;
    for (const end of new Set([...this.#corners, path.length])) {
      const least = closed && end - start === path.length ? 6 : 0;
      const bays = Math.max(Math.ceil((end - start) / this.recipe.bayLength - 1e-9), least);
      for (let bay = 1; bay <= bays; bay++)
        this.distances.push(bay === bays ? end : lerp(start, end, bay / bays));
      start = end;
    }
  }

  #group(): SectionPlan[] {
    const path = this.path;
    const distances = this.distances;
    const { points, width: usual } = path.definition;
    const width = this.style.width ?? points.reduce((most, point) => Math.max(most, point.width ?? usual), 0);
    const reach = (width / 2) * (this.#corners.size > 0 ? MITRE_LIMIT : 1) + this.recipe.overhang(this.style);
    const longest = path.length / Math.ceil(path.length / SECTION_LENGTH);
    const sections: SectionPlan[] = [];
    let start: Vec3 = path.pointAt(0);
    for (let firstBay = 0, endBay = 1; endBay < distances.length; endBay++) {
      const length = distances[endBay] - distances[firstBay];
      if (length < longest && endBay < distances.length - 1) continue;
      const end = path.pointAt(distances[endBay]);
      const chord = distanceBetween(start, end);
      // A curve lies within the ellipsoid that has its ends as foci, and its length as the long axis.
      const bulge = Math.sqrt(Math.max((length - chord) * (length + chord), 0)) / 2;
      const ends = {
        minX: Math.min(start.x, end.x),
        minZ: Math.min(start.z, end.z),
        maxX: Math.max(start.x, end.x),
        maxZ: Math.max(start.z, end.z),
      };
      sections.push({ firstBay, endBay, area: growArea(ends, bulge + reach) });
      [firstBay, start] = [endBay, end];
    }
    return sections;
  }

  /** How far a deck must rise to clear the ground. One that spans eases up to a hump, and down from it. */
  #liftAt(frame: SplineFrame, floors: Floors): number {
    const depthOf = ({ position, right, width }: SplineFrame): number => {
      const points = [-0.5, 0, 0.5].map((side) => add(position, right, side * (this.style.width ?? width)));
      return Math.max(0, ...points.map(({ x, y, z }) => floors.floorAt(x, z, y + HEADROOM) + CLEARANCE - y));
    };
    let lift = depthOf(frame);
    if (this.style.onGround) return lift;
    const first = Math.ceil((frame.distance - EASING) / EASING_STEP);
    for (let at = first * EASING_STEP; at < frame.distance + EASING; at += EASING_STEP) {
      const share = (1 + cosine((Math.PI * (at - frame.distance)) / EASING)) / 2;
      lift = Math.max(lift, share * depthOf(this.path.frameAt(at)));
    }
    return lift;
  }

  #stationAt(distance: number, floors: Floors): Station {
    const frame = this.path.frameAt(distance);
    const stand = (one: SplineFrame): SplineFrame => {
      if (this.recipe.leans) return one;
      const right = sideOf(one.tangent);
      return { ...one, right, up: UP, tangent: { x: -right.z, y: 0, z: right.x } };
    };
    const corner = this.#corners.has(distance) ? cornerAt(this.path, distance)?.map(stand) : undefined;
    const { position, tangent, right, up } = stand(frame);
    const { onGround, clearsGround, width = frame.width } = this.style;
    const base = onGround ? atHeight(position, ownFloor(floors, position, this.riseAt(distance))) : position;
    const lift = clearsGround ? this.#liftAt({ ...frame, position: base }, floors) : 0;
    return {
      distance,
      position: add(base, UP, lift),
      tangent,
      right: corner ? mitred(corner, "right") : right,
      up: corner ? mitred(corner, "up") : up,
      width,
    };
  }
}
