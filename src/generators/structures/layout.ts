/** Cuts a structure's path into bays, and groups those into the sections that are streamed. */
import { distanceBetween, growArea, type Area, type Vec3 } from "../../base/geometry.js";
import type { Spline, SplineFrame } from "../../base/splines/spline.js";
import { cornerAt, MITRE_LIMIT, mitred } from "../mitre.js";
import { add, between, createRandom, lerp, sideOf, toward, UP } from "../vector.js";
import {
  atHeight,
  type Bay,
  type FloorAt,
  type Station,
  type StructureRecipe,
  type Style,
} from "./recipe.js";

const SECTION_LENGTH = 40;
/** A path that lies this little under a floor still stands on that one, and not on a cave's beneath. */
const HEADROOM = 0.5;
/** Keeps the ground between two stations from showing through a deck that lies on it. */
const CLEARANCE = 0.06;
const EASING = 10;
const EASING_STEP = 1.25;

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

function pieceAt({ distances }: Spline, distance: number): number {
  let [low, high] = [0, distances.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (distances[middle] <= distance) low = middle;
    else high = middle;
  }
  return low;
}

export class Layout {
  readonly recipe: StructureRecipe;
  readonly style: Style;
  readonly sections: readonly SectionPlan[];
  readonly #path: Spline;
  /** Of the stations. */
  readonly #distances: number[] = [0];
  readonly #corners = new Set<number>();

  /** The path of a structure on the ground is level. */
  constructor(recipe: StructureRecipe, path: Spline, style: Style) {
    this.recipe = recipe;
    this.style = style;
    this.#path = path;
    this.#placeStations();
    this.sections = this.#group();
  }

  bayAt(index: number, floorAt: FloorAt): Bay {
    const count = this.#distances.length - 1;
    const { closed, kind } = this.#path.definition;
    const { onGround } = this.style;
    const stationAt = (distance: number): Station => this.#stationAt(distance, floorAt);
    const [from, to] = [stationAt(this.#distances[index]), stationAt(this.#distances[index + 1])];
    return {
      index,
      count,
      from,
      to,
      isFirst: index === 0 && !closed,
      isLast: index === count - 1 && !closed,
      path: this.#path,
      piece: pieceAt(this.#path, from.distance),
      style: this.style,
      random: createRandom(index, "bay"),
      floorUnder: ({ x, y, z }) => floorAt(x, z, onGround ? undefined : y + HEADROOM),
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
    const path = this.#path;
    const { kind, closed } = path.definition;
    if (kind !== "catmullRom")
      for (const distance of path.distances)
        if (kind === "linear" || cornerAt(path, distance)) this.#corners.add(distance);
    let start = 0;
    for (const end of new Set([...this.#corners, path.length])) {
      const least = closed && end - start === path.length ? 6 : 0;
      const bays = Math.max(Math.ceil((end - start) / this.recipe.bayLength - 1e-9), least);
      for (let bay = 1; bay <= bays; bay++)
        this.#distances.push(bay === bays ? end : lerp(start, end, bay / bays));
      start = end;
    }
  }

  #group(): SectionPlan[] {
    const path = this.#path;
    const distances = this.#distances;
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
      // A curve lies within the ellipsoid that has its ends as foci, and its length as the long axis.
      const bulge = Math.sqrt(Math.max(length ** 2 - distanceBetween(start, end) ** 2, 0)) / 2;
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
  #liftAt(frame: SplineFrame, floorAt: FloorAt): number {
    const depthOf = ({ position, right, width }: SplineFrame): number => {
      const points = [-0.5, 0, 0.5].map((side) => add(position, right, side * (this.style.width ?? width)));
      return Math.max(0, ...points.map(({ x, y, z }) => floorAt(x, z, y + HEADROOM) + CLEARANCE - y));
    };
    let lift = depthOf(frame);
    if (this.style.onGround) return lift;
    const first = Math.ceil((frame.distance - EASING) / EASING_STEP);
    for (let at = first * EASING_STEP; at < frame.distance + EASING; at += EASING_STEP) {
      const share = Math.cos(((Math.PI / 2) * (at - frame.distance)) / EASING) ** 2;
      lift = Math.max(lift, share * depthOf(this.#path.frameAt(at)));
    }
    return lift;
  }

  #stationAt(distance: number, floorAt: FloorAt): Station {
    const frame = this.#path.frameAt(distance);
    const stand = (one: SplineFrame): SplineFrame => {
      if (this.recipe.leans) return one;
      const right = sideOf(one.tangent);
      return { ...one, right, up: UP, tangent: { x: -right.z, y: 0, z: right.x } };
    };
    const corner = this.#corners.has(distance) ? cornerAt(this.#path, distance)?.map(stand) : undefined;
    const { position, tangent, right, up } = stand(frame);
    const { onGround, clearsGround, width = frame.width } = this.style;
    const base = onGround ? atHeight(position, floorAt(position.x, position.z)) : position;
    const lift = clearsGround ? this.#liftAt({ ...frame, position: base }, floorAt) : 0;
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
