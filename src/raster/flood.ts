/**
 * Where water goes: Barnes, Lehman and Mulla, "Priority-Flood" (2014), and steepest descent on the filled ground, as in
 * O'Callaghan and Mark, "The Extraction of Drainage Networks from Digital Elevation Data" (1984).
 */
import { hashToUnit, mixHash } from "../base/hash.js";
import { Heap } from "../base/heap.js";
import type { Progress } from "../base/steps.js";
import { neighboursOf, SAMPLES_PER_STEP, type Raster } from "./raster.js";

/** The way of a sample on the border or in the sea, where water leaves. */
export const OUTLET = 8;
const UNREACHED = 9;
/** More neighbours than a sample has. */
const GATHERED = 255;
/** Metres of chance in the order in which a depression floods. Without it, streams on level ground run side by side and never meet. */
const TIE_BREAK = 0.01;

/** It can be run again after the raster's heights have changed. */
export class Flood {
  /** The heights, with each depression raised to where it spills. */
  readonly filled: Float32Array;
  /** The neighbour that each sample drains to, as `neighboursOf` numbers them, or `OUTLET`. */
  readonly ways: Uint8Array;
  /** Every sample comes after the one that it drains to. */
  readonly order: Int32Array;
  /** The square metres that drain through each sample, its own included. */
  readonly flow: Float32Array;
  readonly neighbours;
  readonly #raster: Raster;
  readonly #seaLevel: number;
  /** The samples at the flood's edge. */
  readonly #shore = new Heap();
  /** Those that lie no higher than the flood. They go first, and there are few at a time. */
  readonly #floor = new Heap();
  /** `order` is known up to here. Its samples from `#spread` on have not passed the flood on yet. */
  #ordered = 0;
  #spread = 0;

  constructor(raster: Raster, seaLevel = -Infinity) {
    const { length } = raster.data;
    this.#raster = raster;
    this.#seaLevel = seaLevel;
    this.neighbours = neighboursOf(raster);
    this.filled = new Float32Array(length);
    this.ways = new Uint8Array(length);
    this.order = new Int32Array(length);
    this.flow = new Float32Array(length);
  }

  /**
   * A `wander` key hides the grid's directions: water takes any way down by chance, the steeper the likelier, and crosses a depression
   * along its floor.
   */
  *run(wander?: number): Progress {
    const { width, height, data } = this.#raster;
    const { filled, ways } = this;
    filled.set(data);
    ways.fill(UNREACHED);
    this.#ordered = this.#spread = 0;
    for (let row = 0; row < height; row++) {
      const isRim = row === 0 || row === height - 1;
      for (let column = 0, at = row * width; column < width; column++, at++) {
        if (!isRim && column > 0 && column < width - 1 && data[at] >= this.#seaLevel) continue;
        ways[at] = OUTLET;
        this.#shore.push(at, data[at]);
      }
    }
    while (this.#spread < data.length) {
      this.#rise(Math.min(this.#spread + SAMPLES_PER_STEP, data.length), wander);
      yield (0.7 * this.#spread) / data.length;
    }
    for (let first = 0; first < data.length; first += SAMPLES_PER_STEP) {
      this.#descend(first, Math.min(first + SAMPLES_PER_STEP, data.length), wander);
      yield 0.7 + (0.3 * first) / data.length;
    }
    this.#gather();
  }

  /**
   * Sums the flow, and orders the samples afresh. Each stream is followed from its source for as long as nothing more is to come into it,
   * which keeps to one part of memory at a time. The order of the flood leaps all over the map.
   */
  #gather(): void {
    const { ways, order, flow } = this;
    const { offsets } = this.neighbours;
    const { spacing } = this.#raster;
    const awaited = new Uint8Array(ways.length);
    for (let at = 0; at < ways.length; at++) if (ways[at] !== OUTLET) awaited[at + offsets[ways[at]]]++;
    // Whole samples are counted, which float32 does exactly.
    flow.fill(1);
    for (let source = 0, end = order.length; source < ways.length; source++) {
      for (let at = source; awaited[at] === 0;) {
        const next = ways[at] === OUTLET ? at : at + offsets[ways[at]];
        const samples = flow[at];
        order[--end] = at;
        flow[at] = samples * (spacing.x * spacing.z);
        awaited[at] = GATHERED;
        if (next === at) break;
        flow[next] += samples;
        awaited[(at = next)]--;
      }
    }
  }

  #rise(until: number, wander: number | undefined): void {
    const { filled, ways, order } = this;
    const { offsets } = this.neighbours;
    for (; this.#spread < until; this.#spread++) {
      if (this.#spread === this.#ordered)
        order[this.#ordered++] = (this.#floor.size > 0 ? this.#floor : this.#shore).pop();
      const at = order[this.#spread];
      const level = filled[at];
      for (let way = 0; way < 8; way++) {
        // A step off one side lands on the other side's border, which is never unreached.
        const next = at + offsets[way];
        if (next < 0 || next >= ways.length || ways[next] !== UNREACHED) continue;
        ways[next] = 7 - way;
        if (filled[next] > level) this.#shore.push(next, filled[next]);
        else if (wander === undefined) order[this.#ordered++] = next;
        else this.#floor.push(next, filled[next] - TIE_BREAK * hashToUnit(mixHash(wander, next)));
        if (filled[next] < level) filled[next] = level;
      }
    }
  }

  /** Level samples keep the way by which the flood came. */
  #descend(first: number, end: number, wander: number | undefined): void {
    const { filled, ways } = this;
    const { offsets, distances } = this.neighbours;
    for (let at = first; at < end; at++) {
      if (ways[at] === OUTLET) continue;
      let luck = wander === undefined ? 0 : mixHash(wander, at);
      let steepest = 0;
      for (let way = 0; way < 8; way++) {
        luck = Math.imul(luck, 0x2c9277b5);
        const fall = ((filled[at] - filled[at + offsets[way]]) / distances[way]) * (1 + hashToUnit(luck));
        if (fall <= steepest) continue;
        steepest = fall;
        ways[at] = way;
      }
    }
  }
}
