/** The links between nodes: all within one tile, or all across the border of two. */
import {
  FINE,
  LAND,
  LINK_PLANES,
  MAX_ROOM,
  RIVER,
  STILL,
  type Links,
  type Scales,
} from "../../kernels/flow.js";
import { kernels, PlaneSet, RUNNING, STEPS_PER_SECOND } from "./kernels.js";
import { passageOf } from "./passage.js";
import { COLUMNS, DRY, isOpen, SIDE, SKY } from "./spans.js";
import type { Tile } from "./tile.js";

/** Extra water that runs down a river faster than this, in metres a second, soon joins it. */
const JOINING_SPEED = 0.2;

interface Link {
  readonly a: number;
  readonly b: number;
  readonly sill: number;
  readonly top: number;
  /** Twice the column that it starts in, plus its axis. */
  readonly place: number;
  /** 1 where a river runs through it, and -1 where one runs backward. */
  readonly current: number;
  /** How many links of its place share one of its nodes. */
  rivals: number;
}

/** What a river brings in each step to a node that an edit has blocked. */
type Supply = [tile: Tile, node: number, amount: number];

function findLinks(from: Tile, to: Tile, side: number, cellSize: number): [Link[], Supply[]] {
  const [links, supplies]: [Link[], Supply[]] = [[], []];
  for (let place = 0; place < 2 * COLUMNS; place++) {
    const [column, axis] = [place >> 1, place & 1];
    const step = axis ? SIDE : 1;
    const isLast = Math.floor(column / step) % SIDE === SIDE - 1;
    if (side !== (isLast ? axis : 2)) continue;
    const next = column + (isLast ? 1 - SIDE : 1) * step;
    const [level, nextLevel] = [from.nature.levels[column], to.nature.levels[next]];
    const speed = (from.nature.flows[axis][column] + to.nature.flows[axis][next]) / 2;
    const first = links.length;
    for (let a = from.starts[column]; a < from.starts[column + 1]; a++) {
      for (let b = to.starts[next]; b < to.starts[next + 1]; b++) {
        const [floor, top] = [Math.max(from.floors[a], to.floors[b]), Math.min(from.roofs[a], to.roofs[b])];
        const [kind, nextKind] = [from.kinds[a], to.kinds[b]];
        if ((kind === STILL && nextKind === STILL) || !isOpen(floor, top, cellSize)) continue;
        // Natural water stays as it was generated, whatever its slope. Only what lies on top of it moves.
        const sill = kind >= LAND && nextKind >= LAND ? Math.max(floor, level, nextLevel) : floor;
        const current = kind === RIVER && nextKind === RIVER ? Math.sign(speed) : 0;
        if (sill < top) links.push({ a, b, sill, top, place, current, rivals: 1 });
      }
    }
    const own = links.length > first + 1 ? links.slice(first) : [];
    for (const link of own) link.rivals = own.filter(({ a, b }) => a === link.a || b === link.b).length;

    if (speed === 0 || level === DRY || nextLevel === DRY) continue;
    const ends = [[from, column] as const, [to, next] as const];
    const [[tile, upstream], [other, downstream]] = speed > 0 ? ends : ends.reverse();
    const [[share, node], [nextShare]] = [passageOf(tile, upstream), passageOf(other, downstream)];
    const depth = tile.nature.levels[upstream] - tile.nature.beds[upstream];
    const amount = (Math.abs(speed) * depth * (share - nextShare)) / (cellSize * STEPS_PER_SECOND);
    if (amount >= 1) supplies.push([tile, node, Math.floor(amount)]);
  }
  return [links, supplies];
}

function supply(supplies: readonly Supply[]): void {
  for (const [tile, node, amount] of supplies) {
    // The river does not reach a dry hollow inside a dam.
    if (2 * tile.volumes[node] < tile.naturals[node]) continue;
    tile.gains[node] += amount;
    tile.isStirred = true;
  }
}

function gridIndexOf(place: number, side: number): number {
  const column = place >> 1;
  if (side === 2) return column + (place & 1) * COLUMNS;
  return side === 0 ? Math.floor(column / SIDE) : column % SIDE;
}

