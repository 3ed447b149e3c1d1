import { squareOf } from "../../base/geometry.js";
import type { Ground } from "../../ground/ground.js";
import type { GroundChange } from "../../streaming/ground-changes.js";
import { PRIORITY } from "../../streaming/job-queue.js";
import type { LayerRunner } from "../../streaming/layer-runner.js";
import type { Layers } from "../../streaming/layers.js";
import { removePieces } from "../../streaming/scene-sink.js";
import type { StreamContext } from "../../streaming/stream-context.js";
import type { Steps, StreamTile } from "../../streaming/stream-layer.js";
import type { TileBuild } from "../../streaming/tile-build.js";
import { addPieces } from "../colliders/collider-layer.js";
import type { SolidLayer } from "../colliders/held-layer.js";
import {
  layOutPlants,
  PLANT_TILE_SIZE,
  tallestCollider,
  widestCollider,
  type PlantLayout,
} from "./plant-colliders.js";
import { Scatter, squaresUnder } from "./scatter.js";
import { additionsOf } from "./state/additions.js";
import { spoiledTiles } from "./state/changed.js";

/** Enough for boulders and leaning trunks. */
const LEAST_OVERHANG = 3;

interface PlantTile extends StreamTile {
  readonly x: number;
  readonly z: number;
}

/** Trunks and boulders. What physics is about to touch is built on the spot, so the rest can wait for the picture. */
export class PlantColliderLayer implements SolidLayer<PlantTile, PlantLayout> {
  readonly size = PLANT_TILE_SIZE;
  /** Each plant is a body. */
  readonly maxReach = 160;
  readonly #layers: Layers;
  readonly #tallest: number;
  readonly #widest: ReturnType<typeof widestCollider>;
  readonly #runner: LayerRunner<PlantTile, PlantLayout>;

  constructor({ terrain, layers, colliders }: StreamContext) {
    this.#layers = layers;
    this.#tallest = tallestCollider(Scatter.of(terrain).plan);
    this.#widest = widestCollider(Scatter.of(terrain).plan);
    this.#runner = colliders.add(this).runner;
  }

  get overhang(): number {
    const { generated, unscaled } = this.#widest;
    return Math.max(
      LEAST_OVERHANG,
      generated,
      unscaled * additionsOf(this.#layers.changes.ground()).largestScale,
    );
  }

  get height(): number {
    const { isAnyAloft, largestScale } = additionsOf(this.#layers.changes.ground());
    return isAnyAloft ? Infinity : this.#tallest * largestScale;
  }

  tilesIn(x: number, z: number, nearness: number): PlantTile[] {
    return [{ key: `${x}/${z}`, x, z, area: squareOf(x, z, this.size), priority: PRIORITY.rest + nearness }];
  }

  spoiledBy({ area }: GroundChange): string[] {
    return Array.from(squaresUnder(area, this.size), ([x, z]) => `${x}/${z}`);
  }

  spoiledBetween(before: Ground, after: Ground): string[] {
    return spoiledTiles(this.#runner, before, after, true);
  }

  build(tile: PlantTile, build: TileBuild<PlantLayout>): Steps<PlantLayout> {
    return addPieces(layOutPlants(build.ground, tile, build.shown), build, (layout) => layout.keys());
  }

  commit(): void {
    // The build's transaction has it all.
  }

  free(_tile: PlantTile, layout: PlantLayout): void {
    removePieces(this.#layers.sink, [...layout.keys()]);
  }
}
