/** The value of a rule's masks on the generated surface above any point. */
import { GridCache } from "../../base/grid-cache.js";
import type { ResolvedMask } from "../../terrain/mask-schema.js";
import { maskWriterOf } from "../../terrain/sources.js";
import type { Terrain } from "../../terrain/terrain.js";

/** Masks are judged this many cells apart, and blended in between. */
const SPACING_CELLS = 4;
/** Along the side of a patch. */
const STEPS = 8;
const SIDE = STEPS + 1;
const CACHED_PATCHES = 1024;

interface Patch {
  readonly x: number;
  readonly z: number;
  readonly values: Float32Array;
}

export class MaskField {
  readonly #terrain: Terrain;
  readonly #measures: ReadonlySet<string>;
  readonly #write: ReturnType<typeof maskWriterOf>;
  readonly #patches = new GridCache<Patch>(CACHED_PATCHES);

  constructor(masks: readonly ResolvedMask[], terrain: Terrain, stream: string) {
    this.#terrain = terrain;
    this.#measures = new Set(masks.map(({ by }) => by));
    this.#write = maskWriterOf(masks, terrain.recipe, stream);
  }

  /** It may overwrite the workspace. */
  at(x: number, z: number): number {
    const spacing = SPACING_CELLS * this.#terrain.cellSize;
    const [column, row] = [Math.floor(x / spacing), Math.floor(z / spacing)];
    const [patchX, patchZ] = [Math.floor(column / STEPS), Math.floor(row / STEPS)];
    const { values } = this.#patches.get(patchX, patchZ) ?? this.#patches.add(this.#judge(patchX, patchZ));
    const first = (row - patchZ * STEPS) * SIDE + column - patchX * STEPS;
    const along = (at: number): number => values[at] + (values[at + 1] - values[at]) * (x / spacing - column);
    return along(first) + (along(first + SIDE) - along(first)) * (z / spacing - row);
  }

  #judge(x: number, z: number): Patch {
    const terrain = this.#terrain;
    const { workspace } = terrain;
    const spacing = SPACING_CELLS * terrain.cellSize;
    // Patches are kept, so they must be exact even if a far chunk asks first.
    return terrain.fromAfar(0, () => {
      for (let at = 0; at < SIDE * SIDE; at++) {
        workspace.xs[at] = (x * STEPS + (at % SIDE)) * spacing;
        workspace.zs[at] = (z * STEPS + Math.floor(at / SIDE)) * spacing;
      }
      workspace.usePoints(SIDE * SIDE);
      terrain.generateHeights();
      terrain.measure(this.#measures);
      this.#write(workspace, workspace.height);
      return { x, z, values: workspace.mask.slice(0, SIDE * SIDE) };
    });
  }
}
