/** Broad leaves: tufts of cards that each show a leafy twig, and from afar a whole tuft. */
import { cross, distanceBetween, type Vec3 } from "../../../base/geometry.js";
import { add, anyDirection, GOLDEN_ANGLE, ORIGIN, swing, toward, unit, UP, vector } from "../../vector.js";
import { varyColor, type PlantBuilder } from "../builder.js";
import { addCard, type Foliage } from "../cards.js";
import { REGIONS } from "../regions.js";
import type { Leaves } from "../tree.js";
import { foliageOf, placeTufts } from "./tufts.js";

/** A square card whose two triangles lie in different planes, so that it is never seen as one long line. */
export function addTwistedCard(mesh: PlantBuilder, foliage: Foliage, root: Vec3, tip: Vec3, across: Vec3) {
  const side = add(ORIGIN, across, distanceBetween(root, tip) / 2);
  const face = cross(side, toward(root, tip));
  addCard(mesh, foliage, root, tip, add(side, face, -0.3), add(side, face, 0.3));
}

export const sprays: Leaves = function* (mesh, tree, lod, random) {
  const { tufts, leafDensity, leafSize, crownRadius, cards } = tree.habit;
  const count = cards[lod];
  for (const tuft of yield* placeTufts(
    tree,
    tufts * leafDensity,
    leafSize * crownRadius,
    0.5 / leafDensity,
  )) {
    const { centre, radius, outward, color } = tuft;
    if (lod) {
      // Pictures of the whole tuft, at right angles to each other. The fewer there are, the larger each must be.
      const foliage = foliageOf(tree, tuft, color, REGIONS.leafClump);
      const half = radius * (count === 1 ? 1.4 : 1.1);
      const middle = add(centre, outward, 0.12 * radius);
      let face = unit(add(anyDirection(random), outward, 0.6));
      let along = unit(cross(face, anyDirection(random)));
      for (let index = 0; index < count; index++) {
        const side = cross(face, along);
        addTwistedCard(mesh, foliage, add(middle, along, -half), add(middle, along, half), side);
        [face, along] = [along, side];
      }
    } else {
      // Sprays that fan out from the twig's end, with their faces more or less to the sky.
      const turn = random(0, 7);
      for (let index = 0; index < count; index++) {
        const fan = swing(outward, Math.acos(1 - (1.6 * (index + 0.5)) / count), turn + index * GOLDEN_ANGLE);
        const heading = unit(vector(fan.x, 0.8 * fan.y - 0.2, fan.z));
        const face = add(add(anyDirection(random), UP, 0.6), outward, 0.6);
        const length = radius * random(0.85, 1.1) * (count < 12 ? 1.15 : 1);
        const foliage = foliageOf(tree, tuft, varyColor(color, random, 0.12), REGIONS.leafSpray);
        const root = add(centre, add(fan, anyDirection(random)), radius * random(0.05, 0.28));
        addTwistedCard(mesh, foliage, root, add(root, heading, length), unit(cross(heading, face)));
      }
    }
    yield;
  }
};
