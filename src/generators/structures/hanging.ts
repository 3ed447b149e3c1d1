/** Ropes and chains. They hang from point to point in parabolas, and a point on the ground has a post. */
import { cross, lengthOf, type Vec3 } from "../../base/geometry.js";
import { Cubic } from "../../base/splines/cubic.js";
import type { GeometryBuilder } from "../geometry-builder.js";
import { add, between, lerp, ORIGIN, sideOf, UP, vector } from "../vector.js";
import { beam } from "./blocks.js";
import {
  atHeight,
  shade,
  type Bay,
  type Look,
  type SolidParts,
  type StructureRecipe,
  type Style,
} from "./recipe.js";
import { LEFT_HALF, RIGHT_HALF } from "./surfaces.js";

const SUNK = 0.6;
/** A thinner collider would let small bodies through. */
const LEAST_SOLID_WIDTH = 0.08;
const POST_TIMBER: Vec3 = { x: 0.2, y: 0.14, z: 0.09 };
/** The rope's texture is this many of its widths long. */
const LAY = 9;
/** From one link to the next, and the thickness of its wire, in the chain's widths. */
const PITCH = 1.15;
const WIRE = 0.27;

/** The part of a span that falls to one bay. */
export interface Stretch {
  readonly curve: Cubic;
  readonly from: number;
  readonly to: number;
  /** Where the line is fixed to each post that the bay has. */
  readonly posts: readonly Vec3[];
}

export function stretchOf(bay: Bay): Stretch {
  const { distances, definition } = bay.path;
  const { posts, height, sag } = bay.style;
  const { piece } = bay;
  const ends = [piece, (piece + 1) % definition.points.length];
  const [start, end] = ends.map((index) => {
    const { x, y = 0, z } = definition.points[index];
    return vector(x, posts[index] ? bay.floorOfPoint(index) + height : y, z);
  });
  const drop = (4 / 3) * sag * lengthOf(end.x - start.x, 0, end.z - start.z);
  const [leaving, arriving] = [1 / 3, 2 / 3].map((share) => add(between(start, end, share), UP, -drop));
  const [from, to] = [bay.from, bay.to].map(
    ({ distance }) => (distance - distances[piece]) / (distances[piece + 1] - distances[piece]),
  );
  return {
    curve: new Cubic(start, leaving, arriving, end),
    from,
    to,
    posts: [from === 0 && posts[ends[0]] ? start : [], bay.isLast && posts[ends[1]] ? end : []].flat(),
  };
}

/** `facing` leans the normals along the `axis`. */
export interface Ring {
  readonly center: Vec3;
  readonly axis: Vec3;
  readonly side: Vec3;
  readonly radius: number;
  readonly facing?: number;
  readonly v: number;
}

export function drawRings(
  mesh: GeometryBuilder,
  rings: Ring[],
  sides: number,
  color: Vec3,
  half = LEFT_HALF,
): void {
  rings.forEach(({ center, axis, side, radius, facing = 0, v }, index) => {
    const other = cross(axis, side);
    for (let step = 0; step <= sides; step++) {
      const angle = (2 * Math.PI * step) / sides;
      const outward = add(add(ORIGIN, side, Math.cos(angle)), other, Math.sin(angle));
      const u = lerp(half[0], half[1], step / sides);
      const at = mesh.vertex(add(center, outward, radius), add(outward, axis, facing), u, v, color);
      if (index > 0 && step > 0) mesh.quad(at - sides - 2, at - sides - 1, at, at - 1);
    }
  });
}

/** Closes a ring. `way` says whether it faces along its axis or against it. */
export function drawCap(mesh: GeometryBuilder, ring: Ring, way: number, sides: number, color: Vec3): void {
  const rings = [1, 0].map((share) => ({ ...ring, radius: share * ring.radius, facing: 50 * way }));
  drawRings(mesh, rings, sides, color);
}

/** An upright shape, from the radius, the height over `center` and the facing of each ring. */
function drawTurned(
  mesh: GeometryBuilder,
  center: Vec3,
  outline: number[][],
  color: Vec3,
  half = RIGHT_HALF,
): void {
  const side = vector(1, 0, 0);
  const rings = outline.map(([radius, above, facing]) => {
    return { center: add(center, UP, above), axis: UP, side, radius, facing, v: above };
  });
  drawRings(mesh, rings, 10, color, half);
}

export function drawLine(
  mesh: GeometryBuilder,
  { curve, from, to }: Stretch,
  radius: number,
  color: Vec3,
  sides: number,
): void {
  const side = sideOf(add(curve.pointAt(1), curve.pointAt(0), -1));
  const parts = Math.ceil(2 * sides * (to - from));
  const length = curve.lengthBetween(0, 1);
  // A span holds whole repeats, so that the texture runs on into the next.
  const repeats = Math.ceil(length / (2 * radius * LAY));
  const rings = Array.from({ length: parts + 1 }, (_, part) => {
    const t = lerp(from, to, part / parts);
    const v = (repeats * curve.lengthBetween(0, t)) / length;
    return { center: curve.pointAt(t), axis: curve.tangentAt(t), side, radius, v };
  });
  drawRings(mesh, rings, sides, color);
  if (from === 0) drawCap(mesh, rings[0], -1, sides, color);
  if (to === 1) drawCap(mesh, rings[parts], 1, sides, color);
}

const postRadiusOf = ({ from }: Bay): number => Math.max(0.06, 0.9 * from.width);

