/** The `copy` node. A copy is named as a child of the point that it is put on. */
import type * as v from "valibot";
import { WorldError } from "../../base/errors.js";
import { areaAround, lengthOf } from "../../base/geometry.js";
import { name, numberIn } from "../../base/schema.js";
import {
  inputEntry,
  MAX_CHILDREN,
  MOVE_SLACK,
  nodeOf,
  type NodeContext,
  type NodeRunner,
} from "../scatter/node.js";
import { childrenOf } from "../scatter/nodes/children.js";
import { joinFlows, type Flow, type Planned, type Planning } from "../scatter/planning.js";
import type { Points } from "../scatter/points.js";
import { compose, rotate, stretched, Turns } from "./frames.js";

const POINTS_PER_STEP = 256;
/** A copy's is its parent's times its original's. */
const MULTIPLIED = ["scale", "width", "density", "red", "green", "blue"];

/** Replaces each point with a copy of another node's points, moved, turned and scaled as the point is. */
export const copySchema = nodeOf("copy", {
  ...inputEntry,
  /** The name of the node that is copied. Its assets, attributes and bounds take the place of the point's. */
  other: name(),
  /** Its points within this distance of the world's origin are copied, up to 256. One on the ground counts as at y = 0. */
  radius: numberIn(0, 1024),
});

type CopyNode = v.InferOutput<typeof copySchema>;

function checkCount(count: number, path: string): void {
  if (count <= MAX_CHILDREN) return;
  throw new WorldError(
    "limit-exceeded",
    `The node ${JSON.stringify(path)} would copy about ${Math.round(count)} points onto each, and the limit is ${MAX_CHILDREN}. Lower its radius, or their density.`,
  );
}

export function planCopy({ radius }: CopyNode, planning: Planning): Planned {
  const { flow, path } = planning;
  const other = planning.other as Flow;
  const count = Math.min(other.total, Math.max(other.density * Math.PI * radius * radius, 1));
  checkCount(count, path);
  const reach = radius * flow.largest + MOVE_SLACK;
  const { assets, attributes, materials, extent, isOpen } = joinFlows([flow, other], path);
  if (!other.assets.has(undefined))
    assets.forEach((asset) => other.assets.has(asset) || assets.delete(asset));
  else if (!flow.assets.has(undefined)) assets.delete(undefined);
  Object.assign(flow, { assets, attributes, materials, extent, isOpen, isAloft: true });
  flow.largest *= other.largest;
  flow.density *= count;
  flow.total *= Math.max(count, 1);
  planning.addChildren(reach);
  return {
    needs: [
      { margin: reach, allRanks: false },
      { margin: 0, allRanks: false, isApart: true },
    ],
  };
}

/** In the order of their ranks, so that a higher density renames no copy. Their `lift` is their height. */
function* originalsOf({ radius }: CopyNode, context: NodeContext): Generator<undefined, Points> {
  const all = yield* context.runOther({
    area: areaAround(0, 0, radius + MOVE_SLACK),
    minRank: 0,
    maxRank: 1,
  });
  const { x, z, rank, key } = all.columns;
  const own = all.read("y");
  const lift = all.read("lift").map((above, at) => above + (own[at] || 0));
  const near = [...x.keys()].filter((at) => lengthOf(x[at], lift[at], z[at]) <= radius);
  checkCount(near.length, context.path);
  return all.with({ lift }).pick(near.sort((a, b) => rank[a] - rank[b] || key[a] - key[b]));
}

/** What the copies take from their originals, apart from their place and their turn. */
function dress(copies: Points, originals: Points): Points {
  const isTaken = (name: string): boolean => /^(@|asset$|bounds)/.test(name) || MULTIPLIED.includes(name);
  const columns = Object.keys(originals.columns)
    .filter(isTaken)
    .map((name): [string, Float64Array] => {
      const theirs = originals.read(name);
      const blend = (own: number, at: number): number => {
        const value = theirs[at % originals.count];
        return MULTIPLIED.includes(name) ? own * value : Number.isNaN(value) ? own : value;
      };
      return [name, copies.read(name).map(blend)];
    });
  return copies.with(Object.fromEntries(columns));
}

export function compileCopy(node: CopyNode, context: NodeContext): NodeRunner {
  let known: Points | undefined;
  return function* ([parents]) {
    const originals = (known ??= yield* originalsOf(node, context));
    const numbers = Array.from({ length: parents.count * originals.count }, (_, at) => at);
    const births = numbers.map((at) => at % originals.count);
    const parentOf = numbers.map((at) => Math.floor(at / originals.count));
    const copies = childrenOf(parents, context, parentOf, births);
    const { x, z } = copies.columns;
    const [scale, width, lift] = ["scale", "width", "lift"].map((name) => copies.read(name));
    const [fromX, fromY, fromZ] = ["x", "lift", "z"].map((name) => originals.read(name));
    const [turns, theirTurns] = [new Turns(copies), new Turns(originals)];
    for (const [at, birth] of births.entries()) {
      const offset = { x: fromX[birth], y: fromY[birth], z: fromZ[birth] };
      const move = rotate(turns.get(at), stretched(offset, scale[at], width[at]));
      [x[at], lift[at], z[at]] = [x[at] + move.x, lift[at] + move.y, z[at] + move.z];
      turns.set(at, compose(turns.get(at), theirTurns.get(birth)));
      if (at % POINTS_PER_STEP === 0) yield;
    }
    return dress(copies.with({ ...turns.columns, lift }), originals);
  };
}
