import { WorldError } from "../../base/errors.js";
import { growArea, type Area } from "../../base/geometry.js";
import { streamKey } from "../../base/hash.js";
import type { Terrain } from "../../terrain/terrain.js";
import { POINTWISE, type NodeContext, type NodeRunner } from "./node.js";
import { FIRST_MARGIN } from "./nodes/blue-noise.js";
import { compileNode, needOf } from "./nodes/index.js";
import { CELL_AREA } from "./nodes/samplers.js";
import { stepsTo, type PlannedNode, type ScatterPlan, type Step } from "./plan.js";
import { Points, type Query } from "./points.js";

/** In one node for one query. As items they would take about 2 GB. */
export const MAX_POINTS = 5_000_000;

/** Told of each node's points as soon as it has run. */
export type NodeListener = (node: PlannedNode, points: Points) => void;

/** The most points, or empty cells, that any of the steps handles for an area, and the node that does. */
export function dearestStep(nodes: readonly PlannedNode[], steps: readonly Step[], area: Area, maxRank = 1) {
  let dearest = { points: 0, path: "" };
  for (const { node, margin, allRanks } of steps) {
    const { operator, density, total, path, inputs } = nodes[node];
    const wide = growArea(area, margin + (operator.op === "blueNoise" ? FIRST_MARGIN * operator.spacing : 0));
    const cells = inputs.length > 0 ? 0 : operator.op === "grid" ? density : 1 / CELL_AREA;
    const size = (wide.maxX - wide.minX) * (wide.maxZ - wide.minZ);
    const points = Math.min(Math.max(density * (allRanks ? 1 : maxRank), cells) * size, total);
    if (points > dearest.points) dearest = { points, path };
  }
  return dearest;
}

export function tooManyPoints(
  { points, path }: { points: number; path: string },
  where: string,
  wayOut: string,
) {
  return new WorldError(
    "limit-exceeded",
    `The node ${JSON.stringify(path)} would handle about ${points.toPrecision(2)} points ${where}. ${wayOut}`,
  );
}

/** A plan, ready to run on one terrain. */
export class Graph {
  readonly plan: ScatterPlan;
  readonly originKeys: readonly number[];
  readonly #terrain: Terrain;
  readonly #runners: NodeRunner[] = [];
  readonly #steps: Step[][] = [];

  constructor(plan: ScatterPlan, terrain: Terrain) {
    this.plan = plan;
    this.#terrain = terrain;
    this.originKeys = plan.origins.map(({ name }) => streamKey(terrain.recipe.seed, `origin/${name}`));
  }

  stepsTo(output: number): Step[] {
    return (this.#steps[output] ??= stepsTo(this.plan.nodes, output));
  }

  *run(output: number, query: Query, onNode?: NodeListener): Generator<undefined, Points> {
    const results: Points[] = [];
    const steps: Step[] = [];
    for (const step of this.stepsTo(output)) {
      const { node, margin, allRanks } = step;
      steps[node] = step;
      const planned = this.plan.nodes[node];
      const own = {
        ...query,
        area: growArea(query.area, margin),
        ...(allRanks && { minRank: 0, maxRank: 1 }),
      };
      const isWider = (input: number): boolean =>
        steps[input].margin !== margin || steps[input].allRanks !== allRanks;
      const inputs = planned.inputs.map((input, index) =>
        needOf(planned.operator, index) === POINTWISE && isWider(input)
          ? results[input].within(own)
          : results[input],
      );
      const made = (this.#runners[node] ??= compileNode(planned.operator, this.#contextOf(node)))(
        inputs,
        own,
      );
      const points = made instanceof Points ? made : yield* made;
      // A node that shares these columns with its input has neither added nor moved a point.
      const { x, z, rank } = (needOf(planned.operator, 0) === POINTWISE && inputs.at(0)?.columns) || {};
      const isSame = points.columns.x === x && points.columns.z === z && points.columns.rank === rank;
      results[node] = isSame ? points : points.within(own);
      onNode?.(planned, results[node]);
      yield;
    }
    return results[output];
  }

  #contextOf(node: number): NodeContext {
    const { nodes, origins, assets, texts } = this.plan;
    const { path, inputs } = nodes[node];
    const streams = new Map<string, number>();
    const children = origins.map((_, parent) =>
      origins.findIndex((one) => one.node === node && one.parent === parent),
    );
    const index = origins.findIndex((origin) => origin.node === node);
    return {
      terrain: this.#terrain,
      path,
      texts,
      runOther: (query) => this.run(inputs[1], query),
      origin: { index, key: this.originKeys[index] },
      childOrigin: (parent) => children[parent],
      originKey: (origin) => this.originKeys[origin],
      stream: (name) => {
        if (!streams.has(name))
          streams.set(name, streamKey(this.#terrain.recipe.seed, `scatter/${path}/${name}`));
        return streams.get(name) as number;
      },
      assetIndex: (name) => assets.findIndex((asset) => asset.name === name),
      encode: (value) => (typeof value === "string" ? texts.indexOf(value) : Number(value)),
    };
  }
}
