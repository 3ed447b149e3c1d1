/** From the path that a structure is given to the one that its recipe follows. */
import { distanceBetween } from "../../base/geometry.js";
import type { SplineSubject } from "../../base/splines/pieces.js";
import { splineOf, type Spline } from "../../base/splines/spline.js";
import { lerp } from "../vector.js";

export interface GivenPath {
  readonly path: Spline;
  readonly subject: SplineSubject;
  /** Of the ground at the path's point of this number. */
  readonly heightAt: (point: number) => number;
}

/** For what takes its heights from the ground, and so is measured as seen from above. */
export function levelCourse({ path: given, subject }: GivenPath): Spline {
  const { definition } = given;
  if (definition.points.every(({ y }) => !y)) return given;
  return splineOf({ ...definition, points: definition.points.map((point) => ({ ...point, y: 0 })) }, subject);
}

/** An end without `y` lies on the ground. A point between spans what dips under it, or a bend would pull a bridge into its gorge. */
export function spanningCourse({ path: given, subject, heightAt }: GivenPath): Spline {
  const { points, closed } = given.definition;
  if (points.every(({ y }) => y !== undefined)) return given;
  const count = points.length;
  const isFixed = (index: number): boolean =>
    index === 0 || index === count - Number(!closed) || points[index].y !== undefined;
  const heightOf = (index: number): number => points[index % count].y ?? heightAt(index % count);
  const route = closed ? [...points, points[0]] : points;
  const gone = [0];
  for (let index = 1; index < route.length; index++)
    gone.push(gone[index - 1] + distanceBetween({ ...route[index - 1], y: 0 }, { ...route[index], y: 0 }));

  let [before, after] = [0, 0];
  const placed = points.map((point, index) => {
    if (isFixed(index)) {
      before = index;
      return { ...point, y: heightOf(index) };
    }
    while (after < index || !isFixed(after)) after++;
    const share = (gone[index] - gone[before]) / (gone[after] - gone[before]) || 0;
    return {
      ...point,
      y: Math.max(lerp(heightOf(before), heightOf(after), share), heightOf(index)),
    };
  });
  return splineOf({ ...given.definition, points: placed }, subject);
}

/** Straight from each point that the path passes through to the next. `posts` says which of them stand on the ground. */
export function hangingCourse(
  { path: given, subject, heightAt }: GivenPath,
  onGround: boolean,
): { course: Spline; posts: boolean[] } {
  const { definition, distances } = given;
  const stride = definition.kind === "bezier" ? 3 : 1;
  const anchors = definition.points
    .filter((_, index) => index % stride === 0)
    .slice(0, distances.length - Number(definition.closed));
  const posts = anchors.map(({ y }) => onGround || y === undefined);
  const points = anchors.map(({ x, y, z }, index) => ({
    x,
    y: posts[index] ? heightAt(stride * index) : y,
    z,
  }));
  return { course: splineOf({ ...definition, kind: "linear", points }, subject), posts };
}
