/** What the SIMD kernels and their twins have in common. Both give the same bits. */
import type { MarchKernels } from "./lattice.js";

/** One value per sample of the current grid, row-major, in the memory of the kernels that made it. */
export type Plane = Float32Array;

/** Four bytes per sample, red lowest. */
export type TexelPlane = Uint32Array;

/** The most columns or rows, and the most samples, that one kernel call takes. */
export const MAX_AXIS = 256;
export const MAX_SAMPLES = 136 * 136;

/** Samples at every pair of an x and a z, in metres. `stride` columns are computed: a multiple of four. */
export interface Grid {
  readonly xs: Float64Array;
  readonly zs: Float64Array;
  readonly stride: number;
  readonly rows: number;
  /** There is one row, and each of its samples has a z of its own. A sample's result is the same as on a grid. */
  readonly isScattered: boolean;
}

/**
 * The samples that are worth working on, in groups of four along a row. Each row has `SELECTION_ROW` bytes: how many groups it
 * lists, and then their numbers. A kernel that is given one leaves all other samples as they are.
 */
export type Selection = Uint8Array;
export const SELECTION_ROW = 1 + MAX_AXIS / 4;

/** It wants the samples whose weight is not 0, and whose value is above `low` and below `high`. */
export interface SelectionRule {
  readonly weights: Plane;
  readonly values: Plane;
  readonly low: number;
  readonly high: number;
}

/** In the order of the numbers that the kernels know them by. */
export const NOISE_STYLES = ["plain", "ridged", "billow", "cellular"] as const;
export type NoiseStyle = (typeof NOISE_STYLES)[number];

/** Also in the order of their numbers. */
export const BLENDS = ["multiply", "add", "subtract", "min", "max"] as const;
export type Blend = (typeof BLENDS)[number];

export interface Octave {
  /** An index into `NOISE_STYLES`. */
  readonly style: number;
  readonly seedX: number;
  readonly seedZ: number;
  /** Noise cells per metre. */
  readonly frequency: number;
  /** In noise cells; keeps the octaves' lattices apart. */
  readonly shiftX: number;
  readonly shiftZ: number;
  readonly amplitude: number;
}

export interface NoisePlanes {
  readonly target: Plane;
  /** Ridged noise carries each octave's weight to the next one here. */
  readonly ridgeWeight: Plane;
  /** How far each sample is moved before the noise is read, in metres. */
  readonly warp: { readonly x: Plane; readonly z: Plane } | null;
  readonly selection?: Selection;
}

export interface GullyOctave extends Octave {
  /** In a noise cell. */
  readonly stripes: number;
  /** The square of the rise per metre at which gullies have half their depth. */
  readonly softSquare: number;
  /** How much of its flanks it adds to the rises. */
  readonly push: number;
}

export interface GullyPlanes {
  readonly target: Plane;
  /** Per metre. Each octave carries them on to the next. */
  readonly riseX: Plane;
  readonly riseZ: Plane;
  readonly selection?: Selection;
}

/** A smooth step from 0 at `from` to 1 at `from + 1 / perUnit`. */
export interface Ramp {
  readonly from: number;
  readonly perUnit: number;
}

/** Heights at each sample, and one stencil length further along x and along z. */
export interface SlopeStencil {
  readonly here: Plane;
  readonly east: Plane;
  readonly north: Plane;
  readonly length: number;
}

export interface WeightPlanes {
  /** How much of the uncovered share this material takes. */
  readonly cover: Plane;
  /** The share that no material has taken yet; lowered in place. */
  readonly uncovered: Plane;
}

/** For each column or each row: the first of its four nodes, and their weights. */
export interface SplineAxis {
  readonly starts: Int32Array;
  readonly weights: Float64Array;
}

/** In the kernels' memory. */
export interface Spline {
  /** Row-major. */
  readonly nodes: Float64Array;
  readonly across: SplineAxis;
  readonly down: SplineAxis;
}

/** The rows of the grid that a spline holds the nodes of. */
export interface SplineBand {
  /** Nodes in a row of them. */
  readonly width: number;
  readonly firstRow: number;
  readonly endRow: number;
}

/** The places that sites are blended over in one go. */
export const PATCH_NODES = 64;
export const MAX_SITE_KINDS = 16;
/** The strongest warp spreads a distant picture's patch over 10 × 10 cells, and the sites of two more on each side may reach it. */
export const MAX_SITES = 14 * 14;

/** In the kernels' memory. */
export interface SitePatch {
  readonly xs: Float64Array;
  readonly zs: Float64Array;
  /** Each has an x, a z, a height and a kind. */
  readonly sites: Float64Array;
  /** The mean height of each place, and after those the shares of one kind after another. */
  readonly means: Float64Array;
}

export interface SiteBlend {
  /** Of sites. */
  readonly count: number;
  /** One more than there are kinds. */
  readonly channels: number;
  /** A site counts where it is less than this much further away than the nearest. */
  readonly width: number;
}

/** As in the `terrace` layer. */
export interface Terraces {
  readonly step: number;
  readonly tread: number;
  readonly offset: number;
}

export interface Kernels extends MarchKernels {
  readonly simd: boolean;
  /** Zeroed memory that the kernels can reach. It is never freed. */
  allocate(bytes: number): { buffer: ArrayBufferLike; byteOffset: number };
  /** Lists the groups that have a sample which the rule wants, and returns how many there are. */
  selectSamples(grid: Grid, selection: Selection, rule: SelectionRule): number;
  /** Adds one octave of noise to `planes.target`. */
  addOctave(grid: Grid, octave: Octave, planes: NoisePlanes): void;
  /** Adds one octave of gullies to `planes.target`. */
  addGullies(grid: Grid, octave: GullyOctave, planes: GullyPlanes): void;
  /** Writes some rows of a grid that is not scattered. */
  drawSpline(grid: Grid, target: Plane, spline: Spline, band: SplineBand): void;
  /** Writes `patch.means`. */
  blendSites(patch: SitePatch, blend: SiteBlend): void;
  /** From the place (x, z) to each sample. */
  measureDistances(grid: Grid, target: Plane, x: number, z: number): void;
  /** Moves each height that share of the way to its terrace. */
  cutTerraces(grid: Grid, heights: Plane, weights: Plane, terraces: Terraces): void;
  /** `target += values * weights`. */
  addWeighted(grid: Grid, target: Plane, values: Plane, weights: Plane): void;
  /** `target = (target - values) * scale`. */
  subtractAndScale(grid: Grid, target: Plane, values: Plane, scale: number): void;
  /** `target *= ramp(values)`. */
  multiplyByRamp(grid: Grid, target: Plane, values: Plane, ramp: Ramp): void;
  /** Joins weights from 0 to 1 to those in `target`, which stay in that range. */
  blendWeights(grid: Grid, target: Plane, weights: Plane, blend: Blend): void;
  /** Rounds to the nearest 1/1024 m and clamps to the range of heights. */
  snapHeights(grid: Grid, heights: Plane): void;
  /** The angle from the horizontal, in radians. */
  measureSlopes(grid: Grid, target: Plane, stencil: SlopeStencil): void;
  /** Normals of all rows but the first and the last, as bytes; texel 0 belongs to column 1 of row 1. */
  packNormals(grid: Grid, target: TexelPlane, heights: Plane, spacing: number): void;
  /** Adds a material's weight to one byte of each texel. Rounding is carried over, so weights sum to 255. */
  packWeight(grid: Grid, target: TexelPlane, channel: number, planes: WeightPlanes): void;
}
