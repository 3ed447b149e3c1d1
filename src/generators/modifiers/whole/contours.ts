/** Fills flat outlines that may have holes. It keeps every corner, so the triangles fit the edges round them. */
import { triangulate, type ProfilePoint } from "../../extrusions/profile.js";
import type { Edge } from "../seams.js";

export interface Corner extends ProfilePoint {
  readonly point: number;
}

/** Above 0 where the three run clockwise. */
const turnOf = (a: ProfilePoint, b: ProfilePoint, c: ProfilePoint): number =>
  (b.y - a.y) * (c.x - a.x) - (b.x - a.x) * (c.y - a.y);
const after = (loop: readonly Corner[], at: number): Corner => loop[(at + 1) % loop.length];
const areaOf = (loop: readonly Corner[]): number =>
  loop.reduce((sum, corner, at) => sum + turnOf(loop[0], corner, after(loop, at)), 0);

/** The closed loops among the edges, as lists of points. None passes a point twice. */
export function traceLoops(edges: readonly Pick<Edge, "from" | "to">[]): number[][] {
  const exits = new Map<number, number[]>();
  for (const { from, to } of edges) exits.set(from, [...(exits.get(from) ?? []), to]);
  const loops: number[][] = [];
  for (const start of exits.keys()) {
    const path = [start];
    const onPath = new Set(path);
    while (path.length > 0) {
      const next = exits.get(path[path.length - 1])?.pop();
      if (next === undefined) onPath.delete(path.pop() as number);
      else if (!onPath.has(next)) onPath.add(path[path.push(next) - 1]);
      else {
        const rest = path.splice(path.lastIndexOf(next) + 1);
        for (const point of rest) onPath.delete(point);
        loops.push([next, ...rest]);
      }
    }
  }
  return loops;
}

/** Where the edge after a corner crosses the level `y`, or NaN. */
function crossingOf(loop: readonly Corner[], at: number, y: number): number {
  const [from, to] = [loop[at], after(loop, at)];
  return from.y > y === to.y > y ? NaN : from.x + ((to.x - from.x) * (y - from.y)) / (to.y - from.y);
}

function encloses(loop: readonly Corner[], [a, b]: readonly Corner[]): boolean {
  const [x, y] = [(a.x + b.x) / 2, (a.y + b.y) / 2];
  return loop.reduce((isInside, _, at) => isInside !== crossingOf(loop, at, y) > x, false);
}

/** Whether a line from the corner to the point starts inside the clockwise loop. */
function opensToward(loop: readonly Corner[], at: number, point: Corner): boolean {
  const [before, corner, next] = [loop.at(at - 1) as Corner, loop[at], after(loop, at)];
  const sides = [turnOf(before, corner, point), turnOf(corner, next, point)];
  return (turnOf(before, corner, next) > 0 ? Math.min(...sides) : Math.max(...sides)) > 0;
}

function isBlocked(loop: readonly Corner[], from: Corner, to: Corner): boolean {
  return loop.some((a, at) => {
    const b = after(loop, at);
    if ([a.point, b.point].some((point) => point === from.point || point === to.point)) return false;
    return turnOf(from, to, a) * turnOf(from, to, b) <= 0 && turnOf(a, b, from) * turnOf(a, b, to) < 0;
  });
}

/** Joins a hole, which starts at its rightmost corner, to the nearest corner on the right that it can see. */
function bridge(loop: readonly Corner[], hole: readonly Corner[]): Corner[] {
  const [start] = hole;
  const gaps = loop.map(({ x, y }) =>
    x < start.x ? Number.MAX_VALUE : Math.hypot(x - start.x, y - start.y),
  );
  const nearest = [...loop.keys()].sort((a, b) => gaps[a] - gaps[b]);
  const at =
    nearest.find((at) => opensToward(loop, at, start) && !isBlocked(loop, start, loop[at])) ?? nearest[0];
  return [...loop.slice(0, at + 1), ...hole, start, ...loop.slice(at)];
}

function fill(loop: readonly Corner[]): number[] {
  const ears = triangulate(loop);
  // What is left has no area, or crosses itself. A fan still closes it.
  const clipped = new Set(ears.map(([, tip]) => tip));
  const left = [...loop.keys()].filter((at) => !clipped.has(at));
  const fan = left.slice(2).map((at, index) => [left[0], left[index + 1], at]);
  return [...ears, ...fan]
    .map((triangle) => triangle.map((at) => loop[at].point))
    .filter(([a, b, c]) => a !== b && b !== c && c !== a)
    .flat();
}

/** Edges without length would stall the search for ears. Each is closed by a triangle without area, which goes into `slivers`. */
function dropRepeats(loop: readonly Corner[], reach: number, slivers: number[]): Corner[] {
  const kept = [loop[0]];
  const isAt = (a: Corner, b: Corner): boolean => Math.hypot(a.x - b.x, a.y - b.y) <= reach;
  for (let at = 1; at < loop.length; at++) {
    const [last, corner, next] = [kept[kept.length - 1], loop[at], after(loop, at)];
    if (!isAt(corner, last) && !(next === loop[0] && isAt(corner, next))) kept.push(corner);
    else if (last !== next) slivers.push(last.point, corner.point, next.point);
  }
  return kept;
}

/** Three points for each clockwise triangle. Outlines run clockwise, and holes the other way. Corners within `reach` are in one place. */
export function fillLoops(loops: readonly (readonly Corner[])[], reach: number): number[] {
  const slivers: number[] = [];
  const measured = loops
    .map((loop): readonly Corner[] => dropRepeats(loop, reach, slivers))
    .map((loop) => ({ loop, area: areaOf(loop) }))
    .sort((a, b) => a.area - b.area);
  const outlines = measured
    .filter(({ area }) => area >= 0)
    .map((one) => ({ ...one, holes: [] as Corner[][] }));
  const strays: number[][] = [];
  for (const { loop, area } of measured.filter(({ area }) => area < 0)) {
    const owner = outlines.find((outline) => outline.area > -area && encloses(outline.loop, loop));
    const first = loop.reduce((best, { x }, at) => (x > loop[best].x ? at : best), 0);
    if (owner) owner.holes.push([...loop.slice(first), ...loop.slice(0, first)]);
    else strays.push(fill([...loop].reverse()).reverse());
  }
  const filled = outlines.map(({ loop, holes }) =>
    fill(holes.sort((a, b) => b[0].x - a[0].x).reduce(bridge, loop)),
  );
  return [...filled, ...strays, slivers].flat();
}
