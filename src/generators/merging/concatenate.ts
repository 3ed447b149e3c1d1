/** Puts meshes into one, with a group for each material. */
import { checkObject, checkOptions, checkVector, invalidArgument } from "../../base/arguments.js";
import { WorldError } from "../../base/errors.js";
import type { Vec3 } from "../../base/geometry.js";
import { DEFAULT_GROUP, groupsOf, type MeshGeometry, type MeshMaterial } from "../../base/mesh-geometry.js";
import { MAX_TRIANGLES } from "../deform/mesh-arrays.js";
import { joinParts } from "../meshes/join-parts.js";
import { IDENTITY, readMatrix, type MatrixInput } from "../meshes/matrix.js";
import { readMesh, type MeshInput } from "../meshes/read-mesh.js";
import { ORIGIN, vector } from "../vector.js";
import type { Sources } from "./blend-contacts.js";

/** A mesh to merge, and its place. */
export interface MergeSource {
  /** It is left as it is. */
  readonly mesh: MeshInput;
  /** It moves the mesh with its `origin`. Default: none. */
  readonly matrix?: MatrixInput;
  /** The name of the group for a mesh that has none. Default "default". */
  readonly group?: string;
  /** Blending leaves this mesh as it is, and the others go the whole way to it. Default false. */
  readonly isFixed?: boolean;
}

function readSources(sources: readonly (MeshInput | MergeSource)[]) {
  const given: unknown = sources;
  if (!Array.isArray(given) || sources.length === 0)
    throw invalidArgument("sources", "a list of one mesh or more", sources);
  const known = new Map<MeshInput, MeshGeometry>();
  let [corners, vertices] = [0, 0];
  return Array.from(sources, (item, index) => {
    const path = `sources[${index}]`;
    const isPlaced = "mesh" in checkObject(path, item, "a mesh");
    const source = (isPlaced ? item : { mesh: item }) as MergeSource;
    checkOptions(source, { mesh: true, matrix: true, group: true, isFixed: true }, path);
    const { matrix = IDENTITY, group = DEFAULT_GROUP, isFixed = false } = source;
    if (typeof group !== "string") throw invalidArgument(`${path}.group`, "a text", group);
    if (typeof isFixed !== "boolean") throw invalidArgument(`${path}.isFixed`, "true or false", isFixed);
    const mesh = known.get(source.mesh) ?? readMesh(source.mesh, isPlaced ? `${path}.mesh` : path);
    known.set(source.mesh, mesh);
    if (
      Math.max((corners += mesh.indices.length), (vertices += mesh.positions.length / 3)) >
      3 * MAX_TRIANGLES
    )
      throw new WorldError(
        "limit-exceeded",
        `The sources must have at most ${MAX_TRIANGLES} triangles in all.`,
      );
    return { mesh, matrix: readMatrix(`${path}.matrix`, matrix), group, isFixed };
  });
}

function isSameValue(a: unknown, b: unknown): boolean {
  if (a === b || !(a instanceof Uint8Array && b instanceof Uint8Array)) return a === b;
  return a.length === b.length && a.every((byte, at) => byte === b[at]);
}

function isSameMaterial(a: MeshMaterial = {}, b: MeshMaterial = {}): boolean {
  const keys = Object.keys({ ...a, ...b }) as (keyof MeshMaterial)[];
  return keys.every((key) => isSameValue(a[key], b[key]));
}

function moved({ x, y, z }: Vec3, m: readonly number[]): Vec3 {
  const along = (axis: number): number => x * m[axis] + y * m[4 + axis] + z * m[8 + axis] + m[12 + axis];
  return vector(along(0), along(1), along(2));
}

/** Groups of one name join, unless their materials differ: a later one is then "name 2". Vertices keep their order. */
export function concatenate(
  given: readonly (MeshInput | MergeSource)[],
  pivot: "first" | "origin",
): Sources & { mesh: MeshGeometry } {
  const sources = readSources(given);
  const origin = pivot === "first" ? moved(sources[0].mesh.origin, sources[0].matrix) : ORIGIN;
  const materials = new Map<string, MeshMaterial | undefined>();
  const nameFor = (wanted: string, material: MeshMaterial | undefined): string => {
    let name = wanted;
    for (let count = 2; materials.has(name) && !isSameMaterial(materials.get(name), material); count++)
      name = `${wanted} ${count}`;
    materials.set(name, material);
    return name;
  };
  const sourceOf = new Uint32Array(sources.reduce((sum, { mesh }) => sum + mesh.positions.length / 3, 0));
  let first = 0;
  const parts = sources.map(({ mesh, matrix, group }, index) => {
    const own = new Map(Object.entries(mesh.materials ?? {}));
    const groups = groupsOf(mesh).map((one) => ({
      ...one,
      name: nameFor(mesh.groups ? one.name : group, own.get(one.name)),
    }));
    sourceOf.fill(index, first, (first += mesh.positions.length / 3));
    return { mesh: { ...mesh, groups }, matrix };
  });
  const metadata = sources.find((source) => source.mesh.metadata !== undefined)?.mesh.metadata;
  const painted = [...materials].filter((entry): entry is [string, MeshMaterial] => entry[1] !== undefined);
  return {
    mesh: {
      ...joinParts(parts, checkVector("origin", origin)),
      ...(metadata !== undefined && { metadata }),
      ...(painted.length > 0 && { materials: Object.fromEntries(painted) }),
    },
    sourceOf,
    isFixed: sources.map(({ isFixed }) => isFixed),
  };
}
