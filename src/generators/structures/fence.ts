/** A post-and-rail fence of weathered timber. */
import type { GeometryBuilder } from "../geometry-builder.js";
import { add, between, unit, vector } from "../vector.js";
import { beam, drawTimber } from "./blocks.js";
import { slabOf } from "./footing.js";
import { atHeight, beside, type Bay, type Station, type StructureRecipe } from "./recipe.js";

const RAIL_SPACING = 0.38;

function drawPost(bay: Bay, mesh: GeometryBuilder, station: Station, sunk: number): void {
  const { random, style } = bay;
  const { position, width } = station;
  const size = { across: station.right, width, depth: width };
  const lean = vector(random(-0.02, 0.02), random(-0.03, 0), random(-0.02, 0.02));
  const top = add(beside(station, 0, style.height), lean);
  const foot = atHeight(position, Math.min(bay.floorUnder(position), position.y) - sunk);
  const shoulder = add(top, station.up, -0.3 * width);
  const shaft = beam(foot, shoulder, size);
  const tip = shaft.slice(4).map((corner) => add(between(corner, shoulder, 0.6), station.up, 0.3 * width));
  drawTimber(mesh, shaft, style.color, random, 0.5);
  drawTimber(mesh, [...shaft.slice(4), ...tip], style.color, random);
}

export const fence: StructureRecipe = {
  surface: "timber",
  defaults: { height: 1.2, width: 0.14, color: "#8d7358", onGround: true, viewDistance: 250 },
  friction: 0.5,
  bayLength: 2.4,
  overhang: () => 0.1,

  *draw(bay, mesh, isNear) {
    const { from, to, random, style } = bay;
    for (const station of bay.isLast ? [from, to] : [from]) drawPost(bay, mesh, station, isNear ? 0.5 : 1.4);
    const rails = Math.max(Math.round(style.height / RAIL_SPACING), 1);
    for (let rail = 0; rail < rails; rail++) {
      const height = (style.height * (rail + 0.72)) / (rails + 0.15);
      const [start, end] = [from, to].map((at) =>
        beside(at, random(-0.1, 0.1) * at.width, height + random(-0.02, 0.02)),
      );
      const depth = Math.min(random(0.11, 0.14), style.height / 4);
      const size = { across: unit(add(from.right, to.right)), width: 0.35 * from.width, depth };
      drawTimber(mesh, beam(start, end, size), style.color, random);
      if (rail % 8 === 7) yield;
    }
  },

  solidify: (bay, solid) => solid.hull(slabOf(bay)),
};
