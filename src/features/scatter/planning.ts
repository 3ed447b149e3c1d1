/** What the planner knows of the points between two nodes, and what it offers to the nodes of other features. */
import { describe } from "../../base/errors.js";
import type { ResolvedDefinition } from "../../world/definition.js";
import type { Feature } from "../feature.js";
import { nodeError, type AttributeType, type Need } from "./node.js";

export interface ScatterDefinition extends ResolvedDefinition {
  readonly features: readonly Feature[];
}

/** What is known of a node's points. */
export interface Flow {
  density: number;
  total: number;
  /** No point is wider or taller than this many times its asset. */
  largest: number;
  /** No corner of a point's bounds lies further from it on the map, at a scale of 1. */
  extent: number;
  /** Whether any may stand off the ground. */
  isAloft: boolean;
  /** `undefined` stands for points that no node has given an asset. */
  assets: Set<number | undefined>;
  origins: Set<number>;
  materials: Set<number>;
  attributes: Map<string, AttributeType>;
  /** They have passed an operator of the game's that is not at hand, and may have any attributes. */
  isOpen: boolean;
}

/** What planning adds to a node of another feature. */
export interface Planned {
  /** Of each input. Default: only the points of the node's own query. */
  readonly needs?: readonly (Need | undefined)[];
  /** The game's numbers and flags that its input has. */
  readonly numbers?: readonly string[];
}

/** One node's turn in the planner. */
export interface Planning {
  readonly path: string;
  readonly definition: ScatterDefinition;
  /** It starts as that of the node's input. The node changes it into its own. */
  readonly flow: Flow;
  /** Of the node that its `other` names. */
  readonly other: Flow | undefined;
  /** The node makes points, each named by a cell and lying within `reach` of it. */
  addSampler(cellSize: number, reach: number): void;
  /** The node's points are children of its input's, and lie within `reach` of their parents. */
  addChildren(reach: number): void;
}

export function joinFlows(flows: readonly Flow[], path: string): Flow {
  const attributes = new Map<string, AttributeType>();
  for (const [name, type] of flows.flatMap((flow) => [...flow.attributes])) {
    const other = attributes.get(name) ?? type;
    if (other !== type)
      throw nodeError(
        path,
        `joins points whose attribute ${describe(name)} is a ${other} with some where it is a ${type}.`,
      );
    attributes.set(name, type);
  }
  return {
    density: flows.reduce((sum, { density }) => sum + density, 0),
    total: flows.reduce((sum, { total }) => sum + total, 0),
    largest: Math.max(1, ...flows.map(({ largest }) => largest)),
    extent: Math.max(0, ...flows.map(({ extent }) => extent)),
    isAloft: flows.some(({ isAloft }) => isAloft),
    assets: new Set(flows.flatMap(({ assets }) => [...assets])),
    origins: new Set(flows.flatMap(({ origins }) => [...origins])),
    materials: new Set(flows.flatMap(({ materials }) => [...materials])),
    attributes,
    isOpen: flows.some(({ isOpen }) => isOpen),
  };
}
