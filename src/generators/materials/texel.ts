import type { Color } from "../textures/color.js";

/** Cuts a value to the range from 0 to 1. */
export function saturate(value: number): number {
  return value < 0 ? 0 : value > 1 ? 1 : value;
}

export function colorOf(hex: string): Color {
  return parseInt(hex.slice(1), 16);
}

/** What a shader reads and writes. One is reused for a whole bake. Lengths and heights are shares of the texture's side. */
export class Texel {
  u = 0.5;
  v = 0.5;
  /** From the middle of the piece, along its grain and across it. */
  along = 0.5;
  across = 0.5;
  /** How far inside the piece's outline it is, up to the reach that was asked for. */
  edge = 0.5;
  /** The height of what is there already. */
  below = 0.5;

  /** sRGB, from 0 to 255. */
  red = 0.5;
  green = 0.5;
  blue = 0.5;
  height = 0.5;
  roughness = 0.5;
  /** 1 where the recipe's `metallic` applies, and 0 on grout or rust. */
  bare = 0.5;
  /** Occlusion that the heights alone do not give. 1 is none. */
  light = 0.5;
  /** How much it hides of what is there. */
  cover = 0.5;

  fill(color: Color, shade: number): void {
    this.red = (color >> 16) * shade;
    this.green = ((color >> 8) & 255) * shade;
    this.blue = (color & 255) * shade;
  }

  mix(color: Color, share: number): void {
    this.red += ((color >> 16) - this.red) * share;
    this.green += (((color >> 8) & 255) - this.green) * share;
    this.blue += ((color & 255) - this.blue) * share;
  }

  /** As `shade`, but what gets darker also gets redder, as wood and clay do. */
  deepen(times: number): void {
    this.red *= 1 + 0.85 * (times - 1);
    this.green *= 1 + 1.1 * (times - 1);
    this.blue *= 1 + 1.25 * (times - 1);
  }

  shade(times: number): void {
    this.red *= times;
    this.green *= times;
    this.blue *= times;
  }
}

export type Shader = (texel: Texel) => void;
