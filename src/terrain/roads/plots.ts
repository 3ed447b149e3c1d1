import Flatbush from "flatbush";
import type { Workspace } from "../../kernels/workspace.js";
import { growArea, type Area } from "../../math/geometry.js";

/** With more plots than this around a batch of scattered points, each point is looked up by itself. */
const FEW = 48;

export interface Plot {
  readonly area: Area;
  /** How far around that it may move the ground. */
  readonly reach: number;
}

function areaOfGrid({ xs, zs, stride, rows, isScattered }: Workspace): Area {
  const area = { minX: Infinity, minZ: Infinity, maxX: -Infinity, maxZ: -Infinity };
  for (let at = 0; at < stride; at++) {
    area.minX = Math.min(area.minX, xs[at]);
    area.maxX = Math.max(area.maxX, xs[at]);
  }
  for (let at = isScattered ? stride : rows; at-- > 0;) {
    area.minZ = Math.min(area.minZ, zs[at]);
    area.maxZ = Math.max(area.maxZ, zs[at]);
  }
  return area;
}

/** Things on the map, indexed so that ground far from all of them costs one look-up. */
export class Plots<Item extends Plot> {
  readonly items: readonly Item[];
  readonly #index: Flatbush | undefined;

  constructor(items: readonly Item[]) {
    this.items = items;
    if (items.length === 0) return;
    this.#index = new Flatbush(items.length);
    for (const { minX, minZ, maxX, maxZ } of items.map(({ area, reach }) => growArea(area, reach)))
      this.#index.add(minX, minZ, maxX, maxZ);
    this.#index.finish();
  }

  /** Those whose reach comes within `margin` of an area, in their order. */
  near({ minX, minZ, maxX, maxZ }: Area, margin = 0): Item[] {
    const found = this.#index?.search(minX - margin, minZ - margin, maxX + margin, maxZ + margin) ?? [];
    return found.sort((a, b) => a - b).map((index) => this.items[index]);
  }

  around(x: number, z: number, margin = 0): Item[] {
    return this.near({ minX: x, minZ: z, maxX: x, maxZ: z }, margin);
  }

  /**
   * Visits the samples of the workspace's grid that lie within `range` of some plot's area, or by default within its reach. Each comes
   * with a list that holds those plots in their order, and perhaps others.
   */
  eachSample(
    workspace: Workspace,
    range: number | undefined,
    visit: (at: number, x: number, z: number, plots: readonly Item[]) => void,
  ): void {
    if (!this.#index) return;
    const { xs, zs, stride, rows, isScattered } = workspace;
    const all = this.near(areaOfGrid(workspace), range);
    for (let row = 0; row < rows && all.length > 0; row++) {
      const inRow = isScattered
        ? all
        : all.filter(
            ({ area, reach }) => Math.max(area.minZ - zs[row], zs[row] - area.maxZ) <= (range ?? reach),
          );
      let [minX, maxX] = [Infinity, -Infinity];
      for (const { area, reach } of inRow) {
        minX = Math.min(minX, area.minX - (range ?? reach));
        maxX = Math.max(maxX, area.maxX + (range ?? reach));
      }
      for (let column = 0; column < stride && minX <= maxX; column++) {
        const x = xs[column];
        if (x < minX || x > maxX) continue;
        const z = zs[isScattered ? column : row];
        visit(row * stride + column, x, z, inRow.length > FEW ? this.around(x, z, range) : inRow);
      }
    }
  }
}
