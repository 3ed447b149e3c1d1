/** A timber trestle bridge: planks on girders, railings, and braced bents down to the ground. */
import type { Vec3 } from "../../base/geometry.js";
import type { GeometryBuilder } from "../geometry-builder.js";
import { add, between, clamp, lerp, sideOf, UP } from "../vector.js";
import { beam, drawBlock, drawTimber, type Block } from "./blocks.js";
import { overlapping } from "./footing.js";
import { stationBetween } from "./layout.js";
import {
  atHeight,
  beside,
  shade,
  type Bay,
  type Look,
  type Station,
  type StructureRecipe,
} from "./recipe.js";
import { breaksOf, drawFallenBoards, drawSnapped, drawStub } from "./rubble.js";

const PLANK = { width: 0.27, depth: 0.08, gap: 0.008 };
/** Planks are drawn this far over the path, so that they do not flicker in ground that is level with it. */
const PROUD = 0.012;
/** The deck goes on under the railings, so that the whole width is free between them. */
const VERGE = 0.22;
const RAILING = 0.14;
const GIRDER_DEPTH = 0.42;
const GIRDER = { width: 0.24, depth: GIRDER_DEPTH };
const UNDERSIDE = -PLANK.depth - GIRDER_DEPTH;
const BAYS_PER_BENT = 3;
const TIER_HEIGHT = 4.2;
const MOST_TIERS = 24;
/** Outer legs spread by this much for each metre down, and by `MOST_SPREAD` in all. */
const BATTER = 0.11;
const MOST_SPREAD = 4;
const SUNK = 1.2;
const APRON = { slopes: [0.1, 0.2, 0.35], step: 0.5, longest: 6 };
/** The deck follows the path in this many straight parts to a bay. */
const PARTS = 3;

function edgesOf(at: Station, above = 0): Vec3[] {
  return [-1, 1].map((side) => beside(at, side * (at.width / 2 + VERGE), above));
}

function railingAt(at: Station, side: number, above: number): Vec3 {
  return beside(at, (side * (at.width + RAILING)) / 2, above);
}

/** Where the gentlest ramp from an end of the deck has sunk into the ground. Undefined if the ground is out of its reach. */
function apronFrom(bay: Bay, end: Station, way: number): Station | undefined {
  for (const slope of APRON.slopes) {
    for (let length = APRON.step; length <= APRON.longest; length += APRON.step) {
      const position = add(add(end.position, end.tangent, way * length), UP, -slope * length);
      const toe = { ...end, position, distance: end.distance + way * length };
      const corners = length === APRON.longest ? [] : edgesOf(toe);
      if ([position, ...corners].every((point) => bay.floorUnder(point) > point.y + PROUD)) return toe;
    }
  }
  return undefined;
}

function deckOf(bay: Bay): Station[] {
  const before = bay.isFirst ? apronFrom(bay, bay.from, -1) : undefined;
  const after = bay.isLast ? apronFrom(bay, bay.to, 1) : undefined;
  return [before ?? [], bay.divide(PARTS), after ?? []].flat();
}

function drawDeck(bay: Bay, mesh: GeometryBuilder, from: Station, to: Station, isNear: boolean): void {
  const { random, style } = bay;
  const length = to.distance - from.distance;
  const count = Math.max(Math.round(length / PLANK.width), 1);
  const gap = isNear ? PLANK.gap / length : 0;
  for (let plank = 0; plank < count; plank++) {
    const [near, far] = [plank / count + gap, (plank + 1) / count - gap].map((at) =>
      stationBetween(from, to, at),
    );
    const block = [-1, 1].flatMap((side) => {
      const [reach, top] = [VERGE + random(0, 0.07), PROUD + random(-0.004, 0.004)];
      const corner = (at: Station, above: number): Vec3 => beside(at, side * (at.width / 2 + reach), above);
      return [corner(near, top), corner(far, top), corner(far, -PLANK.depth), corner(near, -PLANK.depth)];
    });
    drawTimber(mesh, block, shade(style.color, 1.15), random);
  }
  // No light flickers through the gaps.
  const lining = [from, to].flatMap((at) => [...edgesOf(at, -0.03), ...edgesOf(at, -0.05).reverse()]);
  drawBlock(mesh, lining, [shade(style.color, 0.15), shade(style.color, 0.15)], random);
}

