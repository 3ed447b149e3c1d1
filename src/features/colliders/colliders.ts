/** All that is solid around sources and bodies: the ground's tiles, and smaller ones for trunks and boulders. */
import { BRICK_SIDE } from "../../ground/brick.js";
import type { Ground } from "../../ground/ground.js";
import { clamp, growArea, scaleArea, type Area } from "../../base/geometry.js";
import {
  COLLIDER_CELLS,
  isPlainPlot,
  keysOf,
  layOutTile,
  TILE_STACKS,
  type TileLayout,
} from "./collider-tile.js";
import {
  layOutPlants,
  PLANT_TILE_SIZE,
  solidLayers,
  tallestCollider,
  type PlantLayout,
} from "../scatter/plant-colliders.js";
import { reachOf } from "../scatter/roots.js";
import { Scatter } from "../scatter/scatter.js";
import { ColliderTiles, type Tiler } from "./collider-layer.js";
import type { SolidFixtures } from "../../streaming/fixtures.js";
import type { Task } from "../../streaming/frame-budget.js";
import { paced } from "./paced-tiler.js";
import type { SceneSink } from "../../streaming/scene-sink.js";
import type { Sweep } from "./sweep.js";
import { TileHold } from "./tile-holds.js";

/** Each plant is a body, so they are solid no further than this from the middle of what a holder asks for. */
const MAX_PLANT_REACH = 160;
/** A plant may reach this far out of its tile. */
const OVERHANG = 3;

/** The tiles that one source or body keeps. Change it through `Colliders` alone. */
export class ColliderHold {
  readonly ground = new TileHold();
  readonly plants = new TileHold();
}

function groundTiler(cellSize: number): Tiler<TileLayout> {
  return {
    size: COLLIDER_CELLS * cellSize,
    partsPerSide: TILE_STACKS,
    // A stack's first columns are also the last corners of the plots before it.
    reachOf: ({ x, z }) =>
      scaleArea(growArea({ minX: x, minZ: z, maxX: x, maxZ: z }, 0.5), BRICK_SIDE * cellSize),
    isQuick: isPlainPlot,
    layOut: layOutTile,
    keysOf,
  };
}

const PLANT_TILER: Tiler<PlantLayout> = {
  size: PLANT_TILE_SIZE,
  partsPerSide: 1,
  reachOf,
  isQuick: () => false,
  layOut: layOutPlants,
  keysOf: (keys) => [...keys],
};

function plantsAround(area: Area): Area {
  const [x, z] = [(area.minX + area.maxX) / 2, (area.minZ + area.maxZ) / 2];
  const near = (edge: number, middle: number): number =>
    clamp(edge, middle - MAX_PLANT_REACH, middle + MAX_PLANT_REACH);
  const { minX, minZ, maxX, maxZ } = growArea(area, OVERHANG);
  return { minX: near(minX, x), minZ: near(minZ, z), maxX: near(maxX, x), maxZ: near(maxZ, z) };
}

export class Colliders {
  readonly ground: ColliderTiles<TileLayout>;
  /** No trunk or boulder rises further above the ground. */
  readonly plantHeight: number;
  /** Undefined until the stream has a structure. */
  fixtures: SolidFixtures | undefined;
  /** Undefined in a world without solid plants. */
  readonly #plants: ColliderTiles<PlantLayout> | undefined;

  constructor(ground: () => Ground, sink: SceneSink) {
    const { cellSize, terrain } = ground();
    const tiler = groundTiler(cellSize);
    this.ground = new ColliderTiles(ground, sink, terrain.callsOperators ? paced(tiler) : tiler);
    const { plan } = Scatter.of(terrain);
    this.plantHeight = tallestCollider(plan);
    if (solidLayers(plan).length > 0) this.#plants = new ColliderTiles(ground, sink, PLANT_TILER);
  }

  /** All but building ground. What physics is about to touch is built on the spot, so these can wait for the picture. */
  get lastTasks(): Task[] {
    return [this.ground.refreshing, ...(this.#plants ? [this.#plants.refreshing, this.#plants] : [])];
  }

  /** Tiles and sections to be built, brought up to date or removed. */
  get pending(): number {
    return this.ground.pending + (this.#plants?.pending ?? 0) + (this.fixtures?.pending ?? 0);
  }

  get urgentBuilds(): number {
    return this.ground.urgentBuilds + (this.#plants?.urgentBuilds ?? 0) + (this.fixtures?.urgentBuilds ?? 0);
  }

  /** Turning it off takes every tile out of the scene at once. Holds are remembered. */
  setEnabled(isEnabled: boolean): void {
    this.ground.isEnabled = isEnabled;
    if (this.#plants) this.#plants.isEnabled = isEnabled;
    this.fixtures?.setEnabled(isEnabled);
  }

  beginFrame(): void {
    this.fixtures?.beginFrame();
  }

  hold(hold: ColliderHold, area: Area): void {
    this.ground.hold(hold.ground, area);
    this.#plants?.hold(hold.plants, plantsAround(area));
    this.fixtures?.hold(hold, area);
  }

  release(hold: ColliderHold): void {
    this.releaseGround(hold);
    this.fixtures?.release(hold);
  }

  /** For a body far above the ground and its plants, which may still be on a bridge. */
  releaseGround(hold: ColliderHold): void {
    this.ground.release(hold.ground);
    this.#plants?.release(hold.plants);
  }

  /** For a body above the ground, which may still meet a trunk. */
  holdPlants(hold: ColliderHold, area: Area): void {
    this.ground.release(hold.ground);
    this.#plants?.hold(hold.plants, plantsAround(area));
  }

  /** Makes the held trunks and boulders that a sweep can touch as the world is now, whatever the budget says. */
  buildPlantsNow({ from, to, radius }: Sweep): void {
    this.#plants?.buildNow({ from, to, radius: radius + OVERHANG });
  }

  /** The same for those and the ground. */
  buildNow(sweep: Sweep): void {
    this.ground.buildNow(sweep);
    this.buildPlantsNow(sweep);
  }

  missingFrom(hold: ColliderHold): number {
    const others = (this.#plants?.missingFrom(hold.plants) ?? 0) + (this.fixtures?.missingFrom(hold) ?? 0);
    return this.ground.missingFrom(hold.ground) + others;
  }

  /** Returns a test of whether the edits made so far are solid. */
  markEdits(): () => boolean {
    const marks = [this.ground.markEdits(), this.#plants?.markEdits(), this.fixtures?.markEdits()];
    return () => marks.every((isSolid) => isSolid?.() ?? true);
  }
}
