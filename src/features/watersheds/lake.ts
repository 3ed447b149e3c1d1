/** The lake in which rivers end. Its shore follows the land around a hollow, as far as other water leaves room. */
import { areaAround, clamp, lengthOf } from "../../base/geometry.js";
import { Noise3 } from "../../base/noise3.js";
import { gapBetween, type Vec2 } from "../../base/polygon.js";
import { angleOf, cosine, sine } from "../../base/portable.js";
import type { Course } from "./course.js";
import type { Drainage } from "./drainage.js";
import { isSame, type Node } from "./lattice.js";

const RAYS = 32;
const PROBES_PER_RAY = 8;
/** From its middle to its shore, bays aside. */
const [LEAST_RADIUS, MOST_RADIUS] = [22, 260];
/** Its radius over the root of the area that drains into it. */
const SIZE = 0.14;
const BAYS = { wavelength: 55, amplitude: 13, octaves: 2 };
/** In radii: how far headlands stand out into it. */
const CAPES = { wavelength: 0.8, amplitude: 0.9, octaves: 2 };
/** No bay reaches further. */
const BAY_REACH = 20;
export const LAKE_REACH = MOST_RADIUS + BAY_REACH;
/** No course strays further from the node where it starts. */
export const COURSE_REACH = 290;
/** A river is the lake's own if it gets there in so many steps. */
export const OWN_STEPS = 4;
/** Metres of land between a lake and other water. */
const ISTHMUS = 12;
/** A river that touches the lake within this share of its course starts at the lake's level. */
const DROWNED_SHARE = 0.25;

export class Lake implements Vec2 {
  readonly x: number;
  readonly z: number;
  readonly level: number;
  readonly depth: number;
  /** None of its water is further from its middle. */
  readonly radius: number;
  readonly #radii: Float64Array;
  readonly #bays: Noise3;
  /** The nodes at which its rivers have its level. */
  readonly #drowned: Node[];

  /** `courseOf` gives the river that leaves a node. */
  constructor(pit: Node, drainage: Drainage, courseOf: (node: Node) => Course) {
    this.x = pit.x;
    this.z = pit.z;
    this.level = drainage.levelOf(pit);
    this.#bays = new Noise3(BAYS, pit.hash);
    let room = Math.min(SIZE * Math.sqrt(drainage.flowOf(pit)), MOST_RADIUS);
    const own: Node[][] = [];
    for (const node of drainage.nodesIn(
      areaAround(pit.x, pit.z, 2 * (room + BAY_REACH) + COURSE_REACH / 2),
    )) {
      const gap = gapBetween(node, pit);
      if (node.ground === Infinity) room = Math.min(room, gap - COURSE_REACH / 3);
      if (isSame(node, pit) || !drainage.isRiver(node)) continue;
      const way = wayDown(node, drainage);
      if (way.length === 1) room = Math.min(room, (gap - ISTHMUS) / 2 - BAY_REACH);
      else if (gap > room + BAY_REACH + COURSE_REACH) continue;
      else if (isSame(way.at(-1), pit)) own.push(way);
      else room = Math.min(room, gapToCourse(pit, courseOf(node)) - ISTHMUS - BAY_REACH);
    }
    this.#radii = traceShore(pit, drainage, Math.max(room, LEAST_RADIUS));
    this.radius = Math.max(...this.#radii) + BAY_REACH;
    this.depth = 2 + this.radius / 30;
    this.#drowned = own.flatMap((way) => {
      const course = courseOf(way[0]);
      const first = this.firstTouch(course);
      return first < 0 ? [] : way.slice(first < DROWNED_SHARE * course.x.length ? 0 : 1);
    });
  }

  drowns(node: Node): boolean {
    return isSame(
      this.#drowned.find((other) => isSame(other, node)),
      node,
    );
  }

  /** The first station whose water comes near that of the lake, or -1. */
  firstTouch({ x, z, halfWidth }: Course): number {
    return x.findIndex((own, at) => this.outsideAt(own, z[at]) < halfWidth[at] + ISTHMUS / 2);
  }

  /** About how many metres a place lies outside its shore. */
  outsideAt(x: number, z: number): number {
    const dx = x - this.x;
    const dz = z - this.z;
    const distance = lengthOf(dx, 0, dz);
    const bearing = RAYS * (1 + angleOf(dz, dx) / (2 * Math.PI));
    const ray = Math.round(bearing);
    const t = bearing - ray;
    const radii = this.#radii;
    const before = radii[(ray - 1) % RAYS];
    const own = radii[ray % RAYS];
    const after = radii[(ray + 1) % RAYS];
    const outside =
      distance - own - (t * (after - before)) / 2 - ((t * t + 0.25) * (before + after - 2 * own)) / 2;
    const bays = Math.min(3 - Math.abs(outside) / BAY_REACH, distance / (2 * LEAST_RADIUS), 1);
    return bays > 0 ? outside + bays * this.#bays.at(x, 0, z) : outside;
  }
}

/** A node, and up to `OWN_STEPS` more that it drains through. */
export function wayDown(node: Node, drainage: Drainage): Node[] {
  const way = [node];
  for (let next = drainage.below(node); next && way.length <= OWN_STEPS; next = drainage.below(next))
    way.push(next);
  return way;
}

function gapToCourse(place: Vec2, { x, z, halfWidth }: Course): number {
  return Math.min(...x.map((own, at) => lengthOf(own - place.x, 0, z[at] - place.z) - halfWidth[at]));
}

/** The radius along each ray: where the land has risen or fallen too far from the hollow's floor. */
function traceShore(pit: Node, { lattice }: Drainage, room: number): Float64Array {
  const step = room / PROBES_PER_RAY;
  const [xs, zs] = [cosine, sine].map((turn, axis) => {
    const places = new Float64Array(RAYS * PROBES_PER_RAY);
    for (let ray = 0; ray < RAYS; ray++) {
      const part = turn((2 * Math.PI * ray) / RAYS);
      for (let probe = 0; probe < PROBES_PER_RAY; probe++)
        places[ray * PROBES_PER_RAY + probe] = (axis === 0 ? pit.x : pit.z) + part * step * (probe + 1);
    }
    return places;
  });
  const heights = lattice.heightsAt(xs, zs);
  // The shore is a contour, which two thirds of the probes lie under.
  const rises = heights.map((height) => Math.abs(height - pit.floor));
  const limit = clamp(rises.slice().sort()[Math.floor(0.65 * rises.length)], 1, 6 + room / 15);
  const capes = new Noise3(CAPES, pit.hash);
  const contour = Float64Array.from({ length: RAYS }, (_, ray) => {
    for (let probe = 0, last = 0; probe < PROBES_PER_RAY; last = rises[ray * PROBES_PER_RAY + probe++]) {
      const rise = rises[ray * PROBES_PER_RAY + probe];
      if (rise > limit) return Math.max(step * (probe + (limit - last) / (rise - last)), LEAST_RADIUS);
    }
    return room;
  });
  let radii = contour.map((radius, ray) => {
    const at = (ray + 1) * PROBES_PER_RAY - 1;
    const headland = capes.at((xs[at] - pit.x) / room, 0, (zs[at] - pit.z) / room);
    return Math.max(radius * clamp(0.85 - headland, 0.35, 1), LEAST_RADIUS);
  });
  for (let pass = 0; pass < 2; pass++)
    radii = radii.map(
      (own, ray, all) => (all[(ray + RAYS - 1) % RAYS] + 2 * own + all[(ray + 1) % RAYS]) / 4,
    );
  return radii;
}
