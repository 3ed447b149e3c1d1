/** Reads the land under places and their roads. Any sample of the ground may ask for that, in the middle of its own work. */
import { finish } from "../../base/steps.js";
import type { Vec2 } from "../../base/polygon.js";
import { MAX_AXIS } from "../../kernels/types.js";
import { biomeNamesOf, climatePlanes } from "../../terrain/climate.js";
import type { ResolvedMask } from "../../terrain/mask-schema.js";
import { maskWriterOf } from "../../terrain/sources.js";
import { Terrain } from "../../terrain/terrain.js";
import { waterPlanes } from "../../terrain/water/planes.js";
import { groundPlanes } from "../roads/earthworks.js";
import { surveyLand, type Land } from "../roads/land.js";

/** The measures that need no height. */
const OF_THE_MAP = ["distance", "noise", "polygon", "image", "region", "moisture", "road", "site"];

export class Survey {
  /** The ground without places. It has a workspace of its own. */
  readonly land: Terrain;
  /** The same without its lakes and rivers, which are most of what far ground costs. */
  readonly #rough: Terrain;
  #kept: Float32Array | undefined;
  #isBusy = false;

  constructor(land: Terrain) {
    this.land = land;
    const layers = land.layers.filter((layer) => !layer.pour);
    this.#rough = new Terrain({ ...land.recipe, works: undefined }, land.workspace, layers);
  }

  /** All reading must be done in here. It puts back what that overwrites in the planes that all workspaces share. */
  apart<Result>(work: () => Result): Result {
    if (this.#isBusy) return work();
    const { temperature, moisture, biomes } = climatePlanes();
    const water: Float32Array[] = Object.values({ ...waterPlanes() });
    const planes = [
      temperature,
      moisture,
      ...biomes.slice(0, biomeNamesOf(this.land.recipe).length),
      ...water,
      ...groundPlanes(),
    ];
    const kept = (this.#kept ??= new Float32Array(planes.length * MAX_AXIS));
    planes.forEach((plane, index) => kept.set(plane.subarray(0, MAX_AXIS), index * MAX_AXIS));
    this.#isBusy = true;
    try {
      return work();
    } finally {
      this.#isBusy = false;
      planes.forEach((plane, index) => plane.set(kept.subarray(index * MAX_AXIS, (index + 1) * MAX_AXIS)));
    }
  }

  at(points: readonly Vec2[]): Land {
    return finish(surveyLand(this.land, points.length, (at) => points[at]));
  }

  /** As if the sea were the only water. */
  roughlyAt(points: readonly Vec2[]): Land {
    return finish(surveyLand(this.#rough, points.length, (at) => points[at]));
  }

  /** From each point to the edge of the definition's own nearest road or site, up to `range`. */
  distancesTo(by: "road" | "site", points: readonly Vec2[], range: number): Float32Array {
    const { workspace, earthworks } = this.land;
    const distances = new Float32Array(points.length).fill(range);
    for (let first = 0; earthworks && first < points.length; first += MAX_AXIS) {
      const batch = points.slice(first, first + MAX_AXIS);
      this.#use(batch);
      workspace.fill(workspace.maskInput, range);
      earthworks.measure(workspace, { by }, range, workspace.maskInput);
      distances.set(workspace.maskInput.subarray(0, batch.length), first);
    }
    return distances;
  }

  /** Returns the function that weighs the masks at a few points. */
  compile(masks: readonly ResolvedMask[], stream: string): (points: readonly Vec2[]) => Float32Array {
    const { land } = this;
    const write = maskWriterOf(masks, land.recipe, stream);
    const measures = new Set(masks.map(({ by }) => by));
    const needsGround = masks.some(({ by }) => !OF_THE_MAP.includes(by));
    return (points) => {
      this.#use(points);
      if (needsGround) land.generateHeights();
      land.measure(measures);
      write(land.workspace, land.workspace.height);
      return land.workspace.mask.slice(0, points.length);
    };
  }

  #use(points: readonly Vec2[]): void {
    const { workspace } = this.land;
    points.forEach(({ x, z }, at) => {
      workspace.xs[at] = x;
      workspace.zs[at] = z;
    });
    workspace.usePoints(points.length);
  }
}
