/** A definition's scatter as one checked list of nodes. It is plain data: each worker is sent it once. */
import type { ScatterAsset } from "./assets.js";
import type { AttributeType } from "./node.js";
import { needOf, type Operator } from "./nodes/index.js";

export interface PlannedNode {
  /** Its layer, the subgraphs that it lies in, and its own name, with slashes between. */
  readonly path: string;
  readonly operator: Operator;
  /** Earlier nodes. */
  readonly inputs: readonly number[];
  /** At most about this many points per square metre pass through it. */
  readonly density: number;
  /** And this many in the whole world. Infinity, unless they all come from splines. */
  readonly total: number;
}

/** A sampler, or a cluster around the points of another origin. */
export interface PlannedOrigin {
  readonly name: string;
  readonly node: number;
  readonly parent: number | undefined;
  readonly cellSize: number;
  /** How far from its cell a point may lie. */
  readonly reach: number;
}

export interface PlannedLayer {
  readonly name: string;
  readonly output: number;
  /** Within this distance of a source, its items that are not drawn are announced. */
  readonly range: number;
  /** Whether its items may stand where there is water. */
  readonly underwater: boolean;
  /** Whether they may stand on sites. Undefined leaves that to each one's asset. */
  readonly onSites: boolean | undefined;
  /** None of its generated items is wider or taller than this many times its asset. */
  readonly largest: number;
  /** Whether any may stand off the ground. */
  readonly isAloft: boolean;
  /** All that it can place. The first stands on points that were given none. */
  readonly assets: readonly number[];
  readonly origins: readonly number[];
  readonly attributes: readonly (readonly [name: string, type: AttributeType])[];
  /** The materials that its filters name. */
  readonly materials: readonly number[];
}

export interface ScatterPlan {
  readonly nodes: readonly PlannedNode[];
  readonly origins: readonly PlannedOrigin[];
  readonly layers: readonly PlannedLayer[];
  readonly assets: readonly ScatterAsset[];
  /** The texts that attributes can have. */
  readonly texts: readonly string[];
}

/** What an output needs of one of the nodes that lead to it. */
export interface Step {
  readonly node: number;
  margin: number;
  allRanks: boolean;
}

/** In an order to run them in. Each node runs once, for the widest need of all that read it. */
export function stepsTo(nodes: readonly PlannedNode[], output: number): Step[] {
  const steps: (Step | undefined)[] = [];
  steps[output] = { node: output, margin: 0, allRanks: false };
  for (let node = output; node >= 0; node--) {
    const step = steps[node];
    if (!step) continue;
    nodes[node].inputs.forEach((input, index) => {
      const need = needOf(nodes[node].operator, index);
      if (need.isApart) return;
      const earlier = (steps[input] ??= { node: input, margin: 0, allRanks: false });
      earlier.margin = Math.max(earlier.margin, step.margin + need.margin);
      earlier.allRanks ||= step.allRanks || need.allRanks;
    });
  }
  return steps.filter((step) => step !== undefined);
}
