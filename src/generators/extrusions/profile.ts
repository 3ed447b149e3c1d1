/** A cross-section as the vertices round one cut, and as the triangles that close an end. */

/** A point of a cross-section. `x` is to the right of the path, and `y` above it. */
export interface ProfilePoint {
  readonly x: number;
  readonly y: number;
}

export interface ProfileVertex extends ProfilePoint {
  /** The way that the profile runs here. The surface faces to the left of that. */
  readonly heading: ProfilePoint;
  readonly u: number;
  /** Whether a face lies between it and the vertex before. */
  readonly isJoined: boolean;
}

/** Above 0 where the three run clockwise. */
function turnOf(a: ProfilePoint, b: ProfilePoint, c: ProfilePoint): number {
  return (b.y - a.y) * (c.x - a.x) - (b.x - a.x) * (c.y - a.y);
}

export const isSame = (a: ProfilePoint, b: ProfilePoint): boolean => a.x === b.x && a.y === b.y;

export function clockwise(corners: readonly ProfilePoint[]): readonly ProfilePoint[] {
  const area = corners.reduce(
    (sum, corner, at) => sum + turnOf(corners[0], corner, corners[(at + 1) % corners.length]),
    0,
  );
  return area >= 0 ? corners : [corners[0], ...corners.slice(1).reverse()];
}

/** A corner that turns by more than `creaseAngle` has two vertices, and so has the seam of a closed profile. */
export function verticesOf(
  corners: readonly ProfilePoint[],
  closed: boolean,
  creaseAngle: number,
): ProfileVertex[] {
  const route = closed ? [...corners, corners[0]] : corners;
  const edges = route.slice(1).map(({ x, y }, at) => {
    const length = Math.hypot(x - route[at].x, y - route[at].y);
    return { x: (x - route[at].x) / length, y: (y - route[at].y) / length, length };
  });
  const whole = edges.reduce((sum, { length }) => sum + length, 0);
  let gone = 0;
  return route.flatMap(({ x, y }, at) => {
    const before = edges[at - 1] ?? edges[closed ? edges.length - 1 : 0];
    const after = edges[at] ?? edges[closed ? 0 : at - 1];
    const u = (gone += at > 0 ? before.length : 0) / whole;
    const isCrease = before.x * after.x + before.y * after.y < Math.cos(creaseAngle);
    if (!isCrease)
      return { x, y, u, heading: { x: before.x + after.x, y: before.y + after.y }, isJoined: at > 0 };
    const both = [
      { x, y, u, heading: before, isJoined: true },
      { x, y, u, heading: after, isJoined: false },
    ];
    return both.slice(at === 0 ? 1 : 0, at === edges.length ? 1 : 2);
  });
}

/** Of corners that run clockwise, as clockwise triangles. It clips ears: Meisters, "Polygons have ears", 1975. */
export function triangulate(corners: readonly ProfilePoint[]): number[][] {
  const left = [...corners.keys()];
  const triangles: number[][] = [];
  for (let at = 0, misses = 0; left.length > 2 && misses < left.length; at %= left.length) {
    const ear = [0, 1, 2].map((step) => left[(at + step) % left.length]);
    const [a, b, c] = ear.map((index) => corners[index]);
    const blocks = (point: ProfilePoint): boolean =>
      Math.min(turnOf(a, b, point), turnOf(b, c, point), turnOf(c, a, point)) >= 0 &&
      ![a, b, c].some((corner) => isSame(corner, point));
    if (turnOf(a, b, c) > 0 && !left.some((index) => blocks(corners[index]))) {
      triangles.push(ear);
      left.splice((at + 1) % left.length, 1);
      misses = 0;
    } else {
      at++;
      misses++;
    }
  }
  return triangles;
}
