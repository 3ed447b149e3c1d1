import type { Scene } from "@babylonjs/core/scene.pure.js";
import type { Chunk } from "../../src/features/surface/chunk.js";
import { ChunkMesh } from "./chunk-mesh.js";
import type { LookParts } from "../look.js";
import { checkOwnMaterials, type OwnMaterials } from "./own-materials.js";
import { createTerrainMaterial, type TerrainMaterial } from "./terrain-material.js";
import { registerBabylonParts } from "../register.js";
import { WaterPool } from "../water/water-pool.js";

export type { OwnMaterials };

/** Refilling a mesh costs a third of making one. This many spares ride out the ebb and flow of a flight. */
const MAX_SPARES = 96;
/** Meshes for volumes are larger, and few are replaced at a time. */
const MAX_VOLUME_SPARES = 12;

/** Owns the terrain's material and its spare meshes. It makes nothing until a chunk is shown, so a server pays nothing. */
export class MeshPool {
  readonly water: WaterPool;
  readonly #parts: LookParts;
  readonly #own: OwnMaterials;
  readonly #spares: ChunkMesh[] = [];
  readonly #volumeSpares: ChunkMesh[] = [];
  #look: TerrainMaterial | undefined;

  constructor(parts: LookParts, own: OwnMaterials) {
    this.#parts = parts;
    this.water = new WaterPool(parts, () => this.look.textures);
    this.#own = checkOwnMaterials(own, parts.definition.materials);
  }

  get scene(): Scene {
    return this.#parts.scene;
  }

  /** Undefined until the material is made. */
  get textures(): TerrainMaterial["textures"] | undefined {
    return this.#look?.textures;
  }

  /** Its steps upload the ground's textures. */
  get hasStep(): boolean {
    return this.#look?.textures.hasStep ?? false;
  }

  step(): void {
    this.#look?.textures.step();
  }

  get look(): TerrainMaterial {
    if (!this.#look) registerBabylonParts(this.#parts.scene.getEngine());
    return (this.#look ??= createTerrainMaterial(this.#parts, this.#own));
  }

  get hasSurplus(): boolean {
    return (
      this.water.hasSurplus ||
      this.#spares.length > MAX_SPARES ||
      this.#volumeSpares.length > MAX_VOLUME_SPARES
    );
  }

  /** A disabled mesh with room for the chunk, and another for its water. */
  take(chunk: Chunk): ChunkMesh {
    // Any spare is quicker than a new mesh, whose shader must be chosen for every pass.
    const spares = chunk.volume && this.#volumeSpares.length > 0 ? this.#volumeSpares : this.#spares;
    // The last is the smallest with room, or else the largest.
    const misfit = ({ capacity }: ChunkMesh): number =>
      Math.abs(1 - capacity / (chunk.positions.length / 3)) +
      (3 * capacity < chunk.positions.length ? 1e6 : 0);
    if (spares === this.#volumeSpares) spares.sort((a, b) => misfit(b) - misfit(a));
    let spare = spares.pop();
    // A game that clears its scene disposes our meshes with its own.
    for (; spare && (spare.isDisposed() || !spare.fits(chunk)); spare = spares.pop())
      if (!spare.isDisposed()) spare.dispose();
    const mesh = spare ?? new ChunkMesh(chunk, this.look);
    if (chunk.water) mesh.water = this.water.take();
    return mesh;
  }

  giveBack(mesh: ChunkMesh): void {
    if (mesh.water) this.water.giveBack(mesh.water);
    mesh.water = undefined;
    mesh.setEnabled(false);
    (mesh.hasVolume ? this.#volumeSpares : this.#spares).push(mesh);
  }

  disposeSpare(): void {
    if (this.water.hasSurplus) return this.water.disposeSpare();
    (this.#spares.length > MAX_SPARES ? this.#spares : this.#volumeSpares).pop()?.dispose();
  }

  dispose(): void {
    for (const mesh of [...this.#spares.splice(0), ...this.#volumeSpares.splice(0)]) mesh.dispose();
    this.water.dispose();
    this.#look?.dispose();
    this.#look = undefined;
  }
}
