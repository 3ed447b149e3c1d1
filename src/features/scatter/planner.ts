/** Checks what flows through each node of a definition's scatter, and makes the plan. */
import { describe } from "../../base/errors.js";
import { lengthOf } from "../../base/geometry.js";
import { quoted } from "../../base/spelling.js";
import { PLANT_RECIPES } from "../../generators/plants/shape.js";
import type { CustomOperator } from "../../terrain/custom/operator.js";
import { findHook, requireHook } from "../../terrain/feature.js";
import { materialIndex } from "../../terrain/materials.js";
import { isRecipe, resolveAsset, type ScatterAsset } from "./assets.js";
import { dearestStep, tooManyPoints } from "./graph.js";
import type { ResolvedScatterLayer } from "./layers.js";
import { MOVE_SLACK, nodeError, type AttributeType } from "./node.js";
import { dartsOf } from "./nodes/blue-noise.js";
import { liftsChildren } from "./nodes/cluster.js";
import { operatorStarterOf, type CustomNode } from "./nodes/custom.js";
import { SCALE_LIMITS, weightsOf } from "./nodes/dressing.js";
import { BUILT_IN_ATTRIBUTES } from "./nodes/filters.js";
import type { Operator } from "./nodes/index.js";
import { SAMPLER_CELL } from "./nodes/samplers.js";
import {
  stepsTo,
  type PlannedLayer,
  type PlannedNode,
  type PlannedOrigin,
  type ScatterPlan,
} from "./plan.js";
import { joinFlows, type Flow, type ScatterDefinition } from "./planning.js";
import { wire, type WiredNode } from "./wiring.js";

/** Ordinals must stay exact in a double. */
const MAX_GENERATIONS = 3;
const MAX_ORIGINS = 1024;
/** No node may handle more than this for the smallest square that anything asks for. */
const MAX_TILE_POINTS = 1_000_000;
const TILE = { minX: 0, minZ: 0, maxX: SAMPLER_CELL, maxZ: SAMPLER_CELL };

class Planner {
  readonly nodes: PlannedNode[] = [];
  readonly origins: PlannedOrigin[] = [];
  readonly assets: ScatterAsset[];
  readonly texts = new Set<string>();
  readonly #definition: ScatterDefinition;
  readonly #operators: readonly CustomOperator[] | undefined;
  readonly #flows: Flow[] = [];
  readonly #indices = new Map<string, number>();

  constructor(definition: ScatterDefinition, operators: readonly CustomOperator[] | undefined) {
    this.#operators = operators;
    this.#definition = definition;
    const resolve = findHook(definition.features, (feature) => feature.resolveAsset) ?? resolveAsset;
    this.assets = definition.assets.map((asset) => resolve(asset, definition.seed));
  }

