/** Regions and their subregions: the cells of two jittered lattices, which overlap at their borders and blend by weight. */
import * as v from "valibot";
import { MAX_SITE_KINDS, PATCH_NODES, type Plane } from "../../kernels/types.js";
import type { Workspace } from "../../kernels/workspace.js";
import { choose, drawFrom, endsOf, rangeOf } from "../../base/choice.js";
import { WorldError } from "../../base/errors.js";
import { hashToUnit, mixHash, streamKey } from "../../base/hash.js";
import { elevation, fields, integerIn, listOf, name, numberIn } from "../../base/schema.js";
import { CoarseField, PATCH, type PatchWriter } from "./coarse-field.js";
import { DISTANT } from "../../terrain/distant.js";
import { SiteLattice, type Cluster } from "./site-lattice.js";
import { reaches, type TerrainStage } from "../../terrain/stages.js";
import type { Layer, LayerContext } from "../../terrain/layer.js";
import type { Measure } from "../../terrain/measure.js";
import { NoiseSlice } from "./noise-slice.js";
import type { Sources } from "../../terrain/sources.js";

const MAX_GROUPS = 16;
/** In cells: the width of borders before they are blended. */
const NARROW = 0.1;
/** It bounds the nodes under a far chunk. */
const LEAST_SUBREGION = 100;
const NODES_PER_SUBREGION = 10;
/** In a distant picture, nodes lie up to 2 to this power times as far apart. */
const MAX_THINNING = 3;

export const regionsSchema = fields({
  /** Plateaus, massifs and basins of several kinds, with broad slopes between them. It is the first layer. */
  op: v.literal("regions"),
  /** The mean width of a region: at least 100 m for each subregion across it. */
  size: numberIn(LEAST_SUBREGION, 1e6),
  /** How many lie across a region. */
  subregions: v.optional(integerIn(1, 8), 3),
  /** The share of a subregion's width over which it blends with the next. */
  border: v.optional(numberIn(NARROW, 0.9), 0.7),
  /** How far borders wander, as a share of a subregion's width. */
  warp: v.optional(numberIn(0, 1), 0.4),
  /** What a region may be. */
  kinds: listOf(
    fields({
      /** For `origin`, and for "region" masks. */
      name: name(),
      /** How often it is chosen. */
      weight: v.optional(numberIn(0, 1e6), 1),
      /** Of its plateau, drawn for each region. */
      height: v.optional(rangeOf(elevation()), 0),
      /** Each subregion lies one of these above its region's height. */
      groups: v.optional(listOf(elevation(), 1, MAX_GROUPS), [0]),
      /** The height of a massif on the region's middle, or below 0 the depth of a basin. */
      support: v.optional(rangeOf(elevation()), 0),
    }),
    1,
    MAX_SITE_KINDS,
  ),
  /** The kind of the region that is centred on the origin. Default: by chance. */
  origin: v.optional(name()),
});

export type RegionsLayer = v.InferOutput<typeof regionsSchema>;

/** Writes a value for each sample of the workspace's grid. */
export type FieldWriter = (workspace: Workspace, target: Plane) => void;

/** Gives the field for a `Workspace.coarseness`. */
type FieldAt = (coarseness: number) => CoarseField;

/** The channel of a field that holds heights. The share of each kind comes after it. */
const HEIGHTS = [0];

