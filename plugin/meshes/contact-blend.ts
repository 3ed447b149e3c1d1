import type { AssetContainer } from "@babylonjs/core/assetContainer.js";
import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.pure.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.pure.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.pure.js";
import type { Observer } from "@babylonjs/core/Misc/observable.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { checkObject, invalidArgument } from "../../src/base/arguments.js";
import { DEFAULT_GROUP } from "../../src/base/mesh-geometry.js";
import { parseArgument } from "../../src/base/schema.js";
import {
  blendContacts,
  blendSchema,
  type BlendOptions,
  type BlendSettings,
} from "../../src/generators/merging/blend-contacts.js";
import { NearestSurface } from "../../src/generators/merging/nearest-surface.js";
import { MeshBuilder } from "../../src/generators/meshes/mesh-builder.js";
import { joinMeshes, readModel } from "./from-mesh.js";
import { localGeometryOf } from "./local-geometry.js";

/** Gives the copy buffers of its own: the source's data, with these arrays in place of some. */
function copyGeometry(source: Mesh, copy: Mesh, arrays: Record<string, Float32Array>): void {
  copy.geometry?.releaseForMesh(copy, true);
  source.geometry?.copy(copy.name).applyToMesh(copy);
  for (const [kind, values] of Object.entries(arrays))
    copy.setVerticesData(kind, values, true, values.length / source.getTotalVertices());
  copy.releaseSubMeshes();
  for (const part of source.subMeshes) part.clone(copy, copy);
}

/** Remembers where a mesh stands. */
class Watch {
  readonly mesh: AbstractMesh;
  readonly #last = Matrix.Zero();

  constructor(mesh: AbstractMesh) {
    this.mesh = mesh;
  }

  hasMoved(): boolean {
    const world = this.mesh.computeWorldMatrix(true);
    if (world.equals(this.#last)) return false;
    this.#last.copyFrom(world);
    return true;
  }
}

/** Keeps a mesh blended into another that it touches. A copy is drawn in the source's place, and the source's vertices never change. */
export class ContactBlend {
  /** The copy, a child of the source. Its vertex alpha is the blend's weight. Add it to shadow maps in place of the source. */
  readonly mesh: Mesh;
  /** While true, the copy keeps its shape, moves with the source and costs nothing. */
  isFrozen = false;
  readonly #source: Watch;
  readonly #targets: Watch[];
  readonly #wasVisible: boolean;
  readonly #observer: Observer<Scene>;
  #settings: BlendSettings;
  #surface: NearestSurface | undefined;
  #isDirty = true;
  #isCopied = false;

  /** The target is a node with its children, or a container. It is only read. */
  constructor(source: Mesh, target: TransformNode | AssetContainer, options: BlendOptions = {}) {
    if (!(source instanceof Mesh) || source.getTotalVertices() === 0)
      throw invalidArgument("source", "a Mesh with triangles of its own", source);
    const targets = readModel(target, "target").filter(
      (mesh) => mesh !== source && !mesh.isDescendantOf(source),
    );
    if (targets.length === 0) throw invalidArgument("target", "another mesh than the source", target);
    this.#settings = parseArgument("options", blendSchema, options);
    this.#source = new Watch(source);
    this.#targets = targets.map((mesh) => new Watch(mesh));
    this.mesh = new Mesh(`${source.name} blended`, source.getScene());
    const { sideOrientation, receiveShadows, isPickable, layerMask, renderingGroupId } = source;
    Object.assign(this.mesh, { sideOrientation, receiveShadows, isPickable, layerMask, renderingGroupId });
    try {
      this.update();
    } catch (error) {
      this.mesh.dispose();
      throw error;
    }
    this.mesh.parent = source;
    this.#wasVisible = source.isVisible;
    source.isVisible = false;
    this.#observer = source.getScene().onBeforeRenderObservable.add(() => this.update());
    this.mesh.onDisposeObservable.addOnce(() => {
      this.#observer.remove(true);
      this.#surface = undefined;
      source.isVisible = this.#wasVisible;
    });
  }

  /** Changes the options that are given, and keeps the others. */
  configure(options: BlendOptions): void {
    this.#settings = parseArgument("options", blendSchema, {
      ...this.#settings,
      ...checkObject("options", options),
    });
    this.#isDirty = true;
  }

  /** Call it after changing the vertices of the source or the target. Movement is noticed without it. */
  markDirty(): void {
    this.#surface = undefined;
    this.#isCopied = false;
    this.#isDirty = true;
  }

  /** Blends again if anything has changed, and returns whether it did. Each frame calls it. */
  update(): boolean {
    const source = this.#source.mesh as Mesh;
    if (this.isFrozen || this.mesh.isDisposed() || source.isDisposed()) return false;
    if (this.mesh.material !== source.material) this.mesh.material = source.material;
    for (let at = this.#targets.length - 1; at >= 0; at--) {
      const isGone = this.#targets[at].mesh.isDisposed();
      if (isGone || this.#targets[at].hasMoved()) this.#surface = undefined;
      if (isGone) this.#targets.splice(at, 1);
    }
    if (!this.#source.hasMoved() && !this.#isDirty && this.#surface) return false;
    const world = source.getWorldMatrix();
    if (world.determinant() === 0) return false;
    this.#isDirty = false;

    const meshes = this.#targets.map(({ mesh }) => mesh);
    const surface = (this.#surface ??= new NearestSurface(joinMeshes(meshes, world.getTranslation())));
    const local = localGeometryOf(source, () => DEFAULT_GROUP);
    const placed = new MeshBuilder(surface.mesh.origin).append(local, world).build();
    const blended = blendContacts(placed, surface, this.#settings);
    const back = new MeshBuilder().append(blended, Matrix.Invert(world)).build();
    // There and back again rounds, so a vertex that has not moved takes its position from the source.
    const positions = back.positions.map((value, at) => {
      const weight = blended.colors[4 * Math.floor(at / 3) + 3];
      return weight > 0 && this.#settings.pull > 0 ? value : local.positions[at];
    });
    const arrays = {
      [VertexBuffer.PositionKind]: positions,
      [VertexBuffer.NormalKind]: back.normals,
      [VertexBuffer.ColorKind]: blended.colors,
    };
    if (this.#isCopied && this.mesh.getTotalVertices() === source.getTotalVertices())
      for (const [kind, values] of Object.entries(arrays)) this.mesh.updateVerticesData(kind, values, true);
    else copyGeometry(source, this.mesh, arrays);
    this.#isCopied = true;
    return true;
  }

  /** Disposes the copy, and shows the source again. */
  dispose(): void {
    this.mesh.dispose();
  }
}
