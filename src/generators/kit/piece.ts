/** What a piece's recipe is given, and what it makes. */
import type { Vec3 } from "../../base/geometry.js";
import type { Shell } from "./shell.js";

export interface Measures {
  /** The width along x, the height, and the depth along z. */
  readonly w: number;
  readonly h: number;
  readonly d: number;
  /** Of a whole circle. */
  readonly segments: number;
  /** The user's thickness, or else the usual one, cut down to the most that fits. */
  readonly thickness: (usual: number, most: number) => number;
  /** The user's number of steps, or else the usual one, rounded. */
  readonly steps: (usual: number, least?: number) => number;
  /** The user's size of a door or a window, or else the usual one, cut down to fit the width, and `room` or else the height. */
  readonly opening: (width: number, height: number, sill?: number, room?: number) => Opening;
}

export interface Opening {
  /** Half its width. */
  readonly half: number;
  readonly bottom: number;
  readonly top: number;
}

export interface Mechanism {
  readonly body: Shell;
  /** It keeps clear of the body. */
  readonly moving: Shell;
  readonly motion: "turn" | "slide";
  readonly pivot: Vec3;
  readonly axis: "x" | "y" | "z";
}

export interface Piece {
  /** Its usual width, height and depth. */
  readonly size: readonly [number, number, number];
  /** It may lie anywhere. It is then centred, and stretched by what little its curves fall short of the size. */
  readonly build: (measures: Measures) => Shell | Mechanism;
}

export function piece(width: number, height: number, depth: number, build: Piece["build"]): Piece {
  return { size: [width, height, depth], build };
}
