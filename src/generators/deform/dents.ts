/** Dents as plain data. */
import { checkObject, invalidArgument } from "../../base/arguments.js";
import { Digest } from "../../base/digest.js";
import { describe, WorldError } from "../../base/errors.js";
import { checkFloats, checkIndices, gather } from "./mesh-arrays.js";
import type { Surface } from "./surface.js";

const VERSION = 1;

/** Points of a mesh, and how far each has gone. */
interface Moves {
  /** The places that have moved. Vertices at one place count once, in the order of the first of them. */
  readonly points: readonly number[];
  /** Three for each point, in the mesh's own space. */
  readonly offsets: readonly number[];
}

/** The lasting dents of a mesh. It is JSON, and grows with the dented area alone. */
export interface Dents extends Moves {
  /** Of this format: 1. */
  readonly version: number;
  /** A fingerprint of the triangles that they belong to. */
  readonly mesh: string;
  /** What `bake()` has made part of the rest shape. */
  readonly baked: Moves;
}

/** Three numbers for each point of a surface. */
export interface Layers {
  readonly lasting: Float32Array;
  readonly baked: Float32Array;
}

function fingerprintOf({ mesh, pointOf }: Surface): string {
  return new Digest().addArray(mesh.indices).addArray(pointOf).toString();
}

/** The points for which any of the layers holds an offset. */
export function movedPoints(...layers: Float32Array[]): number[] {
  const points: number[] = [];
  for (let at = 0; at < layers[0].length; at += 3) {
    let isMoved = false;
    for (const layer of layers) isMoved ||= layer[at] !== 0 || layer[at + 1] !== 0 || layer[at + 2] !== 0;
    if (isMoved) points.push(at / 3);
  }
  return points;
}

function writeMoves(layer: Float32Array): Moves {
  const points = movedPoints(layer);
  return { points, offsets: Array.from(gather(layer, 3, points), (value) => Number(value.toPrecision(6))) };
}

function readMoves(name: string, moves: Moves, pointCount: number): Float32Array {
  const points = checkIndices(`${name}.points`, checkObject(name, moves).points, pointCount);
  const offsets = checkFloats(`${name}.offsets`, moves.offsets);
  if (offsets.length !== 3 * points.length) {
    throw invalidArgument(`${name}.offsets`, `a list of ${3 * points.length}`, moves.offsets);
  }
  const layer = new Float32Array(3 * pointCount);
  points.forEach((point, at) => layer.set(offsets.subarray(3 * at, 3 * at + 3), 3 * point));
  return layer;
}

export function writeDents(surface: Surface, { lasting, baked }: Layers): Dents {
  return { version: VERSION, mesh: fingerprintOf(surface), ...writeMoves(lasting), baked: writeMoves(baked) };
}

export function readDents(surface: Surface, dents: Dents): Layers {
  const { version, mesh } = checkObject("dents", dents, "what getDents() returned");
  if (version !== VERSION) throw invalidArgument("dents.version", `${VERSION}`, version);
  const expected = fingerprintOf(surface);
  if (mesh !== expected) {
    throw new WorldError(
      "invalid-argument",
      `dents.mesh must be "${expected}", got ${describe(mesh)}. They were made on another mesh, or with another maxEdge or scale.`,
    );
  }
  return {
    lasting: readMoves("dents", dents, surface.pointCount),
    baked: readMoves("dents.baked", dents.baked, surface.pointCount),
  };
}
