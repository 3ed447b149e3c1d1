/**
 * Where a rule's places lie. Each square of its spacing throws a few darts, and a dart wins unless a better one that wins is too
 * near. A winner becomes a plot if a closer look finds its ground dry, even and free. All of that depends on the ground around it and on
 * nothing else, so any order of asking gives the same places.
 */
import {
  areaAround,
  clamp,
  HEIGHT_STEPS_PER_METRE,
  isInArea,
  lengthOf,
  type Area,
} from "../../base/geometry.js";
import { hashToUnit, mixHash, streamKey } from "../../base/hash.js";
import { gapBetween, type Vec2 } from "../../base/polygon.js";
import { cosine, sine } from "../../base/portable.js";
import { WindowCache } from "../../base/window-cache.js";
import { FREEBOARD } from "../roads/laid.js";
import { isBridged } from "../roads/land.js";
import { widestFalloff, type PlannedRule } from "./rules.js";
import type { Survey } from "./survey.js";

const DARTS = 6;
const REFUSED = -Infinity;
/** Along each side. */
const CACHED_CELLS = 64;
/** The steps from a dart to the four probes that measure its slope, in radii. */
const CROSS = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];
/** A dart that would stand has its ground probed once in so many square metres, within these limits. */
const AREA_PER_PROBE = 120;
const PROBES = [40, 1024] as const;
/** Metres between the probes on a rim. The narrowest river is wider, with its banks. */
const RIM_STEP = 4;
const GOLDEN_ANGLE = 2.399963229728653;
/** Metres of soft edge for each metre that the ground is moved. */
const FALLOFF_PER_METRE = 4.5;
const LEAST_FALLOFF = 10;
/** The ground is moved by at most this many times what `maxSlope` gives across the radius, and this many metres more. */
const [RELIEF_SHARE, RELIEF_METRES] = [1.25, 0.5];

export interface Plot extends Vec2 {
  readonly id: string;
  readonly rule: PlannedRule;
  /** Its rule's index, its square, and its dart there. Plots are ordered by these. */
  readonly address: readonly [rule: number, x: number, z: number, dart: number];
  readonly hash: number;
  readonly height: number;
  /** Of what stands on it, around the upright. */
  readonly yaw: number;
  readonly falloff: number;
  /** About the most that it moves the ground. */
  readonly depth: number;
}

/** A spot that may become a plot. The ground is dear to ask, so each part is undefined until something depends on it. */
export interface Dart extends Vec2 {
  readonly address: Plot["address"];
  readonly hash: number;
  /** All those of its square. */
  readonly throws: readonly Dart[];
  /** `REFUSED` if its middle will not do. */
  rank?: number;
  wins?: boolean;
  plot?: Plot | null;
}

interface Cell extends Vec2 {
  readonly darts: readonly Dart[];
}

export function comparePlots(
  { address: a }: Pick<Plot, "address">,
  { address: b }: Pick<Plot, "address">,
): number {
  return a[0] - b[0] || a[1] - b[1] || a[2] - b[2] || a[3] - b[3];
}

/** Evenly over a disc of radius 1, from its middle outward. After Vogel, "A better way to construct the sunflower head" (1979). */
function spiral(count: number): Vec2[] {
  return Array.from({ length: count }, (_, at) => {
    const reach = Math.sqrt(at / (count - 1));
    return { x: reach * cosine(at * GOLDEN_ANGLE), z: reach * sine(at * GOLDEN_ANGLE) };
  });
}

export class PlotFinder {
  readonly rule: PlannedRule;
  /** From a plot's middle to the end of the widest soft edge. */
  readonly reach: number;
  /** No two plots are closer. Large ones keep further apart than the rule asks, so that their soft edges have room. */
  readonly spacing: number;
  readonly #survey: Survey;
  /** Their places come first. */
  readonly #earlier: readonly PlotFinder[];
  readonly #key: number;
  readonly #weigh: ((points: readonly Vec2[]) => Float32Array) | undefined;
  readonly #probes: readonly Vec2[];
  readonly #cells = new WindowCache<Cell>(CACHED_CELLS);

  constructor(rule: PlannedRule, earlier: readonly PlotFinder[], survey: Survey) {
    this.rule = rule;
    this.reach = rule.radius + widestFalloff(rule);
    this.spacing = Math.max(rule.spacing, 2 * this.reach);
    this.#survey = survey;
    this.#earlier = earlier;
    this.#key = streamKey(survey.land.recipe.seed, `places/${rule.name}`);
    this.#weigh = rule.where && survey.compile(rule.where, `places/${rule.name}`);
    this.#probes = spiral(clamp(Math.ceil((Math.PI * this.reach * this.reach) / AREA_PER_PROBE), ...PROBES));
  }

  /** Those whose middle lies in an area, its greatest edges left out. */
  within(area: Area): Plot[] {
    return this.dartsIn(area).flatMap((dart) => this.plotOf(dart) ?? []);
  }

  /** Those whose middle is nearer to a point than `radius`. */
  around(center: Vec2, radius: number): Plot[] {
    return this.dartsAround(center, radius).flatMap((dart) => this.plotOf(dart) ?? []);
  }

  /** It reads no ground. */
  dartsAround(center: Vec2, radius: number): Dart[] {
    return this.dartsIn(areaAround(center.x, center.z, radius)).filter(
      (dart) => gapBetween(dart, center) < radius,
    );
  }

