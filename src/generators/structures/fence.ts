/** A post-and-rail fence of weathered timber. */
import type { GeometryBuilder } from "../geometry-builder.js";
import { add, between, unit, vector } from "../vector.js";
import { beam, drawTimber } from "./blocks.js";
import { slabOf } from "./footing.js";
import { atHeight, beside, type Bay, type Look, type Station, type StructureRecipe } from "./recipe.js";
import { breaksOf, drawFallenBoards, drawSnapped, drawStub, RUBBLE_REACH } from "./rubble.js";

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

const fenceLook: Look = {
  *draw(bay, mesh, isNear) {
    const { from, to, random, style, isCut } = bay;
    const hasLastPost = !isCut[1] && (bay.isLast || bay.standing[1] === to.distance);
    for (const station of [isCut[0] ? [] : from, hasLastPost ? to : []].flat())
      drawPost(bay, mesh, station, isNear ? 0.5 : 1.4);
    const rails = Math.max(Math.round(style.height / RAIL_SPACING), 1);
    for (let rail = 0; rail < rails; rail++) {
      const height = (style.height * (rail + 0.72)) / (rails + 0.15);
      const [start, end] = [from, to].map((at) =>
        beside(at, random(-0.1, 0.1) * at.width, height + random(-0.02, 0.02)),
      );
      const depth = Math.min(random(0.11, 0.14), style.height / 4);
      const size = { across: unit(add(from.right, to.right)), width: 0.35 * from.width, depth };
      if (isCut[0] || isCut[1]) {
        // It hangs from its one post.
        const [held, loose] = isCut[0] ? [end, start] : [start, end];
        const length = to.distance - from.distance;
        const drop = Math.min(length * random(-0.05, 0.4), height - depth);
        const tip = add(
          add(between(held, loose, random(0.75, 1.05)), from.up, -drop),
          size.across,
          length * random(-0.12, 0.12),
        );
        drawSnapped(bay, mesh, beam(held, tip, size));
      } else {
        drawTimber(mesh, beam(start, end, size), style.color, random);
      }
      for (const { at, way } of breaksOf(bay))
        if (!isCut[way > 0 ? 1 : 0])
          drawStub(bay, mesh, beside(at, 0, height), way * random(0.15, 0.4), size);
      if (rail % 8 === 7) yield;
    }
  },

  drawRubble: (bay, mesh) => drawFallenBoards(bay, mesh, 2.6, 1),
};

export const fence: StructureRecipe = {
  surface: "timber",
  defaults: { height: 1.2, width: 0.14, color: "#8d7358", onGround: true, viewDistance: 250 },
  friction: 0.5,
  bayLength: 2.4,
  overhang: () => RUBBLE_REACH,
  look: fenceLook,
  solidify: (bay, solid) => solid.hull(slabOf(bay)),
};
