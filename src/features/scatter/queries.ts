/** The checked ways into a world's scatter. */
import type { Ground } from "../../ground/ground.js";
import { startStopwatch } from "../../jobs/slices.js";
import { invalidArgument } from "../../base/arguments.js";
import { isInArea, type Area } from "../../base/geometry.js";
import { finish } from "../../base/steps.js";
import { dearestStep, MAX_POINTS, tooManyPoints, type NodeListener } from "./graph.js";
import { Stand, standsIn, type ScatterItem } from "./items.js";
import type { AttributeValue } from "./node.js";
import { columnOf } from "./nodes/filters.js";
import { Scatter } from "./scatter.js";
import { Points } from "./points.js";
import { addedStandsIn } from "./state/additions.js";
import { checkArea, unknownLayer } from "../../world/queries.js";

/** What one node did in a run. */
export interface NodeReport {
  /** Its layer, the subgraphs that it lies in, and its own name, with slashes between. */
  readonly node: string;
  /** Its operator. */
  readonly op: string;
  /** The points that it gave, with those around the area that later nodes needed. */
  readonly count: number;
  /** The time that it took. */
  readonly ms: number;
}

/** Items as one array for each of their properties. */
export interface PointSet {
  /** How many items there are. */
  readonly count: number;
  readonly x: Float64Array;
  readonly y: Float64Array;
  readonly z: Float64Array;
  /** Of each item. */
  readonly scale: Float64Array;
  /** Of each item. They are made when they are first read. */
  readonly ids: readonly string[];
  /** A point that lacks an attribute has NaN or undefined. */
  readonly attributes: Readonly<Record<string, Float64Array | readonly (AttributeValue | undefined)[]>>;
  /** What each node did, in the order in which they ran. */
  readonly nodes: readonly NodeReport[];
  /** One of them as an object. */
  item(index: number): ScatterItem;
}

function layerIndex({ plan }: Scatter, name: string): number {
  const names = plan.layers.map((layer) => layer.name);
  if (names.includes(name)) return names.indexOf(name);
  throw unknownLayer(name, names);
}

function checkEffort({ plan, graph }: Scatter, layers: readonly number[], area: Area): void {
  const steps = layers.map((layer) =>
    dearestStep(plan.nodes, graph.stepsTo(plan.layers[layer].output), area),
  );
  if (steps.reduce((sum, { points }) => sum + points, 0) <= MAX_POINTS) return;
  const dearest = steps.reduce((a, b) => (b.points > a.points ? b : a));
  const wayOut = `A query takes ${MAX_POINTS} at most: ask for a smaller area, or for one layer.`;
  throw tooManyPoints(dearest, "in this area", wayOut);
}

export function itemsIn(ground: Ground, input: Area, name: string | undefined): ScatterItem[] {
  const scatter = Scatter.of(ground.terrain);
  const area = checkArea(input);
  const layers = name === undefined ? [...scatter.plan.layers.keys()] : [layerIndex(scatter, name)];
  if (area.minX === area.maxX || area.minZ === area.maxZ) return [];
  checkEffort(scatter, layers, area);

  const stands = layers.flatMap((layer) => [
    ...standsIn(scatter, layer, area),
    ...addedStandsIn(ground, layer, area),
  ]);
  const items: ScatterItem[] = [];
  for (const stand of stands) {
    const { x, z } = stand.points.columns;
    for (let at = 0; at < x.length; at++) {
      const y = isInArea(x[at], z[at], area) ? stand.rootOn(ground, at) : NaN;
      if (!Number.isNaN(y)) items.push(stand.itemOf(ground, at, y));
    }
  }
  return items;
}

export function pointSetIn(ground: Ground, input: Area, name: string): PointSet {
  const scatter = Scatter.of(ground.terrain);
  const area = checkArea(input);
  const layer = layerIndex(scatter, name);
  checkEffort(scatter, [layer], area);

  const nodes: NodeReport[] = [];
  const lapMs = startStopwatch();
  const report: NodeListener = ({ path, operator }, { count }) =>
    nodes.push({ node: path, op: operator.op, count, ms: lapMs() });
  const natural = new Stand(
    scatter,
    layer,
    finish(scatter.plantsIn(layer, { area, minRank: 0, maxRank: 1 }, report)),
  );
  const stands = [natural, ...addedStandsIn(ground, layer, area)];
  const standing = stands.map((one) => {
    const root = one.points.map((at) => one.rootOn(ground, at));
    return one.points
      .with({ root, index: one.points.map((at) => at) })
      .filter((at) => !Number.isNaN(root[at]));
  });
  const points = standing.length > 1 ? Points.concat(standing) : standing[0];
  const stand = new Stand(scatter, layer, points);
  const sourceOf = (at: number): Stand => stands[at < standing[0].count ? 0 : 1];
  const each = <Value>(valueOf: (at: number) => Value): Value[] =>
    Array.from({ length: points.count }, (_, at) => valueOf(at));
  const attributes = scatter.plan.layers[layer].attributes.map(
    ([name, type]) =>
      [
        name,
        type === "number" ? stand.column(columnOf(name)) : each((at) => stand.attributesOf(at)[name]),
      ] as const,
  );
  let ids: string[] | undefined;
  return {
    count: points.count,
    x: points.columns.x,
    y: stand.column("root"),
    z: points.columns.z,
    scale: stand.column("scale"),
    get ids() {
      return (ids ??= each((at) => sourceOf(at).idOf(stand.column("index")[at])));
    },
    attributes: Object.fromEntries(attributes),
    nodes,
    item(index) {
      if (!(index in points.columns.x))
        throw invalidArgument("index", `a whole number under ${points.count}`, index);
      return sourceOf(index).itemOf(ground, stand.column("index")[index], stand.column("root")[index]);
    },
  };
}
