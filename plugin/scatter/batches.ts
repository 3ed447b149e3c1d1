/** The meshes of cover and far cells, which are pooled. Each draws the ranks that can be seen from where the eyes are. */
import { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import { distanceToArea, lengthOf, type Area } from "../../src/base/geometry.js";
import { INSTANCE_FLOATS, type FoliageCell } from "../../src/features/scatter/foliage/foliage-cell.js";
import type { ChunkTree } from "./chunk-tree.js";
import { EVERYWHERE, MAX_COVER_GROWTH, MAX_TREE_GROWTH, rankSeenFrom, swayOf } from "./fades.js";
import { FoliageMesh, type MeshTemplate } from "./foliage-mesh.js";
import {
  CELL_LAYOUT,
  impostorQuad,
  interleave,
  largestScaleAt,
  MATRIX_LAYOUT,
  writeMatrix,
} from "./geometry.js";
import type { ModelLoader } from "./model-loader.js";
import { joinParts, type Model } from "./model.js";
import type { FoliageView } from "./foliage-view.js";
import type { Passes } from "./passes.js";
import { takesPlugin } from "./plant-plugin.js";
import { runsOf } from "./runs.js";

/** This many spares of each kind ride out the ebb and flow of a flight. */
const MAX_SPARES = 32;
/** Cover is coarse in cells further off than this share of the distance at which it starts to thin. */
const COARSE_SHARE = 0.6;

/** Distances are rounded down to this many steps before thinning starts, so that most frames leave most meshes alone. */
const DISTANCE_STEPS = 16;

/** Meshes of one kind. */
interface Pool {
  readonly template: MeshTemplate;
  /** How far from its root a plant of scale 1 may reach, and how tall it is. */
  readonly reach: number;
  readonly height: number;
  /** Where the indices of the coarse level start, if it has one. */
  readonly coarseStart?: number;
  readonly spares: FoliageMesh[];
}

export interface Batch {
  readonly mesh: FoliageMesh;
  readonly pool: Pool;
  readonly area: Area;
  /** The height of its highest root. */
  readonly top: number;
  readonly count: number;
  /** What it was last thinned for. */
  rankLimit: number;
}

/** How many of a mesh's instances, which are sorted by it, have a rank below `limit`. */
function countBelow({ mesh, count }: Batch, limit: number): number {
  const { floats } = mesh.template.instances;
  let low = 0;
  for (let high = count; low < high;) {
    const middle = (low + high) >> 1;
    const rank = mesh.data[(middle + 1) * floats - 1];
    if (rank - Math.floor(rank) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class Batches {
  /** One mesh of each kind that is never shown, and keeps its shaders ready. */
  readonly samples: FoliageMesh[] = [];
  readonly #view: FoliageView;
  readonly #ground: ChunkTree;
  readonly #passes: Passes;
  /** By model: a pool for each of its materials. */
  readonly #cover: Pool[][] = [];
  readonly #pools: Pool[] = [];
  readonly #minimum = new Vector3();
  readonly #maximum = new Vector3();
  #far: Pool | undefined;

  constructor(view: FoliageView, ground: ChunkTree, passes: Passes) {
    this.#ground = ground;
    this.#view = view;
    this.#passes = passes;
  }

  get hasSurplus(): boolean {
    return this.#pools.some(({ spares }) => spares.length > MAX_SPARES);
  }

  addCover(index: number, model: Model): void {
    const { lods, asset, radius, height } = model;
    this.#cover[index] = lods[0].map((fine) => {
      const coarse = lods.length > 1 ? lods[lods.length - 1][0] : undefined;
      const vertices = interleave(coarse ? joinParts(fine, coarse) : fine, model, EVERYWHERE);
      return this.#addPool({
        template: {
          name: asset.name,
          tier: "cover",
          vertices,
          instances: MATRIX_LAYOUT,
          surface: fine,
          fades: takesPlugin(fine.material),
          view: this.#view,
          ground: this.#ground,
        },
        reach: radius * MAX_COVER_GROWTH + asset.bend * swayOf(height),
        height,
        coarseStart: coarse && fine.indices.length,
        spares: [],
      });
    });
  }

  addFar({ far, models }: ModelLoader): void {
    if (!far) return;
    const trees = models.flatMap((model) => (model?.asset.kind === "tree" ? [model] : []));
    this.#far = this.#addPool({
      template: {
        name: "impostors",
        tier: "far",
        vertices: impostorQuad(),
        instances: CELL_LAYOUT,
        surface: far,
        impostors: far.impostors,
        fades: true,
        view: this.#view,
        ground: this.#ground,
      },
      reach: Math.max(...trees.map(({ radius }) => radius)) * MAX_TREE_GROWTH * Math.SQRT2,
      height: Math.max(...trees.map(({ height }) => height)),
      spares: [],
    });
  }

  /** Adds the cell's meshes to `batches` one by one, filled but disabled. */
  *prepare(cell: FoliageCell, batches: Batch[]): Generator<void> {
    const { instances } = cell;
    if (cell.tier === "far") {
      if (this.#far && instances.length > 0) yield* this.#fill(this.#far, cell, instances, batches);
      return;
    }
    for (const { model, start, end } of runsOf(instances)) {
      for (const pool of this.#cover[model] ?? [])
        yield* this.#fill(pool, cell, instances.subarray(start, end), batches);
    }
  }

  /** Chooses how much of it is drawn. */
  thin(batch: Batch): void {
    const { eyes, ranges } = this.#view;
    const { mesh, pool, area, top } = batch;
    let distance = Infinity;
    for (const { x, y, z } of eyes) {
      // Forests are seen from the air, and grass is not.
      const above = pool === this.#far ? 0 : Math.max(y - top, 0);
      distance = Math.min(distance, lengthOf(distanceToArea(x, z, area), above, 0));
    }
    const thinning = pool === this.#far ? ranges.far : ranges.cover;
    const step = Math.max(thinning.full / DISTANCE_STEPS, 1e-3);
    if (distance < thinning.last) distance = Math.floor(distance / step) * step;
    const rankLimit = rankSeenFrom(distance, thinning);
    if (rankLimit === batch.rankLimit) return;
    batch.rankLimit = rankLimit;
    mesh.forcedInstanceCount = mesh.casterCount = countBelow(batch, rankLimit);
    mesh.nearest = distance;

    const subMesh = mesh.subMeshes?.at(0);
    if (!subMesh || pool.coarseStart === undefined) return;
    const isCoarse = distance > COARSE_SHARE * thinning.full;
    subMesh.indexStart = isCoarse ? pool.coarseStart : 0;
    subMesh.indexCount = isCoarse
      ? pool.template.vertices.indices.length - pool.coarseStart
      : pool.coarseStart;
  }

  giveBack({ mesh, pool }: Batch): void {
    mesh.setEnabled(false);
    pool.spares.push(mesh);
  }

  disposeSpare(): void {
    this.#pools
      .find(({ spares }) => spares.length > MAX_SPARES)
      ?.spares.shift()
      ?.dispose();
  }

  dispose(): void {
    for (const mesh of [...this.samples.splice(0), ...this.#pools.splice(0).flatMap(({ spares }) => spares)])
      mesh.dispose();
    this.#cover.length = 0;
    this.#far = undefined;
  }

  #addPool(pool: Pool): Pool {
    const sample = new FoliageMesh(pool.template);
    this.samples.push(sample);
    this.#passes.add(sample, true);
    this.#pools.push(pool);
    return pool;
  }

  /** The smallest spare with room, or else the largest. */
  #takeSpare({ spares, template }: Pool, count: number): FoliageMesh | undefined {
    spares.sort((a, b) => a.data.length - b.data.length);
    const [spare] = spares.splice(
      spares.findIndex(({ data }) => data.length >= count * template.instances.floats),
      1,
    );
    // A game that clears its scene disposes our meshes with its own.
    return spare?.isDisposed() ? undefined : spare;
  }

  *#fill(pool: Pool, cell: FoliageCell, instances: Float32Array, batches: Batch[]): Generator<void> {
    const { origin, size, minY, maxY } = cell;
    const count = instances.length / INSTANCE_FLOATS;
    const spare = this.#takeSpare(pool, count);
    const mesh = spare ?? new FoliageMesh(pool.template);
    const area = { minX: origin.x, minZ: origin.z, maxX: origin.x + size, maxZ: origin.z + size };
    batches.push({ mesh, pool, area, top: origin.y + maxY, count, rankLimit: NaN });
    if (!spare) {
      this.#passes.add(mesh, false);
      yield;
      this.#passes.prime(mesh);
      yield;
    }
    mesh.reserve(count);
    const largest = copyInstances(instances, mesh);
    yield;
    mesh.upload(count);
    mesh.name = `${cell.key} ${pool.template.name}`;
    mesh.tallest = pool.height * largest;
    const reach = pool.reach * Math.max(largest, 1);
    this.#minimum.set(-reach, minY - reach, -reach);
    mesh.place(origin, this.#minimum, this.#maximum.set(size + reach, maxY + reach, size + reach));
    yield;
  }
}

/** Returns the largest scale. */
function copyInstances(instances: Float32Array, { data, template }: FoliageMesh): number {
  const { floats } = template.instances;
  if (template.instances === CELL_LAYOUT) data.set(instances);
  let largest = 0;
  for (let from = 0, to = 0; from < instances.length; from += INSTANCE_FLOATS, to += floats) {
    largest = Math.max(largest, largestScaleAt(instances, from));
    if (floats !== INSTANCE_FLOATS) writeMatrix(instances, from, data, to);
  }
  return largest;
}
