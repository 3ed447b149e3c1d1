/** What a tile can have on its face: a painted motif, veins, or the chips of terrazzo. */
import { blend, type Color } from "../textures/color.js";
import type { Random } from "../vector.js";
import { lay } from "./lay.js";
import { polar, times, type Frame, type Piece } from "./layouts/piece.js";
import { sample, type Noises } from "./noise.js";
import type { Surface } from "./surface.js";
import { saturate, type Shader } from "./texel.js";

/** The distance from a piece's middle to its nearest side. */
function roomIn({ outline }: Piece, { center: [u, v] }: Frame): number {
  const distances = outline.map(([u0, v0], at) => {
    const [u1, v1] = outline[(at + 1) % outline.length];
    const [du, dv] = [u1 - u0, v1 - v0];
    const t = saturate(((u - u0) * du + (v - v0) * dv) / (du * du + dv * dv + 1e-18));
    const [x, y] = [u0 + t * du - u, v0 + t * dv - v];
    return Math.sqrt(x * x + y * y);
  });
  return Math.min(...distances);
}

/** A flower of eight petals. On square tiles, the rings around the corners join into a second pattern. */
export function motifOf(
  piece: Piece,
  frame: Frame,
  inks: readonly Color[],
  strength: number,
  pixel: number,
): Shader {
  const room = Math.max(roomIn(piece, frame), pixel);
  const hasCorners =
    piece.outline.length === 4 && Math.abs(frame.length + frame.width - 4 * room) < 0.1 * room;
  const sharpness = room / pixel;
  const ink = (inside: number) => saturate(inside * sharpness + 0.5) * strength;
  const petal = (along: number, across: number, from: number, to: number, width: number) => {
    const t = (along - from) / (to - from);
    return 4 * width * t * (1 - t) - across;
  };
  return (texel) => {
    const x = Math.max(Math.abs(texel.along), Math.abs(texel.across)) / room;
    const y = Math.min(Math.abs(texel.along), Math.abs(texel.across)) / room;
    const radius = Math.sqrt(x * x + y * y);
    let dark = Math.max(petal(x, y, 0.14, 0.86, 0.15), 0.025 - Math.abs(radius - 0.13));
    let bright = Math.max(
      petal((x + y) * Math.SQRT1_2, (x - y) * Math.SQRT1_2, 0.2, 0.68, 0.085),
      0.07 - radius,
    );
    if (hasCorners) {
      const corner = Math.sqrt((1 - x) * (1 - x) + (1 - y) * (1 - y));
      dark = Math.max(dark, 0.05 - Math.abs(corner - 0.58), 0.012 - Math.abs(corner - 0.68));
      bright = Math.max(
        bright,
        petal(1 - y, 1 - x, 0, 0.46, 0.1),
        petal((2 - x - y) * Math.SQRT1_2, (x - y) * Math.SQRT1_2, 0.1, 0.42, 0.05),
      );
    }
    texel.mix(inks[0], ink(dark));
    texel.mix(inks[1], ink(bright));
  };
}

/** Each tile is cut from another part of the block, at another angle. */
export function veinsOf({ cloud, swell }: Noises, color: Color, random: Random): Shader {
  const [du, dv] = polar(1, random());
  const [startU, startV] = [random(), random()];
  const vein = (color & 0xff00) > 0x6000 ? 0x6c6d72 : 0xd5d0c6;
  return (texel) => {
    const x = texel.along * du + texel.across * dv + startU;
    const y = texel.across * du - texel.along * dv + startV;
    const fold = sample(cloud, 0.7 * x, 1.1 * y);
    const strength = saturate(0.45 + 0.4 * sample(swell, x, y));
    const phase = 5 * y + 0.3 * fold;
    const main = Math.abs(phase - Math.floor(phase) - 0.5);
    const hair = Math.abs(sample(cloud, 0.6 * y + 0.5, 1.3 * x + y));
    const line = 0.62 / (1 + 3000 * main * main) + 0.26 / (1 + 60 * main * main);
    texel.mix(vein, line * strength + (0.26 * (1 - strength)) / (1 + 250 * hair * hair));
  };
}

/** Chips in three sizes, the small ones first. They are ground level with the tile, so only the colour changes. */
export function layChips(surface: Surface, colors: readonly Color[], tilesAcross: number): void {
  const random = surface.random("chips");
  const grid = Math.min(24, Math.round(7 * tilesAcross));
  const chips = [4, 2, 1].flatMap((fineness) => {
    const cells = grid * fineness;
    return times(cells * cells, (at): Piece[] => {
      const center = [
        ((at % cells) + random(0.1, 0.9)) / cells,
        (Math.floor(at / cells) + random(0.1, 0.9)) / cells,
      ] as const;
      const [corners, turn, radius] = [Math.floor(random(4, 7)), random(), random(0.16, 0.5) / cells];
      const outline = Array.from({ length: corners }, (_, corner) =>
        polar(radius * random(0.65, 1.15), turn + (corner + random(-0.3, 0.3)) / corners, center),
      );
      return random() < 0.8 ? [{ outline }] : [];
    });
  });
  const stones = [...colors.slice(1), blend(colors[0], 0xffffff, 170), blend(colors[1], 0x303030, 110)];
  lay(surface, chips, {
    name: "chip",
    reach: 0,
    shaderOf(_piece, _frame, pick) {
      const [color, shade] = [stones[Math.floor(pick(0, stones.length))], pick(0.88, 1.08)];
      return (texel) => {
        texel.fill(color, shade + 0.025 * sample(surface.noises.cloud, 6 * texel.u, 6 * texel.v));
        texel.height = texel.roughness = 0;
        texel.cover = saturate(texel.edge * surface.size + 0.3);
      };
    },
  });
}
