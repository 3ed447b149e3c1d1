/**
 * Longest-edge bisection (Rivara, "Algorithms for refining triangular grids suitable for adaptive and multigrid
 * techniques", 1984). Whether an edge is halved depends on its length alone, so the triangles on its two sides agree,
 * across seams too.
 */
import { checkNumber, checkOptions } from "../../base/arguments.js";
import { WorldError } from "../../base/errors.js";
import { between } from "../../base/geometry.js";
import {
  checkMesh,
  gather,
  mapVertices,
  MAX_TRIANGLES,
  type MeshArrays,
  type MeshArraysInput,
} from "./mesh-arrays.js";
import { Placement, setVector, unitOrZero, vectorAt } from "./placement.js";
import { findWelds } from "./weld.js";

/** An edge that is `maxEdge` long but for rounding stays whole. */
const SLACK = 1 + 1e-5;
/** More than any mesh has, and small enough that a pair of vertices makes one exact number. */
const VERTEX_RANGE = 2 ** 26;

/** The options of `subdivideMesh`. */
export interface SubdivideOptions {
  /** No edge is left longer than this. */
  maxEdge: number;
  /** From the mesh's space to the one in which `maxEdge` is measured: 16 numbers, the translation at 12 to 14. */
  transform?: ArrayLike<number>;
}

/** What `subdivideMesh` gives. */
export interface SubdividedMesh extends MeshArrays {
  /** For each triangle of the input, the first that was made of it, and at the end their count. */
  readonly firstTriangles: Uint32Array;
}

/**
 * Every triangle met on the way down, each before its halves, as five numbers: its corners `a`, `b` and `c`; the vertex
 * in the middle of `ab`, or -1 if it is whole; and where the next triangle that is no part of it starts.
 */
export type Bisections = Int32Array;

export function checkMaxEdge(maxEdge: unknown): number {
  return checkNumber("options.maxEdge", maxEdge, 1e-6, Infinity);
}

export function bisect(
  mesh: MeshArrays,
  maxEdge: number,
  placement: Placement,
): { mesh: SubdividedMesh; bisections: Bisections } {
  const { pointOf, firsts } = findWelds(mesh.positions);
  const positions = Array.from(gather(gather(mesh.positions, 3, firsts), 3, pointOf));
  const middles = new Map<number, number>();
  const parents: number[] = [];
  const indices: number[] = [];
  const bisections: number[] = [];

  const lengthBetween = (a: number, b: number): number =>
    placement.metres(between(vectorAt(positions, a), vectorAt(positions, b)));
  const middleOf = (a: number, b: number): number => {
    const key = Math.min(a, b) * VERTEX_RANGE + Math.max(a, b);
    let middle = middles.get(key);
    if (middle === undefined) {
      middles.set(key, (middle = positions.length / 3));
      for (let axis = 0; axis < 3; axis++) {
        positions.push((positions[3 * a + axis] + positions[3 * b + axis]) / 2);
      }
      parents.push(a, b);
    }
    return middle;
  };
  const split = (a: number, b: number, c: number): void => {
    const [ab, bc, ca] = [lengthBetween(a, b), lengthBetween(b, c), lengthBetween(c, a)];
    const longest = Math.max(ab, bc, ca);
    const isWhole = longest <= maxEdge * SLACK;
    if (!isWhole && ab < longest) return split(b, c, a);
    const middle = isWhole ? -1 : middleOf(a, b);
    const end = bisections.push(a, b, c, middle, 0) - 1;
    if (!isWhole) {
      split(a, middle, c);
      split(middle, b, c);
    } else if (indices.push(a, b, c) > 3 * MAX_TRIANGLES) throw tooFine(maxEdge);
    bisections[end] = bisections.length;
  };

  const corners = mesh.indices;
  let fewest = 0;
  for (let at = 0; at < corners.length; at += 3) {
    const [a, b, c] = corners.subarray(at, at + 3);
    fewest += fewestPieces([lengthBetween(a, b), lengthBetween(b, c), lengthBetween(c, a)], maxEdge);
  }
  if (fewest > MAX_TRIANGLES) throw tooFine(maxEdge);

  const firstTriangles = new Uint32Array(corners.length / 3 + 1);
  for (let at = 0; at < corners.length; at += 3) {
    split(corners[at], corners[at + 1], corners[at + 2]);
    firstTriangles[at / 3 + 1] = indices.length / 3;
  }
  const vertices = mapVertices(mesh, (list, size) => {
    if (list === mesh.positions) return Float32Array.from(positions);
    const grown = interpolate(list, size, parents);
    if (list === mesh.normals || list === mesh.tangents) {
      for (let vertex = list.length / size; vertex < grown.length / size; vertex++) {
        setVector(grown, vertex, unitOrZero(vectorAt(grown, vertex, size)), size);
      }
    }
    return grown;
  });
  return {
    mesh: { ...vertices, indices: Uint32Array.from(indices), firstTriangles },
    bisections: Int32Array.from(bisections),
  };
}

