/** The sites of regions or of subregions: one in each square cell. That of the cell around the origin lies on it. */
import { hashToUnit, mixHash } from "../math/hash.js";
import { smoothStep } from "../math/portable.js";
import { WindowCache } from "../math/window-cache.js";

/** A site lies within this share of its cell's side, around the middle. */
const JITTER = 0.7;
/** In cells: how far a massif or a basin reaches. */
const SUPPORT_REACH = 0.8;
/** Along each side. */
const CACHED_CELLS = 64;
/** The 5 × 5 sites around a place hold all that reach it. */
const AROUND = 25;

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

interface Neighbourhood {
  readonly x: number;
  readonly z: number;
  readonly sites: readonly Site[];
  /** Those whose support may reach into the cell. */
  readonly supports: readonly Site[];
}

function squareDistance({ atX, atZ }: Site, x: number, z: number): number {
  return (atX - x) * (atX - x) + (atZ - z) * (atZ - z);
}

export class SiteLattice {
  readonly size: number;
  readonly #key: number;
  readonly #describe: (atX: number, atZ: number, hash: number) => Traits;
  readonly #sites = new WindowCache<Site>(CACHED_CELLS);
  readonly #neighbourhoods = new WindowCache<Neighbourhood>(CACHED_CELLS);
  readonly #squares = new Float64Array(AROUND);

  constructor(size: number, key: number, describe: (atX: number, atZ: number, hash: number) => Traits) {
    this.size = size;
    this.#key = key;
    this.#describe = describe;
  }

  nearest(x: number, z: number): Traits {
    return this.#around(x, z).sites.reduce((best, site) =>
      squareDistance(site, x, z) < squareDistance(best, x, z) ? site : best,
    );
  }

  /**
   * Takes the mean over the sites that are less than `border` cells further away than the nearest. `means` gets that of their
   * heights, and after it the share of each kind.
   */
  blend(x: number, z: number, border: number, means: Float64Array): void {
    const { sites } = this.#around(x, z);
    const { size } = this;
    const squares = this.#squares;
    let leastSquare = Infinity;
    for (let at = 0; at < sites.length; at++) {
      const square = (squares[at] = squareDistance(sites[at], x, z));
      if (square < leastSquare) leastSquare = square;
    }

    const least = Math.sqrt(leastSquare);
    const width = border * size;
    const mostSquare = (least + width) * (least + width);
    const perMetre = 1 / width;
    let total = 0;
    for (let at = 0; at < means.length; at++) means[at] = 0;
    for (let at = 0; at < sites.length; at++) {
      if (squares[at] >= mostSquare) continue;
      const weight = smoothStep(1 - (Math.sqrt(squares[at]) - least) * perMetre);
      means[0] += weight * sites[at].height;
      means[1 + sites[at].kind] += weight;
      total += weight;
    }
    for (let at = 0; at < means.length; at++) means[at] /= total;
  }

  /** The sum of the massifs and basins over a place. */
  supportAt(x: number, z: number): number {
    const { supports } = this.#around(x, z);
    const reach = SUPPORT_REACH * this.size;
    let sum = 0;
    for (let at = 0; at < supports.length; at++) {
      const square = squareDistance(supports[at], x, z);
      if (square < reach * reach) sum += supports[at].support * smoothStep(1 - Math.sqrt(square) / reach);
    }
    return sum;
  }

  #around(x: number, z: number): Neighbourhood {
    const column = Math.floor(x / this.size + 0.5) | 0;
    const row = Math.floor(z / this.size + 0.5) | 0;
    return this.#neighbourhoods.get(column, row) ?? this.#addNeighbourhood(column, row);
  }

  #addNeighbourhood(x: number, z: number): Neighbourhood {
    const sites: Site[] = [];
    for (let row = z - 2; row <= z + 2; row++) {
      for (let column = x - 2; column <= x + 2; column++)
        sites.push(this.#sites.get(column, row) ?? this.#addSite(column, row));
    }
    const supports = sites.filter(({ atX, atZ, support }) => {
      const away = Math.max(Math.abs(atX / this.size - x), Math.abs(atZ / this.size - z));
      return support !== 0 && away < 0.5 + SUPPORT_REACH;
    });
    return this.#neighbourhoods.add({ x, z, sites, supports });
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
