import { HEIGHT_STEPS_PER_METRE } from "../base/geometry.js";
import { GridCache } from "../base/grid-cache.js";
import { MATERIALS_PER_TEXEL } from "../terrain/materials.js";
import { SLOPE_STENCIL_CELLS } from "../terrain/terrain.js";
import { BRICK_COLUMNS, BRICK_SIDE, columnIndex } from "./brick.js";
import type { EditTree } from "./edit-tree.js";
import type { GeneratedGround } from "./generated-ground.js";

const CACHED_STACKS = 4096;

interface Entry {
  readonly x: number;
  readonly z: number;
  /** Of this stack, and of those that its slope stencil reaches: the next along x, and along z. */
  readonly offsets: readonly (Int32Array | undefined)[];
  readonly materials: Uint8Array;
}

/** Which material the surface rules weigh most at each column, with sculpting counted in. A stack is weighed at a time. */
export class SurfaceMaterials {
  readonly #generated: GeneratedGround;
  readonly #entries = new GridCache<Entry>(CACHED_STACKS);
  #latest: { readonly edits: EditTree; readonly entry: Entry } | undefined;

  constructor(generated: GeneratedGround) {
    this.#generated = generated;
  }

  at(edits: EditTree, column: number, row: number): number {
    const x = Math.floor(column / BRICK_SIDE);
    const z = Math.floor(row / BRICK_SIDE);
    let entry = this.#latest?.edits === edits ? this.#latest.entry : undefined;
    if (entry?.x !== x || entry.z !== z) {
      const offsets = [edits.stackAt(x, z), edits.stackAt(x + 1, z), edits.stackAt(x, z + 1)].map(
        (stack) => stack.offsets,
      );
      entry = this.#entries.get(x, z);
      if (!entry?.offsets.every((ours, index) => ours === offsets[index])) {
        entry = this.#entries.add({ x, z, offsets, materials: this.#weigh(x, z, offsets) });
      }
      this.#latest = { edits, entry };
    }
    return entry.materials[columnIndex(column, row)];
  }

  #weigh(x: number, z: number, offsets: Entry["offsets"]): Uint8Array {
    const { terrain } = this.#generated;
    const { workspace, cellSize } = terrain;
    const [minX, minZ, side] = [x * BRICK_SIDE, z * BRICK_SIDE, BRICK_SIDE + SLOPE_STENCIL_CELLS];
    const generated = this.#generated.heightsIn({ minX, minZ, maxX: minX + side - 1, maxZ: minZ + side - 1 });
    const heightAt = (column: number, row: number): number =>
      generated[row * side + column] +
      (offsets[(column >> 3) + 2 * (row >> 3)]?.[columnIndex(column, row)] ?? 0) / HEIGHT_STEPS_PER_METRE;

    workspace.useGrid({
      x: minX * cellSize,
      z: minZ * cellSize,
      columns: BRICK_SIDE,
      rows: BRICK_SIDE,
      spacing: cellSize,
    });
    for (let index = 0; index < BRICK_COLUMNS; index++) {
      workspace.height[index] = heightAt(index & 7, index >> 3);
      workspace.east[index] = heightAt((index & 7) + SLOPE_STENCIL_CELLS, index >> 3);
      workspace.north[index] = heightAt(index & 7, (index >> 3) + SLOPE_STENCIL_CELLS);
    }

    const heaviest = new Uint8Array(BRICK_COLUMNS);
    const mostWeight = new Uint8Array(BRICK_COLUMNS);
    const take = (group: number): void => {
      for (let index = 0; index < BRICK_COLUMNS; index++) {
        for (let channel = 0; channel < MATERIALS_PER_TEXEL; channel++) {
          const weight = (workspace.texels[index] >>> (channel * 8)) & 0xff;
          if (weight <= mostWeight[index]) continue;
          mostWeight[index] = weight;
          heaviest[index] = group * MATERIALS_PER_TEXEL + channel;
        }
      }
    };
    terrain.weighMaterials(take, () => undefined);
    return heaviest;
  }
}
