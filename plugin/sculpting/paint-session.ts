import type { PickingInfo } from "@babylonjs/core/Collisions/pickingInfo.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { IObserver } from "@babylonjs/core/Misc/observable.pure.js";
import { checkObject, checkOptions, invalidArgument } from "../../src/base/arguments.js";
import { WorldError } from "../../src/base/errors.js";
import { along, dot } from "../../src/base/geometry.js";
import type { MeshInput } from "../../src/generators/meshes/read-mesh.js";
import {
  MeshPainter,
  type MeshPainterOptions,
  type PaintBrush,
  type PaintDab,
} from "../../src/generators/paint/mesh-painter.js";
import { createTexture } from "../create-texture.js";
import { toMaterial } from "../meshes/to-material.js";
import { registerBabylonParts } from "../register.js";

/** The options of a `PaintSession`. */
export type PaintSessionOptions = Omit<MeshPainterOptions, "transform">;

function arraysOf(mesh: Mesh): MeshInput {
  return {
    positions: mesh.getVerticesData("position"),
    normals: mesh.getVerticesData("normal"),
    uvs: mesh.getVerticesData("uv"),
    indices: !mesh.isUnIndexed && mesh.getTotalIndices() > 0 ? mesh.getIndices() : null,
  };
}

function checkTarget(mesh: Mesh): void {
  if (typeof checkObject("mesh", mesh, "a Mesh").makeGeometryUnique !== "function")
    throw invalidArgument("mesh", "a Mesh (for an instance, use its source)", mesh);
  if (mesh.isDisposed() || mesh.getTotalVertices() === 0)
    throw new WorldError(
      "invalid-argument",
      `mesh "${mesh.name}" has no vertices. It is disposed, or the root of a glTF model: pass a child of that.`,
    );
}

/** Paints a texture for a mesh, wherever the mesh stands and however it is deformed. It has its own undo steps. */
export class PaintSession {
  /** The one that it paints. */
  readonly mesh: Mesh;
  /** Give it to the mesh's material. A mesh without a material gets one that shows it. Both are disposed with the mesh. */
  readonly texture: RawTexture;
  readonly #painter: MeshPainter;
  readonly #frames: IObserver;
  #uploaded = 0;
  /** In a stroke, the last hit, or null if there was none. It is kept by its triangle, so that the mesh may move meanwhile. */
  #last: Parameters<MeshPainter["locate"]>[0] | null | undefined;
  #isDisposed = false;

  constructor(mesh: Mesh, options: PaintSessionOptions = {}) {
    checkOptions(options, { size: true, color: true, texels: true, gutter: true, undoLimit: true });
    checkTarget(mesh);
    const scene = mesh.getScene();
    const { size, texels, repeats } = (this.#painter = new MeshPainter(arraysOf(mesh), options));
    this.mesh = mesh;
    registerBabylonParts(scene.getEngine());
    const texture = (this.texture = createTexture(
      `${mesh.name} paint`,
      { width: size, height: size, texels },
      scene,
    ));
    texture.wrapU = texture.wrapV = repeats
      ? Constants.TEXTURE_WRAP_ADDRESSMODE
      : Constants.TEXTURE_CLAMP_ADDRESSMODE;
    const material = mesh.material ? undefined : (mesh.material = toMaterial({}, scene, texture.name));
    if (material) material.albedoTexture = texture;
    this.#frames = scene.onBeforeRenderObservable.add(() => this.#upload());
    mesh.onDisposeObservable.addOnce(() => {
      this.#uploaded = this.#painter.version;
      this.dispose();
      material?.dispose();
      texture.dispose();
    });
  }

  /** RGBA bytes, with the first row at v = 0. Save them, and give them to a later session as `options.texels`. */
  get texels(): Uint8Array {
    return this.#painter.texels;
  }

  /** Whether a tenth or more of the mesh shares its texels with another part, so that paint shows twice. `unwrapMesh` cures that. */
  get hasOverlaps(): boolean {
    return this.#painter.hasOverlaps;
  }

  /** Whether `undo` has a step to take back. */
  get canUndo(): boolean {
    return this.#painter.canUndo;
  }

  /** Whether `redo` has a step to make again. */
  get canRedo(): boolean {
    return this.#painter.canRedo;
  }

  /** Whether it has been disposed, by itself or with its mesh. */
  get isDisposed(): boolean {
    return this.#isDisposed;
  }

  /** Paints round a place in the world. Returns whether a texel changed. */
  paint(dab: PaintDab): boolean {
    return this.#placed().paint(dab);
  }

  /**
   * Paints where a pick has hit the mesh or an instance of it, and leaves its back unpainted. In a stroke, it paints all the way from
   * the last hit, unless a pick between has missed. Returns whether a texel changed.
   */
  paintAt(pick: PickingInfo | null, brush: PaintBrush): boolean {
    this.#alive();
    checkOptions(brush, { radius: true, color: true, opacity: true, hardness: true, erase: true }, "brush");
    const {
      hit,
      pickedMesh,
      faceId = -1,
      bu = 0,
      bv = 0,
    } = pick === null ? ({} as Partial<PickingInfo>) : checkObject("pick", pick, "a PickingInfo");
    if (
      !hit ||
      faceId < 0 ||
      !pickedMesh ||
      this.mesh !== ("sourceMesh" in pickedMesh ? pickedMesh.sourceMesh : pickedMesh)
    ) {
      this.#last &&= null;
      return false;
    }
    const painter = this.#placed(pickedMesh);
    const here = { triangle: faceId, weights: [bu, bv, 1 - bu - bv] };
    const { point, normal } = painter.locate(here);
    const last = this.#last ? painter.locate(this.#last) : undefined;
    // Between two faces, the brush looks at both.
    const facing = [last && along(normal, last.normal, 1), normal].find((one) => one && dot(one, one) > 1e-6);
    const isChanged = painter.paint({ ...brush, center: point, from: last?.point, normal: facing });
    if (this.#last !== undefined) this.#last = here;
    return isChanged;
  }

  /** All dabs from now to `endStroke` are one undo step. */
  beginStroke(): void {
    this.#alive().beginStroke();
    this.#last = null;
  }

  /** Each dab is an undo step again. */
  endStroke(): void {
    this.#alive().endStroke();
    this.#last = undefined;
  }

  /** Takes back the last dab, stroke or clear. Returns whether there was one. */
  undo(): boolean {
    return this.#alive().undo();
  }

  /** Makes the step that was last undone again. Returns whether there was one. */
  redo(): boolean {
    return this.#alive().redo();
  }

  /** Back to the unpainted texture, as one step that can be undone. */
  clear(): void {
    this.#alive().clear();
  }

  /** The texture keeps its paint. Safe to repeat, and runs when the mesh is disposed. */
  dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    this.#frames.remove(true);
    this.#upload();
  }

  #upload(): void {
    const { version, texels } = this.#painter;
    if (version !== this.#uploaded && this.texture.getInternalTexture()) this.texture.update(texels);
    this.#uploaded = version;
  }

  #alive(): MeshPainter {
    if (this.#isDisposed) throw new WorldError("disposed", "The session has been disposed.");
    return this.#painter;
  }

  #placed(node: NonNullable<PickingInfo["pickedMesh"]> = this.mesh): MeshPainter {
    const painter = this.#alive();
    painter.setMesh(arraysOf(this.mesh));
    painter.transform = node.computeWorldMatrix(!node.isWorldMatrixFrozen).asArray();
    return painter;
  }
}
