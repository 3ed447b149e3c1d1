/** Streams and lakes, read off a flood. */
import { finish } from "../base/steps.js";
import { Flood, OUTLET } from "./flood.js";
import type { Raster } from "./raster.js";

/** A hollow that `findDrainage` has filled to where it spills. */
export interface Lake {
  /** The height of its surface. */
  readonly level: number;
  /** In square metres. */
  readonly area: number;
  /** At its deepest. */
  readonly depth: number;
  /** In cubic metres. */
  readonly volume: number;
  /** The sample of its shore over which it spills. */
  readonly outlet: number;
}

/** Where rain would go on a heightmap. Each typed array has one entry for each sample. */
export interface Drainage {
  /** The heights, with each depression raised to where it spills. */
  readonly filled: Float32Array;
  /** The one of its eight neighbours that it drains to, by the steepest way on `filled`; -1 on the border. */
  readonly receivers: Int32Array;
  /** The square metres that drain through it, its own included. */
  readonly flow: Float32Array;
  /** Strahler's: 1 on a stream's first stretch, and one more where two of one order meet. 0 under `minFlow`. */
  readonly streamOrder: Uint8Array;
  /** An index into `lakes`, or -1 on land. */
  readonly lakeIndices: Int32Array;
  /** The filled depressions. */
  readonly lakes: readonly Lake[];
}

/** Strahler, "Quantitative Analysis of Watershed Geomorphology" (1957). */
function orderStreams({ order, flow }: Flood, receivers: Int32Array, minFlow: number): Uint8Array {
  const orders = new Uint8Array(order.length);
  const isTied = new Uint8Array(order.length);
  for (let index = order.length - 1; index >= 0; index--) {
    const at = order[index];
    if (flow[at] < minFlow) continue;
    const own = (orders[at] = Math.max(orders[at] + isTied[at], 1));
    const next = receivers[at];
    if (next < 0 || own < orders[next]) continue;
    isTied[next] = Number(own === orders[next]);
    orders[next] = own;
  }
  return orders;
}

export function findLakes(
  { data, spacing }: Raster,
  flood: Flood,
  receivers: Int32Array,
): Pick<Drainage, "lakes" | "lakeIndices"> {
  const { filled, order, neighbours } = flood;
  const lakeIndices = new Int32Array(data.length).fill(-1);
  const lakes: Lake[] = [];
  const isNewWater = (at: number): boolean => filled[at] > data[at] && lakeIndices[at] < 0;
  // The first of a lake's samples is one that drains out of it.
  for (const first of order) {
    if (!isNewWater(first)) continue;
    const lake = { level: filled[first], area: 0, depth: 0, volume: 0, outlet: receivers[first] };
    const open = [first];
    lakeIndices[first] = lakes.length;
    for (let at = open.pop(); at !== undefined; at = open.pop()) {
      lake.area += spacing.x * spacing.z;
      lake.depth = Math.max(lake.depth, lake.level - data[at]);
      lake.volume += (lake.level - data[at]) * spacing.x * spacing.z;
      for (const offset of neighbours.offsets) {
        if (!isNewWater(at + offset)) continue;
        lakeIndices[at + offset] = lakes.length;
        open.push(at + offset);
      }
    }
    lakes.push(lake);
  }
  return { lakes, lakeIndices };
}

export function receiversOf({ order, ways, neighbours }: Flood): Int32Array {
  return order.map((_, at) => (ways[at] === OUTLET ? -1 : at + neighbours.offsets[ways[at]]));
}

/** A stream starts where `minFlow` square metres drain. */
export function traceDrainage(raster: Raster, minFlow: number): Drainage {
  const flood = new Flood(raster);
  finish(flood.run());
  const { filled, flow } = flood;
  const receivers = receiversOf(flood);
  const streamOrder = orderStreams(flood, receivers, minFlow);
  return { filled, receivers, flow, streamOrder, ...findLakes(raster, flood, receivers) };
}
