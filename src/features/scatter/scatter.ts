import type { Ground } from "../../ground/ground.js";
import { clamp, squareOf, type Area } from "../../base/geometry.js";
import { GridCache } from "../../base/grid-cache.js";
import { mixHash } from "../../base/hash.js";
import { findHook } from "../../terrain/feature.js";
import type { Terrain } from "../../terrain/terrain.js";
import { Graph, type NodeListener } from "./graph.js";
import { SAMPLER_CELL } from "./nodes/samplers.js";
import type { ScatterPlan } from "./plan.js";
import { keyOf, Points, type Query } from "./points.js";
import { rootOn } from "./roots.js";
import { keepDry, SURVEYED, withHeights } from "./survey.js";

/** Of each layer: about 8 MB. */
const CACHED_POINTS = 50_000;
const CHECKS_PER_STEP = 256;

const NO_PLAN: ScatterPlan = { nodes: [], origins: [], layers: [], assets: [], texts: [] };

interface Tile {
  readonly x: number;
  readonly z: number;
  readonly plants: Points;
}

/** What an id says. */
export interface PlantName {
  readonly layer: number;
  readonly origin: number;
  readonly cellX: number;
  readonly cellZ: number;
  readonly ordinal: number;
}

const scattersByTerrain = /* @__PURE__ */ new WeakMap<Terrain, Scatter>();

/** The plants of a terrain as it was generated. Edits come after this, so they never add or move one. */
export class Scatter {
  readonly graph: Graph;
  readonly plan: ScatterPlan;
  readonly terrain: Terrain;
  readonly #tiles: GridCache<Tile>[];
  /** For each layer and origin, what its ids start with. */
  readonly #prefixes: string[][];
  readonly #owners = new Map<string, { layer: number; origin: number }>();
  #unedited: Ground | undefined;

