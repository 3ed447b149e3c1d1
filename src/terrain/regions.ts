/** Regions and their subregions: the cells of two jittered lattices, which overlap at their borders and blend by weight. */
import * as v from "valibot";
import { choose, drawFrom, endsOf, rangeOf } from "../math/choice.js";
import { WorldError } from "../math/errors.js";
import { MAX_HEIGHT } from "../math/geometry.js";
import { WindowCache } from "../math/window-cache.js";
import { hashToUnit, mixHash, streamKey } from "../math/hash.js";
import { Noise3 } from "../math/noise3.js";
import { smoothStep } from "../math/portable.js";
import { fields, integerIn, listOf, name, numberIn } from "../math/schema.js";
import { CoarseField } from "./coarse-field.js";
import { reaches, type Stage } from "./stages.js";

const MAX_KINDS = 16;
const MAX_GROUPS = 16;
/** A site lies within this share of its cell's side, around the middle. */
const JITTER = 0.7;
/** In cells: the width of borders before they are blended. */
const NARROW = 0.1;
/** In regions: how far a massif or a basin reaches. */
const SUPPORT_REACH = 0.8;
/** It bounds the nodes under a far chunk. */
const LEAST_SUBREGION = 100;
const NODES_PER_SUBREGION = 10;
/** Along each side. */
const CACHED_SITES = 64;

const rise = () => numberIn(-MAX_HEIGHT, MAX_HEIGHT);

export const regionsSchema = fields({
  op: v.literal("regions"),
  /** The mean width of a region. */
  size: numberIn(LEAST_SUBREGION, 1e6),
  /** Across a region. */
  subregions: v.optional(integerIn(1, 8), 3),
  /** The share of a subregion's width over which it blends with the next. */
  border: v.optional(numberIn(NARROW, 0.9), 0.7),
  /** How far borders wander, as a share of a subregion's width. */
  warp: v.optional(numberIn(0, 1), 0.4),
  kinds: listOf(
    fields({
      name: name(),
      weight: v.optional(numberIn(0, 1e6), 1),
      height: v.optional(rangeOf(rise()), 0),
      /** Each subregion lies one of these above its region's height. */
      groups: v.optional(listOf(rise(), 1, MAX_GROUPS), [0]),
      /** The height of a massif on the region's middle, or below 0 the depth of a basin. */
      support: v.optional(rangeOf(rise()), 0),
    }),
    1,
    MAX_KINDS,
  ),
  /** The kind of the region that is centred on the origin. Default: by chance. */
  origin: v.optional(name()),
});

export type RegionsLayer = v.InferOutput<typeof regionsSchema>;

interface Site {
  /** Its cell, and its place in metres. */
  readonly x: number;
  readonly z: number;
  readonly atX: number;
  readonly atZ: number;
  readonly kind: RegionsLayer["kinds"][number];
  readonly height: number;
  readonly support: number;
}

/** One site in each square cell. That of the cell around the origin lies on it. */
class Lattice {
  readonly size: number;
  readonly #key: number;
  readonly #describe: (atX: number, atZ: number, hash: number) => Pick<Site, "kind" | "height" | "support">;
  readonly #sites = new WindowCache<Site>(CACHED_SITES);
  readonly #around: Site[] = [];
  readonly #distances = new Float64Array(25);

  constructor(
    size: number,
    key: number,
    describe: (atX: number, atZ: number, hash: number) => Pick<Site, "kind" | "height" | "support">,
  ) {
    this.size = size;
    this.#key = key;
    this.#describe = describe;
  }

  /** The 5 × 5 sites around a place, which hold all that reach it. They last until the next call. */
  around(x: number, z: number): readonly Site[] {
    const column = Math.round(x / this.size);
    const row = Math.round(z / this.size);
    const sites = this.#around;
    if (sites.at(12)?.x === column && sites[12].z === row) return sites;
    for (let at = 0; at < 25; at++)
      sites[at] = this.#siteOf(column - 2 + (at % 5), row - 2 + Math.floor(at / 5));
    return sites;
  }

  /** In cells. */
  distance({ atX, atZ }: Site, x: number, z: number): number {
    return Math.sqrt((atX - x) * (atX - x) + (atZ - z) * (atZ - z)) / this.size;
  }

  /** It leaves the distances of all that are around in `#distances`. */
  nearest(x: number, z: number): Site {
    const sites = this.around(x, z);
    const distances = this.#distances;
    let nearest = 0;
    for (let at = 0; at < sites.length; at++) {
      distances[at] = this.distance(sites[at], x, z);
      if (distances[at] < distances[nearest]) nearest = at;
    }
    return sites[nearest];
  }

