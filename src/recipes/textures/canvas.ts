/** What the ground's recipes draw on: colours over a height field that wraps. Lengths and heights are in texels. */
import { createRandom, type Random } from "./field.js";
import { LAYER_SIDE } from "./names.js";

export const SIDE = LAYER_SIDE;
const WRAP = SIDE - 1;
/** Texels drawn between pauses. */
const WORK_PER_STEP = 6000;

/** Gamma-encoded, 0 to 255. */
export type Color = readonly [red: number, green: number, blue: number];

export function texelAt(x: number, y: number): number {
  return (y & WRAP) * SIDE + (x & WRAP);
}

/** Where a shape lies. It hides what is lower. */
interface Mark {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly angle: number;
  readonly length: number;
  readonly width: number;
  readonly color: Color;
  readonly shade: number;
}

/** A blade, needle or twig, from (x, y) onward. */
export interface Stroke extends Mark {
  /** Radians that it turns, and how far it climbs, over its length. */
  readonly bend: number;
  readonly rise: number;
  /** How much of its width is gone at the tip, and how much darker its root is. */
  readonly taper: number;
}

/** A convex block around (x, y). `length` and `width` are its radii. */
export interface Stone extends Mark {
  readonly height: number;
  /** The greatest slope of its top. */
  readonly tilt: number;
  /** 0 for a broken block, 1 for a worn pebble. */
  readonly roundness: number;
}

const FACES = 6;

export class Canvas {
  readonly height = new Float32Array(SIDE * SIDE);
  /** Three numbers per texel. */
  readonly color = new Float32Array(3 * SIDE * SIDE);
  readonly random: Random;
  readonly #faces = new Float64Array(3 * FACES);
  #work = 0;

  constructor(seed: number) {
    this.random = createRandom(seed);
  }

  between(least: number, most: number): number {
    return least + (most - least) * this.random();
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[Math.floor(this.random() * items.length)];
  }

  /** Calls `draw` at random places, with pauses. */
  *scatter(count: number, draw: (x: number, y: number, texel: number) => void): Generator<void> {
    for (let index = 0; index < count; index++) {
      const [x, y] = [SIDE * this.random(), SIDE * this.random()];
      draw(x, y, texelAt(x, y));
      if ((this.#work += 10) < WORK_PER_STEP) continue;
      this.#work = 0;
      yield;
    }
  }

  /** Moves a texel's colour this share of the way to another. */
  tint(texel: number, color: Color, shade: number, share: number): void {
    const planes = this.color;
    const at = 3 * texel;
    planes[at] += (color[0] * shade - planes[at]) * share;
    planes[at + 1] += (color[1] * shade - planes[at + 1]) * share;
    planes[at + 2] += (color[2] * shade - planes[at + 2]) * share;
  }

  darken(texel: number, shade: number): void {
    this.color[3 * texel] *= shade;
    this.color[3 * texel + 1] *= shade;
    this.color[3 * texel + 2] *= shade;
  }

  stroke({ x, y, z, angle, length, width, color, shade, bend, rise, taper }: Stroke): void {
    const isSteep = Math.abs(Math.sin(angle + bend / 2)) > Math.SQRT1_2;
    const turn = bend / length;
    let [dx, dy] = [Math.cos(angle), Math.sin(angle)];
    // Offsets keep the coordinates positive, so that cutting off a fraction rounds down.
    let [atX, atY] = [x + SIDE, y + SIDE];
    for (let step = 0; step < length; step++) {
      const along = step / length;
      const half = 0.5 * width * (1 - taper * along * along);
      const middle = isSteep ? atX : atY;
      const light = shade * (1 - 0.4 * taper * (1 - along));
      for (let across = (middle - half) | 0; across < middle + half; across++) {
        const cover = Math.min(across + 1, middle + half) - Math.max(across, middle - half);
        const texel = isSteep ? texelAt(across, atY) : texelAt(atX, across);
        this.#put(texel, z + rise * along, color, light, cover);
      }
      atX += dx;
      atY += dy;
      dx -= turn * dy;
      dy += turn * dx;
    }
    this.#work += 3 * length;
  }

  /** A pointed leaf around (x, y), folded along its midrib. `length` and `width` are its radii. */
  leaf({ x, y, z, angle, length, width, color, shade }: Mark): void {
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const [fold, pitch] = [this.between(-0.4, 0.7), this.between(-0.25, 0.25)];
    const [reachX, reachY] = [Math.hypot(length * cos, width * sin), Math.hypot(length * sin, width * cos)];
    for (let row = Math.ceil(y - reachY); row < y + reachY; row++) {
      for (let column = Math.ceil(x - reachX); column < x + reachX; column++) {
        const along = ((column - x) * cos + (row - y) * sin) / length;
        const across = (row - y) * cos - (column - x) * sin;
        const out = Math.abs(across);
        const inside = width * (1 - along * along) * (1 - 0.3 * along) - out;
        if (inside <= 0) continue;
        const light = shade * (out < 0.5 ? 1.12 : across > 0 ? 1 : 0.9);
        this.#put(
          texelAt(column, row),
          z + fold * out + pitch * along * length,
          color,
          light,
          Math.min(inside, 1),
        );
      }
    }
    this.#work += 4 * reachX * reachY;
  }

  stone({ x, y, z, angle, length, width, height, color, shade, tilt, roundness }: Stone): void {
    const faces = this.#cleave(tilt);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const reachX = Math.hypot(length * cos, width * sin);
    const reachY = Math.hypot(length * sin, width * cos);
    const sharpness = Math.min(width / 3, 30);
    for (let row = Math.ceil(y - reachY); row < y + reachY; row++) {
      for (let column = Math.ceil(x - reachX); column < x + reachX; column++) {
        const u = ((column - x) * cos + (row - y) * sin) / length;
        const v = ((row - y) * cos - (column - x) * sin) / width;
        const inside = 1 - u * u - v * v;
        if (inside <= 0) continue;
        let top = 4 * inside;
        for (let at = 0; at < 3 * FACES; at += 3)
          top = Math.min(top, faces[at] + faces[at + 1] * u + faces[at + 2] * v);
        top += (Math.sqrt(inside) - top) * roundness;
        if (top > 0)
          this.#put(texelAt(column, row), z + height * top, color, shade, Math.min(top * sharpness + 0.3, 1));
      }
    }
    this.#work += 6 * reachX * reachY;
  }

  /** The planes of a stone: a top, and sides that lean in by different amounts. */
  #cleave(tilt: number): Float64Array {
    const faces = this.#faces;
    faces.set([0.85, this.between(-tilt, tilt), this.between(-tilt, tilt)]);
    for (let face = 1; face < FACES; face++) {
      const around = ((face + this.between(-0.35, 0.35)) * 2 * Math.PI) / (FACES - 1);
      const steepness = this.between(1.3, 5);
      faces[3 * face] = steepness * this.between(0.6, 0.85);
      faces[3 * face + 1] = steepness * Math.cos(around);
      faces[3 * face + 2] = steepness * Math.sin(around);
    }
    return faces;
  }

  #put(texel: number, z: number, color: Color, shade: number, cover: number): void {
    const below = this.height[texel];
    if (z <= below) return;
    this.height[texel] = below + (z - below) * cover;
    this.tint(texel, color, shade, cover);
  }
}
