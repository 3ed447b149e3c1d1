/** The rarer types. Their sizes and solids are here, and their looks are downloaded when one is first drawn. */
import { battlementsOf, bodyOf } from "./battlements.js";
import { fence } from "./fence.js";
import { overlapping, slabOf } from "./footing.js";
import { chain, rope } from "./hanging.js";
import { beside, type StructureRecipe } from "./recipe.js";
import { runOf, wall } from "./wall.js";

export const rampart: StructureRecipe = {
  ...wall,
  defaults: { height: 5, width: 2.8, color: "#968f82", onGround: true, viewDistance: 800 },
  bayLength: 2.2,
  look: "rampart",

  solidify(bay, solid) {
    const body = bodyOf(bay);
    solid.hull(slabOf(body, runOf(body.style)));
    for (const part of battlementsOf(bay)) {
      const corners = overlapping(part).flatMap((at) =>
        [-0.5, 0.5].flatMap((side) => [0, -part.rise].map((above) => beside(at, side * at.width, above))),
      );
      solid.hull(corners);
    }
  },
};

export const barricade: StructureRecipe = {
  ...fence,
  defaults: { height: 1.5, width: 1.5, color: "#7a6148", onGround: true, viewDistance: 250 },
  look: "barricade",
};

export const cable: StructureRecipe = {
  ...chain,
  surface: "steel",
  defaults: { height: 1, width: 0.06, color: "#8b9096", onGround: false, viewDistance: 150, sag: 0.03 },
  look: "cable",
};

export const twistedRope: StructureRecipe = {
  ...rope,
  surface: "hemp",
  defaults: { ...rope.defaults, width: 0.08 },
  look: "twistedRope",
};
