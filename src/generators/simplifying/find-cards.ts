/** Tells a plant's leaf cards from its wood: they are many, small, loose and roughly flat. */
import { lengthOf } from "../../base/geometry.js";
import { groupsOf, type MeshGeometry } from "../../base/mesh-geometry.js";
import { bucketsOf } from "../deform/mesh-arrays.js";
import { sortIntoGroups } from "../meshes/groups.js";
import { visitEdges } from "./edges.js";
import { findPoints } from "./points.js";
import { diagonalOf, faceOf, ownersOf } from "./triangles.js";

export interface Card {
  readonly owner: number;
  readonly triangles: Uint32Array;
  readonly area: number;
  readonly center: readonly number[];
}

/** A group with fewer loose pieces is no foliage. */
const LEAST_CARDS = 16;
/** The side of the largest card, as a share of the mesh's diagonal. */
const LARGEST_CARD = 0.3;

/** For each triangle, the first triangle that edges of its group join it to. */
function findPieces(mesh: MeshGeometry, owners: Uint32Array): Uint32Array {
  const { pointOf, places } = findPoints(mesh.positions);
  const roots = owners.map((_, triangle) => triangle);
  const rootOf = (triangle: number): number => {
    while (roots[triangle] !== triangle) triangle = roots[triangle] = roots[roots[triangle]];
    return triangle;
  };
  const corners = mesh.indices.map((vertex) => pointOf[vertex]);
  visitEdges(corners, places.length / 3, (first, corner) => {
    const a = rootOf((first / 3) | 0);
    const b = rootOf((corner / 3) | 0);
    if (owners[a] === owners[b]) roots[Math.max(a, b)] = Math.min(a, b);
    return true;
  });
  return roots.map((_, triangle) => rootOf(triangle));
}

const face = /* @__PURE__ */ new Float64Array(3);
const firstFace = /* @__PURE__ */ new Float64Array(3);

function asCard(
  { positions, indices }: MeshGeometry,
  owner: number,
  triangles: Uint32Array,
): Card | undefined {
  const [center, sum] = [
    [0, 0, 0],
    [0, 0, 0],
  ];
  let [area, parallel] = [0, 0];
  for (const triangle of triangles) {
    const own = faceOf(positions, indices, 3 * triangle, face);
    if (area === 0) firstFace.set(face);
    area += own;
    parallel += own * Math.abs(face[0] * firstFace[0] + face[1] * firstFace[1] + face[2] * firstFace[2]);
    for (let axis = 0; axis < 3; axis++) {
      sum[axis] += own * face[axis];
      for (let at = 3 * triangle; at < 3 * triangle + 3; at++)
        center[axis] += (own * positions[3 * indices[at] + axis]) / 3;
    }
  }
  // The faces of a twig point all round. Those of a bent card point one way, and those of a two-sided card two ways.
  const isSheet =
    triangles.length <= 4 || lengthOf(sum[0], sum[1], sum[2]) > 0.5 * area || parallel > 0.8 * area;
  return isSheet && area > 0
    ? { owner, triangles, area, center: center.map((part) => part / area) }
    : undefined;
}

/** The cards of the named groups, and the mesh without them. */
export function findCards(
  mesh: MeshGeometry,
  names: readonly string[],
): { cards: Card[]; solid: MeshGeometry } {
  if (names.length === 0) return { cards: [], solid: mesh };
  const all = groupsOf(mesh).map(({ name }) => name);
  const owners = ownersOf(mesh);
  const { starts, items } = bucketsOf(findPieces(mesh, owners), owners.length);
  const largest = (LARGEST_CARD * diagonalOf(mesh.positions)) ** 2;
  const byGroup = all.map((name): Card[] | undefined => (names.includes(name) ? [] : undefined));
  owners.forEach((owner, root) => {
    if (!byGroup[owner] || starts[root] === starts[root + 1]) return;
    const card = asCard(mesh, owner, items.subarray(starts[root], starts[root + 1]));
    if (card && card.area <= largest) byGroup[owner].push(card);
  });
  const cards = byGroup.flatMap((list = []) => (list.length >= LEAST_CARDS ? list : []));
  if (cards.length === 0) return { cards, solid: mesh };
  const isCard = new Uint8Array(owners.length);
  for (const { triangles } of cards) for (const triangle of triangles) isCard[triangle] = 1;
  const indices = mesh.indices.filter((_, at) => !isCard[(at / 3) | 0]);
  const left = owners.filter((_, triangle) => !isCard[triangle]);
  return { cards, solid: { ...mesh, ...sortIntoGroups(indices, left, all) } };
}
