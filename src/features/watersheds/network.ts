/** The rivers and lakes of the lattice, with their levels. Each is made when it is first asked for. */
import { growArea, lengthOf, type Area } from "../../base/geometry.js";
import { WindowCache } from "../../base/window-cache.js";
import { stationsNear, planCourse, type Course } from "./course.js";
import { MOUTH_DEPTH, type Drainage } from "./drainage.js";
import { COURSE_REACH, Lake, wayDown } from "./lake.js";
import { isSame, type Lattice, type Node } from "./lattice.js";
import { fitLevels } from "./profile.js";

/** Along each side: about 10 km. */
const CACHED_NODES = 64;
/** Waters that come this near each other have one level. */
const MEETING_GAP = 5;
/** Of a course, that may be level at its start. The same is left for its fall. */
const POOL_SHARE = 0.15;
/** No course strays further from the straight line between its nodes. */
const STRAY = 75;
const PROBE_STRIDE = 6;
/** Metres a second: on the level, and at most. */
const [SLOWEST, FASTEST] = [0.45, 3];
/** What the root of the slope adds to that. */
const SPEED_PER_ROOT = 3.5;

/** A river from one node to the next. Where it runs into the sea, its levels go on under the sea's, and take its banks down too. */
export interface Reach extends Course {
  /** Its mean. */
  readonly width: number;
  readonly level: Float64Array;
  readonly speed: Float64Array;
  /** How far the land that it found lies above or below it. */
  readonly cut: Float64Array;
}

/** What starts at a node. Its `x` and `z` are the node's column and row. */
interface Entry {
  readonly x: number;
  readonly z: number;
  course: Course | undefined;
  reach: Reach | undefined;
  lake: Lake | undefined;
}

function mayTouch(from: Node, to: Node, { minX, minZ, maxX, maxZ }: Area): boolean {
  return (
    Math.min(from.x, to.x) - STRAY <= maxX &&
    Math.max(from.x, to.x) + STRAY >= minX &&
    Math.min(from.z, to.z) - STRAY <= maxZ &&
    Math.max(from.z, to.z) + STRAY >= minZ
  );
}

/** It is probed at every `PROBE_STRIDE` stations, and is straight in between. */
function groundUnder({ x, z }: Course, lattice: Lattice): Float64Array {
  const last = x.length - 1;
  const steps = Math.ceil(last / PROBE_STRIDE);
  const [xs, zs] = [new Float64Array(steps + 1), new Float64Array(steps + 1)];
  for (let probe = 0; probe <= steps; probe++) {
    xs[probe] = x[Math.round((probe * last) / steps)];
    zs[probe] = z[Math.round((probe * last) / steps)];
  }
  const heights = lattice.heightsAt(xs, zs);
  return x.map((_, at) => {
    const probe = Math.min(Math.floor((at * steps) / last), steps - 1);
    return heights[probe] + ((at * steps) / last - probe) * (heights[probe + 1] - heights[probe]);
  });
}

function speedsOf({ x, z }: Course, level: Float64Array): Float64Array {
  return level.map((_, at) => {
    const back = Math.max(at - 1, 0);
    const on = Math.min(at + 1, level.length - 1);
    const slope = Math.max(level[back] - level[on], 0) / lengthOf(x[on] - x[back], 0, z[on] - z[back]);
    return Math.min(SLOWEST + SPEED_PER_ROOT * Math.sqrt(slope), FASTEST);
  });
}

export class Network {
  readonly #drainage: Drainage;
  readonly #entries = new WindowCache<Entry>(CACHED_NODES);

  constructor(drainage: Drainage) {
    this.#drainage = drainage;
  }

  /** All whose water may lie in the area. */
  watersIn(area: Area): { reaches: Reach[]; lakes: Lake[] } {
    const drainage = this.#drainage;
    const [reaches, lakes]: [Reach[], Lake[]] = [[], []];
    for (const node of drainage.nodesIn(growArea(area, COURSE_REACH))) {
      if (drainage.lattice.isSea(node) || !drainage.isRiver(node)) continue;
      const below = drainage.below(node);
      if (below && !mayTouch(node, below, area)) continue;
      if (below) reaches.push((this.#entryOf(node).reach ??= this.#lay(node, below)));
      else lakes.push(this.#lakeIn(node));
    }
    return { reaches, lakes };
  }

  #entryOf({ column: x, row: z }: Node): Entry {
    return (
      this.#entries.get(x, z) ??
      this.#entries.add({ x, z, course: undefined, reach: undefined, lake: undefined })
    );
  }

  #courseOf(node: Node): Course {
    const drainage = this.#drainage;
    return (this.#entryOf(node).course ??= planCourse(node, drainage.below(node) as Node, drainage));
  }

  #lakeIn(pit: Node): Lake {
    return (this.#entryOf(pit).lake ??= new Lake(pit, this.#drainage, (node) => this.#courseOf(node)));
  }

  /** The lake whose level a river has at a node. */
  #lakeOver(node: Node): Lake | undefined {
    const end = wayDown(node, this.#drainage).at(-1) as Node;
    if (this.#drainage.below(end) || this.#drainage.lattice.isSea(end)) return undefined;
    const lake = this.#lakeIn(end);
    return isSame(end, node) || lake.drowns(node) ? lake : undefined;
  }

  /** The stations between which a course is clear of the other waters at its two nodes. */
  #clearPart(from: Node, to: Node, lake: Lake | undefined): { first: number; last: number } {
    const drainage = this.#drainage;
    const course = this.#courseOf(from);
    const nearTo = (node: Node): number[] => stationsNear(course, this.#courseOf(node), MEETING_GAP);
    const end = course.x.length - 1;
    const inflows = drainage.inflowsOf(to);
    const met = inflows.filter((node) => !isSame(node, from));
    if (!isSame(inflows[0], from) && drainage.below(to)) met.push(to);
    const touches = [...met.map((node) => nearTo(node)[0]), lake?.firstTouch(course) ?? -1];
    const partings = drainage
      .inflowsOf(from)
      .slice(1)
      .map((node) => Math.max(...nearTo(node)));
    const pool = Math.floor(POOL_SHARE * end);
    const last = Math.max(Math.min(end, ...touches.filter((at) => at >= 0)), pool);
    return { first: Math.min(Math.max(0, ...partings), last - pool), last };
  }

  #lay(from: Node, to: Node): Reach {
    const drainage = this.#drainage;
    const course = this.#courseOf(from);
    const lake = this.#lakeOver(to);
    const top = this.#lakeOver(from)?.level ?? drainage.levelOf(from);
    const ground = groundUnder(course, drainage.lattice);
    const depth = from.floor - drainage.levelOf(from);
    const fall = { from: top, to: lake?.level ?? drainage.levelOf(to), ...this.#clearPart(from, to, lake) };
    const level = fitLevels(
      ground.map((height) => height - depth),
      fall,
    );
    const end = level.findIndex((own) => own <= drainage.lattice.seaLevel - MOUTH_DEPTH);
    const cut = ground.map((height, at) => Math.abs(height - level[at]));
    return {
      ...course,
      width: drainage.widthOf(from),
      x: end < 0 ? course.x : course.x.subarray(0, end + 1),
      level,
      speed: speedsOf(course, level),
      cut,
    };
  }
}
