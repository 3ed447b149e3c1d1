/** A clipped hedge: a lumpy, leafy core, with sprigs standing out of it to break its outline. */
import { cross, type Vec3 } from "../../base/geometry.js";
import type { GeometryBuilder } from "../geometry-builder.js";
import { varyColor } from "../plants/builder.js";
import { add, anyDirection, between, clamp, lerp, swing, unit, UP } from "../vector.js";
import { footOf, slabOf } from "./footing.js";
import { beside, shade, type Bay, type Look, type Station, type StructureRecipe } from "./recipe.js";
import { LEFT_HALF, RIGHT_HALF } from "./surfaces.js";

/** Metres of hedge that the texture's half of dense leaves covers, and the side of a sprig. */
const TILE = 0.62;
const SPRIG = 0.5;
/** To a square metre. */
const NEAR_SPRIGS = 15;
const FAR_SPRIGS = 2.5;
/** The core of a large hedge has larger leaves, and no more of them. */
const MOST_ROWS = 12;
const MOST_SPRIGS_IN_A_CELL = 12;

/** A place on the core. */
interface Knot {
  readonly position: Vec3;
  readonly normal: Vec3;
  readonly color: Vec3;
}

/** A cut through the core. Toward an end it narrows by `taper`, and faces along the path by `turn`. */
interface Cut {
  readonly at: Station;
  readonly taper: number;
  readonly turn: number;
}

/** Between -1 and 1. It depends on the place alone, so that bays meet. */
function lumpAt({ x, y, z }: Vec3): number {
  return (
    (Math.sin(2.3 * x + 1.1 * z + 1.7 * y) +
      Math.sin(2.9 * z - 1.3 * x + 2.6 * y) +
      Math.sin(0.7 * (x + z))) /
    3
  );
}

/** From the left foot over the top to the right foot. */
function ringOf({ style }: Bay, { at, taper, turn }: Cut, columns: number, foot: number): Knot[] {
  const { height } = style;
  const round = Math.min(0.28 * at.width, 0.3 * height);
  const knot = (across: number, above: number, sideways: number, upward: number): Knot => {
    const ahead = shade(at.tangent, turn * (1 - upward / 2));
    const normal = unit(add(add(ahead, at.right, sideways * taper), UP, upward + 0.2));
    const drop = turn === 0 ? 0 : 0.6 * round * upward;
    const smooth = add(beside(at, taper * across, above - drop), at.tangent, turn * round * (1 - upward / 2));
    const lump = lumpAt(smooth);
    const light = lerp(0.5, 1.1, clamp(above / height)) * (1 + 0.22 * lump);
    const position = add(smooth, normal, round * (0.35 * lump - 0.3));
    return { position, normal, color: shade(style.color, light) };
  };
  const half = at.width / 2;
  const rows = clamp(Math.round(height / TILE), 1, MOST_ROWS);
  const flank = (side: number): Knot[] => [
    knot(side * 0.85 * half, foot - at.position.y, side, 0),
    ...Array.from({ length: rows + 1 }, (_, row) =>
      knot(
        side * half * (row === 0 ? 0.9 : 1),
        (row / rows) * (height - round),
        side,
        row === rows ? 0.3 : 0,
      ),
    ),
  ];
  const top = Array.from({ length: columns + 1 }, (_, column) => {
    const side = (2 * column) / columns - 1;
    return knot(side * (half - round), height, 0.35 * side, 1);
  });
  return [...flank(-1), ...top, ...flank(1).reverse()];
}

function cutsOf(bay: Bay): Cut[] {
  const parts = Math.ceil((bay.to.distance - bay.from.distance) / TILE);
  const end = (at: Station, turn: number): Cut[] => [0.6, 0].map((taper) => ({ at, taper, turn }));
  return [
    ...(bay.isFirst || bay.standing[0] === bay.from.distance ? end(bay.from, -1).reverse() : []),
    ...bay.divide(parts).map((at) => ({ at, taper: 1, turn: 0 })),
    ...(bay.isLast || bay.standing[1] === bay.to.distance ? end(bay.to, 1) : []),
  ];
}

function drawSprigs({ random, style }: Bay, mesh: GeometryBuilder, cell: Knot[], density: number): void {
  const [a, b, c, d] = cell;
  const { x, y, z } = cross(add(c.position, a.position, -1), add(d.position, b.position, -1));
  const count = Math.min(Math.floor((density * Math.hypot(x, y, z)) / 2 + random()), MOST_SPRIGS_IN_A_CELL);
  for (let sprig = 0; sprig < count; sprig++) {
    const [u, v] = [random(), random()];
    const blend = (key: keyof Knot): Vec3 =>
      between(between(a[key], b[key], u), between(d[key], c[key], u), v);
    const outward = unit(blend("normal"));
    const facing = swing(outward, random(0.25, 1), random(0, 2 * Math.PI));
    const wide = unit(cross(facing, anyDirection(random)));
    const long = cross(facing, wide);
    const half = (Math.min(SPRIG, 0.6 * style.height) / 2) * random(0.7, 1.1);
    const middle = add(blend("position"), outward, 0.15 * half);
    const color = shade(varyColor(blend("color"), random, 0.2), 1.1);
    const normal = add(outward, facing, 0.45);
    const corner = (right: number, up: number): number =>
      mesh.vertex(
        add(add(middle, wide, (2 * right - 1) * half), long, (2 * up - 1) * half),
        normal,
        RIGHT_HALF[right],
        up,
        color,
      );
    mesh.quad(corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1));
  }
}

const hedgeLook: Look = {
  *draw(bay, mesh, isNear) {
    const foot = footOf(bay, isNear);
    const columns = clamp(Math.round((0.6 * bay.from.width) / TILE), 1, MOST_ROWS);
    let before: { knots: Knot[]; vertices: number[] } | undefined;
    for (const cut of cutsOf(bay)) {
      const knots = ringOf(bay, cut, columns, foot);
      const v = (cut.at.distance + cut.turn * (1.2 - cut.taper) * 0.5 * cut.at.width) / TILE;
      // The texture goes to and fro round the ring, since only half of it is dense.
      const vertices = knots.map(({ position, normal, color }, at) =>
        mesh.vertex(position, normal, LEFT_HALF[at % 2], v + 0.37 * at, shade(color, 0.85)),
      );
      for (let at = 1; before && at < knots.length; at++) {
        mesh.quad(before.vertices[at - 1], before.vertices[at], vertices[at], vertices[at - 1]);
        if (at === 1 || at === knots.length - 1) continue;
        const cell = [before.knots[at - 1], before.knots[at], knots[at], knots[at - 1]];
        drawSprigs(bay, mesh, cell, isNear ? NEAR_SPRIGS : FAR_SPRIGS);
      }
      before = { knots, vertices };
      if (isNear) yield;
    }
  },
};

export const hedge: StructureRecipe = {
  surface: "leaves",
  defaults: { height: 1.5, width: 1, color: "#4a6b2a", onGround: true, viewDistance: 400 },
  friction: 0.9,
  bayLength: 1.8,
  overhang: ({ height }) => SPRIG + 0.3 * height,
  look: hedgeLook,
  solidify: (bay, solid) => solid.hull(slabOf(bay)),
};
