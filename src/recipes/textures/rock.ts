/** A rock face: slabs that have split along their bedding, chipped and cracked, then weathered. Rows run upward. */
import { Canvas, SIDE, texelAt, type Color } from "./canvas.js";
import { createNoise, eachRow } from "./field.js";
import type { Finish } from "./layer.js";

const STONE: Color = [134, 131, 125];
const SLABS: readonly Color[] = [STONE, [138, 132, 122], [128, 127, 125], [140, 137, 131]];
const RUST: Color = [140, 116, 88];
const LICHEN: Color = [166, 170, 146];

interface Blocks {
  readonly count: number;
  readonly radii: readonly [number, number];
  /** Height beside width. */
  readonly depth: number;
  readonly bed: (texel: number) => number;
}

function breakInto(canvas: Canvas, { count, radii, depth, bed }: Blocks): Generator<void> {
  return canvas.scatter(count, (x, y, texel) => {
    const length = canvas.between(radii[0], radii[1]);
    const width = length * canvas.between(0.35, 0.75);
    const isJoint = canvas.random() < 0.22;
    canvas.stone({
      x,
      y,
      z: bed(texel) - depth * width * canvas.between(0.35, 0.7),
      angle: (isJoint ? 1.75 : 0.14) + canvas.between(-0.22, 0.22),
      length,
      width,
      color: canvas.pick(SLABS),
      shade: canvas.between(0.92, 1.08),
      height: depth * width,
      tilt: 0.42,
      roundness: 0,
    });
  });
}

/** A crack keeps its heading, but for sudden kinks. */
function crack(canvas: Canvas, x: number, y: number): void {
  const heading = (canvas.random() < 0.6 ? 0.14 : 1.75) + canvas.between(-0.3, 0.3);
  const length = canvas.between(40, 190);
  let [dx, dy] = [Math.cos(heading), Math.sin(heading)];
  for (let step = 0; step < length; step++, x += dx, y += dy) {
    if (canvas.random() < 0.12) {
      const angle = heading + canvas.between(-0.6, 0.6);
      [dx, dy] = [Math.cos(angle), Math.sin(angle)];
    }
    const texel = texelAt(x + SIDE, y + SIDE);
    const strength = (4 * step * (length - step)) / (length * length);
    canvas.height[texel] -= 2.5 * strength;
    canvas.darken(texel, 1 - 0.3 * strength);
  }
}

export function* drawRock(canvas: Canvas): Generator<void, Finish> {
  const { height, random } = canvas;
  const wear = yield* createNoise(SIDE, { coarsest: 8, finest: 256, gain: 0.6 }, random);
  const stain = yield* createNoise(SIDE, { coarsest: 8, finest: 256, gain: 0.85 }, random);
  const blocks = new Canvas(11);
  yield* eachRow(SIDE, (start, end) => {
    for (let at = start; at < end; at++) {
      blocks.height[at] = -4 + 2 * wear[at];
      blocks.tint(at, STONE, 0.92, 1);
    }
  });
  yield* breakInto(blocks, { count: 80, radii: [60, 135], depth: 0.6, bed: () => 0 });
  yield* breakInto(blocks, {
    count: 420,
    radii: [12, 46],
    depth: 0.42,
    bed: (texel) => blocks.height[texel],
  });

  yield* eachRow(SIDE, (start, end, row) => {
    for (let at = start; at < end; at++) {
      // Read askew, the blocks' straight edges turn ragged.
      const across = wear[at ^ 0x20100];
      const from = texelAt(at - start + SIDE + 2.2 * wear[at], row + SIDE + 1.7 * across);
      const grain = random() - 0.5;
      const bedding = stain[texelAt(at - start, 4 * row)];
      const runoff = stain[texelAt(3 * (at - start), row + 77)];
      const shade = 1 + 0.04 * stain[at] + 0.022 * bedding + 0.025 * runoff + 0.13 * grain;
      height[at] = blocks.height[from] + 1.1 * across + 0.3 * bedding + 0.45 * grain;
      for (let part = 0; part < 3; part++)
        canvas.color[3 * at + part] = blocks.color[3 * from + part] * shade;
      if (wear[at] > 0.4) canvas.tint(at, RUST, shade, Math.min(0.2 * (wear[at] - 0.4), 0.4));
      const growth = stain[at] - 0.6 * wear[at] + grain - 1.7;
      if (growth > 0) canvas.tint(at, LICHEN, 1, Math.min(1.5 * growth, 0.55));
    }
  });
  yield* canvas.scatter(34, (x, y) => crack(canvas, x, y));
  return { relief: 0.85, hollowDepth: 6, polish: 0.2 };
}
