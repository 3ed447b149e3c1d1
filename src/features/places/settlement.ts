/** All places of a world and the roads between them. Each is worked out when something near it is first asked for, and then cached. */
import { BoundedCache } from "../../base/bounded-cache.js";
import { growArea, intersectAreas, isInArea, squareOf, type Area } from "../../base/geometry.js";
import type { Vec2 } from "../../base/polygon.js";
import { WindowCache } from "../../base/window-cache.js";
import type { Terrain } from "../../terrain/terrain.js";
import { SITE_GUARD } from "../roads/earthworks.js";
import { stretchesOf, type Stretch } from "../roads/grading.js";
import type { LaidRoad } from "../roads/laid.js";
import type { Plots } from "../roads/plots.js";
import { layLink, MAX_REACH } from "./lay-link.js";
import { Link, Network } from "./network.js";
import { PlotFinder, type Plot } from "./plots.js";
import { routeLink } from "./route.js";
import type { PlannedRule, RoadStyle } from "./rules.js";
import { Survey } from "./survey.js";

/** The side of the squares that remember what may reach into them. */
export const SQUARE_SIZE = 128;
/** Along each side. */
const CACHED_SQUARES = 64;
/** A kilometre of road takes about 50 kB. */
const CACHED_ROADS = 256;
/** From the edge of a lane to the furthest ground that its road may move. */
export const LANE_MARGIN = MAX_REACH + 16;

interface Square {
  readonly x: number;
  readonly z: number;
  /** By rule. */
  readonly plots: (readonly Plot[] | undefined)[];
  links?: readonly Link[];
}

/** All that may reach into a square, as plain data. */
export interface SquareNews {
  readonly x: number;
  readonly z: number;
  readonly plots: readonly (readonly Plot[])[];
  readonly links: readonly (readonly [from: Plot, to: Plot])[];
}

/** Those that share some of an area, or of its edges. */
export function squaresOver({ minX, minZ, maxX, maxZ }: Area): Vec2[] {
  const squares: Vec2[] = [];
  for (let z = Math.floor(minZ / SQUARE_SIZE); z * SQUARE_SIZE <= maxZ; z++)
    for (let x = Math.floor(minX / SQUARE_SIZE); x * SQUARE_SIZE <= maxX; x++)
      squares.push({ x: x + 0, z: z + 0 });
  return squares;
}

interface KnownRoad {
  /** Undefined where there is no way. */
  readonly road: LaidRoad | undefined;
  stretches?: Plots<Stretch>;
}

/** Between two rules, a road keeps the gentler grade, and takes the rest from the wider one. */
function styleOf({ from, to }: Link): RoadStyle {
  const [a, b] = [from.rule.roads, to.rule.roads] as RoadStyle[];
  return { ...(b.width > a.width ? b : a), maxGrade: Math.min(a.maxGrade, b.maxGrade) };
}

export class Settlement {
  /** One for each rule. */
  readonly finders: readonly PlotFinder[];
  readonly network: Network;
  readonly #survey: Survey;
  readonly #squares = new WindowCache<Square>(CACHED_SQUARES);
  readonly #roads = new BoundedCache<string, KnownRoad>(CACHED_ROADS);

  /** `land` is the ground without places, on a workspace of its own. */
  constructor(rules: readonly PlannedRule[], land: Terrain) {
    this.#survey = new Survey(land);
    const finders: PlotFinder[] = [];
    for (const rule of rules) finders.push(new PlotFinder(rule, [...finders], this.#survey));
    this.finders = finders;
    this.network = new Network(finders);
  }

  /** Those of one rule whose soft edge may reach into a square. */
  plotsAt(x: number, z: number, rule: number): readonly Plot[] {
    const finder = this.finders[rule];
    return (this.#squareAt(x, z).plots[rule] ??= finder.within(
      growArea(
        squareOf(x, z, SQUARE_SIZE),
        Math.max(finder.reach, finder.rule.radius + SITE_GUARD) + 2 * this.#survey.land.cellSize,
      ),
    ));
  }

  /** Those whose road may move the ground in a square. */
  linksAt(x: number, z: number): readonly Link[] {
    return (this.#squareAt(x, z).links ??= this.linksNear(squareOf(x, z, SQUARE_SIZE)));
  }

  /** Those whose road may move the ground in an area, each once. */
  linksNear(area: Area): Link[] {
    const squares = this.#knownUnder(area);
    const margin = LANE_MARGIN + 2 * this.#survey.land.cellSize;
    const links = squares?.flatMap(({ links = [] }) => links) ?? this.network.near(area, margin);
    return [...new Map(links.map((link) => [link.id, link])).values()];
  }

  /** Those of one rule whose middle lies in an area, its greatest edges left out. */
  plotsIn(area: Area, rule: number): Plot[] {
    const own = this.#knownUnder(area)?.flatMap(({ x, z }) => {
      const part = intersectAreas(area, squareOf(x, z, SQUARE_SIZE));
      return this.plotsAt(x, z, rule).filter((plot) => isInArea(plot.x, plot.z, part));
    });
    return own ?? this.finders[rule].within(area);
  }

  /** Whether `describe` would have nothing to work out. */
  knows(x: number, z: number): boolean {
    const square = this.#squares.get(x, z);
    return square?.links !== undefined && this.finders.every((_, rule) => square.plots[rule]);
  }

  /** For another thread. */
  describe(x: number, z: number): SquareNews {
    const plots = this.finders.map((_, rule) => this.plotsAt(x, z, rule));
    return { x, z, plots, links: this.linksAt(x, z).map(({ from, to }) => [from, to]) };
  }

  learnSquare({ x, z, plots, links }: SquareNews): void {
    this.#squares.add({ x, z, plots: [...plots], links: links.map(([from, to]) => new Link(from, to)) });
  }

  hasRoadOf({ id }: Link): boolean {
    return this.#roads.has(id);
  }

  /** Undefined where there is no way. */
  roadOf(link: Link): LaidRoad | undefined {
    return this.#know(link).road;
  }

  stretchesOf(link: Link): Plots<Stretch> | undefined {
    const known = this.#know(link);
    return known.road && (known.stretches ??= stretchesOf([known.road]));
  }

  /** Takes what another thread's `roadOf` gave. */
  learnRoad(id: string, road: LaidRoad | undefined): void {
    if (!this.#roads.has(id)) this.#roads.set(id, { road });
  }

  /** The squares under a small area, if all are known. A worker may have told them, and then no dart here has been judged. */
  #knownUnder(area: Area): Square[] | undefined {
    const isSmall = Math.max(area.maxX - area.minX, area.maxZ - area.minZ) < 4 * SQUARE_SIZE;
    const squares = isSmall ? squaresOver(area) : undefined;
    return squares?.every(({ x, z }) => this.knows(x, z))
      ? squares.map(({ x, z }) => this.#squareAt(x, z))
      : undefined;
  }

  #squareAt(x: number, z: number): Square {
    return this.#squares.get(x, z) ?? this.#squares.add({ x, z, plots: [] });
  }

  #know(link: Link): KnownRoad {
    let known = this.#roads.get(link.id);
    if (!known) this.#roads.set(link.id, (known = { road: this.#survey.apart(() => this.#lay(link)) }));
    return known;
  }

  #lay(link: Link): LaidRoad | undefined {
    const style = styleOf(link);
    const stations = routeLink(link, style, this.finders, this.#survey);
    return stations && layLink(link, stations, style, this.#survey);
  }
}