function solidify(bay: Bay, solid: SolidParts): void {
  const { curve, from, to, posts } = stretchOf(bay);
  const across = sideOf(bay.from.tangent);
  const width = Math.max(bay.from.width, LEAST_SOLID_WIDTH);
  const parts = bay.isGap ? 0 : Math.ceil(6 * (to - from));
  for (let part = 0; part < parts; part++) {
    const [start, end] = [part, part + 1].map((at) => curve.pointAt(lerp(from, to, at / parts)));
    solid.hull(beam(start, end, { across, width, depth: width }));
  }
  const girth = 1.8 * postRadiusOf(bay);
  for (const head of posts) {
    const foot = atHeight(head, head.y - bay.style.height - SUNK);
    solid.hull(beam(foot, add(head, UP, girth), { across, width: girth, depth: girth }));
  }
}

function lineAt(bay: Bay, share: number): Vec3 {
  const { curve, from, to } = stretchOf(bay);
  return curve.pointAt(lerp(from, to, share));
}

const overhang = ({ width = 0 }: Style): number => 0.1 + 2 * width;

export const ropeLook: Look = {
  *draw(bay, mesh, isNear) {
    const { style, random } = bay;
    const stretch = stretchOf(bay);
    const half = bay.from.width / 2;
    if (!bay.isGap) drawLine(mesh, stretch, half, style.color, isNear ? 7 : 4);
    const radius = postRadiusOf(bay);
    for (const head of stretch.posts) {
      yield;
      const top = 2 * radius;
      const shaft = [
        [1.15 * radius, -style.height - SUNK, 0],
        [radius, top, 0.2],
        [0.7 * radius, top + 0.3 * radius, 2],
        [0, top + 0.35 * radius, 50],
      ];
      drawTurned(mesh, head, shaft, shade(POST_TIMBER, random(0.8, 1.2)));
      const turns = [-1.8, 0, 1.8].flatMap((middle) =>
        [-1, -0.4, 0.4, 1].map((up) => [
          radius + half * (Math.abs(up) < 1 ? 1.3 : 0),
          half * (middle + up),
          1.5 * up,
        ]),
      );
      drawTurned(mesh, head, turns, style.color, LEFT_HALF);
    }
  },
};

export const rope: StructureRecipe = {
  surface: "fibre",
  defaults: { height: 1, width: 0.045, color: "#b59a6b", onGround: false, viewDistance: 150 },
  friction: 0.6,
  bayLength: 2,
  hangs: true,
  overhang,
  solidify,
  lineAt,
  look: ropeLook,
};

/** A link lies in the plane of `ahead` and `flat`. */
function drawLink(
  mesh: GeometryBuilder,
  center: Vec3,
  [ahead, flat]: Vec3[],
  width: number,
  color: Vec3,
): void {
  const radius = (WIRE * width) / 2;
  const bend = width / 2 - radius;
  const straight = (PITCH * width) / 2 + radius - bend;
  const side = cross(ahead, flat);
  const rings = [-0.42, -0.15, 0.15, 0.42, 0.58, 0.85, 1.15, 1.42, 1.58].map((halfTurns) => {
    const [on, out] = [Math.cos(Math.PI * halfTurns), Math.sin(Math.PI * halfTurns)];
    return {
      center: add(add(center, ahead, bend * on + Math.sign(on) * straight), flat, bend * out),
      axis: add(shade(ahead, -out), flat, on),
      side,
      radius,
      v: 0.1 * halfTurns,
    };
  });
  drawRings(mesh, rings, 3, color);
}

export const chainLook: Look = {
  *draw(bay, mesh, isNear) {
    const { style, random } = bay;
    const stretch = stretchOf(bay);
    const { curve, from, to, posts } = stretch;
    const { width } = bay.from;
    const radius = 0.75 * postRadiusOf(bay);
    for (const head of posts) {
      const shaft = [
        [1.6 * radius, -style.height - SUNK, 0],
        [1.6 * radius, -0.8 * style.height, 0.3],
        [1.1 * radius, -0.76 * style.height, 0.3],
        [0.85 * radius, 0.8 * radius, 0],
        [1.3 * radius, radius, -0.3],
        [0.5 * radius, 1.5 * radius, 1],
      ];
      const ball = [-1.1, -0.5, 0, 0.5, 1, 1.57].map((up) => [
        1.15 * radius * Math.cos(up),
        radius * (2.5 + 1.15 * Math.sin(up)),
        Math.tan(up),
      ]);
      drawTurned(mesh, head, [...shaft, ...ball], shade(style.color, 0.6));
    }
    if (bay.isGap) return;
    if (!isNear) return drawLine(mesh, stretch, 0.3 * width, style.color, 4);

    const length = curve.lengthBetween(0, 1);
    // With an even number, the first link of the next span lies across the last of this one.
    const count = 2 * Math.ceil(length / (2 * PITCH * width));
    const [first, end] = [from, to].map((t) => Math.round((count * curve.lengthBetween(0, t)) / length));
    const side = sideOf(bay.from.tangent);
    for (let link = first; link < end; link++) {
      if (link % 8 === 0) yield;
      const t = curve.parameterAfter(0, 1, ((link + 0.5) / count) * length);
      const ahead = curve.tangentAt(t);
      const angle = (link + 0.5) * (Math.PI / 2) + random(-0.15, 0.15);
      const flat = add(shade(side, Math.cos(angle)), cross(ahead, side), Math.sin(angle));
      drawLink(mesh, curve.pointAt(t), [ahead, flat], width, shade(style.color, random(0.75, 1.2)));
    }
  },
};

export const chain: StructureRecipe = {
  surface: "iron",
  defaults: { height: 0.9, width: 0.075, color: "#57534f", onGround: false, viewDistance: 150 },
  friction: 0.4,
  bayLength: 2,
  hangs: true,
  overhang,
  solidify,
  lineAt,
  look: chainLook,
};
