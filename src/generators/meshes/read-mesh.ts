/** The one check of a mesh that a user gives. */
import { checkInteger, checkObject, checkVector, invalidArgument } from "../../base/arguments.js";
import { describe, WorldError } from "../../base/errors.js";
import { DEFAULT_GROUP, type MeshGeometry, type MeshGroup } from "../../base/mesh-geometry.js";
import { MAX_TRIANGLES } from "../deform/mesh-arrays.js";
import { ORIGIN } from "../vector.js";
import { computeNormals } from "./normals.js";
import { areWithin, MAX_BITS, MAX_VALUE, WITHOUT_SIGN, type RangeCheck } from "./range.js";
import { sortIntoGroups } from "./groups.js";

/** A `MeshGeometry`, of which only the positions are needed. Any list of numbers will do, so Babylon's `VertexData` fits. */
export interface MeshInput extends Partial<
  Pick<MeshGeometry, "origin" | "groups" | "materials" | "metadata">
> {
  /** Three numbers for each vertex. */
  readonly positions: ArrayLike<number> | null;
  /** Without them, every three vertices are a triangle. */
  readonly indices?: ArrayLike<number> | null;
  /** Without them, they are worked out. */
  readonly normals?: ArrayLike<number> | null;
  /** Without them, all are 0. */
  readonly uvs?: ArrayLike<number> | null;
  /** Four numbers for each vertex. */
  readonly colors?: ArrayLike<number> | null;
}

const wordsOf = ({ buffer, byteOffset, length }: Float32Array | Uint32Array): Int32Array =>
  new Int32Array(buffer, byteOffset, length);

function lengthOf(name: string, list: unknown): number {
  if (Array.isArray(list) || ArrayBuffer.isView(list)) return (list as ArrayLike<number>).length;
  throw invalidArgument(name, "an array or a typed array of numbers", list);
}

function readFloats(
  name: string,
  list: ArrayLike<number>,
  size: number,
  count: number,
  check: RangeCheck,
): Float32Array {
  if (lengthOf(name, list) !== size * count) {
    const expected = `${size} numbers for each of ${count} vertices`;
    throw new WorldError("invalid-argument", `${name} must hold ${expected}, got ${list.length} numbers.`);
  }
  const floats = list instanceof Float32Array ? list : new Float32Array(list);
  if (check(wordsOf(floats), WITHOUT_SIGN, MAX_BITS)) return floats;
  for (let at = 0; at < floats.length; at++) {
    if (!(Math.abs(floats[at]) <= MAX_VALUE))
      throw invalidArgument(`${name}[${at}]`, "a finite number within 1e15", list[at]);
  }
  return floats;
}

function readIndices(name: string, list: ArrayLike<number>, count: number, check: RangeCheck): Uint32Array {
  const indices = list instanceof Uint32Array ? list : new Uint32Array(list);
  if (indices === list && check(wordsOf(indices), -1, count - 1)) return indices;
  for (let at = 0; at < indices.length; at++) {
    if (indices[at] >= count || indices[at] !== list[at])
      throw invalidArgument(`${name}[${at}]`, `a whole number from 0 to ${count - 1}`, list[at]);
  }
  return indices;
}

/** Groups may come in any order, repeat a name, or leave triangles out. */
function readGroups(name: string, groups: readonly MeshGroup[], indices: Uint32Array) {
  const isList: boolean = Array.isArray(groups);
  if (!isList) throw invalidArgument(name, "a list", groups);
  const ids = new Map<string, number>();
  let end = 0;
  let isTidy = true;
  groups.forEach((group, index) => {
    const path = `${name}[${index}]`;
    const { name: own, start, count } = checkObject(path, group);
    if (typeof own !== "string") throw invalidArgument(`${path}.name`, "a text", own);
    checkInteger(`${path}.start`, start, 0, indices.length);
    checkInteger(`${path}.count`, count, 0, indices.length - start);
    if (start % 3 !== 0 || count % 3 !== 0)
      throw new WorldError(
        "invalid-argument",
        `${path} counts indices, so its start and count must be multiples of 3.`,
      );
    isTidy &&= start === end && !ids.has(own);
    end = start + count;
    ids.set(own, ids.get(own) ?? ids.size);
  });
  if (isTidy && end === indices.length) return { indices, groups };
  ids.set(DEFAULT_GROUP, ids.get(DEFAULT_GROUP) ?? ids.size);
  const owners = new Uint32Array(indices.length / 3).fill(ids.get(DEFAULT_GROUP) as number);
  for (const { name, start, count } of groups)
    owners.fill(ids.get(name) as number, start / 3, (start + count) / 3);
  return sortIntoGroups(indices, owners, [...ids.keys()]);
}

/** The result shares every array that has the right type already, so never write into it. It may have no triangles. */
export function readMesh(mesh: MeshInput, name = "mesh", check = areWithin): MeshGeometry {
  const { positions, indices, normals, uvs, colors, groups, materials, metadata } = checkObject(
    name,
    mesh,
    "a mesh",
  );
  if ("getVerticesData" in mesh)
    throw new WorldError("invalid-argument", `${name} is a Babylon mesh. Pass fromMesh(mesh) instead.`);
  if ("levels" in mesh && !positions)
    throw new WorldError(
      "invalid-argument",
      `${name} is a chain of levels. Pass chain.levels[0].mesh instead.`,
    );
  const count = Math.floor(lengthOf(`${name}.positions`, positions) / 3);
  const corners = indices ? lengthOf(`${name}.indices`, indices) : count;
  if (Math.max(corners, count) > 3 * MAX_TRIANGLES) {
    const triangles = Math.ceil(Math.max(corners, count) / 3);
    throw new WorldError(
      "limit-exceeded",
      `${name} must have at most ${MAX_TRIANGLES} triangles, got ${triangles}.`,
    );
  }
  if (corners % 3 !== 0)
    throw new WorldError(
      "invalid-argument",
      `${name} must have whole triangles, got ${describe(corners)} corners.`,
    );
  const points = readFloats(`${name}.positions`, positions ?? [], 3, count, check);
  const triangles = indices
    ? readIndices(`${name}.indices`, indices, count, check)
    : Uint32Array.from({ length: count }, (_, at) => at);
  return {
    origin: checkVector(`${name}.origin`, mesh.origin ?? ORIGIN),
    positions: points,
    normals: normals
      ? readFloats(`${name}.normals`, normals, 3, count, check)
      : computeNormals(points, triangles),
    uvs: uvs ? readFloats(`${name}.uvs`, uvs, 2, count, check) : new Float32Array(2 * count),
    indices: triangles,
    ...(colors && { colors: readFloats(`${name}.colors`, colors, 4, count, check) }),
    ...(groups && groups.length !== 0 && readGroups(`${name}.groups`, groups, triangles)),
    ...(materials && { materials: checkObject(`${name}.materials`, materials) }),
    ...(metadata !== undefined && { metadata }),
  };
}
