/** Stretches of river, sorted into square buckets so that a place finds those that reach it. */
import type { Gridded } from "../../raster/tiles/tiled-raster.js";
import { WorldError } from "../../base/errors.js";
import type { Area } from "../../base/geometry.js";
import { REACH } from "../../terrain/water/planes.js";

const LEAST_BUCKET = 16;

/** 256 MB. */
const MAX_MEMBERS = 1 << 26;

/** A stretch is this many numbers. Places count from the area's corner of least x and z. */
export const STRETCH_SIZE = 10;
export const STRETCH = {
  fromX: 0,
  fromZ: 1,
  alongX: 2,
  alongZ: 3,
  fromLevel: 4,
  toLevel: 5,
  fromHalfWidth: 6,
  toHalfWidth: 7,
  /** Metres a second. It is 0 in a lake or the sea, where a river has no banks. */
  speed: 8,
  length: 9,
} as const;

/** A block of buckets. `left` and `near` count those between it and that corner. */
export interface Buckets {
  readonly side: number;
  readonly left: number;
  readonly near: number;
  readonly columns: number;
  readonly rows: number;
}

/** Plain data. `members[starts[n]]` up to `members[starts[n + 1]]` are the stretches that reach bucket n. */
export interface Reaches extends Buckets {
  readonly stretches: Float64Array;
  readonly starts: Int32Array;
  readonly members: Int32Array;
}

/** Plain data, which stands in for stretches that lie in an archive from the tile `first` on. */
export interface TiledReaches extends Buckets {
  readonly first: number;
}

/** Plain data. */
export interface RiverNet {
  readonly reaches: Reaches | TiledReaches;
  /** The level of the lake on each sample, or -Infinity. */
  readonly lakes: Gridded;
}

/** All those of a `rivers` layer. */
export function bucketsOf({ area, spacing }: { area: Area; spacing: number }): Buckets {
  const side = Math.max(LEAST_BUCKET, 2 * spacing);
  const [columns, rows] = [area.maxX - area.minX, area.maxZ - area.minZ].map((extent) =>
    Math.ceil(extent / side),
  );
  return { side, left: 0, near: 0, columns, rows };
}

/** The first and the last of `count` buckets, from the one numbered `skipped` on, that a stretch reaches along x (0) or z (1). */
function spanOf(stretches: Float64Array, at: number, axis: number, { side, ...block }: Buckets): number[] {
  const [skipped, count] = axis === 0 ? [block.left, block.columns] : [block.near, block.rows];
  const reach = REACH + Math.max(stretches[at + STRETCH.fromHalfWidth], stretches[at + STRETCH.toHalfWidth]);
  const from = stretches[at + STRETCH.fromX + axis];
  const to = from + stretches[at + STRETCH.alongX + axis] * stretches[at + STRETCH.length];
  return [
    Math.max(Math.floor((Math.min(from, to) - reach) / side) - skipped, 0),
    Math.min(Math.floor((Math.max(from, to) + reach) / side) - skipped, count - 1),
  ];
}

export function sortIntoBuckets(stretches: Float64Array, buckets: Buckets): Reaches {
  const { columns, rows } = buckets;
  const spans = new Int32Array((4 * stretches.length) / STRETCH_SIZE);
  let count = 0;
  for (let at = 0; at < spans.length; at += 4) {
    for (const axis of [0, 1])
      spans.set(spanOf(stretches, (at / 4) * STRETCH_SIZE, axis, buckets), at + 2 * axis);
    count += Math.max(spans[at + 1] + 1 - spans[at], 0) * Math.max(spans[at + 3] + 1 - spans[at + 2], 0);
  }
  if (count > MAX_MEMBERS)
    throw new WorldError(
      "limit-exceeded",
      "The rivers are too many and too wide. Raise their minFlow, or lower their maxWidth.",
    );
  const eachMember = (visit: (bucket: number, stretch: number) => void): void => {
    for (let at = 0; at < spans.length; at += 4) {
      for (let row = spans[at + 2]; row <= spans[at + 3]; row++) {
        for (let column = spans[at]; column <= spans[at + 1]; column++) visit(row * columns + column, at / 4);
      }
    }
  };
  const starts = new Int32Array(columns * rows + 1);
  eachMember((bucket) => starts[bucket]++);
  for (let bucket = 1; bucket < starts.length; bucket++) starts[bucket] += starts[bucket - 1];
  const members = new Int32Array(count);
  eachMember((bucket, stretch) => (members[--starts[bucket]] = stretch));
  return { ...buckets, stretches, starts, members };
}
