/** Lets a chunk's mesh take its parent's shape. It is a morph target of Babylon's, so every pass draws it, and picks ignore it. */
import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.pure.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import { MorphTarget } from "@babylonjs/core/Morph/morphTarget.js";
import { MorphTargetManager } from "@babylonjs/core/Morph/morphTargetManager.js";
import { CHUNK_SIDE, CHUNK_VERTICES, GRID_VERTICES } from "../../src/features/surface/chunk-layout.js";
import { heightOnGrid, type DrawnChunk } from "./drawn-chunk.js";

/** Babylon's shaders read the first target's positions from this attribute. */
const KIND = "position0";

/**
 * All meshes upload from here, so a lost context restores their targets wrongly. That does no harm: it ends every morph, and a
 * target with no influence may hold anything.
 */
let scratch = new Float32Array(0);

/** Writes the positions that give a chunk its parent's surface. `bottom` is the least local y of its vertices. */
function writeParentShape({ positions, size }: DrawnChunk, bottom: number, target: Float32Array): void {
  target.set(positions);
  // The parent has the even vertices. Each other vertex lies in the middle of one of the parent's edges.
  for (let row = 0; row < CHUNK_SIDE; row++) {
    for (let column = 0; column < CHUNK_SIDE; column++) {
      const at = 3 * (row * CHUNK_SIDE + column) + 1;
      const along = 3 * ((row & 1) * CHUNK_SIDE - (column & 1));
      target[at] = (positions[at - along] + positions[at + along]) / 2;
    }
  }
  // A neighbour may still be morphing from a coarser shape than a skirt allows for, but no such shape lies below `bottom`.
  for (let hem = GRID_VERTICES; hem < CHUNK_VERTICES; hem++) target[3 * hem + 1] = bottom;
  // Caves and digs rise and sink with the surface over them.
  for (let at = 3 * CHUNK_VERTICES; at < positions.length; at += 3) {
    const u = positions[at] / size;
    const v = positions[at + 2] / size;
    target[at + 1] += heightOnGrid(positions, u, v, 2) - heightOnGrid(positions, u, v, 1);
  }
}

/** Every chunk's mesh has one from the start, so that no morph needs a new shader. */
export class ChunkMorphTarget {
  readonly #mesh: Mesh;
  readonly #manager: MorphTargetManager;
  /** Made for the mesh's first morph, and then kept. */
  #buffer: VertexBuffer | undefined;
  /** The chunk whose parent's shape the buffer holds. */
  #loaded: DrawnChunk | undefined;

  /** Before the mesh has vertices. */
  constructor(mesh: Mesh) {
    this.#mesh = mesh;
    const manager = (this.#manager = new MorphTargetManager(mesh.getScene()));
    // The target itself stays empty: Babylon would make a new buffer whenever its positions or its influence changed.
    const target = new MorphTarget("parent", 0, mesh.getScene());
    target.setPositions(new Float32Array(0));
    manager.areUpdatesFrozen = true;
    manager.useTextureToStoreTargets = manager.optimizeInfluencers = false;
    manager.addTarget(target);
    manager.areUpdatesFrozen = false;
    mesh.morphTargetManager = manager;
    mesh.onDisposeObservable.add(() => manager.dispose());
  }

  /** What Babylon sends to the shaders. */
  get influences(): Float32Array {
    return this.#manager.influences;
  }

  /** Call when the mesh has a new buffer of positions, or a new number of them. Until a morph needs another, that buffer is the target too. */
  reset(): void {
    const positions = this.#mesh.getVertexBuffer(VertexBuffer.PositionKind)?.getWrapperBuffer();
    if (positions) this.#mesh.setVerticesBuffer(positions.createVertexBuffer(KIND, 0, 3));
    this.#buffer = this.#loaded = undefined;
  }

  load(chunk: DrawnChunk): void {
    if (this.#loaded === chunk) return;
    const mesh = this.#mesh;
    const { length } = chunk.positions;
    if (scratch.length < length) scratch = new Float32Array(2 * length);
    writeParentShape(chunk, mesh.getBoundingInfo().minimum.y, scratch);
    const shape = scratch.subarray(0, length);
    if (this.#buffer && this.#buffer === mesh.getVertexBuffer(KIND)) {
      this.#buffer.update(shape);
    } else {
      this.#buffer = new VertexBuffer(mesh.getEngine(), shape, KIND, { updatable: true, stride: 3, size: 3 });
      mesh.setVerticesBuffer(this.#buffer);
    }
    this.#loaded = chunk;
  }
}
