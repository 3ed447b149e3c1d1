import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import {
  ShownSections,
  SolidSections,
  type Section,
  type ShownSection,
} from "../../src/features/structures/section-layers.js";
import { disposeWith, partsOfStream, type StreamParts, type WorldStream } from "../world-stream.js";
import { StructureMaterials } from "./materials.js";

/** What a structure has in a stream. */
export interface Member {
  readonly shown: readonly ShownSection[];
  readonly solid: readonly Section[];
  dispose(): void;
}

const layersByStream = new WeakMap<WorldStream, StructureLayers>();

/** What all structures of one stream share. The first of them adds it to the stream. */
export class StructureLayers {
  readonly stream: WorldStream;
  readonly parts: StreamParts;
  readonly materials: StructureMaterials;
  readonly #shown = new ShownSections();
  readonly #solid = new SolidSections();
  readonly #runner;
  readonly #held;
  readonly #members = new Set<Member>();

  private constructor(stream: WorldStream) {
    const { layers, colliders } = (this.parts = partsOfStream(stream));
    this.stream = stream;
    this.materials = new StructureMaterials(stream.scene);
    this.#runner = layers.add(this.#shown);
    this.#held = colliders.add(this.#solid);
    disposeWith(stream, () => this.#members.forEach((member) => member.dispose()));
  }

  static of(stream: WorldStream): StructureLayers {
    const layers = layersByStream.get(stream) ?? new StructureLayers(stream);
    layersByStream.set(stream, layers);
    return layers;
  }

  join(member: Member): void {
    this.#members.add(member);
    this.#shown.index.add(member.shown);
    this.#solid.index.add(member.solid);
    this.#held.refresh();
    this.invalidate();
  }

  leave(member: Member): void {
    this.#members.delete(member);
    this.#shown.index.remove(member.shown);
    this.#solid.index.remove(member.solid);
    this.#held.refresh();
    this.#runner.planAfresh();
    for (const { name } of member.shown) this.#runner.drop(name);
    if (this.#members.size === 0) this.materials.clear();
  }

  /** How far a structure is drawn has changed. */
  invalidate(): void {
    this.#runner.invalidate();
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
