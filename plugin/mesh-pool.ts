import type { Scene } from "@babylonjs/core/scene.pure.js";
import type { Chunk } from "../src/meshing/chunk.js";
import { createChunkTopology, type ChunkTopology } from "../src/meshing/chunk-layout.js";
import type { ResolvedMaterial } from "../src/terrain/materials.js";
import { ChunkMesh } from "./chunk-mesh.js";
import { createTerrainMaterial, type TerrainMaterial } from "./material/terrain-material.js";
import { registerBabylonParts } from "./register.js";

/** Refilling a mesh costs a third of making one. This many spares ride out the ebb and flow of a flight. */
const MAX_SPARES = 96;

/** Owns the terrain's material and its spare meshes. It makes nothing until a chunk is shown, so a server pays nothing. */
export class MeshPool {
  readonly #scene: Scene;
  readonly #materials: readonly ResolvedMaterial[];
  readonly #spares: ChunkMesh[] = [];
  #look: TerrainMaterial | undefined;
  #topology: ChunkTopology | undefined;

  constructor(scene: Scene, materials: readonly ResolvedMaterial[]) {
    this.#scene = scene;
    this.#materials = materials;
  }

  get look(): TerrainMaterial {
    if (!this.#look) registerBabylonParts(this.#scene.getEngine());
    return (this.#look ??= createTerrainMaterial(this.#scene, this.#materials));
  }

  get hasSurplus(): boolean {
    return this.#spares.length > MAX_SPARES;
  }

  /** A disabled mesh with room for the chunk. */
  take(chunk: Chunk): ChunkMesh {
    let spare = this.#spares.pop();
    // A game that clears its scene disposes our meshes with its own.
    while (spare?.isDisposed()) spare = this.#spares.pop();
    return spare ?? new ChunkMesh(chunk, (this.#topology ??= createChunkTopology()), this.look.material);
  }

  giveBack(mesh: ChunkMesh): void {
    mesh.setEnabled(false);
    this.#spares.push(mesh);
  }

  disposeSpare(): void {
    this.#spares.pop()?.dispose();
  }

  dispose(): void {
    for (const mesh of this.#spares.splice(0)) mesh.dispose();
    this.#look?.dispose();
    this.#look = undefined;
  }
}
