/**
 * Where a solid touches itself along an edge, four or more triangles share that edge. The library takes such a mesh, but may then
 * move vertices far. So the triangles are paired, and every pair but the first gets a point of its own on the edge.
 */
import { along, between, cross, dot } from "../../base/geometry.js";
import { vectorAt } from "../deform/placement.js";
import { sideOf, unit } from "../vector.js";
import type { ManifoldMesh } from "./load-manifold.js";

/** Triangles whose angles round an edge differ by less than this lie on each other. */
const SAME_ANGLE = 1e-5;

const nextOf = (corner: number): number => (corner % 3 === 2 ? corner - 2 : corner + 1);

/** For each such edge, the corners at which it starts, in either direction. */
function findPinches({ vertProperties, triVerts }: ManifoldMesh): number[][] {
  const count = vertProperties.length / 3;
  const newest = new Int32Array(count).fill(-1);
  const older = new Int32Array(triVerts.length);
  for (let at = 0; at < triVerts.length; at++) {
    older[at] = newest[triVerts[at]];
    newest[triVerts[at]] = at;
  }
  const reachedFrom = new Int32Array(count).fill(-1);
  const pinches = new Map<number, number[]>();
  for (let from = 0; from < count; from++) {
    for (let at = newest[from]; at >= 0; at = older[at]) {
      const to = triVerts[nextOf(at)];
      if (reachedFrom[to] === from && from < to) pinches.set(from * count + to, []);
      reachedFrom[to] = from;
    }
  }
  for (let at = 0; pinches.size > 0 && at < triVerts.length; at++) {
    const to = triVerts[nextOf(at)];
    pinches.get(Math.min(triVerts[at], to) * count + Math.max(triVerts[at], to))?.push(at);
  }
  return [...pinches.values()];
}

/** Going round the edge, each pair is where one wedge of the solid starts and ends. */
function pairUp({ vertProperties: points, triVerts }: ManifoldMesh, corners: readonly number[]): number[][] {
  const from = triVerts[corners[0]];
  const start = vectorAt(points, from);
  const way = unit(between(start, vectorAt(points, triVerts[nextOf(corners[0])])));
  const right = sideOf(way);
  const up = cross(way, right);
  const fins = corners.map((corner) => {
    const arm = between(start, vectorAt(points, triVerts[nextOf(nextOf(corner))]));
    const isEnd = triVerts[corner] === from;
    return { corner, isEnd, angle: Math.atan2(dot(arm, up), dot(arm, right)) - (isEnd ? SAME_ANGLE : 0) };
  });
  const [starts, earlyEnds, pairs]: [number[], number[], number[][]] = [[], [], []];
  for (const { corner, isEnd } of fins.sort((a, b) => a.angle - b.angle)) {
    if (!isEnd) starts.push(corner);
    else if (starts.length > 0) pairs.push([corner, starts.pop() as number]);
    else earlyEnds.push(corner);
  }
  return [...pairs, ...earlyEnds.map((corner) => [corner, starts.pop() as number])];
}

export function unpinch(mesh: ManifoldMesh): ManifoldMesh {
  const pinches = findPinches(mesh);
  if (pinches.length === 0) return mesh;
  const points = Array.from(mesh.vertProperties);
  const middles = new Int32Array(mesh.triVerts.length).fill(-1);
  for (const corners of pinches) {
    const [from, to] = [corners[0], nextOf(corners[0])].map((corner) =>
      vectorAt(points, mesh.triVerts[corner]),
    );
    const pairs = pairUp(mesh, corners);
    for (let index = 1; index < pairs.length; index++) {
      const { x, y, z } = along(from, between(from, to), index / pairs.length);
      for (const corner of pairs[index]) middles[corner] = points.length / 3;
      points.push(x, y, z);
    }
  }
  const triVerts: number[] = [];
  const faceID: number[] = [];
  const split = (face: number, a: number, b: number, c: number, ab: number, bc: number, ca: number): void => {
    if (ab >= 0) {
      split(face, a, ab, c, -1, -1, ca);
      split(face, ab, b, c, -1, bc, -1);
    } else if (bc >= 0 || ca >= 0) split(face, b, c, a, bc, ca, ab);
    else {
      triVerts.push(a, b, c);
      faceID.push(face);
    }
  };
  const old = mesh.triVerts;
  for (let at = 0; at < old.length; at += 3)
    split(
      mesh.faceID[at / 3],
      old[at],
      old[at + 1],
      old[at + 2],
      middles[at],
      middles[at + 1],
      middles[at + 2],
    );
  return {
    ...mesh,
    vertProperties: Float32Array.from(points),
    triVerts: Uint32Array.from(triVerts),
    faceID: Uint32Array.from(faceID),
  };
}