/** It moves all places but the origin, which stays in the middle of its region. */
class Warp {
  readonly #alongX: NoiseSlice;
  readonly #alongZ: NoiseSlice;
  readonly #originX = new Float64Array(1);
  readonly #originZ = new Float64Array(1);
  readonly #cluster = {
    xs: new Float64Array(PATCH_NODES),
    zs: new Float64Array(PATCH_NODES),
    bounds: { minX: 0, minZ: 0, maxX: 0, maxZ: 0 },
  };

  constructor(alongX: NoiseSlice, alongZ: NoiseSlice) {
    const zero = new Float64Array(1);
    this.#alongX = alongX;
    this.#alongZ = alongZ;
    alongX.addTo(this.#originX, zero, zero);
    alongZ.addTo(this.#originZ, zero, zero);
  }

  /** Of a patch's columns and rows. The result lasts until the next call. */
  apply(columns: Float64Array, rows: Float64Array): Cluster {
    const { xs, zs, bounds } = this.#cluster;
    this.#alongX.addTo(xs.fill(-this.#originX[0]), columns, rows);
    this.#alongZ.addTo(zs.fill(-this.#originZ[0]), columns, rows);
    bounds.minX = bounds.minZ = Infinity;
    bounds.maxX = bounds.maxZ = -Infinity;
    for (let row = 0, at = 0; row < PATCH; row++) {
      for (let column = 0; column < PATCH; column++, at++) {
        const x = (xs[at] += columns[column]);
        const z = (zs[at] += rows[row]);
        if (x < bounds.minX) bounds.minX = x;
        if (x > bounds.maxX) bounds.maxX = x;
        if (z < bounds.minZ) bounds.minZ = z;
        if (z > bounds.maxZ) bounds.maxZ = z;
      }
    }
    return this.#cluster;
  }
}

const regionsByLayer = /* @__PURE__ */ new WeakMap<RegionsLayer, Regions>();

export class Regions {
  readonly #layer: RegionsLayer;
  readonly #regions: SiteLattice;
  readonly #subregions: SiteLattice;
  readonly #warp: Warp;
  /** Of the last stage. */
  readonly #finished: FieldAt;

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
    this.#regions = new SiteLattice(size, keyOf("regions"), (x, z, hash) => {
      const kind = kinds.find(({ name }) => x === 0 && z === 0 && name === origin) ?? choose(kinds, hash);
      return {
        kind: kinds.indexOf(kind),
        height: drawFrom(kind.height, mixHash(hash, 0)),
        support: drawFrom(kind.support, mixHash(hash, 1)),
      };
    });
    this.#subregions = new SiteLattice(size / layer.subregions, keyOf("subregions"), (x, z, hash) => {
      const { kind, height } = this.#regions.nearest(x, z);
      const { groups } = kinds[kind];
      return { kind, height: height + groups[Math.floor(hashToUnit(hash) * groups.length)], support: 0 };
    });
    const wavelength = this.#subregions.size;
    const shape = { wavelength, amplitude: layer.warp * wavelength, octaves: 2 };
    this.#warp = new Warp(new NoiseSlice(shape, keyOf("warp/x")), new NoiseSlice(shape, keyOf("warp/z")));
    this.#finished = this.#createField(this.#subregions, layer.border, true);
  }

  /** Bounds on its heights at any stage. No place lies under more than nine massifs. */
  get span(): { low: number; high: number } {
    const ends = this.#plateaus;
    const supports = this.#layer.kinds.flatMap(({ support }) => endsOf(support));
    return {
      low: Math.min(...ends) + 9 * Math.min(0, ...supports),
      high: Math.max(...ends) + 9 * Math.max(0, ...supports),
    };
  }

  /** About how far the heights of a distant picture lie from the true ones. */
  errorAt(coarseness: number): number {
    const thinning = this.#thinningAt(coarseness);
    const blur = (1 << thinning) / NODES_PER_SUBREGION / this.#layer.border;
    const plateaus = this.#plateaus;
    return thinning && (Math.max(...plateaus) - Math.min(...plateaus)) * Math.min(blur, 1);
  }

  heights(stopAfter: TerrainStage | undefined): FieldWriter {
    const fieldAt = this.#fieldAfter(stopAfter);
    return (workspace, target) => fieldAt(workspace.coarseness).writeTo(workspace, target, HEIGHTS);
  }

  /** How much of each place belongs to regions of those kinds, from 0 to 1. */
  shares(names: readonly string[]): FieldWriter {
    const channels = this.#layer.kinds.flatMap(({ name }, kind) => (names.includes(name) ? [1 + kind] : []));
    return (workspace, target) => this.#finished(workspace.coarseness).writeTo(workspace, target, channels);
  }

  /** The least and the greatest height of each kind's groups. */
  get #plateaus(): number[] {
    return this.#layer.kinds.flatMap(({ height, groups }) =>
      endsOf(height).flatMap((end) => [0, ...groups].map((group) => end + group)),
    );
  }

  #fieldAfter(stage: TerrainStage | undefined): FieldAt {
    const { border, subregions } = this.#layer;
    if (!reaches(stage, "groups")) return this.#createField(this.#regions, NARROW / subregions, false);
    if (reaches(stage, "support")) return this.#finished;
    return this.#createField(this.#subregions, reaches(stage, "borders") ? border : NARROW, false);
  }

  /** How many times the nodes' spacing is doubled. */
  #thinningAt(coarseness: number): number {
    const spacing = this.#subregions.size / NODES_PER_SUBREGION;
    let thinning = 0;
    while (coarseness >= DISTANT && thinning < MAX_THINNING && spacing * (2 << thinning) <= 2 * coarseness)
      thinning++;
    return thinning;
  }

  #createField(lattice: SiteLattice, border: number, hasSupport: boolean): FieldAt {
    const channels = 1 + this.#layer.kinds.length;
    const writePatch: PatchWriter = (xs, zs, into, workspace) => {
      const cluster = this.#warp.apply(xs, zs);
      lattice.blend(cluster, border, into, workspace);
      if (hasSupport) this.#regions.addSupport(cluster, into);
    };
    const fields: (CoarseField | undefined)[] = [];
    return (coarseness) => {
      const thinning = this.#thinningAt(coarseness);
      const spacing = (this.#subregions.size / NODES_PER_SUBREGION) * (1 << thinning);
      return (fields[thinning] ??= new CoarseField(spacing, channels, writePatch));
    };
  }
}

/** The `regions` layer: the first four stages of a landscape. */
export function compileRegions(layer: RegionsLayer, { seed, stopAfter }: LayerContext): Layer {
  const regions = Regions.of(layer, seed);
  return {
    span: regions.span,
    apply: regions.heights(stopAfter),
    // It is smooth, so a chunk's own samples show its error, unless they are a distant picture.
    hiddenDetail: (_area, spacing) => regions.errorAt(spacing),
  };
}

export function measureRegions({ kinds }: { kinds: readonly string[] }, { regions, seed }: Sources): Measure {
  if (!regions) throw new WorldError("invalid-definition", 'A region mask needs a "regions" layer.');
  const shares = Regions.of(regions, seed).shares(kinds);
  return (workspace) => {
    shares(workspace, workspace.maskInput);
    return workspace.maskInput;
  };
}