  /** The mean over the sites that are less than `border` cells further away than the nearest. */
  blend(x: number, z: number, border: number, valueOf: (site: Site) => number): number {
    const least = this.distance(this.nearest(x, z), x, z);
    let sum = 0;
    let total = 0;
    for (let at = 0; at < this.#around.length; at++) {
      const weight = smoothStep(1 - (this.#distances[at] - least) / border);
      if (weight > 0) sum += weight * valueOf(this.#around[at]);
      total += weight;
    }
    return sum / total;
  }

  #siteOf(x: number, z: number): Site {
    const cached = this.#sites.get(x, z);
    if (cached) return cached;
    const hash = mixHash(mixHash(this.#key, x), z);
    const jitter = x === 0 && z === 0 ? 0 : JITTER;
    const [atX, atZ] = [x, z].map(
      (cell, axis) => (cell + jitter * (hashToUnit(mixHash(hash, axis)) - 0.5)) * this.size,
    );
    return this.#sites.add({ x, z, atX, atZ, ...this.#describe(atX, atZ, mixHash(hash, 2)) });
  }
}

const regionsByLayer = /* @__PURE__ */ new WeakMap<RegionsLayer, Regions>();

export class Regions {
  readonly #layer: RegionsLayer;
  readonly #regions: Lattice;
  readonly #subregions: Lattice;
  readonly #warps: readonly Noise3[];

  readonly #shares = new Map<string, CoarseField>();

  /** The layer and all masks of a world share one, and so share what it has worked out. */
  static of(layer: RegionsLayer, seed: number): Regions {
    const regions = regionsByLayer.get(layer) ?? new Regions(layer, seed);
    regionsByLayer.set(layer, regions);
    return regions;
  }

  private constructor(layer: RegionsLayer, seed: number) {
    const { size, kinds, origin } = layer;
    if (size < LEAST_SUBREGION * layer.subregions) {
      throw new WorldError(
        "invalid-definition",
        `terrain[0].size must be at least ${LEAST_SUBREGION} m for each of its ${layer.subregions} subregions, got ${size}.`,
      );
    }
    const keyOf = (stream: string): number => streamKey(seed, `regions/${stream}`);
    this.#layer = layer;
    this.#regions = new Lattice(size, keyOf("regions"), (x, z, hash) => {
      const kind = kinds.find(({ name }) => x === 0 && z === 0 && name === origin) ?? choose(kinds, hash);
      return {
        kind,
        height: drawFrom(kind.height, mixHash(hash, 0)),
        support: drawFrom(kind.support, mixHash(hash, 1)),
      };
    });
    this.#subregions = new Lattice(size / layer.subregions, keyOf("subregions"), (x, z, hash) => {
      const { kind, height } = this.#regions.nearest(x, z);
      return {
        kind,
        height: height + kind.groups[Math.floor(hashToUnit(hash) * kind.groups.length)],
        support: 0,
      };
    });
    const wavelength = this.#subregions.size;
    this.#warps = ["x", "z"].map(
      (axis) =>
        new Noise3({ wavelength, amplitude: layer.warp * wavelength, octaves: 2 }, keyOf(`warp/${axis}`)),
    );
  }

  /** Bounds on its heights at any stage. No place lies under more than nine massifs. */
  get span(): { low: number; high: number } {
    const ends = this.#layer.kinds.flatMap(({ height, groups }) =>
      endsOf(height).flatMap((end) => [0, ...groups].map((group) => end + group)),
    );
    const supports = this.#layer.kinds.flatMap(({ support }) => endsOf(support));
    return {
      low: Math.min(...ends) + 9 * Math.min(0, ...supports),
      high: Math.max(...ends) + 9 * Math.max(0, ...supports),
    };
  }

  heights(stopAfter: Stage | undefined): CoarseField {
    const heightOf = ({ height }: Site): number => height;
    if (!reaches(stopAfter, "groups"))
      return this.#field((x, z) => this.#regions.blend(x, z, NARROW / this.#layer.subregions, heightOf));
    const border = reaches(stopAfter, "borders") ? this.#layer.border : NARROW;
    const hasSupport = reaches(stopAfter, "support");
    return this.#field(
      (x, z) => this.#subregions.blend(x, z, border, heightOf) + (hasSupport ? this.#supportAt(x, z) : 0),
    );
  }

  /** How much of each place belongs to regions of those kinds, from 0 to 1. */
  shares(names: readonly string[]): CoarseField {
    const key = JSON.stringify([...names].sort());
    const isNamed = ({ kind }: Site): number => Number(names.includes(kind.name));
    const field =
      this.#shares.get(key) ??
      this.#field((x, z) => this.#subregions.blend(x, z, this.#layer.border, isNamed));
    this.#shares.set(key, field);
    return field;
  }

  #supportAt(x: number, z: number): number {
    let sum = 0;
    for (const site of this.#regions.around(x, z))
      sum += site.support * smoothStep(1 - this.#regions.distance(site, x, z) / SUPPORT_REACH);
    return sum;
  }

  /** Positions are warped, but not the origin, which stays in the middle of its region. */
  #field(valueAt: (x: number, z: number) => number): CoarseField {
    const [alongX, alongZ] = this.#warps;
    const [originX, originZ] = [alongX.at(0, 0, 0), alongZ.at(0, 0, 0)];
    return new CoarseField(this.#subregions.size / NODES_PER_SUBREGION, (x, z) =>
      valueAt(x + alongX.at(x, 0, z) - originX, z + alongZ.at(x, 0, z) - originZ),
    );
  }
}
