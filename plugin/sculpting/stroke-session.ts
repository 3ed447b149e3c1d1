import { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { WorldError } from "../../src/base/errors.js";
import type { Vec3 } from "../../src/base/geometry.js";
import { DEFAULT_GROUP, type MeshGeometry } from "../../src/base/mesh-geometry.js";
import { finish } from "../../src/base/steps.js";
import { DrawnStroke, type DrawnStrokeOptions } from "../../src/generators/strokes/drawn-stroke.js";
import { fillMesh } from "../meshes/fill-mesh.js";
import { toMaterial } from "../meshes/to-material.js";

/** A `DrawnStroke` with a Babylon mesh that follows each change at once. */
export class StrokeSession {
  /** It is yours to dispose, which ends the session. It is not pickable at first, so that a pointer does not draw on its own stroke. */
  readonly mesh: Mesh;
  readonly #stroke: DrawnStroke;

  constructor(scene: Scene, options: DrawnStrokeOptions = {}) {
    this.#stroke = new DrawnStroke(options);
    const material = toMaterial(this.#stroke.build().materials?.[DEFAULT_GROUP] ?? {}, scene, "stroke");
    // A strip may lie right on the surface that it was drawn on.
    material.zOffset = -1;
    material.twoSidedLighting = !material.backFaceCulling;
    this.mesh = new Mesh("stroke", scene);
    this.mesh.material = material;
    this.mesh.isPickable = false;
    this.mesh.onDisposeObservable.addOnce(() => material.dispose());
  }

  /** A copy of the points that it has kept. */
  get points(): Vec3[] {
    return this.#stroke.points;
  }

  /** In metres. */
  get length(): number {
    return this.#stroke.length;
  }

  /** Returns whether the point was kept. `normal` is the side that a free stroke faces there, such as that of the surface under it. */
  add(point: Vec3, normal?: Vec3 | null): boolean {
    return this.#show(this.#alive().add(point, normal));
  }

  /** Takes the last point away. Returns whether there was one. */
  undo(): boolean {
    return this.#show(this.#alive().undo());
  }

  /** Takes all points away. */
  clear(): void {
    this.#alive().clear();
    this.#show(true);
  }

  /** The mesh so far, in arrays of its own. */
  build(): MeshGeometry {
    return this.#stroke.build();
  }

  #alive(): DrawnStroke {
    if (this.mesh.isDisposed()) throw new WorldError("disposed", "The stroke's mesh has been disposed.");
    return this.#stroke;
  }

  #show(isChanged: boolean): boolean {
    if (!isChanged) return false;
    const { mesh } = this;
    const geometry = this.#stroke.build();
    if (geometry.indices.length > 0) {
      finish(fillMesh(mesh, geometry));
    } else {
      mesh.releaseSubMeshes();
      mesh.geometry?.releaseForMesh(mesh, true);
    }
    return true;
  }
}
