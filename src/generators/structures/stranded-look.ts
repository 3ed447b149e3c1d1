/** Cables and ropes whose strands are helices around the line that hangs. */
import { cross, distanceBetween, dot, type Vec3 } from "../../base/geometry.js";
import type { GeometryBuilder } from "../geometry-builder.js";
import { add, lerp, sideOf } from "../vector.js";
import { chainLook, drawCap, drawLine, ropeLook, stretchOf, type Ring } from "./hanging.js";
import { shade, type Bay, type Look } from "./recipe.js";
import { LEFT_HALF } from "./surfaces.js";

interface Lay {
  readonly strands: number;
  /** The length of one twist, in the line's widths. */
  readonly pitch: number;
  readonly segmentsAround: number;
  /** It draws the posts. */
  readonly plain: Look;
}

/** A thinner line gets longer twists than suit it, or it would have more triangles than anyone can see. */
const MOST_USUAL_TWISTS = 6;
/** How much darker a strand is where it faces the middle. */
const GROOVE_SHADE = 0.5;

function* drawStrands(bay: Bay, mesh: GeometryBuilder, lay: Lay): Generator<void> {
  const { style } = bay;
  const { width } = bay.from;
  const { strands = lay.strands, segmentsAlong = 8, segmentsAround: sides = lay.segmentsAround } = style;
  const stretch = stretchOf(bay);
  const { curve, from, to } = stretch;
  // As thick as this, neighbours press a little into each other.
  const snug = (1.08 * width) / (1 + 1 / Math.sin(Math.PI / strands));
  const radius = Math.min(style.thickness ?? snug, 0.9 * width) / 2;
  const orbit = width / 2 - radius;
  if (strands > 4)
    drawLine(mesh, stretch, Math.max(orbit - radius / 2, orbit / 2), shade(style.color, 0.3), 3);

  // Whole twists and whole repeats bring each strand and its texture to the next span as they began.
  const length = curve.lengthBetween(0, 1);
  const chord = distanceBetween(curve.pointAt(0), curve.pointAt(1));
  const perMetre = style.twists ?? Math.min(1 / (lay.pitch * width), MOST_USUAL_TWISTS);
  const twists = Math.sign(perMetre) * Math.max(Math.round(Math.abs(perMetre) * chord), 1);
  const repeats = Math.max(Math.abs(twists), Math.round(length / (lay.pitch * width)), 1);
  const lead = (2 * Math.PI * twists * orbit) / length;
  const side = sideOf(add(curve.pointAt(1), curve.pointAt(0), -1));
  const [start, end] = [from, to].map((t) => curve.lengthBetween(0, t) / length);
  const parts = Math.max(Math.ceil(Math.max(segmentsAlong * Math.abs(twists), 12) * (end - start) - 1e-9), 1);
  const stride = strands * (sides + 1);

  const ends: [ring: Ring, way: number][] = [];
  let t = from;
  for (let part = 0; part <= parts; part++) {
    if (part % 8 === 7) yield;
    const share = lerp(start, end, part / parts);
    if (part > 0) t = part === parts ? to : curve.parameterAfter(t, to, ((end - start) * length) / parts);
    const [center, axis] = [curve.pointAt(t), curve.tangentAt(t)];
    const other = cross(axis, side);
    const wayAt = (turns: number): Vec3 =>
      add(shade(side, Math.cos(2 * Math.PI * turns)), other, Math.sin(2 * Math.PI * turns));
    // A strand's section moves round without turning. Its faces are then flat, and its outline smooth.
    const circle = Array.from({ length: sides + 1 }, (_, step) => wayAt(step / sides));
    const v = repeats * share;
    for (let strand = 0; strand < strands; strand++) {
      const out = wayAt(twists * share + strand / strands);
      const [middle, onward] = [add(center, out, orbit), cross(axis, out)];
      circle.forEach((outward, step) => {
        const normal = add(outward, axis, -lead * dot(outward, onward));
        const tint = shade(style.color, 1.15 - GROOVE_SHADE * (1 - dot(outward, out)));
        const u = lerp(LEFT_HALF[0], LEFT_HALF[1], step / sides);
        const at = mesh.vertex(add(middle, outward, radius), normal, u, v, tint);
        if (part > 0 && step > 0) mesh.quad(at - stride - 1, at - stride, at, at - 1);
      });
      const way = part === 0 && bay.isFirst ? -1 : Number(part === parts && bay.isLast);
      if (way) ends.push([{ center: middle, axis, side, radius, v }, way]);
    }
  }
  for (const [ring, way] of ends) drawCap(mesh, ring, way, sides, style.color);
}

function strandedLook(lay: Lay): Look {
  return {
    *draw(bay, mesh, isNear) {
      yield* lay.plain.draw({ ...bay, isGap: true }, mesh, isNear);
      if (bay.isGap) return;
      if (isNear) yield* drawStrands(bay, mesh, lay);
      else drawLine(mesh, stretchOf(bay), bay.from.width / 2, shade(bay.style.color, 0.85), 4);
    },
  };
}

export const cableLook = /* @__PURE__ */ strandedLook({
  strands: 6,
  pitch: 7,
  segmentsAround: 5,
  plain: chainLook,
});
export const twistedRopeLook = /* @__PURE__ */ strandedLook({
  strands: 3,
  pitch: 3.6,
  segmentsAround: 6,
  plain: ropeLook,
});
