/** The sites of regions or of subregions: one in each square cell. That of the cell around the origin lies on it. */
import { PATCH_NODES } from "../../kernels/types.js";
import type { Workspace } from "../../kernels/workspace.js";
import { distanceToSpan, type Area } from "../../base/geometry.js";
import { hashToUnit, mixHash } from "../../base/hash.js";
import { smoothStep } from "../../base/portable.js";
import { WindowCache } from "../../base/window-cache.js";

/** A site lies within this share of its cell's side, around the middle. */
const JITTER = 0.7;
/** In cells: how far a massif or a basin reaches. */
const SUPPORT_REACH = 0.8;
/** Along each side. */
const CACHED_CELLS = 64;
/** The sites of the cells up to this many away from a place's own hold all that reach it. */
const AROUND = 2;

export interface Traits {
  /** An index into the layer's `kinds`. */
  readonly kind: number;
  readonly height: number;
  readonly support: number;
}

interface Site extends Traits {
  /** Its cell, and its place in metres. */
  readonly x: number;
  readonly z: number;
  readonly atX: number;
  readonly atZ: number;
}

/** The nodes of a patch, wherever a warp has moved them. */
export interface Cluster {
  readonly xs: Float64Array;
  readonly zs: Float64Array;
  readonly bounds: Area;
}

function squareOf(dx: number, dz: number): number {
  return dx * dx + dz * dz;
}

/** The square of how far a place lies outside an area. */
function squareGap(x: number, z: number, { minX, minZ, maxX, maxZ }: Area): number {
  return squareOf(distanceToSpan(x, minX, maxX), distanceToSpan(z, minZ, maxZ));
}

export class SiteLattice {
  readonly size: number;
  readonly #key: number;
  readonly #describe: (atX: number, atZ: number, hash: number) => Traits;
  readonly #sites = new WindowCache<Site>(CACHED_CELLS);
  /** Scratch: the sites that may reach a cluster. */
  readonly #listed: Site[] = [];

  constructor(size: number, key: number, describe: (atX: number, atZ: number, hash: number) => Traits) {
    this.size = size;
    this.#key = key;
    this.#describe = describe;
  }

  nearest(x: number, z: number): Traits {
    const [column, row] = [this.#cellOf(x), this.#cellOf(z)];
    let nearest = this.#siteOf(column, row);
    for (let cellZ = row - AROUND; cellZ <= row + AROUND; cellZ++) {
      for (let cellX = column - AROUND; cellX <= column + AROUND; cellX++) {
        const site = this.#siteOf(cellX, cellZ);
        if (squareOf(site.atX - x, site.atZ - z) < squareOf(nearest.atX - x, nearest.atZ - z)) nearest = site;
      }
    }
    return nearest;
  }

  /**
   * Takes the mean over the sites that are less than `border` cells further away than the nearest. `means` gets a patch of their
   * heights, and after it one of each kind's shares.
   */
  blend(
    { xs, zs, bounds }: Cluster,
    border: number,
    means: Float64Array,
    { kernels, sitePatch }: Workspace,
  ): void {
    const width = border * this.size;
    const around = this.#listAround(bounds, AROUND);
    const count = this.#keepWithin(bounds, this.#boundOnNearest(bounds, around) + width, around);
    const { sites } = sitePatch;
    for (let index = 0; index < count; index++) {
      const { atX, atZ, height, kind } = this.#listed[index];
      sites[4 * index] = atX;
      sites[4 * index + 1] = atZ;
      sites[4 * index + 2] = height;
      sites[4 * index + 3] = kind;
    }
    sitePatch.xs.set(xs);
    sitePatch.zs.set(zs);
    kernels.blendSites(sitePatch, { count, channels: means.length / PATCH_NODES, width });
    means.set(sitePatch.means.subarray(0, means.length));
  }

  /** Adds the massifs and basins over each place. */
  addSupport({ xs, zs, bounds }: Cluster, heights: Float64Array): void {
    const reach = SUPPORT_REACH * this.size;
    const perMetre = 1 / reach;
    const count = this.#keepWithin(bounds, reach, this.#listAround(bounds, 1));
    for (let index = 0; index < count; index++) {
      const { atX, atZ, support } = this.#listed[index];
      for (let at = 0; at < PATCH_NODES; at++) {
        const square = squareOf(atX - xs[at], atZ - zs[at]);
        if (square < reach * reach) heights[at] += support * smoothStep(1 - Math.sqrt(square) * perMetre);
      }
    }
  }

  /** No place in the area is further than this from its nearest site. */
  #boundOnNearest({ minX, minZ, maxX, maxZ }: Area, count: number): number {
    let least = Infinity;
    for (let index = 0; index < count; index++) {
      const { atX, atZ } = this.#listed[index];
      const toFarCorner = squareOf(Math.max(atX - minX, maxX - atX), Math.max(atZ - minZ, maxZ - atZ));
      if (toFarCorner < least) least = toFarCorner;
    }
    return Math.sqrt(least);
  }

  #listAround({ minX, minZ, maxX, maxZ }: Area, margin: number): number {
    const left = this.#cellOf(minX) - margin;
    const right = this.#cellOf(maxX) + margin;
    const bottom = this.#cellOf(maxZ) + margin;
    let count = 0;
    for (let z = this.#cellOf(minZ) - margin; z <= bottom; z++) {
      for (let x = left; x <= right; x++) this.#listed[count++] = this.#siteOf(x, z);
    }
    return count;
  }

  #keepWithin(bounds: Area, reach: number, count: number): number {
    let kept = 0;
    for (let index = 0; index < count; index++) {
      const site = this.#listed[index];
      if (squareGap(site.atX, site.atZ, bounds) < reach * reach) this.#listed[kept++] = site;
    }
    return kept;
  }

  #cellOf(place: number): number {
    return Math.floor(place / this.size + 0.5) | 0;
  }

  #siteOf(x: number, z: number): Site {
    return this.#sites.get(x, z) ?? this.#addSite(x, z);
  }

  #addSite(x: number, z: number): Site {
    const hash = mixHash(mixHash(this.#key, x), z);
    const jitter = x === 0 && z === 0 ? 0 : JITTER;
    const atX = (x + jitter * (hashToUnit(mixHash(hash, 0)) - 0.5)) * this.size;
    const atZ = (z + jitter * (hashToUnit(mixHash(hash, 1)) - 0.5)) * this.size;
    const { kind, height, support } = this.#describe(atX, atZ, mixHash(hash, 2));
    return this.#sites.add({ x, z, atX, atZ, kind, height, support });
  }
}