function railingsOf({ from, to, isLast, isCut, standing, style: { height } }: Bay): Block[] {
  if (height === 0) return [];
  const hasLastPost = !isCut[1] && (isLast || standing[1] === to.distance);
  return [-1, 1].flatMap((side) => {
    const rail = (start: number, end: number, width: number, depth: number): Block =>
      beam(railingAt(from, side, start), railingAt(to, side, end), { across: from.right, width, depth });
    const posts = [isCut[0] ? [] : from, hasLastPost ? to : []].flat().map((at) =>
      beam(railingAt(at, side, UNDERSIDE), railingAt(at, side, height + 0.1), {
        across: at.right,
        width: 0.17,
        depth: 0.17,
      }),
    );
    const [low, high] = [0.2 * height, 0.88 * height];
    const braces = [rail(low, high, 0.05, 0.09), rail(high, low, 0.06, 0.09)];
    return [
      ...posts,
      ...braces,
      rail(height - 0.05, height - 0.05, RAILING, 0.1),
      rail(0.08, 0.08, RAILING, 0.14),
    ];
  });
}

/** Where each of a bay's girders passes a station. */
function girdersAt({ from }: Bay, at: Station): Vec3[] {
  const count = clamp(Math.round(from.width / 1.6), 1, 12);
  return Array.from({ length: count + 1 }, (_, girder) =>
    beside(at, (girder / count - 0.5) * Math.max(at.width - 0.2, 0), UNDERSIDE + GIRDER_DEPTH / 2),
  );
}

function girdersOf(bay: Bay): Block[] {
  const [starts, ends] = [bay.from, bay.to].map((at) => girdersAt(bay, at));
  return starts.map((start, girder) => beam(start, ends[girder], { across: bay.from.right, ...GIRDER }));
}

/** Snapped girders and rails, and planks that hang down from the edge. */
function drawBreak(bay: Bay, mesh: GeometryBuilder, at: Station, way: number): void {
  const { random, style } = bay;
  const across = at.right;
  for (const root of girdersAt(bay, at))
    drawStub(bay, mesh, root, way * random(0.3, 0.7), { across, ...GIRDER });
  for (const side of [-1, 1]) {
    for (const above of style.height > 0 ? [0.08, style.height - 0.05] : [])
      drawStub(bay, mesh, railingAt(at, side, above), way * random(0.2, 0.7), {
        across,
        width: RAILING,
        depth: 0.1,
      });
    const root = add(
      beside(at, side * (at.width / 2 + VERGE), -PLANK.depth / 2),
      at.tangent,
      (way * PLANK.width) / 2,
    );
    const length = Math.min(at.width, 4) * random(0.25, 0.45);
    const tip = add(add(root, across, -side * length), UP, -length * random(0.1, 0.6));
    drawSnapped(bay, mesh, beam(root, tip, { across: at.tangent, width: PLANK.width, depth: PLANK.depth }));
  }
}

interface Bent {
  readonly legs: Block[];
  readonly bracing: Block[];
}

