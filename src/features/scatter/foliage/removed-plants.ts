/** Removed plants by where the present definition puts them. A cell knows its plants only by hashes of their ids. */
import { growArea, type Area } from "../../../base/geometry.js";
import { Table } from "../../../base/table.js";
import type { Ground } from "../../../ground/ground.js";
import { homeOf } from "../find-item.js";
import { Scatter } from "../scatter.js";
import { derived } from "../state/derived.js";
import { removalsBetween, removalsOf, type Removals } from "../state/removals.js";
import { SquareIndex, type Indexed } from "../state/square-index.js";

/** It lies in the middle of its cell. */
interface Removed extends Indexed {
  readonly fingerprint: number;
}

const removedOf = /* @__PURE__ */ derived<{ removals: Removals; layers: readonly SquareIndex<Removed>[] }>(
  ({ plan }) => ({ removals: new Table(), layers: plan.layers.map(() => new SquareIndex()) }),
  (earlier, _, ground) => {
    const removals = removalsOf(ground);
    if (removals === earlier.removals) return earlier;
    const scatter = Scatter.of(ground.terrain);
    const changes = earlier.layers.map(() => ({ gone: [] as Removed[], come: [] as Removed[] }));
    for (const [id, isRemoved] of removalsBetween(removals, earlier.removals)) {
      const name = scatter.parseId(id);
      if (!name) continue;
      const { minX, minZ, maxX, maxZ } = homeOf(scatter, name);
      const entry = {
        id,
        x: (minX + maxX) / 2,
        z: (minZ + maxZ) / 2,
        fingerprint: scatter.fingerprintOf(name),
      };
      changes[name.layer][isRemoved ? "come" : "gone"].push(entry);
    }
    return {
      removals,
      layers: earlier.layers.map((index, layer) => index.with(changes[layer].gone, changes[layer].come)),
    };
  },
);

/** No plant of the layer lies as far as this from the middle of its cell, along x or z. */
function strayOf({ terrain }: Ground, layer: number): number {
  const { layers, origins } = Scatter.of(terrain).plan;
  return (
    1 +
    Math.max(...layers[layer].origins.map((origin) => origins[origin].cellSize / 2 + origins[origin].reach))
  );
}

/** Of all removed plants of these layers in an area, and of some around it. */
export function removedFingerprintsIn(area: Area, layers: readonly number[], ground: Ground): Set<number> {
  const entries = layers.flatMap((layer) =>
    removedOf(ground).layers[layer].entriesIn(growArea(area, strayOf(ground, layer))),
  );
  return new Set(entries.map(({ fingerprint }) => fingerprint));
}

/** Areas that hold those plants of an area that only one of two states has removed. Without `before`, all that are removed. */
export function changedRemovalsIn(
  area: Area,
  layers: readonly number[],
  before: Ground | undefined,
  after: Ground,
): Area[] {
  const [was, now] = [before && removedOf(before), removedOf(after)];
  return layers.flatMap((layer) => {
    const stray = strayOf(after, layer);
    const squares = now.layers[layer].differencesIn(
      growArea(area, stray),
      was?.layers[layer] ?? new SquareIndex(),
    );
    return squares.map((square) => growArea(square, stray));
  });
}
