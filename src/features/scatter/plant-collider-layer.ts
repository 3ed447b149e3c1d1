import { squareOf } from "../../base/geometry.js";
import type { GroundChange } from "../../streaming/ground-changes.js";
import { PRIORITY } from "../../streaming/job-queue.js";
import { removePieces, type SceneSink } from "../../streaming/scene-sink.js";
import type { Steps, StreamTile } from "../../streaming/stream-layer.js";
import type { TileBuild } from "../../streaming/tile-build.js";
import { addPieces } from "../colliders/collider-layer.js";
import type { SolidLayer } from "../colliders/held-layer.js";
import { layOutPlants, PLANT_TILE_SIZE, tallestCollider, type PlantLayout } from "./plant-colliders.js";
import type { ScatterPlan } from "./plan.js";
import { squaresUnder } from "./scatter.js";

interface PlantTile extends StreamTile {
  readonly x: number;
  readonly z: number;
}

/** Trunks and boulders. What physics is about to touch is built on the spot, so the rest can wait for the picture. */
export class PlantColliderLayer implements SolidLayer<PlantTile, PlantLayout> {
  readonly size = PLANT_TILE_SIZE;
  readonly height: number;
  readonly overhang = 3;
  /** Each plant is a body. */
  readonly maxReach = 160;
  readonly #sink: SceneSink;

  constructor(plan: ScatterPlan, sink: SceneSink) {
    this.height = tallestCollider(plan);
    this.#sink = sink;
  }

  tilesIn(x: number, z: number, nearness: number): PlantTile[] {
    return [{ key: `${x}/${z}`, x, z, area: squareOf(x, z, this.size), priority: PRIORITY.rest + nearness }];
  }

  spoiledBy({ area }: GroundChange): string[] {
    return Array.from(squaresUnder(area, this.size), ([x, z]) => `${x}/${z}`);
  }

  build(tile: PlantTile, build: TileBuild<PlantLayout>): Steps<PlantLayout> {
    return addPieces(layOutPlants(build.ground, tile, build.shown), build, (keys) => keys);
  }

  commit(): void {
    // The build's transaction has it all.
  }

  free(_tile: PlantTile, keys: PlantLayout): void {
    removePieces(this.#sink, keys);
  }
}
