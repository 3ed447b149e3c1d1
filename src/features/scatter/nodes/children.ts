/** How a point that is made from another is named: by its parent's name, and its birth. */
import { MAX_CHILDREN, type NodeContext } from "../node.js";
import { keyOf, type Points } from "../points.js";
import { SURVEYED } from "../survey.js";

/** One child for each entry of `parentOf`, where its parent is. Its columns are new, and the caller's to write. Without `births`, each is an only child. */
export function childrenOf(
  parents: Points,
  context: NodeContext,
  parentOf: readonly number[],
  births?: readonly number[],
): Points {
  const children = parents.pick(parentOf, SURVEYED);
  const { origin, cellX, cellZ, ordinal, key } = children.columns;
  for (let at = 0; at < children.count; at++) {
    origin[at] = context.childOrigin(origin[at]);
    ordinal[at] = ordinal[at] * MAX_CHILDREN + (births?.[at] ?? 0);
    key[at] = keyOf(context.originKey(origin[at]), cellX[at], cellZ[at], ordinal[at]);
  }
  return children;
}
