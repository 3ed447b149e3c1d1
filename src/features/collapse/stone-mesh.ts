/**
 * The closed surface of each stone of a piece, as a surface net (Sarah Gibson, "Constrained Elastic Surface Nets", 1998): a vertex in
 * each cell that the surface passes through, and a quad across each edge. Marching cubes would need bricks for every stone, and
 * the net's rounded edges show the cracks.
 */
import { along, between, growArea, lengthOf, type Vec3 } from "../../base/geometry.js";
import { Noise3 } from "../../base/noise3.js";
import type { Block } from "../../ground/block.js";
import { PLANE_LIFT } from "../../ground/brick.js";
import { naturalMaterial } from "../../ground/materials.js";
import { Shelter, SHELTER_REACH } from "../../ground/shelter.js";
import { squareDistance, type Fracture } from "./fracture.js";
import type { PieceShape } from "./loose-piece.js";

const POINTS_PER_STEP = 128;
/** In steps of the grid. Both sides of a crack are moved alike, so they still fit. */
const CRACKS = { wavelength: 5, amplitude: 1.1, octaves: 1 };

export interface StoneMesh {
  /** Where its local origin lies in the world: the mean of its vertices. */
  readonly center: Vec3;
  /** In cubic metres. */
  readonly volume: number;
  readonly positions: Float32Array;
  /** As in `Chunk`. */
  readonly normals: Int8Array;
  /** For each vertex, as an index into the definition's. */
  readonly materials: Uint8Array;
  /** Wound as the ground's are. */
  readonly indices: number[];
}

/** One stone's net while it is made. Each vertex is the sum of the crossings around its cell, and their count. */
class Net {
  readonly sums: number[] = [];
  readonly materials: number[] = [];
  readonly indices: number[] = [];
  readonly #vertices = new Map<number, number>();

  /** The first of a cell's crossings gives its vertex the material, unless a later one is on the height surface. */
  add(cell: number, crossing: readonly number[], materialOf: () => number, isTopsoil: boolean): number {
    const { sums, materials } = this;
    let vertex = this.#vertices.get(cell);
    if (vertex === undefined) {
      this.#vertices.set(cell, (vertex = materials.push(materialOf()) - 1));
      sums.push(0, 0, 0, 0);
    } else if (isTopsoil) {
      materials[vertex] = materialOf();
    }
    for (let axis = 0; axis < 3; axis++) sums[4 * vertex + axis] += crossing[axis];
    sums[4 * vertex + 3]++;
    return vertex;
  }
}

/** Weighted by the areas of each vertex's triangles. */
function sumNormals(positions: Float32Array, indices: readonly number[]): Float32Array {
  const sums = new Float32Array(positions.length);
  for (let at = 0; at < indices.length; at += 3) {
    const [a, b, c] = [3 * indices[at], 3 * indices[at + 1], 3 * indices[at + 2]];
    for (let axis = 0; axis < 3; axis++) {
      const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
      const part =
        (positions[c + u] - positions[a + u]) * (positions[b + v] - positions[a + v]) -
        (positions[c + v] - positions[a + v]) * (positions[b + u] - positions[a + u]);
      sums[a + axis] += part;
      sums[b + axis] += part;
      sums[c + axis] += part;
    }
  }
  return sums;
}

export class StoneMesher {
  readonly #shape: PieceShape;
  readonly #fracture: Fracture;
  /** Of the ground with the piece in it. */
  readonly #block: Block;
  /** Of the ground without it, since a stone that has turned over must not keep its own shade. */
  readonly #shelter: Shelter;
  readonly #cracks = new Noise3(CRACKS, 0);

  constructor(shape: PieceShape, fracture: Fracture) {
    const { min, max } = shape.samples;
    const columns = { minX: min.x, minZ: min.z, maxX: max.x, maxZ: max.z };
    this.#shape = shape;
    this.#fracture = fracture;
    this.#block = shape.cut.blockOf(growArea(columns, SHELTER_REACH + 3 * fracture.stride));
    this.#shelter = new Shelter(shape.left.blockOf(this.#block));
  }

  /** The stone must have a point. */
  *mesh(stone: number): Generator<void, StoneMesh> {
    const { labels, steps, stones } = this.#fracture;
    const net = new Net();
    for (const [index, point] of stones[stone].points.entries()) {
      if (index % POINTS_PER_STEP === 0) yield;
      for (let axis = 0; axis < 3; axis++) {
        if (labels[point - steps[axis]] !== stone + 1) this.#addQuad(net, point, axis, -1);
        if (labels[point + steps[axis]] !== stone + 1) this.#addQuad(net, point, axis, 1);
      }
    }
    yield;
    return this.#finish(net, stones[stone].points.length);
  }

