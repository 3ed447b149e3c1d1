/** Replaces each cluster of leaf cards by one of them, grown to the cluster's area. */
import { groupsOf, type MeshGeometry } from "../../base/mesh-geometry.js";
import { extentOf, gather } from "../deform/mesh-arrays.js";
import { sortIntoGroups } from "../meshes/groups.js";
import type { Card } from "./find-cards.js";
import type { Reduction } from "./rebuild.js";

const LEAST_KEPT = 12;
/** A card's side grows to at most this share of the crown's width. */
const LARGEST_SIDE = 0.25;

const areaOf = (cards: readonly Card[]): number => cards.reduce((sum, { area }) => sum + area, 0);
const boxOf = (cards: readonly Card[]) => extentOf(new Float32Array(cards.flatMap(({ center }) => center)));

/** Halves the cards along their longest axis, until there are `count` clusters. */
function cluster(cards: Card[], count: number, into: Card[][] = []): Card[][] {
  if (count >= cards.length) for (const card of cards) into.push([card]);
  else if (count === 1) into.push(cards);
  else {
    const { size } = boxOf(cards);
    const axis = size.indexOf(Math.max(...size));
    cards.sort((a, b) => a.center[axis] - b.center[axis]);
    const half = count >> 1;
    const middle = Math.round((cards.length * half) / count);
    cluster(cards.slice(0, middle), half, into);
    cluster(cards.slice(middle), count - half, into);
  }
  return into;
}

/** The card nearest to the cluster's middle. A small one would have to grow most, so it counts as further. */
function leaderOf(cards: readonly Card[]): Card {
  const middle = [0, 1, 2].map(
    (axis) => cards.reduce((sum, { center }) => sum + center[axis], 0) / cards.length,
  );
  const cost = ({ center, area }: Card): number =>
    center.reduce((sum, part, axis) => sum + (part - middle[axis]) ** 2, 0) / area;
  return cards.reduce((best, card) => (cost(card) < cost(best) ? card : best));
}

/** `side` is that of a square with the mean area of the cards that remain. */
export function thinCards(
  mesh: MeshGeometry,
  cards: readonly Card[],
  share: number,
): Reduction & { side: number } {
  const names = groupsOf(mesh).map(({ name }) => name);
  const clusters = names.flatMap((_, owner) => {
    const own = cards.filter((card) => card.owner === owner);
    if (own.length === 0) return [];
    const fewest = areaOf(own) / (LARGEST_SIDE * Math.max(...boxOf(own).size)) ** 2;
    return cluster(own, Math.ceil(Math.max(share * own.length, fewest, LEAST_KEPT)));
  });
  const { min, size } = extentOf(mesh.positions);
  const [sources, positions, indices, owners]: number[][] = [[], [], [], []];
  const copies = new Int32Array(mesh.positions.length / 3).fill(-1);
  for (const members of clusters) {
    const { triangles, center, area, owner } = leaderOf(members);
    const first = sources.length;
    for (const triangle of triangles) {
      owners.push(owner);
      for (const vertex of mesh.indices.subarray(3 * triangle, 3 * triangle + 3)) {
        if (copies[vertex] < first) copies[vertex] = sources.push(vertex) - 1;
        indices.push(copies[vertex]);
      }
    }
    const growth = Math.sqrt(areaOf(members) / area) - 1;
    const points = gather(mesh.positions, 3, sources.slice(first));
    const grown = points.map((value, at) => value + growth * (value - center[at % 3]));
    // The plant must get no taller or wider, and no leaf may sink into the ground.
    const box = extentOf(grown);
    const shifts = min.map(
      (least, axis) =>
        Math.max(least - box.min[axis], 0) + Math.min(least + size[axis] - box.min[axis] - box.size[axis], 0),
    );
    grown.forEach((value, at) => positions.push(growth > 0 ? value + shifts[at % 3] : value));
  }
  const thinned = {
    origin: mesh.origin,
    positions: new Float32Array(positions),
    normals: gather(mesh.normals, 3, sources),
    uvs: gather(mesh.uvs, 2, sources),
    ...(mesh.colors && { colors: gather(mesh.colors, 4, sources) }),
    ...sortIntoGroups(indices, owners, names),
  };
  return {
    mesh: thinned,
    sources: new Uint32Array(sources),
    side: Math.sqrt(areaOf(cards) / clusters.length),
  };
}
