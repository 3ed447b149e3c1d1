import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import { ShownSections } from "../../src/features/structures/shown-sections.js";
import { SolidSections } from "../../src/features/structures/solid-sections.js";
import { groundOf } from "../../src/world/world.js";
import { disposeWith, partsOfStream, type StreamParts, type WorldStream } from "../world-stream.js";
import { StructureMaterials } from "./materials.js";

const yards = new WeakMap<WorldStream, Yard>();

/** What all structures of one stream share. The first of them joins it to the stream. */
export class Yard {
  readonly stream: WorldStream;
  readonly parts: StreamParts;
  readonly shown: ShownSections;
  readonly solid: SolidSections;
  readonly materials: StructureMaterials;
  readonly #structures = new Set<{ dispose(): void }>();

  private constructor(stream: WorldStream) {
    const { budget, colliders, chunks, sources } = (this.parts = partsOfStream(stream));
    const ground = () => groundOf(stream.world);
    this.stream = stream;
    this.materials = new StructureMaterials(stream.scene);
    this.shown = sources.fixtures = new ShownSections(ground, () => sources.anchors);
    this.solid = colliders.fixtures = new SolidSections(ground);
    this.solid.setEnabled(colliders.ground.isEnabled);
    budget.addTaskAfter([colliders.ground], this.solid.builds);
    budget.addTaskAfter(chunks.laterTasks, this.shown.builds);
    disposeWith(stream, () => this.#structures.forEach((structure) => structure.dispose()));
  }

  static of(stream: WorldStream): Yard {
    const yard = yards.get(stream) ?? new Yard(stream);
    yards.set(stream, yard);
    return yard;
  }

  join(structure: { dispose(): void }): void {
    this.#structures.add(structure);
  }

  leave(structure: { dispose(): void }): void {
    if (this.#structures.delete(structure) && this.#structures.size === 0) this.materials.clear();
  }

  /** Listeners come last, since one of them may dispose the structure. */
  replace(old: Mesh | undefined, mesh: Mesh | undefined): void {
    const { fixtures } = this.parts;
    fixtures.meshes = [...fixtures.meshes.filter((other) => other !== old), ...(mesh ? [mesh] : [])];
    if (old) this.stream.onMeshRemovedObservable.notifyObservers({ mesh: old, kind: "structure" });
    old?.dispose();
    if (mesh && !mesh.isDisposed())
      this.stream.onMeshAddedObservable.notifyObservers({ mesh, kind: "structure" });
  }
}
