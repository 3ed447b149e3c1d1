/** The place and the parent of an item. Its id holds both, since a child's ordinal extends its parent's. */
import { MAX_CHILDREN } from "../scatter/node.js";
import type { Points } from "../scatter/points.js";
import type { Scatter } from "../scatter/scatter.js";

export interface Kin {
  place?: string;
  parent?: string;
}

export function kinOf(scatter: Scatter, layer: number, { columns }: Points, at: number): Kin {
  const { origins, nodes, layers } = scatter.plan;
  const cell = `${columns.cellX[at]}:${columns.cellZ[at]}`;
  const kin: Kin = {};
  let [origin, ordinal] = [columns.origin[at], columns.ordinal[at]];
  for (let { parent } = origins[origin]; parent !== undefined; { parent } = origins[origin]) {
    // A node that moves its points renames them too.
    const isChild = ["cluster", "copy"].includes(nodes[origins[origin].node].operator.op);
    [origin, ordinal] = [parent, Math.floor(ordinal / MAX_CHILDREN)];
    if (!isChild) continue;
    const owner = [layer, ...layers.keys()].find((other) => layers[other].origins.includes(origin)) ?? layer;
    kin.parent ??= `${scatter.prefixOf(owner, origin)}:${cell}:${ordinal}`;
  }
  const sampler = nodes[origins[origin].node].operator;
  if (sampler.op === "place") kin.place = `${sampler.rule}:${cell}:${ordinal}`;
  return kin;
}
