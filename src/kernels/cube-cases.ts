/**
 * The triangles of marching cubes (Lorensen and Cline, 1987), derived rather than listed. Each face is cut by its own four
 * corners alone, always parting solid corners that meet only diagonally, so neighbouring cells agree and the surface closes.
 *
 * A corner's number is `y + 2x + 4z`. An edge's is that of its lower corner, plus eight times its axis: 0 y, 1 x, 2 z.
 */

/** Each face's corners in order, all turning the same way as seen from outside. */
const FACES = [
  [0, 2, 6, 4],
  [1, 5, 7, 3],
  [0, 4, 5, 1],
  [2, 3, 7, 6],
  [0, 1, 3, 2],
  [4, 6, 7, 5],
];

/** A diagonal inside a face could meet the neighbour's, and four triangles would share it. */
const IN_FACE_COST = 1000;

function edgeBetween(a: number, b: number): number {
  return Math.min(a, b) + 8 * ((a ^ b) >> 1);
}

/** As y, x and z, in half cells. */
function middleOf(edge: number): number[] {
  return [0, 1, 2].map((axis) => (axis === edge >> 3 ? 1 : 2 * ((edge >> axis) & 1)));
}

/** Short diagonals are cheap. Among equals, the one that the height grid uses wins. */
function costOf(from: number, to: number): number {
  const [a, b] = [middleOf(from), middleOf(to)];
  if (a.some((value, axis) => value !== 1 && value === b[axis])) return IN_FACE_COST;
  const [dy, dx, dz] = a.map((value, axis) => value - b[axis]);
  return dx * dx + dy * dy + dz * dz + Math.abs(dx + dz) / 100;
}

/** The cheapest triangles for a loop of at most seven edges. */
function triangulate(loop: readonly number[]): { cost: number; edges: number[] } {
  const last = loop.length - 1;
  let best = { cost: last < 2 ? 0 : Infinity, edges: [] as number[] };
  for (let tip = 1; tip < last; tip++) {
    const [before, after] = [triangulate(loop.slice(0, tip + 1)), triangulate(loop.slice(tip))];
    const cost =
      before.cost +
      after.cost +
      (tip > 1 ? costOf(loop[0], loop[tip]) : 0) +
      (tip < last - 1 ? costOf(loop[tip], loop[last]) : 0);
    if (cost < best.cost)
      best = { cost, edges: [loop[0], loop[tip], loop[last], ...before.edges, ...after.edges] };
  }
  return best;
}

function trianglesOf(solid: number): number[] {
  const isSolid = (corner: number): boolean => ((solid >> corner) & 1) === 1;
  const next = new Map<number, number>();
  for (const face of FACES) {
    const corner = (place: number): number => face[place & 3];
    for (let place = 0; place < 4; place++) {
      if (isSolid(corner(place)) || !isSolid(corner(place + 1))) continue;
      let end = place + 1;
      while (isSolid(corner(end + 1))) end++;
      next.set(edgeBetween(corner(end), corner(end + 1)), edgeBetween(corner(place), corner(place + 1)));
    }
  }

  const edges: number[] = [];
  for (const [first] of next) {
    const loop: number[] = [];
    for (let edge = first, to = next.get(edge); to !== undefined; edge = to, to = next.get(edge)) {
      next.delete(edge);
      loop.push(edge);
    }
    edges.push(...triangulate(loop).edges);
  }
  return edges;
}

export const CASE_STRIDE = 16;

/**
 * A row for each set of solid corners: how many corners its triangles have, and the edge that each lies on. Triangles are wound
 * as `CELL_TRIANGLES` are. A row is zeros until it is derived.
 */
export const cubeCases = /* @__PURE__ */ new Uint8Array(256 * CASE_STRIDE);

/** Cases are derived when first met, so that the first dig does not wait for all of them. */
export function deriveCase(solid: number): void {
  const edges = trianglesOf(solid);
  cubeCases.set([edges.length, ...edges], solid * CASE_STRIDE);
}
