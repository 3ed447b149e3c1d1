import * as v from "valibot";
import { groupsOf, type MeshGeometry } from "../../base/mesh-geometry.js";
import { coordinate, fields, listOf, oneOf, parseArgument } from "../../base/schema.js";
import { extentOf, gather } from "../deform/mesh-arrays.js";
import { sortIntoGroups } from "../meshes/groups.js";
import { readMesh, type MeshInput } from "../meshes/read-mesh.js";
import { add, vector } from "../vector.js";
import { Splitter, type Soup } from "./splitter.js";

const planes = () =>
  v.optional(
    v.pipe(
      listOf(coordinate(), 0, 255),
      v.check((list) => new Set(list).size === list.length, "must not have the same plane twice."),
    ),
    [],
  );

const schema = fields({
  /** Where planes cross the x axis, in world space and in any order. */
  x: planes(),
  /** Where planes cross the z axis, in world space and in any order. */
  z: planes(),
  /** Each slice's `origin`: the mesh's, the least corner of the slice's box, or the centre of that box. */
  pivot: v.optional(oneOf(["original", "corner", "center"]), "original"),
});

/** The options of `sliceMesh`. */
export type SliceOptions = v.InferInput<typeof schema>;

/** The part of a mesh between neighbouring planes. */
export interface MeshSlice {
  /** How many x planes lie below it. */
  readonly column: number;
  /** How many z planes lie below it. */
  readonly row: number;
  /** It has no triangles where the mesh does not reach. */
  readonly mesh: MeshGeometry;
}

function withPivot(mesh: MeshGeometry, share: number): MeshGeometry {
  const { min, size } = extentOf(mesh.positions);
  const shift = min.map((least, axis) => least + share * size[axis]);
  const positions = mesh.positions.map((value, at) => value - shift[at % 3]);
  return { ...mesh, positions, origin: add(mesh.origin, vector(shift[0], shift[1], shift[2])) };
}

/** Clips a mesh at upright planes, and gives every cell between them, row by row. The cuts are left open. */
export function sliceMesh(mesh: MeshInput, options: SliceOptions = {}): MeshSlice[] {
  const whole = readMesh(mesh);
  const { x, z, pivot } = parseArgument("options", schema, options);
  const local = (list: number[], origin: number): number[] =>
    list.map((plane) => Math.fround(plane - origin)).sort((a, b) => a - b);
  const splitter = new Splitter(whole);
  const rows = splitter
    .split(splitter.whole, 2, local(z, whole.origin.z))
    .map((row) => splitter.split(row, 0, local(x, whole.origin.x)));

  const lists = splitter.columns.map(({ size, values }) => ({ size, values: new Float32Array(values) }));
  const names = groupsOf(whole).map(({ name }) => name);
  const places = new Int32Array(lists[0].values.length / 3).fill(-1);
  const meshOf = (soup: Soup): MeshGeometry => {
    const [kept, corners, owners]: number[][] = [[], [], []];
    soup.forEach((value, at) => {
      if (at % 4 === 3) owners.push(value);
      else corners.push(places[value] < 0 ? (places[value] = kept.push(value) - 1) : places[value]);
    });
    for (const vertex of kept) places[vertex] = -1;
    const [positions, normals, uvs, colors] = lists.map(({ size, values }) => gather(values, size, kept));
    const triangles = whole.groups
      ? sortIntoGroups(corners, owners, names)
      : { indices: new Uint32Array(corners) };
    const slice = { ...whole, positions, normals, uvs, ...(colors && { colors }), ...triangles };
    return pivot === "original" || soup.length === 0 ? slice : withPivot(slice, pivot === "center" ? 0.5 : 0);
  };
  return rows.flatMap((cells, row) => cells.map((soup, column) => ({ column, row, mesh: meshOf(soup) })));
}