/** A frame across the bridge, from under its girders into the ground. */
function bentAt(bay: Bay, at: Station): Bent {
  const across = sideOf(at.tangent);
  const girth = clamp(0.16 + 0.035 * at.width, 0.2, 0.5);
  const count = clamp(Math.round(at.width / 3), 1, 8);
  const legs = Array.from({ length: count + 1 }, (_, leg) => {
    const side = (2 * leg) / count - 1;
    const top = beside(at, (side * Math.max(at.width - girth, girth)) / 2, UNDERSIDE - girth / 2);
    const spread = add(top, across, side * clamp(BATTER * (top.y - bay.floorUnder(top)), 0, MOST_SPREAD));
    return { top, foot: atHeight(spread, Math.min(bay.floorUnder(spread), top.y) - SUNK) };
  });
  const legAt = (leg: number, y: number, shift = 0): Vec3 => {
    const { top, foot } = legs[leg];
    return add(between(top, foot, clamp((top.y - y) / (top.y - foot.y))), at.tangent, shift * girth);
  };

  const [left, right] = [-1, 1].map((side) =>
    beside(at, side * (at.width / 2 + 0.45), UNDERSIDE - girth / 2),
  );
  const bracing = [beam(left, right, { across: at.tangent, width: 1.1 * girth, depth: girth })];
  const head = Math.min(legs[0].top.y, legs[count].top.y) - girth;
  const base = Math.max(...legs.map(({ foot }) => foot.y)) + SUNK + 0.4;
  const tiers = Math.min(Math.round((head - base) / TIER_HEIGHT + 0.2), MOST_TIERS);
  const board = { across: at.tangent, width: 0.09, depth: 0.7 * girth };
  for (let tier = 0; tier < tiers; tier++) {
    const [high, low] = [lerp(head, base, tier / tiers), lerp(head, base, (tier + 1) / tiers)];
    bracing.push(
      beam(legAt(0, high, 0.6), legAt(count, low + girth, 0.6), board),
      beam(legAt(count, high, -0.6), legAt(0, low + girth, -0.6), board),
      beam(add(legAt(0, low), across, -girth), add(legAt(count, low), across, girth), {
        ...board,
        width: 1.25 * girth,
      }),
    );
  }
  // Struts spread from the outer legs to the girders on both sides.
  const reach = bay.to.distance - bay.from.distance;
  const ways = (at === bay.to ? [-1] : bay.isFirst ? [1] : [-1, 1]).filter(
    (way) => at.distance + way * reach >= bay.standing[0] && at.distance + way * reach <= bay.standing[1],
  );
  for (const leg of head - base > reach ? [0, count] : []) {
    for (const way of ways) {
      const end = add(add(legs[leg].top, at.tangent, way * reach), at.up, girth);
      bracing.push(beam(legAt(leg, head - reach), end, { across, width: 0.55 * girth, depth: 0.6 * girth }));
    }
  }
  return {
    legs: legs.map(({ top, foot }) => beam(foot, top, { across, width: girth, depth: girth })),
    bracing,
  };
}

/** They are spread evenly, with one at each end. */
function bentsOf(bay: Bay): Bent[] {
  const spans = Math.max(Math.round(bay.count / BAYS_PER_BENT), 1);
  const nearest = Math.round((Math.round((bay.index * spans) / bay.count) * bay.count) / spans);
  return [nearest === bay.index && !bay.isCut[0] ? bay.from : [], bay.isLast ? bay.to : []]
    .flat()
    .map((at) => bentAt(bay, at));
}

const bridgeLook: Look = {
  *draw(bay, mesh, isNear) {
    const { random, style } = bay;
    const deck = deckOf(bay);
    for (let part = 1; part < deck.length; part++) drawDeck(bay, mesh, deck[part - 1], deck[part], isNear);
    yield;
    for (const block of railingsOf(bay)) drawTimber(mesh, block, style.color, random);
    const dark = shade(style.color, 0.75);
    for (const block of girdersOf(bay)) drawTimber(mesh, block, dark, random);
    for (const { at, way } of breaksOf(bay)) drawBreak(bay, mesh, at, way);
    for (const { legs, bracing } of bentsOf(bay)) {
      yield;
      for (const block of legs) drawTimber(mesh, block, dark, random, 0.45);
      for (const block of bracing) drawTimber(mesh, block, style.color, random);
    }
  },

  drawRubble: (bay, mesh) => drawFallenBoards(bay, mesh, 3, 1.8),
};

export const bridge: StructureRecipe = {
  surface: "timber",
  defaults: { height: 1.15, color: "#86694c", onGround: false, viewDistance: 800 },
  friction: 0.8,
  bayLength: 2.5,
  leans: true,
  overhang: ({ height }) => APRON.longest + height,
  look: bridgeLook,
  solidify(bay, solid) {
    const { from, to, style } = bay;
    const deck = deckOf(bay);
    solid.strip(deck.map((at) => edgesOf(at)));
    // The strip is a skin. This gives it a body, and lies low enough that no wheel meets its ends.
    const dip =
      Math.min(...bay.divide(2).map(({ position }) => position.y)) - Math.min(from.position.y, to.position.y);
    solid.hull([from, to].flatMap((at) => [...edgesOf(at, dip - 0.25), ...edgesOf(at, dip + UNDERSIDE)]));
    for (const side of style.height > 0 ? [-1, 1] : []) {
      const corners = (at: Station): Vec3[] =>
        [0, VERGE].flatMap((out) =>
          [-0.25, style.height].map((above) => beside(at, side * (at.width / 2 + out), above)),
        );
      solid.hull(overlapping(bay).flatMap(corners));
    }
    for (const { legs } of bentsOf(bay)) for (const leg of legs) solid.hull(leg);
  },
};
