/** Six-sided blocks: planks, posts and coping stones. */
import { cross, distanceBetween, dot, type Vec3 } from "../../base/geometry.js";
import type { GeometryBuilder } from "../geometry-builder.js";
import { varyColor } from "../plants/builder.js";
import { add, between, toward, unit, type Random } from "../vector.js";
import { shade } from "./recipe.js";

/** Four corners in order round one end, and the four that they lead to. */
export type Block = readonly Vec3[];

const SQUARE = [
  [-0.5, -0.5],
  [0.5, -0.5],
  [0.5, 0.5],
  [-0.5, 0.5],
];

export interface Scantling {
  /** About which way its `width` lies. */
  readonly across: Vec3;
  readonly width: number;
  readonly depth: number;
}

export function beam(start: Vec3, end: Vec3, { across, width, depth }: Scantling): Block {
  const length = toward(start, end);
  const deep = unit(cross(length, across));
  const wide = cross(deep, length);
  return [start, end].flatMap((at) => SQUARE.map(([x, y]) => add(add(at, wide, x * width), deep, y * depth)));
}

/** The texture's `v` runs along it, from a random place. `colors` are those of its two ends. */
export function drawBlock(
  mesh: GeometryBuilder,
  block: Block,
  colors: readonly Vec3[],
  random: Random,
): void {
  const middle = between(between(block[0], block[2], 0.5), between(block[4], block[6], 0.5), 0.5);
  let u = random();
  const v = random();
  const face = (a: number, b: number, c: number, d: number, gain: number): void => {
    const area = cross(add(block[c], block[a], -1), add(block[d], block[b], -1));
    const normal = shade(area, Math.sign(dot(area, add(block[a], middle, -1))));
    const [wide, long] = [distanceBetween(block[a], block[b]), distanceBetween(block[a], block[d])];
    const corner = (at: number, across: number, on: number): number =>
      mesh.vertex(block[at], normal, u + across, v + on, shade(colors[at >> 2], gain));
    mesh.quad(corner(a, 0, 0), corner(b, wide, 0), corner(c, wide, long), corner(d, 0, long));
    u += wide;
  };
  for (let side = 0; side < 4; side++) face(side, (side + 1) % 4, 4 + ((side + 1) % 4), 4 + side, 1);
  face(0, 1, 2, 3, 0.75);
  face(4, 5, 6, 7, 0.75);
}

/** Each piece has weathered toward grey in its own way. `damp` darkens its first end. */
export function drawTimber(mesh: GeometryBuilder, block: Block, color: Vec3, random: Random, damp = 0): void {
  const grey = 0.45 * color.x + 0.55 * color.y;
  const weathered = between(color, { x: grey, y: 0.96 * grey, z: 0.88 * grey }, random(0, 0.55));
  const own = shade(varyColor(weathered, random, 0.06), random(0.72, 1.2));
  drawBlock(mesh, block, [shade(own, random(0.85, 1.1) - damp), shade(own, random(0.85, 1.1))], random);
}