export class Pipes extends PlaneSet implements Links {
  declare momenta: Float32Array;
  declare readonly amounts: Int32Array;
  declare readonly sills: Int32Array;
  declare readonly rooms: Int32Array;
  declare readonly froms: Int32Array;
  declare readonly tos: Int32Array;
  declare readonly shifts: Int32Array;
  readonly side: number;
  readonly isGrid: boolean;
  readonly #from: Tile;
  readonly #to: Tile;
  readonly #places: Uint16Array;
  /** The links in a river. One whose river runs backward is written as its complement. */
  #currents: number[] | undefined;
  /** Neither is an empty list, since a look at one in every step would miss the processor's cache. */
  readonly #supplies: Supply[] | undefined;
  #isMoving = true;

  /** `side` is the axis along which `to` lies, or 2 where it is the same tile. Links that are as they were keep their momentum. */
  constructor(from: Tile, to: Tile, side: number, cellSize: number, earlier?: Pipes) {
    const [links, supplies] = findLinks(from, to, side, cellSize);
    const places = side === 2 ? 2 * COLUMNS : SIDE;
    const isGrid = !from.hasRoof && !to.hasRoof && links.length > places / 4;
    super(LINK_PLANES, isGrid ? places : links.length);
    [this.#from, this.#to, this.side, this.isGrid] = [from, to, side, isGrid];
    if (supplies.length > 0) this.#supplies = supplies;
    this.#places = new Uint16Array(this.stride);
    const { stride, words } = this;
    words.fill(SKY, LINK_PLANES.indexOf("sills") * stride, (LINK_PLANES.indexOf("sills") + 1) * stride);
    const known = new Map<number, number>();
    earlier?.momenta.forEach((momentum, at) => momentum && known.set(earlier.#keyOf(at), momentum));
    links.forEach(({ a, b, sill, top, place, current, rivals }, index) => {
      const at = isGrid ? gridIndexOf(place, side) : index;
      this.froms[at] = a;
      this.tos[at] = b;
      this.sills[at] = sill;
      this.rooms[at] = Math.min(top - sill, MAX_ROOM);
      // Each of a node's four sides may take a quarter of it.
      this.shifts[at] = 34 - Math.clz32(rivals - 1);
      this.#places[at] = place;
      this.momenta[at] = known.get(this.#keyOf(at)) ?? 0;
      if (current) (this.#currents ??= []).push(current > 0 ? at : ~at);
    });
  }

  override moveTo(words: Int32Array): void {
    super.moveTo(words);
    this.momenta = new Float32Array(words.buffer, this.momenta.byteOffset, this.momenta.length);
  }

  /** Adds what passes each link in a step to its nodes' gains. */
  push(scales: Scales): void {
    const from = this.#from;
    const to = this.#to;
    if (this.#supplies) supply(this.#supplies);
    if (this.stride === 0 || (!this.#isMoving && !from.hasMoved && !to.hasMoved)) return;
    if (!(this.#isMoving = kernels.now.push(this, from, to, scales))) return;
    from.isStirred = to.isStirred = true;
    if (this.#currents) this.#join(this.#currents, scales);
  }

  /** Water that runs fast on top of a river joins it. */
  #join(currents: readonly number[], scales: Scales): void {
    const from = this.#from;
    const to = this.#to;
    for (const link of currents) {
      const at = link < 0 ? ~link : link;
      const amount = link < 0 ? -this.amounts[at] : this.amounts[at];
      const own = link < 0 ? to.ownAt(this.tos[at]) : from.ownAt(this.froms[at]);
      if (amount <= Math.max((JOINING_SPEED / RUNNING) * scales.running * own, 0)) continue;
      if (link < 0) from.gains[this.froms[at]] -= amount >> 2;
      else to.gains[this.tos[at]] -= amount >> 2;
    }
  }

  /** Adds half of what passes each link in a step to the nodes of a tile at its ends, along x and z in turn. */
  addFlows(tile: Tile, flows: Float32Array): void {
    const { momenta } = this;
    const places = this.#places;
    for (const nodes of [tile === this.#from && this.froms, tile === this.#to && this.tos]) {
      for (let at = 0; nodes && at < momenta.length; at++)
        flows[2 * nodes[at] + (places[at] & 1)] += momenta[at] * (0.5 / FINE);
    }
  }

  #keyOf(at: number): number {
    return this.sills[at] * 2 * COLUMNS + this.#places[at];
  }
}
