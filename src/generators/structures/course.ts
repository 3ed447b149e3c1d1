/** From the path that a structure is given to the one that its recipe follows. */
import { distanceBetween } from "../../base/geometry.js";
import type { SplinePoint } from "../../base/splines/pieces.js";
import { splineOf, type Spline } from "../../base/splines/spline.js";
import { lerp } from "../vector.js";
import type { FloorAt } from "./recipe.js";

export const PATH = { code: "invalid-argument", path: "options.path" } as const;

/** For what takes its heights from the ground, and so is measured as seen from above. */
export function levelCourse(given: Spline): Spline {
  const { definition } = given;
  if (definition.points.every(({ y }) => !y)) return given;
  return splineOf({ ...definition, points: definition.points.map((point) => ({ ...point, y: 0 })) }, PATH);
}

/** An end without `y` lies on the ground. A point between spans what dips under it, or a bend would pull a bridge into its gorge. */
export function spanningCourse(given: Spline, floorAt: FloorAt): Spline {
  const { points, closed } = given.definition;
  if (points.every(({ y }) => y !== undefined)) return given;
  const count = points.length;
  const isFixed = (index: number): boolean =>
    index === 0 || index === count - Number(!closed) || points[index].y !== undefined;
  const heightOf = ({ x, y, z }: SplinePoint): number => y ?? floorAt(x, z);
  const route = closed ? [...points, points[0]] : points;
  const gone = [0];
  for (let index = 1; index < route.length; index++)
    gone.push(gone[index - 1] + distanceBetween({ ...route[index - 1], y: 0 }, { ...route[index], y: 0 }));

  let [before, after] = [0, 0];
  const placed = points.map((point, index) => {
    if (isFixed(index)) {
      before = index;
      return { ...point, y: heightOf(point) };
    }
    while (after < index || !isFixed(after)) after++;
    const share = (gone[index] - gone[before]) / (gone[after] - gone[before]) || 0;
    return {
      ...point,
      y: Math.max(lerp(heightOf(route[before]), heightOf(route[after]), share), heightOf(point)),
    };
  });
  return splineOf({ ...given.definition, points: placed }, PATH);
}

/** Straight from each point that the path passes through to the next. `posts` says which of them stand on the ground. */
export function hangingCourse(
  given: Spline,
  floorAt: FloorAt,
  onGround: boolean,
): { course: Spline; posts: boolean[] } {
  const { definition, distances } = given;
  const anchors = definition.points
    .filter((_, index) => definition.kind !== "bezier" || index % 3 === 0)
    .slice(0, distances.length - Number(definition.closed));
  const posts = anchors.map(({ y }) => onGround || y === undefined);
  const points = anchors.map(({ x, y, z }, index) => ({ x, y: posts[index] ? floorAt(x, z) : y, z }));
  return { course: splineOf({ ...definition, kind: "linear", points }, PATH), posts };
}
