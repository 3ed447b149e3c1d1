/**
 * Which places a road is tried between: two that have no third nearer to both than they are to each other. That is the relative
 * neighbourhood graph (Toussaint, 1980). Its links leave a place at least 60° apart, and never cross.
 *
 * A road keeps to its lane: within 30° of the straight line at both ends, and nearer to one of its own places than to any other with
 * roads. No two lanes overlap, so roads meet only on level plots, and each is laid without a look at the others.
 */
import { distanceToArea, growArea, type Area } from "../../base/geometry.js";
import { gapBetween, type Vec2 } from "../../base/polygon.js";
import { comparePlots, type Dart, type Plot, type PlotFinder } from "./plots.js";

/** No link is longer than this many times the least spacing of the rules with roads. */
const LONGEST_SHARE = 2.4;
const LONGEST_LINK = 12_000;
/** The tangent of a little under 30°. */
const LANE_SPREAD = 0.575;
/** No point of a lane is further than this share of its length from the nearer of its places. */
const LANE_REACH = 0.58;

export class Link {
  readonly id: string;
  /** The one that comes first in the order of plots. */
  readonly from: Plot;
  readonly to: Plot;
  readonly length: number;
  readonly #toward: Vec2;

  constructor(a: Plot, b: Plot) {
    const [from, to] = ([this.from, this.to] = comparePlots(a, b) < 0 ? [a, b] : [b, a]);
    this.id = `${from.id}>${to.id}`;
    this.length = gapBetween(from, to);
    this.#toward = { x: (to.x - from.x) / this.length, z: (to.z - from.z) / this.length };
  }

  /** So many metres along the straight line, and to its right. */
  pointAt(along: number, across: number): Vec2 {
    const { x, z } = this.#toward;
    return { x: this.from.x + along * x + across * z, z: this.from.z + along * z - across * x };
  }

  /** From the straight line to the edge of its lane. */
  roomAt(along: number): number {
    return LANE_SPREAD * Math.min(along, this.length - along);
  }

  /** Whether its lane may come within `margin` of an area. */
  mayReach({ minX, minZ, maxX, maxZ }: Area, margin: number): boolean {
    const reach = margin + gapBetween({ x: minX, z: minZ }, { x: maxX, z: maxZ }) / 2;
    const [x, z] = [(minX + maxX) / 2 - this.from.x, (minZ + maxZ) / 2 - this.from.z];
    const along = x * this.#toward.x + z * this.#toward.z;
    const across = Math.abs(x * this.#toward.z - z * this.#toward.x);
    return Math.min(along, this.length - along) >= -reach && across - this.roomAt(along) <= 1.16 * reach;
  }
}

export function compareLinks(a: Link, b: Link): number {
  return comparePlots(a.from, b.from) || comparePlots(a.to, b.to);
}

interface Candidate {
  readonly finder: PlotFinder;
  readonly dart: Dart;
  readonly gap: number;
}

function byGap(a: Candidate, b: Candidate): number {
  return a.gap - b.gap;
}

export class Network {
  readonly #finders: readonly PlotFinder[];
  readonly #longest: number;
  readonly #links = new WeakMap<Plot, readonly Link[]>();

  constructor(finders: readonly PlotFinder[]) {
    this.#finders = finders.filter(({ rule }) => rule.roads);
    const spacing = Math.min(...this.#finders.map((finder) => finder.spacing));
    this.#longest = Math.min(LONGEST_SHARE * spacing, LONGEST_LINK);
  }

  /** In their order. A road may prove impossible on some. */
  linksOf(plot: Plot): readonly Link[] {
    const links = plot.rule.roads ? (this.#links.get(plot) ?? this.#findLinks(plot)) : [];
    this.#links.set(plot, links);
    return links;
  }

  /** Those whose lane may come within `margin` of an area. Some come twice. */
  near(area: Area, margin: number): Link[] {
    if (this.#finders.length === 0) return [];
    const { minX, minZ, maxX, maxZ } = area;
    const diagonal = gapBetween({ x: minX, z: minZ }, { x: maxX, z: maxZ });
    const furthest = LANE_REACH * this.#longest + margin;
    // A lane that passes here belongs to the place that is nearest to that point of it.
    const plots: Plot[] = [];
    let reach = furthest;
    const darts = this.#finders.flatMap((finder) =>
      finder
        .dartsIn(growArea(area, furthest))
        .map((dart) => ({ finder, dart, gap: distanceToArea(dart.x, dart.z, area) })),
    );
    for (const { finder, dart, gap } of darts.sort(byGap)) {
      const plot = gap <= reach && finder.plotOf(dart);
      if (!plot) continue;
      plots.push(plot);
      reach = Math.min(reach, gap + diagonal + 2 * margin);
    }
    return plots.flatMap((plot) => this.linksOf(plot)).filter((link) => link.mayReach(area, margin));
  }

  /** Nearer darts come first, so that the plots among them spare most of the others a look at their ground. */
  #findLinks(plot: Plot): Link[] {
    const darts = this.#finders
      .flatMap((finder) =>
        finder
          .dartsAround(plot, this.#longest)
          .map((dart) => ({ finder, dart, gap: gapBetween(dart, plot) })),
      )
      .filter(({ dart }) => comparePlots(dart, plot) !== 0)
      .sort(byGap);
    const links: Link[] = [];
    for (const { finder, dart, gap } of darts) {
      const isBetween = (third: Candidate): boolean =>
        third.dart !== dart && third.gap <= gap && gapBetween(third.dart, dart) <= gap;
      if (darts.some((third) => third.dart.plot && isBetween(third))) continue;
      const other = finder.plotOf(dart);
      if (other && !darts.some((third) => isBetween(third) && third.finder.plotOf(third.dart)))
        links.push(new Link(plot, other));
    }
    return links.sort(compareLinks);
  }
}