/** By Heron's area over that of the largest triangle allowed, so that a hopeless `maxEdge` is refused before the work. */
function fewestPieces([a, b, c]: number[], maxEdge: number): number {
  const area = Math.sqrt(Math.max((a + b + c) * (b + c - a) * (a + c - b) * (a + b - c), 0)) / 4;
  return Math.max(area / ((Math.sqrt(3) / 4) * maxEdge * maxEdge), Math.max(a, b, c) / maxEdge);
}

function tooFine(maxEdge: number): WorldError {
  return new WorldError(
    "limit-exceeded",
    `options.maxEdge must leave at most ${MAX_TRIANGLES} triangles, got ${maxEdge}. Use a longer edge.`,
  );
}

function interpolate(list: Float32Array, size: number, parents: readonly number[]): Float32Array {
  const grown = new Float32Array(list.length + (parents.length / 2) * size);
  grown.set(list);
  for (let pair = 0, at = list.length; pair < parents.length; pair += 2) {
    for (let part = 0; part < size; part++) {
      grown[at++] = (grown[parents[pair] * size + part] + grown[parents[pair + 1] * size + part]) / 2;
    }
  }
  return grown;
}

/**
 * Undoes the bisections that the mesh's present shape does not need, leaving no crack: a vertex is kept if it lies more
 * than `tolerance` off the middle of its edge, or if a kept vertex could not be there without it.
 */
export function coarsen(
  bisections: Bisections,
  { positions, pointOf }: { readonly positions: Float32Array; readonly pointOf: Uint32Array },
  placement: Placement,
  tolerance: number,
): number[] {
  const kept = new Uint8Array(pointOf.length);
  const bend = { x: 0, y: 0, z: 0 };
  const isSplit = (at: number): boolean => bisections[at + 3] >= 0 && kept[pointOf[bisections[at + 3]]] === 1;
  for (let at = 0; at < bisections.length; at += 5) {
    const middle = bisections[at + 3];
    if (middle < 0) continue;
    const [a, b, m] = [3 * bisections[at], 3 * bisections[at + 1], 3 * middle];
    bend.x = positions[m] - (positions[a] + positions[b]) / 2;
    bend.y = positions[m + 1] - (positions[a + 1] + positions[b + 1]) / 2;
    bend.z = positions[m + 2] - (positions[a + 2] + positions[b + 2]) / 2;
    if (placement.metres(bend) > tolerance) kept[pointOf[middle]] = 1;
  }
  for (let isGrowing = true; isGrowing;) {
    isGrowing = false;
    for (let at = bisections.length - 5; at >= 0; at -= 5) {
      if (bisections[at + 3] < 0 || isSplit(at) || !(isSplit(at + 5) || isSplit(bisections[at + 9])))
        continue;
      kept[pointOf[bisections[at + 3]]] = 1;
      isGrowing = true;
    }
  }
  const indices: number[] = [];
  for (let at = 0; at < bisections.length; at = isSplit(at) ? at + 5 : bisections[at + 4]) {
    if (!isSplit(at)) indices.push(bisections[at], bisections[at + 1], bisections[at + 2]);
  }
  return indices;
}

/** Splits triangles until no edge is longer than `maxEdge`. The shape, the old vertices' numbers and the triangles' order stay. */
export function subdivideMesh(mesh: MeshArraysInput, options: SubdivideOptions): SubdividedMesh {
  const { maxEdge, transform } = checkOptions(options, { maxEdge: true, transform: true });
  return bisect(checkMesh(mesh), checkMaxEdge(maxEdge), new Placement("options.transform", transform)).mesh;
}
