import Flatbush from "flatbush";
import type { Workspace } from "../../kernels/workspace.js";
import { growArea, type Area } from "../../base/geometry.js";

/** With more plots than this around a batch of scattered points, each point is looked up by itself. */
const MANY = 96;
/** A part of a grid is halved until it has no more samples than this, no more plots, or no more pairs of the two. */
const LEAST_SAMPLES = 24;
const FEW = 1;
const LEAST_WORK = 2048;

export interface Plot {
  readonly area: Area;
  /** How far around that it may move the ground. */
  readonly reach: number;
}

type Visit<Item> = (at: number, x: number, z: number, plots: readonly Item[]) => void;

/** Columns and rows of a grid, each up to but not including the second. Scattered points are one row. */
export interface Part {
  readonly west: number;
  readonly east: number;
  readonly south: number;
  readonly north: number;
}

function areaOfPart({ xs, zs, isScattered }: Workspace, { west, east, south, north }: Part): Area {
  const area = { minX: Infinity, minZ: Infinity, maxX: -Infinity, maxZ: -Infinity };
  for (let at = west; at < east; at++) {
    area.minX = Math.min(area.minX, xs[at]);
    area.maxX = Math.max(area.maxX, xs[at]);
  }
  for (let at = isScattered ? west : south; at < (isScattered ? east : north); at++) {
    area.minZ = Math.min(area.minZ, zs[at]);
    area.maxZ = Math.max(area.maxZ, zs[at]);
  }
  return area;
}

function isWithin(range: number, a: Area, b: Area): boolean {
  const dx = Math.max(a.minX - b.maxX, b.minX - a.maxX, 0);
  const dz = Math.max(a.minZ - b.maxZ, b.minZ - a.maxZ, 0);
  return Math.sqrt(dx * dx + dz * dz) <= range;
}

function halvesOf({ west, east, south, north }: Part): Part[] {
  const [column, row] = [(west + east) >> 1, (south + north) >> 1];
  return east - west > north - south
    ? [
        { west, east: column, south, north },
        { west: column, east, south, north },
      ]
    : [
        { west, east, south, north: row },
        { west, east, south: row, north },
      ];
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

  /**
   * Visits the samples of the workspace's grid that lie within `range` of some plot's area, or by default within its reach. Each comes
   * with a list that holds those plots in their order, and perhaps others.
   */
  eachSample(workspace: Workspace, range: number | undefined, visit: Visit<Item>): void {
    const { xs, zs, stride, isScattered } = workspace;
    this.eachPart(workspace, range, ({ west, east, south, north }, plots) => {
      for (let row = south; row < north; row++) {
        for (let column = west; column < east; column++)
          visit(row * stride + column, xs[column], zs[isScattered ? column : row], plots);
      }
    });
  }

  /** The same, for each part of the grid whose samples share a list. */
  eachPart(
    workspace: Workspace,
    range: number | undefined,
    visit: (part: Part, plots: readonly Item[]) => void,
  ): void {
    if (!this.#index) return;
    const { stride, rows, isScattered } = workspace;
    const whole = { west: 0, east: stride, south: 0, north: rows };
    const all = this.near(areaOfPart(workspace, whole), range);
    if (all.length === 0) return;
    if (isScattered && all.length > MANY) {
      for (let at = 0; at < stride; at++) {
        const point = { west: at, east: at + 1, south: 0, north: 1 };
        visit(point, this.near(areaOfPart(workspace, point), range));
      }
      return;
    }
    const visitPart = (part: Part, wider: readonly Item[]): void => {
      const { west, east, south, north } = part;
      const bounds = areaOfPart(workspace, part);
      const plots = wider.filter(({ area, reach }) => isWithin(range ?? reach, area, bounds));
      if (plots.length === 0) return;
      const samples = (east - west) * (north - south);
      if (plots.length > FEW && samples > LEAST_SAMPLES && samples * plots.length > LEAST_WORK) {
        for (const half of halvesOf(part)) visitPart(half, plots);
      } else visit(part, plots);
    };
    visitPart(whole, all);
  }
}
