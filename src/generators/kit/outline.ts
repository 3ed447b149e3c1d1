/** Flat shapes, from which solids are swept. */
import { cosine, sine } from "../../base/portable.js";
import { clockwise, isSame, type ProfilePoint } from "../extrusions/profile.js";

/** A surface is shaded as curved across a point that `isSmooth`. */
export type Point = readonly [x: number, y: number, isSmooth?: boolean];
/** A closed loop. It may run either way round. */
export type Outline = readonly Point[];

export interface Corner extends ProfilePoint {
  readonly isSmooth?: boolean;
}

/** A point of the unit circle. Quarter turns are exact, so that seams close and flat sides lie on the bounds. */
export function around(turns: number): [x: number, y: number] {
  const angle = 2 * Math.PI * (turns % 1);
  const snap = (value: number): number => Math.round(value * 1e12) / 1e12 + 0;
  return [snap(cosine(angle)), snap(sine(angle))];
}

export function range<Item>(count: number, itemAt: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => itemAt(index));
}

/** From a list of x, y, x, y and so on. */
export function polygon(...numbers: number[]): Point[] {
  return range(numbers.length / 2, (at) => [numbers[2 * at], numbers[2 * at + 1]]);
}

export function rectangle(left: number, bottom: number, right: number, top: number): Point[] {
  return polygon(left, bottom, right, bottom, right, top, left, top);
}

/** Of an ellipse, between two angles in turns. `segments` would make a whole one. A half has a point in its middle. */
export function arc(center: Point, radii: Point, [from, to]: Point, segments: number): Point[] {
  const quarters = Math.ceil(4 * Math.abs(to - from));
  const parts = quarters * Math.ceil((segments * Math.abs(to - from)) / quarters);
  return range(parts + 1, (part) => {
    const [x, y] = around(from + ((to - from) * part) / parts);
    return [center[0] + x * radii[0], center[1] + y * radii[1], part > 0 && part < parts];
  });
}

export function ellipse(center: Point, radii: Point, segments: number): Point[] {
  return range(segments, (part) => {
    const [x, y] = around(part / segments - 0.25);
    return [center[0] + x * radii[0], center[1] + y * radii[1], true];
  });
}

/** The half at x ≥ 0 of a shape, and its mirror image. */
export function mirrored(half: Outline): Point[] {
  return [...half, ...half.map(([x, y, isSmooth]): Point => [-x, y, isSmooth]).reverse()];
}

/** Without repeated points. The first loop runs clockwise, and the others, which are holes in it, the other way. */
export function loopsOf(outlines: readonly Outline[]): (readonly Corner[])[] {
  return outlines.map((outline, index) => {
    const corners = outline.map(([x, y, isSmooth = false]) => ({ x, y, isSmooth }));
    const loop = clockwise(corners.filter((one, at) => !isSame(one, corners[(at + 1) % corners.length])));
    return index === 0 ? loop : [...loop].reverse();
  });
}
