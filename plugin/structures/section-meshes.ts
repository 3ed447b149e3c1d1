import type { Material } from "@babylonjs/core/Materials/material.pure.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { MeshGeometry } from "../../src/base/mesh-geometry.js";
import type { PlacedStructure, Section } from "../../src/features/structures/placed-structure.js";
import { registerBabylonParts } from "../register.js";
import { ShaderGate } from "../shader-gate.js";
import { holdStill } from "../still-meshes.js";
import { prepareStreamedMesh } from "../streamed-mesh.js";
import { fillMesh } from "../meshes/fill-mesh.js";
import { disposeWith, partsOfStream, type WorldStream } from "../world-stream.js";
import { owners } from "./babylon-structures.js";
import { StructureMaterials } from "./materials.js";

/** The meshes of all structures in one stream. */
export class SectionMeshes {
  readonly materials: StructureMaterials;
  /** The game's, in place of the generated look. */
  readonly ownMaterials = new WeakMap<PlacedStructure, Material>();
  readonly #stream: WorldStream;
  readonly #shown = new Map<string, { section: Section; mesh: Mesh; gate: ShaderGate }>();
  readonly #gates = new WeakMap<PlacedStructure, ShaderGate>();

  constructor(stream: WorldStream) {
    this.#stream = stream;
    this.materials = new StructureMaterials(stream.scene);
    disposeWith(stream, () => this.materials.clear());
  }

  meshOf({ name }: Section): Mesh | undefined {
    return this.#shown.get(name)?.mesh;
  }

  isReady(): boolean {
    return [...this.#shown.values()].every(({ mesh, gate }) => gate.isOpenFor(mesh, undefined));
  }

  *draw(section: Section, geometry: MeshGeometry): Generator<void, () => void> {
    if (geometry.indices.length === 0) return () => this.show(section, undefined);
    const { structure } = section;
    const { scene } = this.#stream;
    registerBabylonParts(scene.getEngine());
    const own = this.ownMaterials.get(structure);
    const material = own ?? (yield* this.materials.of(structure.layout.recipe.surface));
    yield;
    const mesh = new Mesh(section.name, scene);
    let isFilled = false;
    try {
      mesh.setEnabled(false);
      prepareStreamedMesh(mesh, { isPickable: true });
      holdStill(mesh);
      yield;
      yield* fillMesh(mesh, geometry);
      yield;
      isFilled = true;
    } finally {
      if (!isFilled) mesh.dispose();
    }
    mesh.material = material;
    mesh.useVertexColors = !own;
    mesh.receiveShadows = true;
    mesh.checkCollisions = structure.isSolid;
    mesh.freezeWorldMatrix();
    owners.set(mesh, new WeakRef(structure));
    return () => {
      mesh.setEnabled(true);
      this.show(section, mesh);
    };
  }

  /** In place of what the section had. Listeners come last, since one of them may dispose the structure. */
  show(section: Section, mesh: Mesh | undefined): void {
    const { structure, name } = section;
    const old = this.meshOf(section);
    const gate = this.#gates.get(structure) ?? new ShaderGate(structure.type);
    this.#gates.set(structure, gate);
    if (mesh) this.#shown.set(name, { section, mesh, gate });
    else if (!this.#shown.delete(name)) return;
    partsOfStream(this.#stream).fixtures.meshes = Array.from(this.#shown.values(), (shown) => shown.mesh);
    if (old) this.#stream.onMeshRemovedObservable.notifyObservers({ mesh: old, kind: "structure" });
    old?.dispose();
    if (mesh && !mesh.isDisposed())
      this.#stream.onMeshAddedObservable.notifyObservers({ mesh, kind: "structure" });
  }
}

export function meshesOf(stream: WorldStream): SectionMeshes {
  return (partsOfStream(stream).structures.meshes ??= new SectionMeshes(stream));
}
