/** A rampart is a wall whose coping is the walk, with smaller walls on it for its breastwork and merlons. */
import { add, UP } from "../vector.js";
import { battlementsOf, bodyOf, parapetOf } from "./battlements.js";
import type { Bay, Look } from "./recipe.js";
import { drawMasonry, wallLook } from "./wall.js";

/** Each part reaches this share of its height into the one under it. */
const BEDDED = 0.12;

export const rampartLook: Look = {
  *draw(bay, mesh, isNear) {
    yield* wallLook.draw(bodyOf(bay), mesh, isNear);
    // A wall's stones are sized by its height, and those of a parapet are smaller.
    const style = { ...bay.style, height: 1.2 * parapetOf(bay.style) };
    for (const { rise, ...part } of battlementsOf(bay)) {
      const [from, to] = [part.from, part.to].map((at) => ({
        ...at,
        position: add(at.position, UP, -style.height),
      }));
      const small: Bay = {
        ...bay,
        ...part,
        from,
        to,
        style,
        standing: [-Infinity, Infinity],
        floorUnder: ({ y }) => y,
      };
      yield* drawMasonry(small, mesh, isNear, (1 + BEDDED) * rise);
    }
  },

  drawRubble: (bay, mesh) => wallLook.drawRubble?.(bay, mesh),
};
