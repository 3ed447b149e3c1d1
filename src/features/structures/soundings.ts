import type { Ground } from "../../ground/ground.js";
import type { Area, Mutable } from "../../base/geometry.js";
import type { FloorAt } from "../../generators/structures/recipe.js";

/** The heights that a section was built on. An edit that moves none of them leaves it alone, and wakes no sleeper on it. */
export class Soundings {
  #ground: Ground;
  /** The x, the z, the `belowY` and the answer of each. */
  readonly #taken: number[] = [];
  readonly #area: Mutable<Area> = { minX: Infinity, minZ: Infinity, maxX: -Infinity, maxZ: -Infinity };

  constructor(ground: Ground) {
    this.#ground = ground;
  }

  readonly floorAt: FloorAt = (x, z, belowY = Infinity) => {
    const area = this.#area;
    const height = this.#ground.heightAt(x, z, belowY);
    this.#taken.push(x, z, belowY, height);
    area.minX = Math.min(area.minX, x);
    area.minZ = Math.min(area.minZ, z);
    area.maxX = Math.max(area.maxX, x);
    area.maxZ = Math.max(area.maxZ, z);
    return height;
  };

  stillHold(ground: Ground): boolean {
    const taken = this.#taken;
    if (taken.length > 0 && ground.mayDifferFrom(this.#ground, this.#area)) {
      for (let at = 0; at < taken.length; at += 4)
        if (ground.heightAt(taken[at], taken[at + 1], taken[at + 2]) !== taken[at + 3]) return false;
    }
    this.#ground = ground;
    return true;
  }
}
