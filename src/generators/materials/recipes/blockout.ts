import * as v from "valibot";
import { fields, hexColor, integerIn, numberIn } from "../../../base/schema.js";
import { arc, polygon, times, type Point } from "../layouts/piece.js";
import { linesOf } from "../lettering.js";
import { keyOf, sharedKeys } from "../shared-options.js";
import { trace } from "../strokes.js";
import type { Relief, Surface } from "../surface.js";
import { colorOf, saturate } from "../texel.js";

const PALETTES = {
  dark: { color: 0x35363b, line: 0xe8e8ea },
  light: { color: 0xd4d5d9, line: 0x4a4c54 },
  purple: { color: 0x8440d4, line: 0xffffff },
  orange: { color: 0xf08a24, line: 0xffffff },
  green: { color: 0x25b26b, line: 0xffffff },
  red: { color: 0xdc3545, line: 0xffffff },
};

interface Lines {
  readonly paths: readonly Point[][];
  /** In thousandths of the side. */
  readonly width: number;
  readonly strength: number;
}

interface Drawing {
  readonly lines: readonly Lines[];
  /** The squares along a side of a checkerboard behind them. */
  readonly checks?: number;
}

const bold = (paths: Point[][]): Lines => ({ paths, width: 8, strength: 1 });
const thin = (paths: Point[][]): Lines => ({ paths, width: 4, strength: 0.55 });
const faint = (paths: Point[][]): Lines => ({ paths, width: 3, strength: 0.2 });
const pathsOf = (count: number, make: (share: number) => Point[][]) => times(count, (at) => make(at / count));
const grid = (count: number) => pathsOf(count, (at) => [polygon(at, 0, at, 1), polygon(0, at, 1, at)]);
const diagonals = (count: number) =>
  pathsOf(count, (at) => [polygon(at, 0, at + 1, 1), polygon(at, 0, at - 1, 1)]);
const box = (u0: number, v0: number, u1: number, v1: number) =>
  polygon(u0, v0, u1, v0, u1, v1, u0, v1, u0, v0);
const guide = (label: string, paths: Point[][]): Drawing => ({
  lines: [
    faint(grid(4)),
    bold([...grid(1), ...paths, ...linesOf(label, [0.04 + label.length * 0.03, 0.925], 0.06)]),
  ],
});

const labels = () =>
  times(16, (at) =>
    linesOf(`${"ABCD"[at & 3]}${(at >> 2) + 1}`, [((at & 3) + 0.5) / 4, ((at >> 2) + 0.5) / 4], 0.06),
  );

function stairs(steps: number): Point[][] {
  const at = (step: number) => 0.125 + (0.75 * step) / steps;
  const treads = times(steps, (step) => polygon(at(step), at(step), at(step), at(step + 1)));
  return [[...treads, ...polygon(0.875, 0.875, 0.875, 0.125, 0.125, 0.125)]];
}

function crosses(count: number, arm: number): Point[][] {
  return pathsOf(count, (u) =>
    pathsOf(count, (v) => [polygon(u - arm, v, u + arm, v), polygon(u, v - arm, u, v + arm)]),
  );
}

const TEXTURES = {
  labelledGrid: () => ({ lines: [thin(grid(4)), bold([...grid(1), ...labels()])] }),
  quadrantGrid: () => ({ lines: [thin(grid(2)), bold(grid(1))] }),
  subdividedGrid: (steps) => ({ lines: [faint(grid(2 * steps)), thin(grid(2)), bold(grid(1))] }),
  panelGrid: () => ({
    lines: [
      thin([box(0.07, 0.07, 0.93, 0.93)]),
      bold([
        ...grid(1),
        ...polygon(0.13, 0.13, 0.87, 0.13, 0.87, 0.87, 0.13, 0.87).map((at) => arc(at, 0.01, 0, 1, 12)),
      ]),
    ],
  }),
  faintGrid: (steps) => ({ lines: [faint(grid(steps))] }),
  diagonalGrid: () => ({ lines: [thin([...diagonals(1), ...grid(2)]), bold(grid(1))] }),
  fineDiagonalGrid: (steps) => ({ lines: [faint(grid(steps)), thin(diagonals(steps)), bold(grid(1))] }),
  checker: () => ({ lines: [], checks: 2 }),
  fineChecker: (steps) => ({ lines: [thin(grid(1))], checks: 2 * steps }),
  stairs: (steps) => guide("STAIRS", stairs(steps)),
  door: () => guide("DOOR", [box(0.3, 0, 0.7, 0.8), arc([0.63, 0.39], 0.016, 0, 1, 12)]),
  window: () =>
    guide("WINDOW", [
      box(0.25, 0.25, 0.75, 0.75),
      polygon(0.5, 0.25, 0.5, 0.75),
      polygon(0.25, 0.5, 0.75, 0.5),
    ]),
  crosses: (steps) => ({ lines: [thin(crosses(steps, 0.1 / steps)), bold(crosses(1, 0.07))] }),
} satisfies Record<string, (steps: number) => Drawing>;

/** A flat grid or guide, for a level that has no art yet. */
export const blockoutSchema = fields({
  op: v.literal("blockout"),
  /** What is drawn. */
  texture: v.optional(keyOf(TEXTURES), "subdividedGrid"),
  /** The colours of the ground and the lines. */
  palette: v.optional(keyOf(PALETTES), "dark"),
  /** The colour behind the lines. Default: the palette's. */
  color: v.optional(hexColor()),
  /** The colour of the lines. Default: the palette's. */
  lineColor: v.optional(hexColor()),
  /** The steps of the stair guide, and the divisions of the fine grids, the fine checker and the crosses. */
  steps: v.optional(integerIn(1, 32), 4),
  /** Scales the width of the lines. */
  lineWidth: v.optional(numberIn(0.25, 4), 1),
  ...sharedKeys(),
});

export function paintBlockout(surface: Surface, options: v.InferOutput<typeof blockoutSchema>): Relief {
  const { size } = surface;
  const palette = PALETTES[options.palette];
  const color = options.color ? colorOf(options.color) : palette.color;
  const line = options.lineColor ? colorOf(options.lineColor) : palette.line;
  const { lines, checks = 0 }: Drawing = TEXTURES[options.texture](options.steps);
  // Where lines cross, the stronger counts, and they do not add up.
  const ink = new Float32Array(size * size);
  for (const { paths, width, strength } of lines) {
    const mark = (at: number) =>
      void (ink[at] = Math.max(ink[at], strength * saturate(surface.texel.edge * size)));
    for (const path of paths)
      path
        .slice(1)
        .forEach((to, at) => trace(surface, path[at], to, (width * options.lineWidth) / 1000, mark));
  }
  let at = 0;
  surface.paint((texel) => {
    const isPale = (((texel.u * checks) | 0) + ((texel.v * checks) | 0)) % 2 === 1;
    texel.fill(color, 1);
    texel.mix(line, Math.max(ink[at++], isPale ? 0.22 : 0));
    texel.height = 0;
    texel.roughness = 0.85;
  });
  return { hollowWidth: 0, hollowDepth: 1 };
}
