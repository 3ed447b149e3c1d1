/** Turns a mesh as it is drawn, with split seams and triangles without area, into the closed shells that a Boolean needs. */
import { WorldError } from "../../base/errors.js";
import { lengthOf } from "../../base/geometry.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { findOpenEdges, joinSeams, reachOf, type Edge } from "../modifiers/seams.js";
import { closeCracks } from "../modifiers/close-cracks.js";

/** As shares of the mesh's size. The wider one is tried only if the first leaves it open. */
const TOLERANCES = [1e-6, 3e-5];
/** More open edges than this are taken for holes without a search for cracks. */
const MAX_CRACK_EDGES = 20_000;
/** A shell whose volume over its area is under this share of its size is a sheet. */
const FLAT = 1e-7;

/** A connected, closed surface. */
export interface Shell {
  /** Three vertices of the mesh for each triangle, with one vertex for each point. */
  readonly corners: Uint32Array;
  /** The mesh's triangle behind each. */
  readonly sources: Uint32Array;
  /** Below 0 for a cavity. */
  readonly volume: number;
}

function holeError({ origin, positions }: MeshGeometry, label: string, edges: readonly Edge[]): WorldError {
  const [{ from, to, triangle }] = edges;
  const placeOf = (vertex: number): string =>
    [origin.x, origin.y, origin.z]
      .map((start, part) => Number((start + positions[3 * vertex + part]).toFixed(4)))
      .join(", ");
  return new WorldError(
    "invalid-argument",
    `${label} must be closed for a Boolean, but it has ${edges.length} open edges. One runs from (${placeOf(from)}) to ` +
      `(${placeOf(to)}), on triangle ${triangle}. Fill the hole there, or turn round a triangle that faces the wrong way.`,
  );
}

/** Leaves out the triangles that have a point twice. */
function dropCollapsed(all: Uint32Array, extraSources: readonly number[]): Omit<Shell, "volume"> {
  const own = all.length / 3 - extraSources.length;
  const corners = new Uint32Array(all.length);
  const sources = new Uint32Array(all.length / 3);
  let count = 0;
  for (let at = 0, triangle = 0; at < all.length; at += 3, triangle++) {
    if (all[at] === all[at + 1] || all[at + 1] === all[at + 2] || all[at + 2] === all[at]) continue;
    for (let corner = 0; corner < 3; corner++) corners[3 * count + corner] = all[at + corner];
    sources[count++] = triangle < own ? triangle : extraSources[triangle - own];
  }
  return { corners: corners.subarray(0, 3 * count), sources: sources.subarray(0, count) };
}

function close(mesh: MeshGeometry, label: string): Omit<Shell, "volume"> {
  const count = mesh.positions.length / 3;
  let edges: Edge[] = [];
  for (const tolerance of TOLERANCES) {
    const { corners } = joinSeams(mesh, tolerance);
    edges = findOpenEdges(corners, count);
    if (edges.length === 0) return dropCollapsed(corners, []);
    if (edges.length > MAX_CRACK_EDGES) continue;
    const patch = closeCracks(mesh.positions, edges, reachOf(mesh.positions, tolerance));
    const patched = new Uint32Array(corners.length + patch.corners.length);
    patched.set(corners);
    patched.set(patch.corners, corners.length);
    const own = corners.length / 3;
    edges = findOpenEdges(patched, count).map((edge) => ({
      ...edge,
      triangle: patch.sources[edge.triangle - own] ?? edge.triangle,
    }));
    if (edges.length === 0) return dropCollapsed(patched, patch.sources);
  }
  throw holeError(mesh, label, edges);
}

/** By union-find over the points. */
function split(whole: Omit<Shell, "volume">, vertexCount: number): Omit<Shell, "volume">[] {
  const { corners, sources } = whole;
  const parents = new Uint32Array(vertexCount);
  for (let vertex = 0; vertex < vertexCount; vertex++) parents[vertex] = vertex;
  const rootOf = (vertex: number): number => {
    while (parents[vertex] !== vertex) vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
  };
  for (let at = 0; at < corners.length; at += 3) {
    const a = rootOf(corners[at]);
    const b = rootOf(corners[at + 1]);
    const c = rootOf(corners[at + 2]);
    parents[a] = parents[b] = parents[c] = a < b ? (a < c ? a : c) : b < c ? b : c;
  }
  if (sources.every((_, triangle) => rootOf(corners[3 * triangle]) === rootOf(corners[0]))) return [whole];
  const parts = new Map<number, number[]>();
  sources.forEach((_, triangle) => {
    const root = rootOf(corners[3 * triangle]);
    if (!parts.get(root)?.push(triangle)) parts.set(root, [triangle]);
  });
  return [...parts.values()].map((triangles) => ({
    corners: new Uint32Array(3 * triangles.length).map(
      (_, at) => corners[3 * triangles[Math.floor(at / 3)] + (at % 3)],
    ),
    sources: Uint32Array.from(triangles, (triangle) => sources[triangle]),
  }));
}

/** 0 for a sheet, whose two sides cancel. */
function volumeOf(points: Float32Array, corners: Uint32Array): number {
  const first = 3 * corners[0];
  let volume = 0;
  let area = 0;
  for (let at = 0; at < corners.length; at += 3) {
    const a = 3 * corners[at];
    const b = 3 * corners[at + 1];
    const c = 3 * corners[at + 2];
    const ux = points[c] - points[a];
    const uy = points[c + 1] - points[a + 1];
    const uz = points[c + 2] - points[a + 2];
    const vx = points[b] - points[a];
    const vy = points[b + 1] - points[a + 1];
    const vz = points[b + 2] - points[a + 2];
    const x = uy * vz - uz * vy;
    const y = uz * vx - ux * vz;
    const z = ux * vy - uy * vx;
    area += lengthOf(x, y, z) / 2;
    volume +=
      (x * (points[a] - points[first]) +
        y * (points[a + 1] - points[first + 1]) +
        z * (points[a + 2] - points[first + 2])) /
      6;
  }
  return Math.abs(volume) > FLAT * area * Math.sqrt(area) ? volume : 0;
}

/** The largest comes first. `label` starts the sentence of an error. */
export function shellsOf(mesh: MeshGeometry, label: string): Shell[] {
  if (mesh.indices.length === 0) return [];
  const shells = split(close(mesh, label), mesh.positions.length / 3)
    .map((part) => ({ ...part, volume: volumeOf(mesh.positions, part.corners) }))
    .filter(({ volume }) => volume !== 0);
  if (shells.length > 0) return shells.sort((a, b) => Math.abs(b.volume) - Math.abs(a.volume));
  throw new WorldError(
    "invalid-argument",
    `${label} must enclose a volume for a Boolean, but it is flat or double-sided.`,
  );
}
