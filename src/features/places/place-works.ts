/** What places and their roads do to the ground, on top of what the definition's own sites and roads have done. */
import { BoundedCache } from "../../base/bounded-cache.js";
import { areaAround, growArea, joinAreas, squareOf, type Area } from "../../base/geometry.js";
import { Noise3 } from "../../base/noise3.js";
import { gapBetween } from "../../base/polygon.js";
import type { Plane } from "../../kernels/types.js";
import type { Workspace } from "../../kernels/workspace.js";
import type { Terrain } from "../../terrain/terrain.js";
import type { WaterPlanes } from "../../terrain/water/planes.js";
import type { Waters } from "../../terrain/water/waters.js";
import { Earthworks, type Clearing, type GroundWorks, type WorksMeasure } from "../roads/earthworks.js";
import { APRON_CELLS, type Pad } from "../roads/pads.js";
import type { Paint } from "../roads/paint.js";
import { Plots } from "../roads/plots.js";
import { DEEPEST_CUT } from "./lay-link.js";
import { compareLinks, type Link } from "./network.js";
import { comparePlots, type Plot } from "./plots.js";
import type { PlannedRule } from "./rules.js";
import { Settlement, SQUARE_SIZE, squaresOver } from "./settlement.js";

/** A picture whose samples lie this far apart leaves the roads out. They are narrower than half of that. */
const ROADLESS_COARSENESS = 16;
/** From here on, a picture may be a draft, without any place or road. Such a chunk is at least 256 m wide. */
const DRAFT_COARSENESS = 2;
/** Plants keep off by less than this, and so does paint. */
const SURROUNDINGS = 8;
/** All but cover keeps this far from a plot. */
const PLOT_CLEARANCE = 2;

const CACHED_GATHERINGS = 16;

/** Its wavelength is in radii. */
const FRAYING = /* @__PURE__ */ new Noise3({ wavelength: 0.5, amplitude: 0.55, octaves: 3 }, 1);

/** A rule's plots are left out of a picture whose samples they could slip between. */
function isShown({ radius }: PlannedRule, coarseness: number): boolean {
  return coarseness < ROADLESS_COARSENESS || radius >= coarseness;
}

function padOf({ x, z, rule, height, falloff, depth }: Plot, cellSize: number): Pad {
  const { radius, material, name, level, clear } = rule;
  const apron = APRON_CELLS * cellSize;
  const clearance = clear ? PLOT_CLEARANCE : -1;
  // Paint fades over the outer third of the plot, as trodden ground does.
  const fray = (distance: number, atX: number, atZ: number): number => {
    const share = distance / radius;
    if (share < -0.6 || share >= 0) return share < 0 ? 0 : Infinity;
    return 1 + 3 * share + Math.min(-6 * share, 1) * FRAYING.at(atX / radius, 0, atZ / radius);
  };
  const site = { points: [], height, falloff, depth, material, clearance };
  return {
    site,
    apron,
    area: areaAround(x, z, radius),
    reach: apron + falloff,
    disc: { x, z, radius, name, level, fray },
  };
}

/** The distinct squares that come within `range` of some places along one axis. */
function squaresAlong(places: Float64Array, count: number, range: number): Set<number> {
  const squares = new Set<number>();
  for (let at = 0; at < count; at++) {
    const last = Math.floor((places[at] + range) / SQUARE_SIZE);
    for (let square = Math.floor((places[at] - range) / SQUARE_SIZE); square <= last; square++)
      squares.add(square + 0);
  }
  return squares;
}

function hasRiver({ offRiver }: WaterPlanes, count: number): boolean {
  for (let at = 0; at < count; at++) if (offRiver[at] < Infinity) return true;
  return false;
}

type SquareVisitor = (x: number, z: number) => void;

function eachSquareIn(area: Area, visit: SquareVisitor): void {
  for (const { x, z } of squaresOver(area)) visit(x, z);
}

/** Those that come within `range` of a sample. Some may come twice. */
function eachSquareUnder(
  { xs, zs, stride, rows, isScattered }: Workspace,
  range: number,
  visit: SquareVisitor,
): void {
  if (!isScattered) {
    const columns = squaresAlong(xs, stride, range);
    for (const z of squaresAlong(zs, rows, range)) for (const x of columns) visit(x, z);
    return;
  }
  for (let at = 0, lastX = NaN, lastZ = NaN; at < stride; at++) {
    const [x, z] = [Math.floor(xs[at] / SQUARE_SIZE), Math.floor(zs[at] / SQUARE_SIZE)];
    if (x === lastX && z === lastZ) continue;
    [lastX, lastZ] = [x, z];
    if (range > 0) eachSquareIn(growArea(squareOf(x, z, SQUARE_SIZE), range), visit);
    else visit(x + 0, z + 0);
  }
}

export class PlaceWorks implements GroundWorks {
  readonly settlement: Settlement;
  readonly ceiling: number;
  readonly #rules: readonly PlannedRule[];
  readonly #under: GroundWorks | undefined;
  readonly #cellSize: number;
  readonly #gathered = new BoundedCache<string, Earthworks | undefined>(CACHED_GATHERINGS);

  /** `land` is the ground without places, on a workspace of its own. */
  constructor(rules: readonly PlannedRule[], land: Terrain) {
    this.settlement = new Settlement(rules, land);
    // A road keeps above the water, which may stand higher than all ground.
    this.ceiling = Math.max(land.ceiling, land.waters.seaLevel) + 3;
    this.#rules = rules;
    this.#under = land.earthworks;
    this.#cellSize = land.cellSize;
  }

