import { clamp, type Area } from "../../base/geometry.js";
import type { Line, Surface } from "./laid.js";

/**
 * Where a place lies from one segment of a road. Segments meet along the lines square to their stations, so the surface has no step
 * on the inside of a bend, as it would if it took the height of the nearest point.
 */
export class Gauge {
  /** From 0 at the segment's start to 1 at its end. */
  share = 0;
  /** Metres before its start and after its end, or 0. */
  before = 0;
  after = 0;
  /** Metres to the right of the centre line. */
  offset = 0;
  halfWidth = 0;
  #segment = 0;

  read({ x: xs, z: zs, towardX, towardZ, halfWidth }: Line, segment: number, x: number, z: number): this {
    const next = segment + 1;
    const fromX = x - xs[segment];
    const fromZ = z - zs[segment];
    const toX = x - xs[next];
    const toZ = z - zs[next];
    const past = fromX * towardX[segment] + fromZ * towardZ[segment];
    const short = -(toX * towardX[next] + toZ * towardZ[next]);
    const first = fromX * towardZ[segment] - fromZ * towardX[segment];
    this.#segment = segment;
    this.share = past <= 0 ? 0 : short <= 0 ? 1 : past / (past + short);
    this.before = past < 0 ? -past : 0;
    this.after = short < 0 ? -short : 0;
    this.offset = first + this.share * (toX * towardZ[next] - toZ * towardX[next] - first);
    this.halfWidth = this.between(halfWidth);
    return this;
  }

  /** A value that each station has. */
  between(values: Float64Array): number {
    const first = values[this.#segment];
    return first + this.share * (values[this.#segment + 1] - first);
  }

  /** Of the surface. More than `spread` from the centre line it is level. */
  heightOn({ y, crossfall }: Surface, spread = Infinity): number {
    return this.between(y) + this.between(crossfall) * clamp(this.offset, -spread, spread);
  }

  /** From the centre line. */
  get distance(): number {
    const along = Math.max(this.before, this.after);
    return Math.sqrt(along * along + this.offset * this.offset);
  }
}

/** Around the stations from `first` to `last`, and their shoulders. */
export function areaOf({ x, z, halfWidth, shoulder }: Line, first: number, last: number): Area {
  const area = { minX: Infinity, minZ: Infinity, maxX: -Infinity, maxZ: -Infinity };
  for (let at = first; at <= last; at++) {
    // In a bend, the edge bulges between two stations.
    const half = 1.1 * (halfWidth[at] + shoulder) + 0.25;
    area.minX = Math.min(area.minX, x[at] - half);
    area.minZ = Math.min(area.minZ, z[at] - half);
    area.maxX = Math.max(area.maxX, x[at] + half);
    area.maxZ = Math.max(area.maxZ, z[at] + half);
  }
  return area;
}