  dartsIn(area: Area): Dart[] {
    const { minX, minZ, maxX, maxZ } = area;
    const { spacing } = this.rule;
    const darts: Dart[] = [];
    // Rounding may put a dart just outside its square.
    for (let x = Math.floor((minX - 1) / spacing); x * spacing < maxX + 1; x++) {
      for (let z = Math.floor((minZ - 1) / spacing); z * spacing < maxZ + 1; z++) {
        for (const dart of (this.#cells.get(x, z) ?? this.#cells.add(this.#throw(x + 0, z + 0))).darts)
          if (isInArea(dart.x, dart.z, area)) darts.push(dart);
      }
    }
    return darts;
  }

  plotOf(dart: Dart): Plot | null {
    if (dart.plot !== undefined) return dart.plot;
    if (dart.wins === false || dart.rank === REFUSED) return null;
    return (dart.plot = this.#survey.apart(() =>
      this.#wins(dart) && !this.#isCrowded(dart) ? this.#lay(dart) : null,
    ));
  }

  #throw(x: number, z: number): Cell {
    const cellHash = mixHash(mixHash(this.#key, x), z);
    const darts: Dart[] = [];
    for (let index = 0; index < DARTS; index++) {
      const hash = mixHash(cellHash, index);
      const along = (first: number, axis: number): number =>
        Math.round((first + hashToUnit(mixHash(hash, axis))) * this.rule.spacing) + 0;
      const address = [this.#earlier.length, x, z, index] as const;
      darts.push({
        x: along(x, 0),
        z: along(z, 1),
        hash,
        address,
        throws: darts,
        rank: undefined,
        wins: undefined,
        plot: undefined,
      });
    }
    return { x, z, darts };
  }

  /** Flatter spots rank higher. The darts of a square are ranked together. */
  #rankOf(dart: Dart): number {
    if (dart.rank !== undefined) return dart.rank;
    const { radius, maxSlope } = this.rule;
    const { throws } = dart;
    const chances = this.#weigh?.(throws);
    const lucky = throws.filter(({ hash }, at) => !chances || hashToUnit(mixHash(hash, 2)) < chances[at]);
    const { heights, levels } = this.#survey.roughlyAt(
      lucky.flatMap(({ x, z }) => CROSS.map(([dx, dz]) => ({ x: x + dx * radius, z: z + dz * radius }))),
    );
    for (const other of throws) other.rank = REFUSED;
    lucky.forEach((other, index) => {
      const at = index * CROSS.length;
      const rise = lengthOf(heights[at] - heights[at + 1], 0, heights[at + 2] - heights[at + 3]);
      const steepness = rise / (2 * radius * maxSlope);
      const isWet = CROSS.some((_, probe) => levels[at + probe] + FREEBOARD > heights[at + probe]);
      if (!isWet && steepness <= 1) other.rank = hashToUnit(mixHash(other.hash, 3)) - steepness;
    });
    return this.#rankOf(dart);
  }

  /** Ranks rise along every chain of questions, so it ends. */
  #wins(dart: Dart): boolean {
    if (dart.wins !== undefined) return dart.wins;
    const rank = this.#rankOf(dart);
    const near = rank === REFUSED ? [] : this.dartsAround(dart, this.spacing);
    const isBetter = (other: Dart): boolean => (this.#rankOf(other) - rank || comparePlots(other, dart)) > 0;
    return (dart.wins =
      rank !== REFUSED &&
      !near.some((other) => other.wins && comparePlots(other, dart) !== 0) &&
      !near
        .filter(isBetter)
        .sort((a, b) => this.#rankOf(b) - this.#rankOf(a))
        .some((other) => this.#wins(other)));
  }

  #isCrowded(dart: Dart): boolean {
    return this.#earlier.some((finder) => finder.around(dart, finder.reach + this.reach).length > 0);
  }

  /** A brook could slip between the probes of a plot, but not through its rim. */
  #isCrossed({ x, z }: Vec2): boolean {
    const length = Math.ceil((2 * Math.PI * this.reach) / RIM_STEP);
    const rim = Array.from({ length }, (_, at) => {
      const angle = (2 * Math.PI * at) / length;
      return { x: x + this.reach * cosine(angle), z: z + this.reach * sine(angle) };
    });
    return this.#survey.at(rim).bridged.includes(1);
  }

  /** Null where the ground is wet, too rough, or taken by the definition's own roads and sites. */
  #lay({ x, z, hash, address }: Dart): Plot | null {
    const { rule, reach } = this;
    const isTaken = (by: "road" | "site"): boolean =>
      this.#survey.distancesTo(by, [{ x, z }], reach)[0] < reach;
    if (isTaken("road") || isTaken("site")) return null;
    const { heights, levels } = this.#survey.at(
      this.#probes.map((probe) => ({ x: x + probe.x * reach, z: z + probe.z * reach })),
    );
    const share = rule.radius / reach;
    const inside = heights.subarray(0, Math.max(Math.ceil(heights.length * share * share), 5));
    const mean = inside.reduce((sum, height) => sum + height) / inside.length;
    const height =
      Math.round((rule.level ? mean : heights[0]) * HEIGHT_STEPS_PER_METRE) / HEIGHT_STEPS_PER_METRE + 0;
    const depth = inside.reduce((most, ground) => Math.max(most, Math.abs(ground - height)), 0);
    const isWet = levels.some((level, at) => level > heights[at] || level + FREEBOARD > height);
    if (isWet || depth > RELIEF_SHARE * rule.maxSlope * Math.max(rule.radius, 8) + RELIEF_METRES) return null;
    if (isBridged(this.#survey.land.waters) && this.#isCrossed({ x, z })) return null;
    const yaw = 2 * Math.PI * hashToUnit(mixHash(hash, 4));
    const falloff = Math.min(Math.max(FALLOFF_PER_METRE * depth, LEAST_FALLOFF), widestFalloff(rule));
    return {
      id: [rule.name, ...address.slice(1)].join(":"),
      rule,
      address,
      hash,
      x,
      z,
      height,
      yaw,
      falloff,
      depth,
    };
  }
}
