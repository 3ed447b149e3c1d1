/** A rock face: slabs that have split along their bedding, chipped and cracked, then weathered. Rows run upward. */
import { Canvas, SIDE, texelAt } from "./canvas.js";
import { blend, FULL, shaded } from "./color.js";
import { createNoise, eachRow, grainAt } from "./field.js";
import type { Finish } from "./layer.js";

const SLABS = [0x86837d, 0x89847b, 0x817f7c, 0x8c8983];
const RUST = 0x8c7a62;
const LICHEN = 0xa4a694;
/** The angles of the bedding, and of the joints across it. */
const BEDDING = 0.14;
const JOINTS = 1.75;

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
    canvas.stone({
      x,
      y,
      z: bed(texel) - depth * width * canvas.between(0.35, 0.7),
      angle: (canvas.roll() < 0.25 ? JOINTS : BEDDING) + canvas.between(-0.22, 0.22),
      length,
      width,
      color: canvas.pick(SLABS, 0.08),
      height: depth * width,
      roundness: 0,
    });
  });
}

/** A crack keeps its heading, but for sudden kinks. */
function crack(canvas: Canvas, x: number, y: number): void {
  const heading = (canvas.roll() < 0.6 ? BEDDING : JOINTS) + canvas.between(-0.3, 0.3);
  const length = canvas.between(40, 190);
  for (let step = 0, angle = heading; step < length; step++, x += Math.cos(angle), y += Math.sin(angle)) {
    if (canvas.roll() < 0.12) angle = heading + canvas.between(-0.6, 0.6);
    const texel = texelAt(Math.floor(x), Math.floor(y));
    const strength = (4 * step * (length - step)) / (length * length);
    canvas.height[texel] -= 2.2 * strength;
    canvas.color[texel] = shaded(canvas.color[texel], (FULL * (1 - 0.28 * strength)) | 0);
  }
}

function weatherRow({ height, color }: Canvas, blocks: Canvas, noise: Float32Array, row: number): void {
  for (let column = 0, at = row * SIDE; column < SIDE; column++, at++) {
    // One noise, read at other places and scales, serves as several.
    const wear = noise[at];
    const across = noise[texelAt(column + 200, row + 310)];
    const stain = noise[texelAt(3 * column, 3 * row + 77)];
    const bedding = noise[texelAt(column + 90, 5 * row)];
    const grain = grainAt(at);
    // Read askew, the blocks' straight edges turn ragged.
    const from = texelAt((column + SIDE + 2.2 * wear) | 0, (row + SIDE + 1.7 * across) | 0);
    height[at] = blocks.height[from] + 1.1 * across + 0.3 * bedding + 0.25 * stain + 0.002 * grain;
    let stone = blocks.color[from];
    if (wear > 0.4) stone = blend(stone, RUST, (45 * (wear - 0.4)) | 0);
    const growth = (200 * (stain - 0.6 * wear - 1.6) + grain) | 0;
    if (growth > 0) stone = blend(stone, LICHEN, growth < 140 ? growth : 140);
    color[at] = shaded(stone, FULL + (grain >> 3) + ((9 * stain + 6 * bedding + 6 * across) | 0));
  }
}

export function* drawRock(canvas: Canvas): Generator<void, Finish> {
  const noise = yield* createNoise(SIDE, { coarsest: 8, finest: 256, gain: 0.62 }, canvas);
  const blocks = new Canvas(11);
  blocks.height.fill(-4);
  blocks.color.fill(SLABS[2]);
  yield* breakInto(blocks, { count: 70, radii: [55, 125], depth: 0.6, bed: () => 0 });
  yield* breakInto(blocks, {
    count: 300,
    radii: [12, 46],
    depth: 0.42,
    bed: (texel) => blocks.height[texel],
  });
  yield* eachRow(SIDE, (_start, _end, row) => weatherRow(canvas, blocks, noise, row));
  yield* canvas.scatter(30, (x, y) => crack(canvas, x, y));
  return { relief: 0.85, hollowDepth: 6, polish: 0.2 };
}
