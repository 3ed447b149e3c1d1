/** Where a road runs onto a site or an earlier road, it takes that one's height and tilt. */
import { growArea, touches, type Area } from "../../base/geometry.js";
import { areaOf, Gauge } from "./gauge.js";
import { OPEN, type LaidSite, type Surface } from "./laid.js";
import { distanceToPad, padsOf, type Pad } from "./pads.js";
import type { Plan } from "./plan.js";
import { Plots, type Plot } from "./plots.js";
import type { Pin } from "./profile.js";

/** A station this near to a surface is joined, so that the whole segment that crosses its edge is. */
const MARGIN = 2;

interface Segment extends Plot {
  readonly road: Surface;
  readonly segment: number;
  readonly name: string;
}

/** Those that lie on the ground. */
function segmentsOf(road: Surface, name: string): Plots<Segment> {
  return new Plots(
    Array.from(road.kinds.keys())
      .filter((segment) => road.kinds[segment] === OPEN)
      .map((segment) => ({ road, segment, name, area: areaOf(road, segment, segment + 1), reach: 0 })),
  );
}

/** The middle of a station and both its shoulders' edges, and as many places between as keep them `MARGIN` apart. */
function placesAcross({ x, z, towardX, towardZ, halfWidth, shoulder }: Plan, at: number): [number, number][] {
  const spread = halfWidth[at] + shoulder;
  const steps = Math.ceil(spread / MARGIN);
  return Array.from({ length: 2 * steps + 1 }, (_, step) => {
    const offset = (spread * (step - steps)) / steps;
    return [x[at] + offset * towardZ[at], z[at] - offset * towardX[at]];
  });
}

export class Joins {
  readonly #pads: Plots<Pad>;
  readonly #roads: { area: Area; segments: Plots<Segment> }[] = [];
  readonly #gauge = new Gauge();

  constructor(sites: readonly LaidSite[], cellSize: number) {
    this.#pads = padsOf(sites, cellSize);
  }

  add(road: Surface, name: string): void {
    this.#roads.push({ area: areaOf(road, 0, road.kinds.length), segments: segmentsOf(road, name) });
  }

  /** For each station, what it lies on. */
  *pinsOf(plan: Plan): Generator<void, (Pin | undefined)[]> {
    const whole = growArea(areaOf(plan, 0, plan.kinds.length), MARGIN);
    const roads = this.#roads.filter(({ area }) => touches(area, whole));
    const pins: (Pin | undefined)[] = [];
    for (let at = 0; at < plan.x.length; at++) {
      const area = growArea(areaOf(plan, at, at), MARGIN);
      pins[at] = this.#onSite(plan, at, area);
      for (const road of roads)
        if (touches(road.area, area)) pins[at] ??= this.#onRoad(plan, at, road.segments.near(area));
      if (at % 256 === 0) yield;
    }
    return pins;
  }

  /** For each station, the part of the same road that it crosses, if that comes well before it. */
  *crossingsOf(plan: Plan, road: Surface, name: string): Generator<void, (Pin | undefined)[]> {
    const { distance, halfWidth, shoulder, closed } = plan;
    const segments = segmentsOf(road, name);
    const pins: (Pin | undefined)[] = [];
    let crosses = false;
    for (let at = 0, first = 0; at < distance.length; at++) {
      const apart = 4 * (halfWidth[at] + shoulder + MARGIN);
      const earlier = segments.near(areaOf(plan, at, at), MARGIN).filter(({ segment }) => {
        const gap = distance[at] - distance[segment];
        return gap > apart && (!closed || distance[distance.length - 1] - gap > apart);
      });
      pins[at] = this.#onRoad(plan, at, earlier);
      crosses ||= pins[at] !== undefined && this.#gauge.distance < this.#gauge.halfWidth + MARGIN / 2;
      if (at % 256 === 0) yield;
      if (pins[at] && at + 1 < distance.length) continue;
      // The legs of a hairpin only pass each other.
      if (!crosses) pins.fill(undefined, first);
      [first, crosses] = [at + 1, false];
    }
    return pins;
  }

  #onSite(plan: Plan, at: number, area: Area): Pin | undefined {
    const pad = this.#pads
      .near(area)
      .reverse()
      .find((pad) => {
        const range = pad.apron + MARGIN;
        return placesAcross(plan, at).some(([x, z]) => distanceToPad(pad, x, z, range) <= range);
      });
    return pad && { y: pad.site.height, crossfall: 0, name: `sites[${this.#pads.items.indexOf(pad)}]` };
  }

  /** It leaves the gauge at the station's middle. */
  #onRoad(plan: Plan, at: number, segments: readonly Segment[]): Pin | undefined {
    if (segments.length === 0) return undefined;
    const gauge = this.#gauge;
    const places = placesAcross(plan, at);
    const isOn = ([x, z]: [number, number], { road, segment }: Segment): boolean => {
      const { before, after, offset, halfWidth } = gauge.read(road, segment, x, z);
      return Math.max(before, after, Math.abs(offset) - halfWidth - road.shoulder) <= MARGIN;
    };
    if (!places.some((place) => segments.some((segment) => isOn(place, segment)))) return undefined;
    const [left, right] = [places[0], places[places.length - 1]].map((place) =>
      this.#heightAt(place, segments),
    );
    return {
      y: this.#heightAt([plan.x[at], plan.z[at]], segments),
      crossfall: (right - left) / (2 * (plan.halfWidth[at] + plan.shoulder)),
      name: segments[0].name,
    };
  }

  /** Of the nearest one's surface, carried on beyond its edges and its ends. */
  #heightAt([x, z]: [number, number], segments: readonly Segment[]): number {
    const gauge = this.#gauge;
    const distances = segments.map(({ road, segment }) => gauge.read(road, segment, x, z).distance);
    const { road, segment } = segments[distances.indexOf(Math.min(...distances))];
    const { before, after } = gauge.read(road, segment, x, z);
    const grade =
      (road.y[segment + 1] - road.y[segment]) / (road.distance[segment + 1] - road.distance[segment]);
    return gauge.heightOn(road) + grade * (after - before);
  }
}
