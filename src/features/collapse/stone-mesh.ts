/** The closed surface of each stone of a piece. Marching cubes would need bricks for every stone, and a net's rounded edges show the cracks. */
import { along, between, growArea, lengthOf, type Vec3 } from "../../base/geometry.js";
import { Noise3 } from "../../base/noise3.js";
import type { Block } from "../../ground/block.js";
import { PLANE_LIFT } from "../../ground/brick.js";
import { naturalMaterial } from "../../ground/materials.js";
import { Shelter, SHELTER_REACH } from "../../ground/shelter.js";
import { squareDistance, type Fracture } from "./fracture.js";
import { hullOf } from "./hull.js";
import type { PieceShape } from "./loose-piece.js";
import { SurfaceNet } from "./surface-net.js";

const POINTS_PER_STEP = 192;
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
  readonly indices: Uint16Array | Uint32Array;
  /** The points of its convex hull. */
  readonly hull: Float32Array;
}

export class StoneMesher {
  readonly #shape: PieceShape;
  readonly #fracture: Fracture;
  /** Of the ground with the piece in it. */
  readonly #block: Block;
  /** Of the ground without it, since a stone that has turned over must not keep its own shade. */
  readonly #shelter: Shelter;
  readonly #net: SurfaceNet;
  readonly #cracks = new Noise3(CRACKS, 0);

  constructor(shape: PieceShape, fracture: Fracture) {
    const { min, max } = shape.samples;
    const columns = { minX: min.x, minZ: min.z, maxX: max.x, maxZ: max.z };
    this.#shape = shape;
    this.#fracture = fracture;
    this.#net = new SurfaceNet(fracture.steps, fracture.labels.length);
    this.#block = shape.cut.blockOf(growArea(columns, SHELTER_REACH + 3 * fracture.stride));
    this.#shelter = new Shelter(shape.left.blockOf(this.#block));
  }

  /** The stone must have a point. */
  *mesh(stone: number): Generator<void, StoneMesh> {
    const { points } = this.#fracture.stones[stone];
    this.#net.clear();
    for (let first = 0; first < points.length; first += POINTS_PER_STEP) {
      this.#addFaces(points, first, Math.min(first + POINTS_PER_STEP, points.length));
      yield;
    }
    return this.#finish(stone);
  }

  #addFaces(points: readonly number[], first: number, end: number): void {
    const { labels, steps } = this.#fracture;
    for (let index = first; index < end; index++) {
      const point = points[index];
      for (let axis = 0; axis < 3; axis++) {
        if (labels[point - steps[axis]] !== labels[point]) this.#addFace(point, axis, -1);
        if (labels[point + steps[axis]] !== labels[point]) this.#addFace(point, axis, 1);
      }
    }
  }

  /** Across the edge from a point of the stone to the next on one side, which is not. */
  #addFace(point: number, axis: number, side: number): void {
    const { labels, steps, origin, stride } = this.#fracture;
    const block = this.#block;
    const { crossing } = this.#net;
    const x = (origin.x + (crossing[0] = ((point % steps[2]) / steps[0]) | 0) * stride) | 0;
    const y = (origin.y + (crossing[1] = point % steps[0]) * stride) | 0;
    const z = (origin.z + (crossing[2] = (point / steps[2]) | 0) * stride) | 0;
    const nextX = axis === 0 ? x + side : x;
    const nextY = axis === 1 ? y + side : y;
    const nextZ = axis === 2 ? z + side : z;
    const other = labels[point + side * steps[axis]];
    let isTopsoil = false;
    if (other > 0) {
      this.#moveToCrack(axis, side, labels[point] - 1, other - 1);
    } else if (stride > 1 || block.isSolid(nextX, nextY, nextZ)) {
      crossing[axis] += side / 2;
      isTopsoil = axis === 1 && y < block.levelAt(x, z) && y + side * stride > block.levelAt(x, z);
    } else {
      crossing[axis] += side * block.crossing(x, y, z, nextX, nextY, nextZ);
      isTopsoil = block.squareness < 0;
    }

    let material = isTopsoil ? -1 : block.givenMaterial(x, y, z);
    if (material < 0) {
      const height = isTopsoil
        ? block.topAt(x, z).height
        : (origin.y + crossing[1] * stride) * block.cellSize;
      material = naturalMaterial(this.#shape.cut, block, x, height, z);
    }
    this.#net.addQuad(point, axis, side, material, isTopsoil);
  }

  /** Moves the crossing along its edge to where it is as far from both stones' sites, and then a little toward one of them. */
  #moveToCrack(axis: number, side: number, own: number, other: number): void {
    const { stones } = this.#fracture;
    const point = this.#net.crossing;
    const first = stones[Math.min(own, other)].site;
    const second = stones[Math.max(own, other)].site;
    const { x, y, z } = between(first, second);
    const lead =
      squareDistance(second, point[0], point[1], point[2]) -
      squareDistance(first, point[0], point[1], point[2]);
    const way = axis === 0 ? x : axis === 1 ? y : z;
    point[axis] += way === 0 ? side / 2 : lead / (2 * way);
    const shift = this.#cracks.at(point[0], point[1], point[2]) / lengthOf(x, y, z);
    point[0] += x * shift;
    point[1] += y * shift;
    point[2] += z * shift;
  }

  /** Writes each fourth byte. */
  #shade(points: Float32Array, normals: Int8Array): void {
    const { origin, stride } = this.#fracture;
    for (let vertex = 0; 3 * vertex < points.length; vertex++) {
      const shelter = this.#shelter.at(
        origin.x + points[3 * vertex] * stride,
        origin.y + points[3 * vertex + 1] * stride,
        origin.z + points[3 * vertex + 2] * stride,
      );
      normals[4 * vertex + 3] = Math.round(127 * shelter);
    }
  }

  #finish(stone: number): StoneMesh {
    const { origin, stride, stones } = this.#fracture;
    const { cellSize } = this.#block;
    const step = stride * cellSize;
    const { points, mean, normals, materials, indices } = this.#net.finish();
    this.#shade(points, normals);
    const positions = points.map((part, at) => (part - mean[at % 3]) * step);
    const middle = { x: mean[0], y: mean[1], z: mean[2] };
    const sites = stones.map(({ site }) => along({ x: 0, y: 0, z: 0 }, between(middle, site), step));
    const [site] = sites.splice(stone, 1);
    return {
      center: along(along({ x: 0, y: PLANE_LIFT, z: 0 }, origin, cellSize), middle, step),
      volume: stones[stone].points.length * step * step * step,
      positions,
      normals,
      materials,
      indices,
      hull: hullOf(positions, site, sites),
    };
  }
}
