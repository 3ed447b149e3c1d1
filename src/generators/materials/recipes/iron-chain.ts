import * as v from "valibot";
import { fields, integerIn } from "../../../base/schema.js";
import { arc, polar } from "../layouts/piece.js";
import { sample } from "../noise.js";
import { amount, sharedKeys } from "../shared-options.js";
import type { Relief, Surface } from "../surface.js";
import { saturate } from "../texel.js";

/** Chains that hang along v, cut out, for a flat strip or a curtain. */
export const ironChainSchema = fields({
  op: v.literal("ironChain"),
  /** Chains side by side. */
  strands: v.optional(integerIn(1, 16), 3),
  /** Pairs of links along v. Default: as many as keep the links in shape. */
  links: v.optional(integerIn(1, 32)),
  /** At 0, links are seen flat and on edge in turn. At 1, all are turned by 45°. */
  twist: amount(0.25),
  /** The space between chains. */
  gap: amount(0.25),
  /** Dents, and crowns rubbed bright. */
  wear: amount(0.3),
  /** How much darker the sides of a link are. */
  contrast: amount(0.5),
  /** How much of it is rusty. */
  rust: amount(0.3),
  ...sharedKeys(1),
});

/** Raises the heights to a round bar between two points, with a ball at the first. All are in texels. */
function raiseBar(
  surface: Surface,
  inside: Float32Array,
  from: number[],
  to: number[],
  radius: number,
): void {
  const { heights, pixel } = surface;
  const [x0, y0, z0] = from;
  const [dx, dy, dz] = [to[0] - x0, to[1] - y0, to[2] - z0];
  const flat = dx * dx + dy * dy + 1e-12;
  const whole = flat + dz * dz;
  const reach = radius + 1;
  for (let row = Math.ceil(y0 + Math.min(0, dy) - reach); row < y0 + Math.max(0, dy) + reach; row++) {
    for (
      let column = Math.ceil(x0 + Math.min(0, dx) - reach);
      column < x0 + Math.max(0, dx) + reach;
      column++
    ) {
      const x = column - x0;
      const y = row - y0;
      const along = (x * dx + y * dy) / flat;
      const fromBall = x * x + y * y;
      const fromAxis = Math.max(0, fromBall - along * along * flat);
      if (fromAxis > reach * reach) continue;
      const over = Math.sqrt((Math.max(0, radius * radius - fromAxis) * whole) / flat);
      const share = along + (over * dz) / whole;
      const isOnBar = share >= 0 && share <= 1;
      const squared = isOnBar ? fromAxis : fromBall;
      if (squared > reach * reach) continue;
      const z = z0 + (isOnBar ? along * dz + over : Math.sqrt(Math.max(0, radius * radius - fromBall)));
      const at = surface.wrap(column, row);
      const depth = radius - Math.sqrt(squared);
      if (depth > -0.5 && z * pixel > heights[at]) heights[at] = z * pixel;
      inside[at] = Math.max(inside[at], depth + 0.5);
    }
  }
}

export function paintIronChain(surface: Surface, options: v.InferOutput<typeof ironChainSchema>): Relief {
  const { strands, wear, rust, contrast } = options;
  const { size, albedo } = surface;
  const { cloud, grit } = surface.noises;
  const room = (1 - 0.7 * options.gap) / strands;
  const { links = Math.max(1, Math.round(0.6 / room)) } = options;
  // The pitch is a link's inner length, so that each bears on the next.
  const pitch = 1 / (2 * links);
  const radius = Math.min(room / 6.8, pitch / 5);
  const bend = Math.min(room / 2 - radius, pitch / 2 + radius);
  const straight = pitch / 2 + radius - bend;
  const loop = [...arc([0, straight], bend, 0, 0.5, 22), ...arc([0, -straight], bend, 0.5, 1, 22)];
  const inside = new Float32Array(size * size);
  const random = surface.random("links");
  for (let chain = 0; chain < strands; chain++) {
    for (let link = 0; link < 2 * links; link++) {
      const [cos, sin] = polar(1, options.twist / 8 + (link % 2) / 4 + random(-0.012, 0.012));
      const [u, v] = [(chain + 0.5) / strands, (link + (chain % 2) + 0.5) * pitch];
      const points = loop.map(([x, y]) => [
        (u + x * cos) * size - 0.5,
        (v + y) * size - 0.5,
        (bend + x * sin) * size,
      ]);
      points.forEach((point, at) =>
        raiseBar(surface, inside, point, points[(at + 1) % points.length], radius * size),
      );
    }
  }
  let at = 0;
  surface.paint((texel) => {
    const depth = inside[at];
    albedo[4 * at++ + 3] = 255 * Math.min(1, depth);
    const crown = saturate(depth / (radius * size));
    const patch = sample(cloud, 2 * texel.u, 2 * texel.v);
    const scale = sample(cloud, 7 * texel.v, 7 * texel.u);
    const sand = sample(grit, 5 * texel.u, 5 * texel.v);
    const rusty = saturate(0.55 * (patch + 0.6 * scale - crown) + 3.6 * rust - 0.75) * Math.min(1, 10 * rust);
    const rubbed = wear * saturate(3 * crown - 2 + 0.3 * scale);
    texel.fill(0x73757a, 1 + 0.05 * scale + 0.6 * rubbed);
    texel.mix(0x5e3a28, rusty);
    texel.mix(0x90562f, rusty * saturate(0.25 + 0.25 * scale + 0.15 * sand));
    texel.shade(1 - 0.7 * contrast * (1 - crown) * (1 - crown));
    texel.height = texel.below + (depth > 0 ? 0.012 * radius * wear * scale + 0.00025 * rusty * sand : 0);
    texel.roughness = 0.48 + 0.04 * scale - 0.2 * rubbed + 0.45 * rusty;
    texel.bare = 1 - rusty;
  });
  return { hollowWidth: 1.5 * radius, hollowDepth: 0.8 * radius, isCutOut: true };
}