  add({ path, operator: wired, inputs: paths }: WiredNode): void {
    const inputs = paths.map((input) => this.#indices.get(input) as number);
    const feeding = (wired.op === "union" ? inputs : inputs.slice(0, 1)).map((input) => this.#flows[input]);
    const flow = joinFlows(feeding, path);
    const operator = this.#complete(wired, flow, this.#flows[inputs[1]], path);
    this.#apply(operator, flow, path);
    this.#indices.set(path, this.nodes.length);
    this.#flows.push(flow);
    this.nodes.push({ path, operator, inputs, density: flow.density, total: flow.total });
  }

  layerOf(
    { name, range, underwater = false, onSites }: ResolvedScatterLayer,
    outputPath: string,
  ): PlannedLayer {
    const output = this.#indices.get(outputPath) as number;
    const { assets, origins, attributes, materials, largest, isAloft } = this.#flows[output];
    const dearest = dearestStep(this.nodes, stepsTo(this.nodes, output), TILE);
    if (dearest.points > MAX_TILE_POINTS) {
      const wayOut = `The limit is ${MAX_TILE_POINTS}: lower a density, a cluster's count, or a distance.`;
      throw tooManyPoints(
        dearest,
        `for each ${SAMPLER_CELL} m square of the layer ${describe(name)}`,
        wayOut,
      );
    }
    const named = [...assets].filter((asset) => asset !== undefined);
    return {
      name,
      output,
      range,
      underwater,
      largest,
      isAloft,
      onSites: onSites ?? ([...origins].every((origin) => this.#isOfPlaces(origin)) || undefined),
      assets: [...new Set(assets.has(undefined) ? [this.#assetIndex(name), ...named] : named)],
      origins: [...origins],
      attributes: [...attributes],
      materials: [...materials],
    };
  }

  #apply(operator: Operator, flow: Flow, path: string): void {
    if (operator.op === "grid" || operator.op === "jitter" || operator.op === "blueNoise") {
      const cellSize = operator.op === "grid" ? operator.spacing : SAMPLER_CELL;
      // Rounding may put a grid's point just outside its cell.
      const reach = operator.op === "grid" ? cellSize / 1024 : 0;
      this.#addSampler(flow, { name: path, cellSize, reach });
      flow.total = Infinity;
      if (operator.op === "grid") flow.density = 1 / (cellSize * cellSize);
      else flow.density = operator.op === "jitter" ? operator.density : dartsOf(operator).points;
    } else if (operator.op === "spline") {
      this.#addSampler(flow, { name: path, cellSize: SAMPLER_CELL, reach: 0 });
      const { features } = this.#definition;
      const measureSplineNode = requireHook(features, "splines", (feature) => feature.measureSplineNode);
      Object.assign(flow, measureSplineNode(operator, path));
    } else if (operator.op === "place") {
      const { spacing } = this.#ruleNamed(operator.rule, path);
      this.#addSampler(flow, { name: path, cellSize: spacing, reach: 1 });
      Object.assign(flow, { total: Infinity, density: 1 / (spacing * spacing) });
    } else if (operator.op === "cluster") {
      flow.total *= Math.max(operator.count[1], 1);
      flow.density *= (operator.count[0] + operator.count[1]) / 2;
      flow.isAloft ||= liftsChildren(operator);
      this.#addChildren(flow, operator.reach ?? operator.radius, path);
    } else if (operator.op === "vary") {
      flow.largest *= operator.scale?.[1] ?? 1;
    } else if (operator.op === "asset") {
      flow.assets = new Set(weightsOf(operator.asset).map(([name]) => this.#assetIndex(name, path)));
    } else if ("materials" in operator) {
      const place = `Each of the materials of the node ${JSON.stringify(path)}`;
      for (const name of operator.materials ?? [])
        flow.materials.add(materialIndex(this.#definition.materials, name, place, "invalid-definition"));
    } else if (operator.op === "remap") {
      if (!flow.isOpen) checkRemap(operator, flow, path);
      if (operator.into === "scale") flow.largest = Math.max(flow.largest, ...operator.to);
    } else if (operator.op === "attribute") {
      flow.attributes.set(operator.attribute, typeOfAttribute(operator, path));
      for (const choice of operator.choices ?? []) if (typeof choice === "string") this.texts.add(choice);
    }
  }

  /** Adds what running a node needs to know of its inputs. */
  #complete(operator: Operator, flow: Flow, other: Flow | undefined, path: string): Operator {
    const definition = this.#definition;
    const placement = findHook(definition.features, ({ placement }) => placement);
    if (placement?.owns(operator)) {
      return placement.plan(operator, {
        path,
        definition,
        flow,
        other,
        addSampler: (cellSize, reach) => this.#addSampler(flow, { name: path, cellSize, reach }),
        addChildren: (reach) => this.#addChildren(flow, reach, path),
      });
    }
    if (operator.op === "custom") return this.#applyCustom(operator, flow, path);
    if (operator.op !== "cluster" || !operator.offset) return operator;
    // A cluster's offset grows with its parent.
    const away = lengthOf(operator.offset.x, 0, operator.offset.z) * flow.largest;
    return { ...operator, reach: operator.radius + away + MOVE_SLACK };
  }

  #ruleNamed(name: string, path: string): { readonly spacing: number } {
    const { places = [] } = this.#definition;
    const rule = places.find((other) => other.name === name);
    if (rule) return rule;
    const known = quoted(places.map((other) => other.name)) || "it has none";
    throw nodeError(path, `must name one of the world's rules of places (${known}), got ${describe(name)}.`);
  }

  /** Whether all points of an origin come from places. */
  #isOfPlaces(origin: number): boolean {
    const { parent, node } = this.origins[origin];
    return parent === undefined ? this.nodes[node].operator.op === "place" : this.#isOfPlaces(parent);
  }

  #addSampler(flow: Flow, origin: Omit<PlannedOrigin, "node" | "parent">): void {
    flow.origins.add(this.origins.push({ ...origin, node: this.nodes.length, parent: undefined }) - 1);
    flow.assets.add(undefined);
  }

  #applyCustom(node: CustomNode, flow: Flow, path: string): CustomNode {
    flow.largest = Math.max(flow.largest, SCALE_LIMITS[1]);
    if (!this.#operators) {
      flow.isOpen = true;
      return node;
    }
    const startOperator = operatorStarterOf(this.#definition.features);
    const setting = { seed: this.#definition.seed, operators: this.#operators };
    const { reach = 0, attributes = {} } = startOperator("point", node, setting, `scatter.${path}`).rule;
    for (const [name, declared] of Object.entries(attributes)) {
      checkOwnName(name, path);
      const type = typeof declared === "string" ? declared : "string";
      const earlier = flow.attributes.get(name) ?? type;
      if (earlier !== type)
        throw nodeError(
          path,
          `declares the attribute ${describe(name)} a ${type}, but its points have it as a ${earlier}.`,
        );
      flow.attributes.set(name, type);
      if (typeof declared !== "string") for (const text of declared) this.texts.add(text);
    }
    if (reach > 0) this.#addChildren(flow, reach + 2 * MOVE_SLACK, path);
    return { ...node, reach, attributes: [...flow.attributes] };
  }

  #addChildren(flow: Flow, reach: number, path: string): void {
    flow.origins = new Set([...flow.origins].map((parent) => this.#addChild(parent, reach, path)));
  }

  #addChild(parent: number, radius: number, path: string): number {
    const { name, cellSize, reach } = this.origins[parent];
    let generations = 0;
    for (let at: number | undefined = parent; at !== undefined; at = this.origins[at].parent) generations++;
    if (generations > MAX_GENERATIONS)
      throw nodeError(path, `makes clusters more than ${MAX_GENERATIONS} deep.`);
    if (this.origins.length >= MAX_ORIGINS)
      throw nodeError(path, `makes more than ${MAX_ORIGINS} pairs of a sampler and its clusters.`);
    const child = {
      name: `${name}+${path}`,
      node: this.nodes.length,
      parent,
      cellSize,
      reach: reach + radius,
    };
    return this.origins.push(child) - 1;
  }

  /** A recipe's name is an asset without being declared. So is a layer's own, which has no `path`. */
  #assetIndex(name: string, path?: string): number {
    const index = this.assets.findIndex((asset) => asset.name === name);
    if (index >= 0) return index;
    if (path !== undefined && !isRecipe(name)) {
      const known = quoted([
        ...new Set([...this.#definition.assets.map(({ name }) => name), ...PLANT_RECIPES]),
      ]);
      throw nodeError(
        path,
        `places the unknown asset ${describe(name)}. Add it to "assets", or use one of ${known}.`,
      );
    }
    return this.assets.push(resolveAsset({ name, onEdit: "remove" }, this.#definition.seed)) - 1;
  }
}

function checkRemap(
  { attribute, into, to }: Extract<Operator, { op: "remap" }>,
  flow: Flow,
  path: string,
): void {
  const typeOf = (name: string) =>
    BUILT_IN_ATTRIBUTES.includes(name) ? "number" : flow.attributes.get(name);
  if (!typeOf(attribute)) {
    const known = quoted([...BUILT_IN_ATTRIBUTES, ...flow.attributes.keys()]);
    throw nodeError(path, `reads the attribute ${describe(attribute)}, but its points have only ${known}.`);
  }
  const text = [attribute, into].find((name) => (typeOf(name) ?? "number") !== "number");
  if (text) throw nodeError(path, `needs numbers, but the attribute ${describe(text)} is a ${typeOf(text)}.`);
  if (BUILT_IN_ATTRIBUTES.indexOf(into) > 1) throw nodeError(path, `cannot write the ground's ${into}.`);
  if (into === "scale" && to.some((scale) => scale < SCALE_LIMITS[0] || scale > SCALE_LIMITS[1]))
    throw nodeError(path, `must give scales from ${SCALE_LIMITS.join(" to ")}, got ${to.join(" to ")}.`);
  if (!typeOf(into)) flow.attributes.set(into, "number");
}

export function checkOwnName(attribute: string, path: string): void {
  if (BUILT_IN_ATTRIBUTES.includes(attribute))
    throw nodeError(path, `must not use the built-in name ${describe(attribute)}.`);
}

function typeOfAttribute(node: Extract<Operator, { op: "attribute" }>, path: string): AttributeType {
  const { attribute, range, choices } = node;
  checkOwnName(attribute, path);
  if (!range === !choices) throw nodeError(path, `must have either a "range" or "choices", and not both.`);
  const types = new Set(choices?.map((choice) => typeof choice as AttributeType) ?? ["number" as const]);
  if (types.size > 1)
    throw nodeError(path, `must have choices of one type, got ${[...types].join(" and ")}.`);
  return [...types][0];
}

/** Without `operators`, a plan that has custom nodes can be read but not run. */
export function planScatter(
  definition: ScatterDefinition,
  operators?: readonly CustomOperator[],
): ScatterPlan {
  const planner = new Planner(definition, operators);
  const wired = wire(definition);
  for (const node of wired.nodes) planner.add(node);
  const layers = definition.scatter.map((layer, index) => planner.layerOf(layer, wired.outputs[index]));
  const { nodes, origins, assets, texts } = planner;
  return { nodes, origins, layers, assets, texts: [...texts] };
}
