import { NEIGHBOURS, type Block } from "../block.js";
import { holdsMaterial } from "../brick.js";
import type { Ground } from "../ground.js";
import { materialOfSample } from "../materials.js";

/** What a tool cannot break in a block of ground. */
export class Resistance {
  readonly ground: Ground;
  readonly block: Block;
  /** No sample above this level resists. */
  readonly ceiling: number;
  readonly #resists: readonly boolean[];

  /** `only` lists the materials that the tool can break. Unbreakable ones resist whatever it says. */
  constructor(ground: Ground, block: Block, only?: readonly number[]) {
    const { recipe, geology } = ground.terrain;
    this.ground = ground;
    this.block = block;
    this.#resists = recipe.materials.map(
      ({ unbreakable }, index) => unbreakable || only?.includes(index) === false,
    );
    this.ceiling = only
      ? Infinity
      : Math.max(geology.unbreakableCeiling / ground.cellSize, this.#highestGiven());
  }

  /** Whether a sample is solid and of a material that resists. */
  holds(x: number, y: number, z: number): boolean {
    const { ground, block } = this;
    return (
      y <= this.ceiling && block.isSolid(x, y, z) && this.#resists[materialOfSample(ground, block, x, y, z)]
    );
  }

  /** The air beside such a sample must stay as it is too, or carving it would shave the surface between the two. */
  guards(x: number, y: number, z: number): boolean {
    if (y > this.ceiling + 1) return false;
    return this.block.isSolid(x, y, z) ? this.holds(x, y, z) : this.borders(x, y, z);
  }

  borders(x: number, y: number, z: number): boolean {
    return NEIGHBOURS.some((step) => this.holds(x + step.x, y + step.y, z + step.z));
  }

  /** The top of the highest brick in which a brush or a rock has put something that resists. */
  #highestGiven(): number {
    let highest = -Infinity;
    this.#resists.forEach((resists, material) => {
      if (!resists) return;
      for (const { bricks, firstY, cover } of this.block.stacks) {
        if (cover?.includes(material + 1)) highest = Infinity;
        bricks.forEach((brick, index) => {
          if (brick && holdsMaterial(brick, material)) highest = Math.max(highest, (firstY + index + 1) * 8);
        });
      }
    });
    return highest;
  }
}