  private constructor(plan: ScatterPlan, terrain: Terrain) {
    this.plan = plan;
    this.terrain = terrain;
    this.graph = new Graph(plan, terrain);
    this.#tiles = plan.layers.map(({ output }) => {
      const perTile = plan.nodes[output].density * SAMPLER_CELL * SAMPLER_CELL;
      return new GridCache(clamp(Math.floor(CACHED_POINTS / perTile), 4, 512));
    });
    this.#prefixes = plan.layers.map(({ origins }, layer) => {
      const prefixes: string[] = [];
      for (const origin of origins)
        this.#owners.set((prefixes[origin] = this.prefixOf(layer, origin)), { layer, origin });
      return prefixes;
    });
  }

  static of(terrain: Terrain): Scatter {
    const scatter = scattersByTerrain.get(terrain) ?? new Scatter(terrain.recipe.plan ?? NO_PLAN, terrain);
    scattersByTerrain.set(terrain, scatter);
    return scatter;
  }

  /** The generated ground with its caves and rocks. A world without those may have none, and is plain all over. */
  get unedited(): Ground | undefined {
    const { terrain } = this;
    return (this.#unedited ??= findHook(
      terrain.recipe.features,
      ({ uneditedGround }) => uneditedGround,
    )?.(terrain));
  }

  /** Each has a `height` and an `asset`. One that does not stand on the height surface has a `lift` of NaN. */
  *plantsIn(layer: number, query: Query, onNode?: NodeListener): Generator<undefined, Points> {
    const { output, assets } = this.plan.layers[layer];
    const made = yield* this.graph.run(output, query, onNode);
    const asset = made.read("asset").slice();
    for (let at = 0; at < asset.length; at++) if (Number.isNaN(asset[at])) asset[at] = assets[0];
    const points = made.with({ asset });
    const { y } = points.columns;
    if (!y) return yield* this.#ground(points, query.area, layer);

    const grounded = yield* this.#ground(
      points.filter((at) => Number.isNaN(y[at])),
      query.area,
      layer,
    );
    const height = points.read("lift").map((lift, at) => y[at] + lift);
    const aloft = points.with({ height, lift: points.map(() => NaN) }).filter((at) => !Number.isNaN(y[at]));
    return Points.concat(
      [grounded, aloft],
      SURVEYED.filter((name) => name !== "height"),
    );
  }

  /** Leaves out those that the definition's water, roads, sites, caves and rocks leave no ground for. */
  *#ground(input: Points, area: Area, layer: number): Generator<undefined, Points> {
    const placed = yield* withHeights(this.terrain, input);
    const dry = this.plan.layers[layer].underwater ? placed : yield* keepDry(this.terrain, placed);
    const points = yield* this.#keepOffWorks(dry, area, layer);
    const ground = this.unedited;
    if (!ground || ground.isPlainIn(area)) return points;

    const { x, z } = points.columns;
    const [height, asset] = [points.read("height").slice(), points.read("asset")];
    for (let at = 0; at < points.count; at++) {
      const isPlain = ground.isPlainIn({ minX: x[at], minZ: z[at], maxX: x[at], maxZ: z[at] });
      if (!isPlain) height[at] = rootOn(ground, x[at], z[at], this.plan.assets[asset[at]]);
      if (!isPlain || at % CHECKS_PER_STEP === 0) yield;
    }
    return points.with({ height }).filter((at) => !Number.isNaN(height[at]));
  }

  *#keepOffWorks(points: Points, area: Area, layer: number): Generator<undefined, Points> {
    const isInTheWay = this.terrain.earthworks?.clearingIn(area);
    if (!isInTheWay) return points;
    const { onSites } = this.plan.layers[layer];
    const { x, z } = points.columns;
    const [height, asset] = [points.read("height"), points.read("asset")];
    const kept = new Uint8Array(points.count);
    for (let at = 0; at < points.count; at++) {
      const { kind, isPlant } = this.plan.assets[asset[at]];
      kept[at] = isInTheWay(x[at], height[at], z[at], kind === "cover", onSites ?? !isPlant) ? 0 : 1;
      if (at % CHECKS_PER_STEP === 0) yield;
    }
    return points.filter((at) => kept[at] === 1);
  }

  /** `plantsIn` for a square of `SAMPLER_CELL`, and cached. */
  *plantsOfTile(layer: number, x: number, z: number): Generator<undefined, Points> {
    const cached = this.#tiles[layer].get(x, z);
    if (cached) return cached.plants;
    const plants = yield* this.plantsIn(layer, {
      area: squareOf(x, z, SAMPLER_CELL),
      minRank: 0,
      maxRank: 1,
    });
    return this.#tiles[layer].add({ x, z, plants }).plants;
  }

  /** What the ids of an origin's points start with, in a layer. */
  prefixOf(layer: number, origin: number): string {
    const { name } = this.plan.layers[layer];
    const steps = this.plan.origins[origin].name.split("+");
    const short = steps.map((step) =>
      step.startsWith(`${name}/`) ? step.slice(name.length + 1) : `/${step}`,
    );
    return `${name}:${short.join("+")}`;
  }

  idOf(layer: number, { columns: { origin, cellX, cellZ, ordinal } }: Points, at: number): string {
    return `${this.#prefixes[layer][origin[at]]}:${cellX[at]}:${cellZ[at]}:${ordinal[at]}`;
  }

  /** Undefined for a text that no layer could have made. */
  parseId(id: string): PlantName | undefined {
    const [, prefix, ...numbers] = /^(.*):(-?\d{1,12}):(-?\d{1,12}):(\d{1,16})$/s.exec(id) ?? [];
    const owner = this.#owners.get(prefix);
    const [cellX, cellZ, ordinal] = numbers.map(Number);
    return owner && { ...owner, cellX, cellZ, ordinal };
  }

  /** A hash of an id, which a point's `key` also gives. */
  static fingerprint(layer: number, key: number): number {
    return mixHash(layer, key);
  }

  fingerprintOf({ layer, origin, cellX, cellZ, ordinal }: PlantName): number {
    return Scatter.fingerprint(layer, keyOf(this.graph.originKeys[origin], cellX, cellZ, ordinal));
  }
}

/** The squares of that size that share some of an area. */
export function* squaresUnder(
  { minX, minZ, maxX, maxZ }: Area,
  size: number,
): Generator<[x: number, z: number]> {
  for (let z = Math.floor(minZ / size); z * size < maxZ; z++) {
    for (let x = Math.floor(minX / size); x * size < maxX; x++) yield [x + 0, z + 0];
  }
}
