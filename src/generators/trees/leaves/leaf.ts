import { cross, type Vec3 } from "../../../base/geometry.js";
import type { PlantBuilder } from "../../plants/builder.js";
import type { Foliage } from "../../plants/cards.js";
import { add } from "../../vector.js";

/** The corners of one edge of a leaf, between its root and its tip, in shares of its length. Each makes two triangles. */
type Outline = readonly { readonly along: number; readonly across: number }[];

export const KITE: Outline = [{ along: 0.42, across: 0.3 }];
export const OVAL: Outline = [
  { along: 0.14, across: 0.17 },
  { along: 0.4, across: 0.25 },
  { along: 0.72, across: 0.17 },
];

/** One solid leaf, folded along its midrib. `heading` and `side` are unit vectors. */
export function addLeaf(
  mesh: PlantBuilder,
  { region, shade }: Foliage,
  root: Vec3,
  heading: Vec3,
  side: Vec3,
  length: number,
  outline: Outline,
) {
  const face = cross(heading, side);
  const corner = (point: Vec3, along: number) => mesh.vertex(point, shade(point, along), region, 0.5, 0.5);
  const base = corner(root, 0);
  let left = corner(add(root, heading, length), 1);
  let right = left;
  for (let index = outline.length - 1; index >= 0; index--) {
    const { along, across } = outline[index];
    const middle = add(add(root, heading, along * length), face, 0.3 * across * length);
    mesh.triangle(base, left, (left = corner(add(middle, side, -across * length), along)));
    mesh.triangle(base, right, (right = corner(add(middle, side, across * length), along)));
  }
}
