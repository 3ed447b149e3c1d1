/** A skeleton that grows joint by joint, and its division into limbs. */
import { distanceBetween, type Vec3 } from "../../base/geometry.js";
import type { Branch } from "../plants/tree.js";

export interface Node {
  readonly point: Vec3;
  /** The first carries the limb on, and the others start new limbs. */
  readonly children: Node[];
  radius: number;
}

/** The first root's limb comes first, and each limb after its parent. A limb starts no thicker than `most` of its parent. */
export function traceLimbs(roots: readonly Node[], most: number): Branch[] {
  const limbs: Branch[] = [];
  const starts: { first: Node; fork?: Node; parent?: Branch; limit: number }[] = roots.map((first) => ({
    first,
    limit: Infinity,
  }));
  for (const { first, fork, parent, limit } of starts) {
    const points = fork ? [fork.point] : [];
    const radii = fork ? [Math.min(first.radius, limit)] : [];
    const limb = { points, radii, parent, length: 0, along: Math.min(first.point.y, 1), isTwig: !!fork };
    for (let node: Node | undefined = first; node; node = node.children[0]) {
      const radius = Math.min(node.radius, limit, radii[0] ?? Infinity);
      limb.length += distanceBetween(points.at(-1) ?? node.point, node.point);
      points.push(node.point);
      radii.push(radius);
      for (const child of node.children.slice(1))
        starts.push({ first: child, fork: node, parent: limb, limit: most * radius });
    }
    if (points.length > 1) limbs.push(limb);
  }
  return limbs;
}
