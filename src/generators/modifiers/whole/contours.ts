/** Sorts the edges of a cut into outlines with their holes, and fills those. Outlines of separate parts may overlap. */
import { fillRegion, type Link } from "./fill-region.js";

/** The closed loops among the links. None passes a point twice. */
function traceLoops(links: readonly Link[]): number[][] {
  const exits = new Map<number, number[]>();
  for (const [from, to] of links) exits.set(from, [...(exits.get(from) ?? []), to]);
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

/** Loops that share a point are one contour. */
function joinLoops(loops: readonly number[][]): Link[][] {
  const parents = new Map<number, number>();
  const rootOf = (point: number): number => {
    while ((parents.get(point) ?? point) !== point) point = parents.get(point) as number;
    return point;
  };
  for (const loop of loops) {
    const root = rootOf(loop[0]);
    for (const point of loop) parents.set(rootOf(point), root);
  }
  const contours = new Map<number, Link[]>();
  for (const loop of loops) {
    const links = contours.get(rootOf(loop[0])) ?? [];
    loop.forEach((point, at) => links.push([point, loop[(at + 1) % loop.length]]));
    contours.set(rootOf(loop[0]), links);
  }
  return [...contours.values()];
}

/** Above 0 for a clockwise contour. */
function areaOf(points: Float32Array, links: readonly Link[]): number {
  return links.reduce(
    (sum, [a, b]) => sum + (points[3 * b] - points[3 * a]) * (points[3 * a + 1] + points[3 * b + 1]),
    0,
  );
}

function encloses(points: Float32Array, links: readonly Link[], [from, to]: Link): boolean {
  const [x, y] = [0, 1].map((part) => (points[3 * from + part] + points[3 * to + part]) / 2);
  return links.reduce((isInside, [a, b]) => {
    if (points[3 * a + 1] > y === points[3 * b + 1] > y) return isInside;
    const share = (y - points[3 * a + 1]) / (points[3 * b + 1] - points[3 * a + 1]);
    return isInside !== points[3 * a] + share * (points[3 * b] - points[3 * a]) > x;
  }, false);
}

/** As `fillRegion`, for any links. Those that close no loop are left out. */
export function fillContours(points: Float32Array, all: readonly Link[], reach: number): number[] {
  const contours = joinLoops(traceLoops(all))
    .map((links) => ({ links, area: areaOf(points, links), holes: [] as Link[][] }))
    .sort((a, b) => Math.abs(a.area) - Math.abs(b.area));
  return contours.flatMap(({ links, area, holes }) => {
    const owner =
      area < 0 && contours.find((other) => other.area > -area && encloses(points, other.links, links[0]));
    if (owner) owner.holes.push(links);
    if (area >= 0) return fillRegion(points, [links, ...holes].flat(), reach);
    // A hole in nothing belongs to a part that is inside out.
    return owner
      ? []
      : fillRegion(
          points,
          links.map(([from, to]) => [to, from]),
          reach,
        ).reverse();
  });
}
