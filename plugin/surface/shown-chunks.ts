/** The meshes of the chunks that the streamer has put into the scene. For a moment after a merge, its children are drawn in a chunk's place. */
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { chunkKey } from "../../src/features/surface/chunk-layout.js";
import type { ChunkMesh } from "./chunk-mesh.js";
import type { ChunkListener } from "./drawn-chunk.js";
import type { MeshPool } from "./mesh-pool.js";
import { Morphs, type Morph } from "./morphs.js";

export interface ShownChunksParts {
  readonly scene: Scene;
  readonly pool: MeshPool;
  listener(): ChunkListener;
  /** The mesh has just come into the scene, or left it. It still has its water. */
  onChange(mesh: ChunkMesh, isShown: boolean): void;
}

type Meshes = ReadonlyMap<string, ChunkMesh>;

function parentIn(meshes: Meshes, { drawn: { level, x, z } }: ChunkMesh): ChunkMesh | undefined {
  return meshes.get(chunkKey({ level: level + 1, x: x >> 1, z: z >> 1 }));
}

function childrenIn(meshes: Meshes, { drawn: { level, x, z } }: ChunkMesh): ChunkMesh[] {
  return [0, 1, 2, 3].flatMap(
    (quarter) =>
      meshes.get(chunkKey({ level: level - 1, x: 2 * x + (quarter & 1), z: 2 * z + (quarter >> 1) })) ?? [],
  );
}

export class ShownChunks {
  readonly morphs: Morphs;
  readonly #parts: ShownChunksParts;
  /** As the streamer has them. */
  readonly #byKey = new Map<string, ChunkMesh>();
  readonly #drawn = new Set<ChunkMesh>();
  #list: readonly ChunkMesh[] | undefined;

  constructor(parts: ShownChunksParts) {
    this.#parts = parts;
    this.morphs = new Morphs(parts.scene, {
      onChunkMorphed: (chunk) => parts.listener().onChunkMorphed(chunk),
      onEnd: (morph) => this.#onMorphEnd(morph),
    });
  }

  /** Those that are drawn. A new array whenever its content changes. */
  get meshes(): readonly ChunkMesh[] {
    return (this.#list ??= [...this.#drawn]);
  }

  has(key: string): boolean {
    return this.#byKey.has(key);
  }

  /** Does beforehand, in steps, what `replace` would do for the morphs that this mesh will cause. */
  *prepare(mesh: ChunkMesh): Generator<void> {
    const parent = parentIn(this.#byKey, mesh);
    const children = parent ? [mesh] : childrenIn(this.#byKey, mesh);
    if (children.length === 0 || !this.morphs.wouldShow(parent ?? mesh)) return;
    for (const child of children) {
      if (parent || this.#drawn.has(child)) child.prepareMorph();
      yield;
    }
  }

  /** An added mesh replaces the one with its key. Keys that are not here are passed over. */
  replace(removed: readonly string[], added: Meshes): void {
    const leaving = new Map<string, ChunkMesh>();
    for (const key of [...removed, ...added.keys()]) {
      const mesh = this.#byKey.get(key);
      if (!mesh) continue;
      this.morphs.endAt(mesh);
      this.#byKey.delete(key);
      leaving.set(key, mesh);
    }
    for (const [key, mesh] of added) this.#byKey.set(key, mesh);

    const morphs = this.#chooseMorphs(leaving, added);
    const merging = morphs.flatMap(({ kind, parent, children }) =>
      kind === "merge" ? [parent, ...children] : [],
    );
    for (const mesh of leaving.values()) {
      if (merging.includes(mesh)) continue;
      this.#hide(mesh);
      if (!morphs.some(({ parent }) => parent === mesh)) this.#parts.pool.giveBack(mesh);
    }
    for (const mesh of added.values()) if (!merging.includes(mesh)) this.#show(mesh);
    for (const morph of morphs) this.morphs.start(morph);
  }

  removeAll(): void {
    this.replace([...this.#byKey.keys()], new Map());
  }

  #chooseMorphs(leaving: Meshes, added: Meshes): Morph[] {
    const find = (kind: Morph["kind"], parents: Meshes, others: Meshes): Morph[] =>
      [...parents.values()].map((parent) => ({ kind, parent, children: childrenIn(others, parent) }));
    const changes = [...find("split", leaving, added), ...find("merge", added, leaving)];
    // Only an edit replaces a chunk, and all of an edit must show at once.
    const isEdit = [...added.keys()].some((key) => leaving.has(key));
    return changes.filter(({ kind, parent, children }) => {
      if (children.length === 0) return false;
      // Where a child is missing, a merge fills a hole, and must not be put off.
      if (!isEdit && (kind === "split" || children.length === 4) && this.morphs.wouldShow(parent))
        return true;
      this.morphs.endAround(parent);
      return false;
    });
  }

  #onMorphEnd({ kind, parent, children }: Morph): void {
    if (kind === "split") return this.#parts.pool.giveBack(parent);
    for (const child of children) {
      this.#hide(child);
      this.#parts.pool.giveBack(child);
    }
    this.#show(parent);
  }

  #show(mesh: ChunkMesh): void {
    this.#drawn.add(mesh);
    this.#announce(mesh, true);
    this.#parts.listener().onChunkShown(mesh.drawn);
  }

  #hide(mesh: ChunkMesh): void {
    this.#drawn.delete(mesh);
    this.#announce(mesh, false);
    this.#parts.listener().onChunkHidden(mesh.drawn);
  }

  #announce(mesh: ChunkMesh, isShown: boolean): void {
    mesh.setEnabled(isShown);
    mesh.water?.setEnabled(isShown);
    this.#list = undefined;
    this.#parts.onChange(mesh, isShown);
  }
}
