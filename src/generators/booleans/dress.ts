/** Gives a Boolean's bare triangles the normals, UVs, colours and groups of the triangles that they are pieces of. */
import { clamp } from "../../base/geometry.js";
import { DEFAULT_GROUP, groupsOf, type MeshGeometry, type MeshMaterial } from "../../base/mesh-geometry.js";
import { sortIntoGroups } from "../meshes/groups.js";
import { CornerBuilder, NORMAL } from "../modifiers/corner-builder.js";
import type { ManifoldMesh } from "./load-manifold.js";
import type { BooleanOptions } from "./operations.js";

/** A triangle may stand for its whole chart, up to this many times its own size. */
const FURTHEST = 16;

export interface Operand {
  /** In the result's space. */
  readonly mesh: MeshGeometry;
  /** The `faceID` of its first triangle. */
  readonly firstFace: number;
  /** Its normals point into the result. */
  readonly isFlipped: boolean;
}

/** Fills the builder's corner with what the triangle `at` of the mesh has at a point. */
export function blendAt(
  builder: CornerBuilder,
  mesh: MeshGeometry,
  at: number,
  points: Float32Array,
  point: number,
): void {
  const { indices, positions } = mesh;
  let uu = 0;
  let uv = 0;
  let vv = 0;
  let pu = 0;
  let pv = 0;
  for (let part = 0; part < 3; part++) {
    const start = positions[3 * indices[at] + part];
    const u = positions[3 * indices[at + 1] + part] - start;
    const v = positions[3 * indices[at + 2] + part] - start;
    const p = points[3 * point + part] - start;
    uu += u * u;
    uv += u * v;
    vv += v * v;
    pu += p * u;
    pv += p * v;
  }
  const area = uu * vv - uv * uv;
  // A triangle without area is read along its longer side.
  const isLine = area <= 1e-12 * uu * vv;
  const ofB = isLine ? (uu >= vv ? pu / uu || 0 : 0) : (pu * vv - pv * uv) / area;
  const ofC = isLine ? (uu >= vv ? 0 : pv / vv) : (pv * uu - pu * uv) / area;
  builder.blend(
    mesh,
    indices[at],
    indices[at + 1],
    indices[at + 2],
    clamp(ofB, -FURTHEST, FURTHEST),
    clamp(ofC, -FURTHEST, FURTHEST),
  );
}

/** The vertex of the triangle `at` that lies exactly on the point, or -1. */
function vertexAt(
  { indices, positions }: MeshGeometry,
  at: number,
  points: Float32Array,
  point: number,
): number {
  for (let corner = at; corner < at + 3; corner++) {
    const from = 3 * indices[corner];
    if (
      positions[from] === points[3 * point] &&
      positions[from + 1] === points[3 * point + 1] &&
      positions[from + 2] === points[3 * point + 2]
    )
      return indices[corner];
  }
  return -1;
}

/** The result's group names, each face's place among them, and their materials. */
function nameGroups(operands: readonly Operand[], { group, joinGroups }: Required<BooleanOptions>) {
  const ids = new Map<string, number>();
  const materials = new Map<string, MeshMaterial>(Object.entries(operands[0].mesh.materials ?? {}));
  const fallback = materials.get(groupsOf(operands[0].mesh)[0].name);
  const owners = new Uint32Array(operands[1].firstFace + operands[1].mesh.indices.length / 3);
  operands.forEach(({ mesh, firstFace }, index) => {
    const own = new Map(Object.entries(mesh.materials ?? {}));
    for (const { name, start, count } of groupsOf(mesh)) {
      const renamed = index === 0 || joinGroups ? name : name === DEFAULT_GROUP ? group : `${group}:${name}`;
      const material = own.get(name) ?? (index > 0 ? fallback : undefined);
      if (material && !ids.has(renamed) && !materials.has(renamed)) materials.set(renamed, material);
      ids.set(renamed, ids.get(renamed) ?? ids.size);
      owners.fill(ids.get(renamed) as number, firstFace + start / 3, firstFace + (start + count) / 3);
    }
  });
  return { names: [...ids.keys()], owners, materials };
}

export function dress(
  bare: ManifoldMesh,
  operands: readonly Operand[],
  options: Required<BooleanOptions>,
): MeshGeometry {
  const { vertProperties: points, triVerts, faceID } = bare;
  const builder = new CornerBuilder(points.length / 3);
  const { corner } = builder;
  const indices = new Uint32Array(triVerts.length);
  // Most corners are a vertex of an operand, which is then copied only once.
  const lastSource = new Int32Array(points.length / 3).fill(-1);
  const lastVertex = new Uint32Array(points.length / 3);
  for (let at = 0; at < indices.length; at++) {
    const triangle = (at / 3) | 0;
    const side = faceID[triangle] < operands[1].firstFace ? 0 : 1;
    const { mesh, firstFace, isFlipped } = operands[side];
    const first = 3 * (faceID[triangle] - firstFace);
    const point = triVerts[6 * triangle + 2 - at];
    const vertex = vertexAt(mesh, first, points, point);
    if (vertex < 0 || lastSource[point] !== 2 * vertex + side) {
      if (vertex < 0) blendAt(builder, mesh, first, points, point);
      else builder.copy(mesh, vertex);
      for (let part = 0; part < 3; part++) {
        corner[part] = points[3 * point + part];
        if (isFlipped) corner[NORMAL + part] = 0 - corner[NORMAL + part];
      }
      lastSource[point] = 2 * vertex + side;
      lastVertex[point] = builder.add(point);
    }
    indices[at] = lastVertex[point];
  }
  const { names, owners, materials } = nameGroups(operands, options);
  const { origin, metadata } = operands[0].mesh;
  return {
    origin,
    ...builder.finish(operands.some(({ mesh }) => mesh.colors)),
    ...sortIntoGroups(
      indices,
      faceID.map((face) => owners[face]),
      names,
    ),
    ...(materials.size > 0 && { materials: Object.fromEntries(materials) }),
    ...(metadata !== undefined && { metadata }),
  };
}
