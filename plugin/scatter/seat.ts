/** The drawn ground under one mesh of plants. */
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Area, Vec3 } from "../../src/base/geometry.js";
import { heightOnGrid } from "../surface/drawn-chunk.js";
import type { ChunkTree, NodeBlock } from "./chunk-tree.js";
import { SEAT_SAMPLER } from "./seat-code.js";

export class Seat {
  /** Holds all of the mesh's roots. */
  readonly area = { minX: 0, minZ: 0, maxX: 0, maxZ: 0 } satisfies Area;
  /** No root is further than this from the drawn ground. */
  maxLift = 0;
  readonly #tree: ChunkTree;
  readonly #block: NodeBlock = { nodes: [], minX: 0, minZ: 0, size: 1 };

  constructor(tree: ChunkTree) {
    this.#tree = tree;
  }

  /** Call when the area has been set, and when a change of the tree touches it. */
  refresh(): void {
    this.#tree.cover(this.area, this.#block);
    this.maxLift = 0;
    for (const node of this.#block.nodes) this.maxLift = Math.max(this.maxLift, node?.maxLift ?? 0);
  }

  /** Sets what `SEAT_CODE` reads, for a mesh at `origin`. */
  bind(effect: Effect, origin: Vec3): void {
    const { nodes, minX, minZ, size } = this.#block;
    effect.setFloat4("plantBlock", origin.x - minX, origin.y, origin.z - minZ, size);
    effect.setFloat4(
      "plantNodes",
      nodes[0]?.entry ?? 0,
      nodes[1]?.entry ?? 0,
      nodes[2]?.entry ?? 0,
      nodes[3]?.entry ?? 0,
    );
    effect.setTexture(SEAT_SAMPLER, this.#tree.atlas.texture ?? null);
  }

  /** What `SEAT_CODE` works out, for a root in the world: how far it must be lifted, or NaN where no ground is drawn. */
  liftAt(x: number, y: number, z: number): number {
    const { nodes, minX, minZ, size } = this.#block;
    let u = (x - minX) / size;
    let v = (z - minZ) / size;
    for (let choices = nodes; ; u *= 2, v *= 2) {
      const column = u < 1 ? 0 : 1;
      const row = v < 1 ? 0 : 1;
      const node = choices[column + 2 * row];
      if (!node) return NaN;
      u -= column;
      v -= row;
      choices = node.children;
      if (!node.chunk) continue;
      const { level, positions, originY, morphShare } = node.chunk;
      const lift = level === 0 ? 0 : originY + heightOnGrid(positions, u, v, 1) - y;
      if (morphShare === 0) return lift;
      return lift + morphShare * (originY + heightOnGrid(positions, u, v, 2) - y - lift);
    }
  }
}
