import type { Area, Mutable } from "../../base/geometry.js";
import type { Floors } from "../../generators/structures/recipe.js";
import type { PlacingGround } from "../../generators/structures/structure.js";
import { heightInCell } from "../../ground/cell.js";
import type { Ground } from "../../ground/ground.js";

/** In place of a `belowY`, it asks for the height surface. */
const SURFACE = -Infinity;

function sound(ground: Ground, x: number, z: number, belowY: number | undefined): number {
  if (belowY !== SURFACE) return ground.heightAt(x, z, belowY);
  const [u, v] = [x / ground.cellSize, z / ground.cellSize];
  return heightInCell(ground.cornersOf(Math.floor(u), Math.floor(v)), u - Math.floor(u), v - Math.floor(v));
}

export function floorsOf(ground: Ground): PlacingGround {
  return {
    floorAt: (x, z, belowY) => sound(ground, x, z, belowY),
    surfaceAt: (x, z) => sound(ground, x, z, SURFACE),
    isPlainIn: (area) => ground.isPlainIn(area),
  };
}

/** The heights that a section was built on. An edit that moves none of them leaves it alone, and wakes no sleeper on it. */
export class Soundings implements Floors {
  #ground: Ground;
  /** The x, the z, the `belowY` and the answer of each. */
  readonly #taken: number[] = [];
  readonly #area: Mutable<Area> = { minX: Infinity, minZ: Infinity, maxX: -Infinity, maxZ: -Infinity };

  constructor(ground: Ground) {
    this.#ground = ground;
  }

  floorAt(x: number, z: number, belowY = Infinity): number {
    const area = this.#area;
    const height = sound(this.#ground, x, z, belowY);
    this.#taken.push(x, z, belowY, height);
    area.minX = Math.min(area.minX, x);
    area.minZ = Math.min(area.minZ, z);
    area.maxX = Math.max(area.maxX, x);
    area.maxZ = Math.max(area.maxZ, z);
    return height;
  }

  surfaceAt(x: number, z: number): number {
    return this.floorAt(x, z, SURFACE);
  }

  stillHold(ground: Ground): boolean {
    const taken = this.#taken;
    if (taken.length > 0 && ground.mayDifferFrom(this.#ground, this.#area)) {
      for (let at = 0; at < taken.length; at += 4)
        if (sound(ground, taken[at], taken[at + 1], taken[at + 2]) !== taken[at + 3]) return false;
    }
    this.#ground = ground;
    return true;
  }
}