  apply(workspace: Workspace, heights: Plane, waters: Waters): void {
    this.#under?.apply(workspace, heights, waters);
    this.#over(workspace)?.apply(workspace, heights, waters);
  }

  pour(workspace: Workspace, heights: Plane, planes: WaterPlanes): void {
    this.#under?.pour(workspace, heights, planes);
    const works = this.#over(workspace);
    if (works && hasRiver(planes, workspace.count)) works.pour(workspace, heights, planes);
  }

  paint(workspace: Workspace, paints: readonly [Paint, Paint]): void {
    this.#under?.paint(workspace, paints);
    this.#over(workspace)?.paint(workspace, paints);
  }

  measure(workspace: Workspace, measure: WorksMeasure, range: number, into: Plane): void {
    if (measure.by !== "place") this.#under?.measure(workspace, measure, range, into);
    if (measure.by !== "site")
      this.#over(workspace, range, measure.by)?.measure(workspace, measure, range, into);
  }

  clearingIn(area: Area): Clearing | undefined {
    const own = this.#gather((visit) => eachSquareIn(area, visit), 0, 0)?.clearingIn(area);
    const under = this.#under?.clearingIn(area);
    return own && under ? (...plant) => under(...plant) || own(...plant) : (own ?? under);
  }

  /** What a picture leaves out adds nothing: it is no deeper than a texel is wide, and that already counts as an error. */
  hiddenDetail(area: Area, spacing: number): number {
    const isCoarse = spacing >= ROADLESS_COARSENESS;
    const own = isCoarse ? undefined : this.#gather((visit) => eachSquareIn(area, visit), 0, spacing);
    return Math.max(own?.hiddenDetail(area, spacing) ?? 0, this.#under?.hiddenDetail(area, spacing) ?? 0);
  }

  leftOut(coarseness: number): number {
    if (coarseness < DRAFT_COARSENESS) return 0;
    return Math.max(DEEPEST_CUT, ...this.#rules.map(({ maxSlope, radius }) => 2 * maxSlope * radius));
  }

  plotsIn(area: Area, name: string): Plot[] {
    return this.settlement.plotsIn(
      area,
      this.#rules.findIndex((rule) => rule.name === name),
    );
  }

  plotAt(x: number, z: number): Plot | undefined {
    const [column, row] = [Math.floor(x / SQUARE_SIZE) + 0, Math.floor(z / SQUARE_SIZE) + 0];
    return this.#rules
      .flatMap((_, rule) => this.settlement.plotsAt(column, row, rule))
      .find((plot) => gapBetween(plot, { x, z }) <= plot.rule.radius);
  }

  /** A chunk asks about the same few squares for each of its bands, planes and stencils. */
  #over(workspace: Workspace, range = 0, only?: "road" | "place"): Earthworks | undefined {
    const { coarseness } = workspace;
    if (!this.#showsAny(coarseness)) return undefined;
    const squares: number[] = [];
    eachSquareUnder(workspace, range, (x, z) => squares.push(x, z));
    const key = `${range} ${coarseness} ${only} ${squares.join()}`;
    if (this.#gathered.has(key)) return this.#gathered.get(key);
    const eachSquare = (visit: SquareVisitor): void => {
      for (let at = 0; at < squares.length; at += 2) visit(squares[at], squares[at + 1]);
    };
    const works = this.#gather(eachSquare, range, coarseness, only);
    this.#gathered.set(key, works);
    return works;
  }

  #showsAny(coarseness: number): boolean {
    return this.#rules.some((rule) => isShown(rule, coarseness));
  }

  /** The works that may reach into some squares. Any that come with them change no sample, and all come in one order. */
  #gather(
    eachSquare: (visit: SquareVisitor) => void,
    range: number,
    coarseness: number,
    only?: "road" | "place",
  ): Earthworks | undefined {
    const { settlement } = this;
    const rules = [...this.#rules.keys()].filter(
      (rule) => only !== "road" && isShown(this.#rules[rule], coarseness),
    );
    const hasRoads = only !== "place" && coarseness < ROADLESS_COARSENESS;
    const plots = new Map<string, Plot>();
    const lanes = new Map<string, { link: Link; area: Area }>();
    eachSquare((x, z) => {
      for (const rule of rules) for (const plot of settlement.plotsAt(x, z, rule)) plots.set(plot.id, plot);
      for (const link of hasRoads ? settlement.linksAt(x, z) : []) {
        const area = squareOf(x, z, SQUARE_SIZE);
        lanes.set(link.id, { link, area: joinAreas(area, lanes.get(link.id)?.area ?? area) });
      }
    });
    const stretches = [...lanes.values()]
      .sort((a, b) => compareLinks(a.link, b.link))
      .flatMap(({ link, area }) => settlement.stretchesOf(link)?.near(area, range + SURROUNDINGS) ?? []);
    if (plots.size + stretches.length === 0) return undefined;
    const pads = [...plots.values()].sort(comparePlots).map((plot) => padOf(plot, this.#cellSize));
    return new Earthworks(new Plots(pads), new Plots(stretches));
  }
}

/** Of a terrain that has places. */
export function settlementOf({ earthworks }: Terrain): Settlement {
  return (earthworks as PlaceWorks).settlement;
}
