/** Finds the nearest point on many triangles, in a tree of boxes. */
import type { MeshGeometry } from "../../base/mesh-geometry.js";

const LEAF_TRIANGLES = 4;
const MIXED = -1;

interface Node {
  readonly box: number[];
  readonly start: number;
  readonly end: number;
  /** The source of all its triangles, or `MIXED`. */
  readonly source: number;
  /** Made when a search first enters it, so only the parts near a contact are ever sorted. */
  halves: [Node, Node] | undefined;
}

function gapTo({ box }: Node, x: number, y: number, z: number): number {
  const dx = Math.max(box[0] - x, x - box[3], 0);
  const dy = Math.max(box[1] - y, y - box[4], 0);
  const dz = Math.max(box[2] - z, z - box[5], 0);
  return dx * dx + dy * dy + dz * dz;
}

export class NearestSurface {
  readonly mesh: MeshGeometry;
  readonly #sourceOf: Uint32Array | undefined;
  readonly #order: Uint32Array;
  readonly #root: Node;
  /** The last point that was found: its squared distance, its triangle's place in the indices, and the shares of the last two corners. */
  readonly #found = new Float64Array(4);

  /** `sourceOf` says for each vertex which mesh it came from. */
  constructor(mesh: MeshGeometry, sourceOf?: Uint32Array) {
    this.mesh = mesh;
    this.#sourceOf = sourceOf;
    this.#order = new Uint32Array(mesh.indices.length / 3).map((_, triangle) => 3 * triangle);
    this.#root = this.#nodeOf(0, this.#order.length);
  }

  /** The distance to the nearest triangle that is not of the source `skipped`, or `reach` if none is nearer. */
  find(x: number, y: number, z: number, reach: number, skipped = -2): number {
    const limit = (this.#found[0] = reach * reach);
    if (gapTo(this.#root, x, y, z) < limit) this.#search(this.#root, x, y, z, skipped);
    return this.#found[0] < limit ? Math.sqrt(this.#found[0]) : reach;
  }

  /** One number of an attribute, at the point that `find` has found. */
  sample(list: Float32Array, size: number, part: number): number {
    const { indices } = this.mesh;
    const found = this.#found;
    const first = list[size * indices[found[1]] + part];
    const second = list[size * indices[found[1] + 1] + part];
    const third = list[size * indices[found[1] + 2] + part];
    return first + found[2] * (second - first) + found[3] * (third - first);
  }

  #nodeOf(start: number, end: number): Node {
    const { positions, indices } = this.mesh;
    const box = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
    let source = this.#sourceOf?.[indices[this.#order[start]]] ?? MIXED;
    for (let place = start; place < end; place++) {
      const at = this.#order[place];
      if (this.#sourceOf?.[indices[at]] !== source) source = MIXED;
      for (let corner = at; corner < at + 3; corner++) {
        for (let axis = 0; axis < 3; axis++) {
          const value = positions[3 * indices[corner] + axis];
          if (value < box[axis]) box[axis] = value;
          if (value > box[axis + 3]) box[axis + 3] = value;
        }
      }
    }
    return { box, start, end, source, halves: undefined };
  }

  #halve({ box, start, end }: Node): [Node, Node] {
    const { positions, indices } = this.mesh;
    const order = this.#order;
    const sides = [box[3] - box[0], box[4] - box[1], box[5] - box[2]];
    const axis = sides.indexOf(Math.max(...sides));
    const keyOf = (at: number): number =>
      positions[3 * indices[at] + axis] +
      positions[3 * indices[at + 1] + axis] +
      positions[3 * indices[at + 2] + axis];
    let sum = 0;
    for (let place = start; place < end; place++) sum += keyOf(order[place]);
    let middle = start;
    for (let place = start; place < end; place++) {
      const at = order[place];
      if (keyOf(at) >= sum / (end - start)) continue;
      order[place] = order[middle];
      order[middle++] = at;
    }
    if (middle === start || middle === end) middle = (start + end) >> 1;
    return [this.#nodeOf(start, middle), this.#nodeOf(middle, end)];
  }

  #search(node: Node, x: number, y: number, z: number, skipped: number): void {
    if (node.source === skipped) return;
    if (node.end - node.start <= LEAF_TRIANGLES) {
      for (let place = node.start; place < node.end; place++) {
        const at = this.#order[place];
        if (this.#sourceOf?.[this.mesh.indices[at]] !== skipped) this.#test(at, x, y, z);
      }
      return;
    }
    const halves = (node.halves ??= this.#halve(node));
    const low = gapTo(halves[0], x, y, z);
    const high = gapTo(halves[1], x, y, z);
    const nearer = low <= high ? 0 : 1;
    if (Math.min(low, high) < this.#found[0]) this.#search(halves[nearer], x, y, z, skipped);
    if (Math.max(low, high) < this.#found[0]) this.#search(halves[1 - nearer], x, y, z, skipped);
  }

  #test(at: number, x: number, y: number, z: number): void {
    const { positions, indices } = this.mesh;
    const a = 3 * indices[at];
    const b = 3 * indices[at + 1];
    const c = 3 * indices[at + 2];
    const ux = positions[b] - positions[a];
    const uy = positions[b + 1] - positions[a + 1];
    const uz = positions[b + 2] - positions[a + 2];
    const vx = positions[c] - positions[a];
    const vy = positions[c + 1] - positions[a + 1];
    const vz = positions[c + 2] - positions[a + 2];
    const px = x - positions[a];
    const py = y - positions[a + 1];
    const pz = z - positions[a + 2];
    const uu = ux * ux + uy * uy + uz * uz;
    const uv = ux * vx + uy * vy + uz * vz;
    const vv = vx * vx + vy * vy + vz * vz;
    const pu = px * ux + py * uy + pz * uz;
    const pv = px * vx + py * vy + pz * vz;
    const area = uu * vv - uv * uv;
    if (!(area > 0)) return;
    const inS = (pu * vv - pv * uv) / area;
    const inT = (pv * uu - pu * uv) / area;
    // The point's foot is inside the triangle, or else the nearest point lies on an edge.
    const isInside = inS >= 0 && inT >= 0 && inS + inT <= 1;
    for (let edge = 0; edge < (isInside ? 1 : 3); edge++) {
      const along = edge === 0 ? pu / uu : edge === 1 ? pv / vv : (pv - pu + uu - uv) / (uu + vv - 2 * uv);
      const share = Math.min(Math.max(along, 0), 1);
      const s = isInside ? inS : edge === 0 ? share : edge === 1 ? 0 : 1 - share;
      const t = isInside ? inT : edge === 0 ? 0 : share;
      const dx = px - s * ux - t * vx;
      const dy = py - s * uy - t * vy;
      const dz = pz - s * uz - t * vz;
      const squared = dx * dx + dy * dy + dz * dz;
      if (!(squared < this.#found[0])) continue;
      this.#found[0] = squared;
      this.#found[1] = at;
      this.#found[2] = s;
      this.#found[3] = t;
    }
  }
}