  /** Across the edge from a point of the stone to the next on one side, which is not. */
  #addQuad(net: Net, point: number, axis: number, side: number): void {
    const { labels, steps, origin, stride } = this.#fracture;
    const block = this.#block;
    const crossing = [
      Math.floor((point % steps[2]) / steps[0]),
      point % steps[0],
      Math.floor(point / steps[2]),
    ];
    const x = origin.x + crossing[0] * stride;
    const y = origin.y + crossing[1] * stride;
    const z = origin.z + crossing[2] * stride;
    const other = labels[point + side * steps[axis]];
    let isTopsoil = false;
    if (other > 0) {
      this.#moveToCrack(crossing, axis, side, labels[point] - 1, other - 1);
    } else if (stride > 1) {
      crossing[axis] += side / 2;
      isTopsoil = axis === 1 && y < block.levelAt(x, z) && y + side * stride > block.levelAt(x, z);
    } else {
      const [dx, dy, dz] = [axis === 0 ? side : 0, axis === 1 ? side : 0, axis === 2 ? side : 0];
      crossing[axis] += side * block.crossing(x, y, z, x + dx, y + dy, z + dz);
      isTopsoil = block.squareness < 0;
    }

    let material = isTopsoil ? -1 : block.givenMaterial(x, y, z);
    const height = isTopsoil ? block.topAt(x, z).height : (origin.y + crossing[1] * stride) * block.cellSize;
    const materialOf = (): number =>
      material >= 0 ? material : (material = naturalMaterial(this.#shape.cut, block, x, height, z));
    // A cell is named by its least corner.
    const cell = side > 0 ? point : point - steps[axis];
    const [u, v] = [steps[(axis + 1) % 3], steps[(axis + 2) % 3]];
    const a = net.add(cell, crossing, materialOf, isTopsoil);
    const b = net.add(cell - (side > 0 ? v : u), crossing, materialOf, isTopsoil);
    const c = net.add(cell - u - v, crossing, materialOf, isTopsoil);
    const d = net.add(cell - (side > 0 ? u : v), crossing, materialOf, isTopsoil);
    net.indices.push(a, b, c, a, c, d);
  }

  /** Moves a point along an edge to where it is as far from both stones' sites, and then a little toward one of them. */
  #moveToCrack(point: number[], axis: number, side: number, own: number, other: number): void {
    const { stones } = this.#fracture;
    const [first, second] = [stones[Math.min(own, other)].site, stones[Math.max(own, other)].site];
    const { x, y, z } = between(first, second);
    const lead =
      squareDistance(second, point[0], point[1], point[2]) -
      squareDistance(first, point[0], point[1], point[2]);
    const way = [x, y, z][axis];
    point[axis] += way === 0 ? side / 2 : lead / (2 * way);
    const shift = this.#cracks.at(point[0], point[1], point[2]) / lengthOf(x, y, z);
    point[0] += x * shift;
    point[1] += y * shift;
    point[2] += z * shift;
  }

  #finish({ sums, materials, indices }: Net, pointCount: number): StoneMesh {
    const { origin, stride } = this.#fracture;
    const { cellSize } = this.#block;
    const count = materials.length;
    const step = stride * cellSize;
    const mean = [0, 0, 0];
    for (let at = 0; at < sums.length; at += 4)
      for (let axis = 0; axis < 3; axis++) mean[axis] += (sums[at + axis] /= sums[at + 3]) / count;
    const positions = new Float32Array(3 * count);
    for (let vertex = 0; vertex < count; vertex++)
      for (let axis = 0; axis < 3; axis++)
        positions[3 * vertex + axis] = (sums[4 * vertex + axis] - mean[axis]) * step;

    const summed = sumNormals(positions, indices);
    const normals = new Int8Array(4 * count);
    for (let vertex = 0; vertex < count; vertex++) {
      const length = lengthOf(summed[3 * vertex], summed[3 * vertex + 1], summed[3 * vertex + 2]);
      for (let axis = 0; axis < 3; axis++)
        normals[4 * vertex + axis] = length > 0 ? Math.round((127 * summed[3 * vertex + axis]) / length) : 64;
      const shelter = this.#shelter.at(
        origin.x + sums[4 * vertex] * stride,
        origin.y + sums[4 * vertex + 1] * stride,
        origin.z + sums[4 * vertex + 2] * stride,
      );
      normals[4 * vertex + 3] = Math.round(127 * shelter);
    }
    const corner = along({ x: 0, y: PLANE_LIFT, z: 0 }, origin, cellSize);
    return {
      center: along(corner, { x: mean[0], y: mean[1], z: mean[2] }, step),
      volume: pointCount * step * step * step,
      positions,
      normals,
      materials: Uint8Array.from(materials),
      indices,
    };
  }
}

/** The vertices that lie furthest out in each of 26 directions. Their hull is a little smaller than the stone, and quick to make. */
export function hullPointsOf({ positions }: StoneMesh): Float32Array {
  const corners = new Set<number>();
  for (let direction = 0; direction < 27; direction++) {
    const [x, y, z] = [
      (direction % 3) - 1,
      (Math.floor(direction / 3) % 3) - 1,
      Math.floor(direction / 9) - 1,
    ];
    let furthest = 0;
    for (let at = 0, most = -Infinity; at < positions.length; at += 3) {
      const reach = x * positions[at] + y * positions[at + 1] + z * positions[at + 2];
      if (reach <= most) continue;
      furthest = at;
      most = reach;
    }
    corners.add(furthest);
  }
  return Float32Array.from([...corners].flatMap((at) => [...positions.subarray(at, at + 3)]));
}
