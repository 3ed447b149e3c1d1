import { RegisterRay } from "@babylonjs/core/Culling/ray.pure.js";
import { PositionGizmo } from "@babylonjs/core/Gizmos/positionGizmo.js";
import { RegisterStandardMaterial } from "@babylonjs/core/Materials/standardMaterial.pure.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.pure.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.pure.js";
import { UtilityLayerRenderer } from "@babylonjs/core/Rendering/utilityLayerRenderer.js";
import { checkNumber, checkOptions, invalidArgument } from "../../src/base/arguments.js";
import { WorldError } from "../../src/base/errors.js";
import type { Grab } from "../../src/generators/sculpt/grab.js";
import { VertexSelection } from "../../src/generators/sculpt/vertex-selection.js";
import { registerBabylonParts } from "../register.js";
import { DeformSession } from "../sessions/deform-session.js";
import { toVector3 } from "../to-vector3.js";

/** The options of a `SelectionGizmo`. */
export interface SelectionGizmoOptions {
  /** Multiplies its size on the screen. Default 1. */
  size?: number;
  /** A drag moves in steps of this many metres. Default 0: smoothly. */
  snap?: number;
}

/** Three arrows at the centre of a selection, along the world's axes. Dragging one is one undo step. It hides while nothing is selected. */
export class SelectionGizmo {
  /** Babylon's own, for its colours, its planar handles and its drag events. */
  readonly gizmo: PositionGizmo;
  readonly #selection: VertexSelection;
  readonly #session: DeformSession;
  readonly #layer: UtilityLayerRenderer;
  readonly #handle: TransformNode;
  /** The mesh's world matrix when the handle was last placed. */
  readonly #matrix = new Matrix();
  readonly #stops: (() => void)[];
  #isStale = true;
  #grab: Grab | null = null;
  #isDisposed = false;

  /** The selection must have been made on a `DeformSession`. */
  constructor(selection: VertexSelection, options: SelectionGizmoOptions = {}) {
    const { size = 1, snap = 0 } = checkOptions(options, { size: true, snap: true });
    checkNumber("options.size", size, 0.01, 100);
    checkNumber("options.snap", snap, 0, 1e6);
    const session = selection instanceof VertexSelection && selection.target;
    if (!(session instanceof DeformSession))
      throw invalidArgument("selection", "a VertexSelection of a DeformSession", selection);
    if (session.isDisposed) throw new WorldError("disposed", "The session has been disposed.");
    this.#selection = selection;
    this.#session = session;
    const scene = session.mesh.getScene();
    registerBabylonParts(scene.getEngine());
    RegisterRay();
    RegisterStandardMaterial();

    this.#layer = new UtilityLayerRenderer(scene);
    this.#handle = new TransformNode("selection", this.#layer.utilityLayerScene);
    const gizmo = (this.gizmo = new PositionGizmo(this.#layer));
    gizmo.scaleRatio = size;
    gizmo.snapDistance = snap;
    gizmo.onDragStartObservable.add(() => this.#startDrag());
    gizmo.onDragObservable.add(() => this.#drag());
    gizmo.onDragEndObservable.add(() => this.#endDrag());

    const observers = [
      scene.onBeforeRenderObservable.add(() => this.#follow()),
      session.onDeformObservable.add(() => (this.#isStale = true)),
      session.mesh.onDisposeObservable.add(() => this.dispose()),
    ];
    const stopListening = selection.onChange(() => (this.#isStale = true));
    this.#stops = [stopListening, ...observers.map((observer) => () => observer.remove(true))];
    this.#follow();
  }

  /** Whether an arrow is being dragged. */
  get isDragging(): boolean {
    return this.#grab !== null;
  }

  /** Whether it has been disposed, by itself or with its session or mesh. */
  get isDisposed(): boolean {
    return this.#isDisposed;
  }

  /** Ends the drag and puts the vertices back, as Escape should. */
  cancelDrag(): void {
    if (!this.#session.isDisposed) this.#grab?.cancel();
    if (this.#grab) this.gizmo.releaseDrag();
  }

  /** The vertices stay where they are. Safe to repeat. */
  dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    this.#endDrag();
    for (const stop of this.#stops) stop();
    this.gizmo.dispose();
    this.#layer.dispose();
  }

  #startDrag(): void {
    if (this.#session.isDisposed) return;
    this.#place();
    this.#grab = this.#selection.grab();
  }

  #drag(): void {
    if (!this.#session.isDisposed) this.#grab?.moveTo(this.#handle.position);
  }

  #endDrag(): void {
    this.#grab?.release();
    this.#grab = null;
    this.#isStale = true;
  }

  #follow(): void {
    if (this.#session.isDisposed) return this.dispose();
    if (this.#grab && !this.#grab.isHeld) this.gizmo.releaseDrag();
    const isMoved = !this.#matrix.equals(this.#session.mesh.computeWorldMatrix());
    if (!this.#grab && (this.#isStale || isMoved)) this.#place();
  }

  #place(): void {
    const { center } = this.#selection;
    const node = center && this.#handle;
    this.#isStale = false;
    this.#matrix.copyFrom(this.#session.mesh.getWorldMatrix());
    if (center) toVector3(center, this.#handle.position);
    this.#handle.computeWorldMatrix(true);
    if (this.gizmo.attachedNode !== node) this.gizmo.attachedNode = node;
  }
}
