import { checkObject, checkOptions } from "../../base/arguments.js";
import type { Area } from "../../base/geometry.js";
import type { AssetDefinition } from "./assets.js";
import type { PointNode, Subgraph } from "./layers.js";
import type { PrefabDefinition } from "../clusters/prefabs.js";
import type { PointSet } from "./queries.js";
import { World } from "../../world/world.js";
import type { WorldOptions } from "../../world/world-options.js";

/** A graph of scatter nodes as plain JSON. */
export interface PointGraphDefinition {
  /** Any finite number. */
  seed: number;
  /** As a scatter layer's. */
  nodes: PointNode[];
  /** As a world's. */
  subgraphs?: Subgraph[];
  /** As a world's. */
  assets?: AssetDefinition[];
  /** As a world's. */
  prefabs?: PrefabDefinition[];
}

const LAYER = "points";

/** A point graph by itself, on flat ground. */
export class PointGraph {
  readonly #world: World;

  private constructor(world: World) {
    this.#world = world;
  }

  /** Checks the definition and plans the graph. */
  static async create(
    definition: PointGraphDefinition,
    options: Pick<WorldOptions, "operators"> = {},
  ): Promise<PointGraph> {
    const { nodes, ...rest } = checkObject("definition", definition);
    checkOptions(options, { operators: true });
    const world = await World.create({ terrain: [], ...rest, scatter: [{ name: LAYER, nodes }] }, options);
    return new PointGraph(world);
  }

  /** The points in an area. */
  run(area: Area): PointSet {
    return this.#world.pointsIn(area, LAYER);
  }
}
