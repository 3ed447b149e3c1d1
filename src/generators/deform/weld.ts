import { checkNumber, checkOptions, invalidArgument } from "../../base/arguments.js";
import { lengthOf } from "../../base/geometry.js";
import {
  checkMesh,
  extentOf,
  gather,
  mapVertices,
  type MeshArrays,
  type MeshArraysInput,
} from "./mesh-arrays.js";

/** As a share of the mesh's diagonal: well above float32's rounding, and far below anything modelled. */
const TOLERANCE = 1e-5;
const SAME_ATTRIBUTE = 1e-4;

/** The options of `weldMesh`. */
export interface WeldOptions {
  /** Vertices this near each other are one. Default: 1/100,000 of the mesh's diagonal. */
  tolerance?: number;
  /** Whether vertices stay apart where their normals, UVs or other attributes differ. Default true. */
  keepSeams?: boolean;
}

/** The places that a mesh's vertices share. */
export interface Welds {
  /** For each vertex. */
  readonly pointOf: Uint32Array;
  /** Each point's first vertex. */
  readonly firsts: number[];
}

export function findWelds(
  positions: Float32Array,
  tolerance?: number,
  mayJoin: (a: number, b: number) => boolean = () => true,
): Welds {
  const { min, size } = extentOf(positions);
  const diagonal = lengthOf(size[0], size[1], size[2]);
  const reach = tolerance ?? TOLERANCE * diagonal;
  // Cells are wide enough that most vertices look into one alone.
  const side = Math.max(16 * reach, TOLERANCE * diagonal) || 1;
  const cellOf = (offset: number): number => Math.floor(offset / side + 0.5);
  const pointOf = new Uint32Array(positions.length / 3);
  const heads = new Int32Array(2 ** Math.ceil(Math.log2(2 * pointOf.length))).fill(-1);
  const slotOf = (x: number, y: number, z: number): number =>
    (Math.imul(x, 73856093) ^ Math.imul(y, 19349663) ^ Math.imul(z, 83492791)) & (heads.length - 1);
  const next = new Int32Array(pointOf.length);
  const firsts: number[] = [];

  const find = (vertex: number): number => {
    const px = positions[3 * vertex];
    const py = positions[3 * vertex + 1];
    const pz = positions[3 * vertex + 2];
    const u = px - min[0];
    const v = py - min[1];
    const w = pz - min[2];
    for (let x = cellOf(u - reach), lastX = cellOf(u + reach); x <= lastX; x++) {
      for (let y = cellOf(v - reach), lastY = cellOf(v + reach); y <= lastY; y++) {
        for (let z = cellOf(w - reach), lastZ = cellOf(w + reach); z <= lastZ; z++) {
          for (let point = heads[slotOf(x, y, z)]; point >= 0; point = next[point]) {
            const at = 3 * firsts[point];
            const gap = lengthOf(px - positions[at], py - positions[at + 1], pz - positions[at + 2]);
            if (gap <= reach && mayJoin(vertex, firsts[point])) return point;
          }
        }
      }
    }
    const slot = slotOf(cellOf(u), cellOf(v), cellOf(w));
    next[firsts.length] = heads[slot];
    return (heads[slot] = firsts.push(vertex) - 1);
  };
  for (let vertex = 0; vertex < pointOf.length; vertex++) pointOf[vertex] = find(vertex);
  return { pointOf, firsts };
}

/** Joins vertices that lie together, and drops the triangles that collapse. The input is left as it is. */
export function weldMesh(mesh: MeshArraysInput, options: WeldOptions = {}): MeshArrays {
  const checked = checkMesh(mesh);
  const { tolerance, keepSeams = true } = checkOptions(options, { tolerance: true, keepSeams: true });
  if (tolerance !== undefined) checkNumber("options.tolerance", tolerance, 0, 1e9);
  if (typeof keepSeams !== "boolean") throw invalidArgument("options.keepSeams", "true or false", keepSeams);

  const { positions, normals, tangents, attributes } = checked;
  const lists = [normals, tangents, ...Object.values(attributes)].filter((list) => list !== undefined);
  const looksAlike = (a: number, b: number): boolean =>
    lists.every((list) => {
      const size = (3 * list.length) / positions.length;
      for (let part = 0; part < size; part++) {
        if (Math.abs(list[a * size + part] - list[b * size + part]) > SAME_ATTRIBUTE) return false;
      }
      return true;
    });

  // The two sides of a seam meet exactly, even where they stay separate vertices.
  const places = findWelds(positions, tolerance);
  positions.set(gather(gather(positions, 3, places.firsts), 3, places.pointOf));
  const { pointOf, firsts } = keepSeams ? findWelds(positions, 0, looksAlike) : places;

  const indices: number[] = [];
  for (let at = 0; at < checked.indices.length; at += 3) {
    const [a, b, c] = checked.indices.subarray(at, at + 3);
    const [p, q, r] = [places.pointOf[a], places.pointOf[b], places.pointOf[c]];
    if (p !== q && q !== r && r !== p) indices.push(pointOf[a], pointOf[b], pointOf[c]);
  }
  return {
    ...mapVertices(checked, (list, size) => gather(list, size, firsts)),
    indices: Uint32Array.from(indices),
  };
}
