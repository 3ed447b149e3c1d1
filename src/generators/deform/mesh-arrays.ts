import { checkObject, invalidArgument } from "../../base/arguments.js";
import { WorldError } from "../../base/errors.js";

export const MAX_TRIANGLES = 2_000_000;
/** Squares of larger numbers would overflow a float32. */
const MAX_VALUE = 1e15;

/** A triangle mesh as flat lists of numbers. */
export interface MeshArraysInput {
  /** Three numbers a vertex. */
  readonly positions: ArrayLike<number>;
  /** Without them, every three vertices are a triangle. */
  readonly indices?: ArrayLike<number> | null;
  /** Three numbers a vertex. */
  readonly normals?: ArrayLike<number> | null;
  /** Four numbers a vertex: a direction and a sign. */
  readonly tangents?: ArrayLike<number> | null;
  /** All else that vertices carry, such as UVs and colours, with the same count of numbers for each. */
  readonly attributes?: Readonly<Record<string, ArrayLike<number>>>;
}

/** A triangle mesh as typed arrays. */
export interface MeshArrays {
  /** Three numbers a vertex. */
  readonly positions: Float32Array;
  /** Three vertices a triangle. */
  readonly indices: Uint32Array;
  /** Three numbers a vertex, if the input had them. */
  readonly normals?: Float32Array;
  /** Four numbers a vertex, if the input had them. */
  readonly tangents?: Float32Array;
  /** The input's further lists, by name. */
  readonly attributes: Record<string, Float32Array>;
}

function checkList(name: string, list: ArrayLike<number>): ArrayLike<number> {
  if (Array.isArray(list) || ArrayBuffer.isView(list)) return list;
  throw invalidArgument(name, "an array or a typed array of numbers", list);
}

function checkLength(name: string, { length }: ArrayLike<number>, fits: boolean, expected: string): void {
  if (!fits)
    throw new WorldError("invalid-argument", `${name} must hold ${expected}, got ${length} numbers.`);
}

export function checkFloats(name: string, list: ArrayLike<number>): Float32Array {
  const floats = new Float32Array(checkList(name, list).length);
  for (let at = 0; at < list.length; at++) {
    if (typeof list[at] !== "number" || !(Math.abs(list[at]) <= MAX_VALUE)) {
      throw invalidArgument(`${name}[${at}]`, "a finite number within 1e15", list[at]);
    }
    floats[at] = list[at];
  }
  return floats;
}

export function checkIndices(name: string, list: ArrayLike<number>, count: number): Uint32Array {
  const indices = new Uint32Array(checkList(name, list).length);
  for (let at = 0; at < list.length; at++) {
    if (!Number.isInteger(list[at]) || list[at] < 0 || list[at] >= count) {
      throw invalidArgument(`${name}[${at}]`, `a whole number from 0 to ${count - 1}`, list[at]);
    }
    indices[at] = list[at];
  }
  return indices;
}

/** Returns a copy, with indices. */
export function checkMesh(mesh: MeshArraysInput): MeshArrays {
  const { positions, indices, normals, tangents, attributes = {} } = checkObject("mesh", mesh);
  const count = checkList("mesh.positions", positions).length / 3;
  checkLength("mesh.positions", positions, count >= 3 && count % 1 === 0, "x, y and z of 3 vertices or more");
  const corners = indices ? checkList("mesh.indices", indices).length : count;
  if (Math.max(corners, count) > 3 * MAX_TRIANGLES) {
    throw new WorldError(
      "limit-exceeded",
      `mesh must have at most ${MAX_TRIANGLES} triangles, got ${Math.ceil(Math.max(corners, count) / 3)}.`,
    );
  }
  const isWhole = corners > 0 && corners % 3 === 0;
  checkLength(indices ? "mesh.indices" : "mesh.positions", indices ?? positions, isWhole, "whole triangles");

  const perVertex = (name: string, list: ArrayLike<number>, size?: number): Float32Array => {
    const actual = checkList(name, list).length / count;
    const fits = size ? actual === size : actual >= 1 && actual % 1 === 0;
    checkLength(name, list, fits, `${size ?? "equally many"} numbers for each of ${count} vertices`);
    return checkFloats(name, list);
  };
  return {
    positions: checkFloats("mesh.positions", positions),
    indices: indices
      ? checkIndices("mesh.indices", indices, count)
      : new Uint32Array(count).map((_, vertex) => vertex),
    ...(normals && { normals: perVertex("mesh.normals", normals, 3) }),
    ...(tangents && { tangents: perVertex("mesh.tangents", tangents, 4) }),
    attributes: mapLists(checkObject("mesh.attributes", attributes), (list, name) =>
      perVertex(`mesh.attributes.${name}`, list),
    ),
  };
}

function mapLists<From>(
  lists: Readonly<Record<string, From>>,
  convert: (list: From, name: string) => Float32Array,
): Record<string, Float32Array> {
  return Object.fromEntries(Object.entries(lists).map(([name, list]) => [name, convert(list, name)]));
}

/** Converts every list that vertices carry. `size` is its count of numbers for each vertex. */
export function mapVertices(
  { positions, normals, tangents, attributes }: MeshArrays,
  convert: (list: Float32Array, size: number) => Float32Array,
): Omit<MeshArrays, "indices"> {
  return {
    positions: convert(positions, 3),
    ...(normals && { normals: convert(normals, 3) }),
    ...(tangents && { tangents: convert(tangents, 4) }),
    attributes: mapLists(attributes, (list) => convert(list, (3 * list.length) / positions.length)),
  };
}

/** The items of a list that `picks` names, `size` numbers each. */
export function gather(list: Float32Array, size: number, picks: ArrayLike<number>): Float32Array {
  const picked = new Float32Array(picks.length * size);
  for (let at = 0; at < picks.length; at++) {
    for (let part = 0; part < size; part++) picked[at * size + part] = list[picks[at] * size + part];
  }
  return picked;
}

/** The least corner of the box round some points, and its sides. */
export function extentOf(positions: Float32Array): { min: number[]; size: number[] } {
  const [min, size]: number[][] = [[], []];
  for (let axis = 0; axis < 3; axis++) {
    let least = Infinity;
    let most = -Infinity;
    for (let at = axis; at < positions.length; at += 3) {
      if (positions[at] < least) least = positions[at];
      if (positions[at] > most) most = positions[at];
    }
    min.push(least);
    size.push(most - least);
  }
  return { min, size };
}

/** Items sorted by a key: those of key `k` are `items[starts[k]]` up to `items[starts[k + 1]]`. */
export interface Buckets {
  readonly starts: Uint32Array;
  readonly items: Uint32Array;
}

export function bucketsOf(keys: Uint32Array, keyCount: number): Buckets {
  const starts = new Uint32Array(keyCount + 1);
  for (const key of keys) starts[key]++;
  for (let key = 1; key <= keyCount; key++) starts[key] += starts[key - 1];
  const items = new Uint32Array(keys.length);
  for (let item = keys.length - 1; item >= 0; item--) items[--starts[keys[item]]] = item;
  return { starts, items };
}
