/** Runions, Lane and Prusinkiewicz, "Modeling Trees with a Space Colonization Algorithm" (2007). */
import { distanceBetween, type Vec3 } from "../../base/geometry.js";
import { add, anyDirection, ORIGIN, toward, unit, UP, vector, type Random } from "../vector.js";
import type { Joint, Limb } from "./wood.js";

interface Node {
  readonly point: Vec3;
  readonly heading: Vec3;
  /** The length of wood between it and the root. */
  readonly path: number;
  readonly children: Node[];
  /** How many tips it feeds. */
  tips: number;
}

export interface Growth {
  /** The trunk rises to this height before it branches. */
  readonly bole: number;
  readonly step: number;
  readonly girth: number;
}

/** An attractor also minds the way back to the root, so limbs leave their parent at an acute angle as real ones do. */
const PATH_COST = 0.55;
const MOST_ROUNDS = 40;

function countTips(node: Node): number {
  node.tips = node.children.reduce((sum, child) => sum + countTips(child), 0) || 1;
  return node.tips;
}

/** A limb follows its strongest child. Radii obey the pipe model: a limb's section is about the sum of its children's. */
function* traceLimbs(root: Node, girth: number): Generator<void, Limb[]> {
  const tips = countTips(root);
  const limbs: Joint[][] = [];
  function* trace(first: Node, fork?: Vec3): Generator<void, void> {
    const radiusOf = (node: Node) => girth * (node.tips / tips) ** 0.52;
    const limb = fork ? [{ point: fork, radius: radiusOf(first) }] : [];
    limbs.push(limb);
    for (let node: Node | undefined = first; node; node = node.children[0]) {
      node.children.sort((a, b) => b.tips - a.tips);
      limb.push({ point: node.point, radius: radiusOf(node) * (node.children.length ? 1 : 0.4) });
      for (const child of node.children.slice(1)) yield* trace(child, node.point);
    }
    yield;
  }
  yield* trace(root);
  return limbs;
}

/** Grows limbs from the origin until one ends near each target. */
export function* colonise(targets: readonly Vec3[], growth: Growth, random: Random): Generator<void, Limb[]> {
  const { bole, step, girth } = growth;
  const fork: Node = { point: vector(0, bole, 0), heading: UP, path: 0, children: [], tips: 0 };
  let attractors = targets.map((point) => ({ point, node: fork, cost: Infinity, isReached: false }));
  let fresh = [fork];
  for (let round = 0; round < MOST_ROUNDS && attractors.length > 0; round++) {
    const pulls = new Map<Node, Vec3[]>();
    for (const attractor of attractors) {
      for (const node of fresh) {
        const gap = distanceBetween(node.point, attractor.point);
        if (gap < 0.8 * step) attractor.isReached = true;
        if (gap + PATH_COST * node.path >= attractor.cost) continue;
        attractor.cost = gap + PATH_COST * node.path;
        attractor.node = node;
      }
      if (attractor.isReached) continue;
      const pull = toward(attractor.node.point, attractor.point);
      if (!pulls.get(attractor.node)?.push(pull)) pulls.set(attractor.node, [pull]);
    }
    yield;
    attractors = attractors.filter(({ isReached }) => !isReached);
    fresh = [...pulls].map(([node, directions]) => {
      // Pulls that cancel would make the same useless shoot for ever, so a node that has one already picks a side.
      const lead = directions[0];
      const agreeing = node.children.length
        ? directions.filter((pull) => distanceBetween(pull, lead) < 0.8)
        : directions;
      const pull = unit(agreeing.reduce((sum, direction) => add(sum, direction)));
      const heading = unit(add(add(pull, node.heading, 0.4), anyDirection(random), 0.28));
      const child = {
        point: add(node.point, heading, step),
        heading,
        path: node.path + step,
        children: [],
        tips: 0,
      };
      node.children.push(child);
      return child;
    });
    yield;
  }
  return yield* traceLimbs({ ...fork, point: ORIGIN, children: [fork] }, girth);
}
