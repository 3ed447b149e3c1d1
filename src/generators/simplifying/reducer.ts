/** Simplifies a mesh: solid parts by collapsing edges, and leaf cards by thinning. */
import type { MeshoptSimplifier } from "meshoptimizer/simplifier";
import { WorldError } from "../../base/errors.js";
import { groupsOf, type MeshGeometry } from "../../base/mesh-geometry.js";
import { sortIntoGroups } from "../meshes/groups.js";
import { collapserOf, type CreateReducer } from "./collapse.js";
import { findCards } from "./find-cards.js";
import type { Reduction } from "./rebuild.js";
import { thinCards } from "./thin-cards.js";
import { ownersOf } from "./triangles.js";

/** A card of more triangles is simplified as well, down to about this many. */
const LEAST_CARD_TRIANGLES = 4;
/** How far that may change a card's outline, as a share of its side. */
const CARD_ERROR = 0.12;

function joined<List extends Float32Array | Uint32Array>(a: List, b: List): List {
  const both = new (a.constructor as new (length: number) => List)(a.length + b.length);
  both.set(a);
  both.set(b, a.length);
  return both;
}

function join(original: MeshGeometry, first: Reduction, second: Reduction): Reduction {
  const [a, b] = [first.mesh, second.mesh];
  const names = groupsOf(original).map(({ name }) => name);
  const ownersIn = (part: MeshGeometry): Uint32Array => {
    const places = groupsOf(part).map(({ name }) => names.indexOf(name));
    return ownersOf(part).map((owner) => places[owner]);
  };
  const shifted = b.indices.map((vertex) => vertex + first.sources.length);
  const sorted = sortIntoGroups(joined(a.indices, shifted), joined(ownersIn(a), ownersIn(b)), names);
  const mesh = {
    ...original,
    positions: joined(a.positions, b.positions),
    normals: joined(a.normals, b.normals),
    uvs: joined(a.uvs, b.uvs),
    ...(a.colors && b.colors && { colors: joined(a.colors, b.colors) }),
    ...(original.groups ? sorted : { indices: sorted.indices }),
  };
  return { mesh, sources: joined(first.sources, second.sources) };
}

/** Only the groups that the settings name as `cards` are thinned. */
export async function reducerOf(simplifier: typeof MeshoptSimplifier): Promise<CreateReducer> {
  const isReady =
    simplifier.supported &&
    (await simplifier.ready.then(
      () => true,
      () => false,
    ));
  if (!isReady)
    throw new WorldError("load-failed", "Simplifying a mesh needs WebAssembly, which is missing or blocked.");
  const createCollapser = collapserOf(simplifier);
  return (mesh, settings) => {
    const { cards, solid } = findCards(mesh, settings.cards ?? []);
    const reduceSolid = createCollapser(solid, settings);
    if (cards.length === 0) return reduceSolid;
    const perCard = (mesh.indices.length - solid.indices.length) / 3 / cards.length;
    const cardSettings = { ...settings, lockBorders: false, linkDistance: 0, curvature: 0 };

    return (ratio, maxError) => {
      const detail = Math.min(Math.max(Math.sqrt(ratio), LEAST_CARD_TRIANGLES / perCard), 1);
      const thinned = thinCards(mesh, cards, ratio / detail);
      const { mesh: crown, sources } = createCollapser(thinned.mesh, cardSettings)(
        detail,
        CARD_ERROR * thinned.side,
      );
      const leaves = { mesh: crown, sources: sources.map((vertex) => thinned.sources[vertex]) };
      return join(mesh, reduceSolid(ratio, maxError), leaves);
    };
  };
}
