/** What the ground reads of what lies under its surface. */
import type { ResolvedMaterial } from "./materials.js";

/** Stands for whichever material the surface rules give. */
export const TOPSOIL = -1;

/** Where a column's surface is now, where it was generated, and what has been painted on it. */
export interface ColumnTop {
  height: number;
  generated: number;
  /** A material's index plus one, or 0. */
  cover: number;
}

export interface Geology {
  /** What a fill is made of, unless it says otherwise. */
  readonly looseMaterial: number;
  /** No rule puts anything unbreakable higher. */
  readonly unbreakableCeiling: number;
  /** The material at a point that no brush has given one, or `TOPSOIL`. */
  materialAt(x: number, y: number, z: number, top: ColumnTop): number;
}

/** Without rules, the surface's material goes all the way down. */
export class PlainGeology implements Geology {
  readonly looseMaterial = 0;
  readonly unbreakableCeiling: number;
  readonly #cellSize: number;

  constructor({ materials, cellSize }: { materials: readonly ResolvedMaterial[]; cellSize: number }) {
    const hasHardSurface = materials.some(
      ({ unbreakable, where }, index) => unbreakable && (where || !index),
    );
    this.unbreakableCeiling = hasHardSurface ? Infinity : -Infinity;
    this.#cellSize = cellSize;
  }

  materialAt(_x: number, y: number, _z: number, { height, cover }: ColumnTop): number {
    return cover > 0 && y > height - this.#cellSize ? cover - 1 : TOPSOIL;
  }
}
