/** The `separate` node: `prune` and `difference`, by the points' bounds. */
import * as v from "valibot";
import { WorldError } from "../../base/errors.js";
import { name, numberIn } from "../../base/schema.js";
import type { Terrain } from "../../terrain/terrain.js";
import { inputEntry, MOVE_SLACK, nodeOf, type NodeContext, type NodeRunner } from "../scatter/node.js";
import { spacingSchema } from "../scatter/nodes/samplers.js";
import { filterInSteps, precedenceIn, searchIn } from "../scatter/nodes/sets.js";
import type { Planned, Planning } from "../scatter/planning.js";
import type { Points } from "../scatter/points.js";
import { footprintsOf, type Footprint } from "./bounds.js";
import { rootsOf } from "./frames.js";

/** No point may have to be compared with more than this many others. */
const MAX_NEIGHBOURS = 10_000;

/** Of any two points whose bounds overlap, drops one. A point without bounds has no size. */
export const separateSchema = nodeOf("separate", {
  ...inputEntry,
  /** The name of a node. Then it drops only the points that overlap one of that node's. */
  other: v.optional(name()),
  /** Metres that bounds keep apart on the map. */
  clearance: v.optional(numberIn(0, 1024), 0),
  /** The side of the cells of a grid, as in a building game. Then a point takes up every cell that its bounds reach into. */
  grid: v.optional(spacingSchema),
});

type SeparateNode = v.InferOutput<typeof separateSchema> & Planned;

interface Room extends Footprint {
  readonly bottom: number;
  readonly top: number;
}

export function planSeparate(node: SeparateNode, { flow, other = flow, path }: Planning): Planned {
  const sizes = flow.extent * flow.largest + other.extent * other.largest;
  // A box that is widened on each side, or to the cells around it, has its corners this much further out.
  const margin = node.grid
    ? Math.SQRT2 * (sizes + node.clearance + 2 * node.grid)
    : sizes + Math.SQRT2 * node.clearance + MOVE_SLACK;
  const neighbours = Math.min(other.density * Math.PI * margin * margin, other.total);
  if (neighbours > MAX_NEIGHBOURS) {
    throw new WorldError(
      "limit-exceeded",
      `The node ${JSON.stringify(path)} would compare each point with about ${Math.round(neighbours)} others, and the limit is ${MAX_NEIGHBOURS}. Lower their density or their size.`,
    );
  }
  const need = { margin, allRanks: true };
  return { needs: node.other ? [undefined, need] : [need] };
}

/** Half of its length along a direction. */
function reachAlong({ halfX, halfZ, cos, sin }: Footprint, x: number, z: number): number {
  return halfX * Math.abs(x * cos - z * sin) + halfZ * Math.abs(x * sin + z * cos);
}

/** Two boxes are apart if they are so along one of their own axes. */
function overlap(a: Footprint, b: Footprint): boolean {
  const meetAlong = (x: number, z: number): boolean =>
    Math.abs((a.x - b.x) * x + (a.z - b.z) * z) < reachAlong(a, x, z) + reachAlong(b, x, z);
  return [a, b].every(({ cos, sin }) => meetAlong(cos, -sin) && meetAlong(sin, cos));
}

function shareCell(a: Footprint, b: Footprint, grid: number): boolean {
  const spanOf = (box: Footprint, axis: "x" | "z"): number[] => {
    // A box that just fills its cells must not spill into the next by rounding.
    const half = Math.max(reachAlong(box, Number(axis === "x"), Number(axis === "z")) - MOVE_SLACK, 0);
    return [box[axis] - half, box[axis] + half].map((end) => Math.floor(end / grid));
  };
  return (["x", "z"] as const).every((axis) => {
    const [[first, last], [otherFirst, otherLast]] = [spanOf(a, axis), spanOf(b, axis)];
    return first <= otherLast && otherFirst <= last;
  });
}

/** Each is widened by half the clearance. */
function* roomsOf(terrain: Terrain, points: Points, clearance: number): Generator<undefined, Room[]> {
  const [heights, scale] = [points.read("boundsY"), points.read("scale")];
  const roots = heights.some(Number.isFinite) ? (yield* rootsOf(terrain, points)).roots : heights;
  const footprintAt = footprintsOf(points);
  return Array.from(heights, (height, at) => {
    const box = footprintAt(at);
    const [bottom, top] = Number.isFinite(height)
      ? [roots[at], roots[at] + height * scale[at]]
      : [-Infinity, Infinity];
    return { ...box, halfX: box.halfX + clearance / 2, halfZ: box.halfZ + clearance / 2, bottom, top };
  });
}

export function compileSeparate(node: SeparateNode, { terrain }: NodeContext): NodeRunner {
  const { grid, clearance } = node;
  const margin = node.needs?.at(-1)?.margin ?? 0;
  const collide = (a: Room, b: Room): boolean =>
    a.bottom <= b.top && b.bottom <= a.top && (grid ? shareCell(a, b, grid) : overlap(a, b));
  return function* ([points, others = points]) {
    const rooms = yield* roomsOf(terrain, points, clearance);
    const theirs = node.other ? yield* roomsOf(terrain, others, clearance) : rooms;
    const [isNear, beats] = [searchIn(others, margin), node.other ? () => true : precedenceIn(points)];
    return yield* filterInSteps(
      points,
      (at) =>
        !isNear(rooms[at].x, rooms[at].z, (other) => beats(other, at) && collide(rooms[at], theirs[other])),
    );
  };
}
