import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import { Observable, type IObserver } from "@babylonjs/core/Misc/observable.pure.js";
import {
  checkNumber,
  checkObject,
  checkOptions,
  invalidArgument,
  type KeysOf,
} from "../../src/base/arguments.js";
import { WorldError } from "../../src/base/errors.js";
import { Deformer, type DeformerOptions } from "../../src/generators/deform/deformer.js";
import type { Dents } from "../../src/generators/deform/dents.js";
import type { DeformBrush, DeformImpact } from "../../src/generators/deform/tools.js";
import type { Deformation, Workbench } from "../../src/generators/deform/workbench.js";
import { isStepping } from "../colliders/step-hooks.js";
import { DeformClock } from "./deform-clock.js";
import { DeformCollider, havokOf, worldMatrixOf } from "./deform-collider.js";
import { adoptArrays, fitBounds, readArrays, releaseClones, showVertices } from "./deform-geometry.js";

/** A change has settled once nothing has moved for this many seconds, so a dragged brush costs one refresh. */
const QUIET = 0.1;
/** The last of Babylon's fill modes that read the indices as a list of triangles. */
const POINT_FILL_MODE = 2;

/** The options of a `DeformSession`. */
export interface DeformSessionOptions extends Omit<DeformerOptions, "transform"> {
  /** When the mesh's Havok body takes its new shape. Default "once": after a change has settled. */
  collider?: "once" | "frame" | "manual" | { readonly intervalSeconds: number };
  /** A hull is quicker for a body that moves, and has no hollows. Default "mesh". */
  colliderShape?: "mesh" | "hull";
  /** Whether `scene.render()` and physics steps call `update`. Default true. */
  autoUpdate?: boolean;
}

const OPTION_KEYS: KeysOf<DeformSessionOptions> = {
  plasticity: true,
  hardness: true,
  maxDisplacement: true,
  recovery: true,
  thickness: true,
  maxEdge: true,
  undoLimit: true,
  collider: true,
  colliderShape: true,
  autoUpdate: true,
};

const sessions = new WeakMap<Mesh, DeformSession>();

function checkTarget(mesh: Mesh, { maxEdge }: DeformSessionOptions): void {
  const refuse = (reason: string): never => {
    throw new WorldError("invalid-argument", `mesh "${mesh.name}" ${reason}`);
  };
  if (typeof checkObject("mesh", mesh, "a Mesh").makeGeometryUnique !== "function") {
    throw invalidArgument("mesh", "a Mesh (for an instance, use a clone of its source)", mesh);
  }
  if (mesh.isDisposed()) refuse("has been disposed.");
  if (mesh.getTotalVertices() === 0) refuse("has no vertices. Of a glTF model, pass a child of the root.");
  if (mesh.hasThinInstances) refuse("has thin instances, which would all share each dent. Use clones.");
  if (mesh.getClassName() === "LinesMesh" || (mesh.material?.fillMode ?? 0) > POINT_FILL_MODE) {
    refuse("is drawn as lines, points, a strip or a fan. It must be a list of triangles.");
  }
  if (sessions.has(mesh)) refuse("already has a DeformSession. Dispose that one first.");
  if (maxEdge !== undefined && (mesh.skeleton || mesh.morphTargetManager)) {
    refuse("has bones or morph targets, so it cannot be subdivided. Leave options.maxEdge out.");
  }
}

/** The least time between two refreshes that come by themselves. */
function intervalOf(collider: DeformSessionOptions["collider"]): number {
  if (collider === "once" || collider === "frame") return 0;
  if (collider === "manual") return Infinity;
  const expected = '"once", "frame", "manual" or { intervalSeconds }';
  const given = checkObject("options.collider", collider, expected);
  const { intervalSeconds } = checkOptions(given, { intervalSeconds: true }, "options.collider");
  return checkNumber("options.collider.intervalSeconds", intervalSeconds, 0, 1e9);
}

/** Dents a mesh, and keeps its bounds, picking and Havok collider in step. Places and lengths are in the world's space. */
export class DeformSession {
  /** The one that it dents. */
  readonly mesh: Mesh;
  /** Fires after each change of the mesh, each step of springing back included. */
  readonly onDeformObservable = new Observable<Deformation>();
  /** Fires after the mesh's body has got a new shape. */
  readonly onColliderObservable = new Observable<void>();
  /** Whether `scene.render()` and physics steps call `update`. */
  autoUpdate: boolean;
  readonly #deformer: Deformer;
  readonly #collider: DeformCollider;
  readonly #stopClock: () => void;
  readonly #disposal: IObserver;
  readonly #interval: number;
  readonly #waitsForQuiet: boolean;
  #sinceChange = 0;
  #sinceRefresh = Number.MAX_VALUE;
  #isRefreshOwed = false;
  #isDisposed = false;

  constructor(mesh: Mesh, options: DeformSessionOptions = {}) {
    const {
      collider = "once",
      colliderShape = "mesh",
      autoUpdate = true,
      ...deformerOptions
    } = checkOptions(options, OPTION_KEYS);
    checkTarget(mesh, options);
    if (colliderShape !== "mesh" && colliderShape !== "hull") {
      throw invalidArgument("options.colliderShape", '"mesh" or "hull"', colliderShape);
    }
    if (typeof autoUpdate !== "boolean")
      throw invalidArgument("options.autoUpdate", "true or false", autoUpdate);
    this.mesh = mesh;
    this.autoUpdate = autoUpdate;
    this.#interval = intervalOf(collider);
    this.#waitsForQuiet = collider === "once";
    this.#deformer = new Deformer(readArrays(mesh), {
      ...deformerOptions,
      transform: worldMatrixOf(mesh).asArray(),
    });
    adoptArrays(mesh, this.#deformer.mesh);
    this.#collider = new DeformCollider(mesh, this.#deformer, colliderShape === "hull");
    this.#stopClock = DeformClock.listen(mesh.getScene(), (seconds) => this.#tick(seconds));
    this.#disposal = mesh.onDisposeObservable.add(() => {
      this.#collider.free();
      this.dispose();
    });
    sessions.set(mesh, this);
  }

  /** As in the options, with the default worked out. */
  get maxDisplacement(): number {
    return this.#deformer.maxDisplacement;
  }

  /** Whether nothing is springing back or wobbling. */
  get isSettled(): boolean {
    return this.#deformer.isSettled;
  }

  /** Whether `undo` has a step to take back. */
  get canUndo(): boolean {
    return this.#deformer.canUndo;
  }

  /** Whether `redo` has a step to make again. */
  get canRedo(): boolean {
    return this.#deformer.canRedo;
  }

  /** Whether it has been disposed, by itself or with its mesh. */
  get isDisposed(): boolean {
    return this.#isDisposed;
  }

  /** Presses in a round bowl whose volume suits the energy. Null if it missed the mesh. */
  impact(impact: DeformImpact): Deformation | null {
    return this.#show(this.#placed().impact(impact));
  }

  /** What a brush does stays, whatever the plasticity and the hardness. Null if it missed the mesh. */
  brush(brush: DeformBrush): Deformation | null {
    return this.#show(this.#placed().brush(brush));
  }

  /** Takes back the last blow, brush, restore or step of a sculpting tool. Returns whether there was one. */
  undo(): boolean {
    return this.#show(this.#alive().undo()) !== null;
  }

  /** Makes the step that was last undone again. Returns whether there was one. */
  redo(): boolean {
    return this.#show(this.#alive().redo()) !== null;
  }

  /** Back to the rest shape, as one step that can be undone. */
  restore(): void {
    this.#show(this.#alive().restore());
  }

  /** Makes the present shape the rest shape, from which the limit is measured, and forgets the undo steps. */
  bake(): void {
    this.#alive().bake();
    fitBounds(this.mesh);
  }

  /** The lasting dents, as JSON for a save. */
  getDents(): Dents {
    return this.#deformer.getDents();
  }

  /** Replaces all dents with those of a session on the same mesh, with the same scale and `maxEdge`. */
  setDents(dents: Dents): void {
    this.#show(this.#placed().setDents(dents));
  }

  /** Lets dents spring back and a `Jelly` wobble, and refreshes the collider if that is due. */
  update(seconds: number): void {
    const change = this.#alive().update(seconds);
    this.#sinceChange += seconds;
    this.#sinceRefresh = Math.min(this.#sinceRefresh + seconds, Number.MAX_VALUE);
    this.#show(change);
    // A long step may hold both the last of the springing and the quiet after it.
    if (change && this.isSettled) this.#sinceChange = seconds;
    const isQuiet = this.isSettled && this.#sinceChange >= QUIET;
    const isDue = this.#sinceRefresh >= this.#interval && (isQuiet || !this.#waitsForQuiet);
    if (isDue && !this.#isDisposed && this.#collider.isStale) this.refreshCollider();
  }

  /** Gives the mesh's body the present shape: at once, or from inside a physics step, as soon as that has ended. */
  refreshCollider(): void {
    this.#alive();
    const plugin = havokOf(this.mesh.getScene());
    this.#isRefreshOwed = plugin !== undefined && isStepping(plugin);
    if (this.#isRefreshOwed || !this.#collider.refresh()) return;
    this.#sinceRefresh = 0;
    this.onColliderObservable.notifyObservers();
  }

  /** The mesh and its body keep their shape. Safe to repeat, and runs when the mesh is disposed. */
  dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    sessions.delete(this.mesh);
    this.#stopClock();
    this.#disposal.remove(true);
    this.#collider.dispose();
    this.onDeformObservable.clear();
    this.onColliderObservable.clear();
  }

  /** @internal As a `Deformer`'s, with the mesh where it stands now. */
  work(action: (bench: Workbench) => Deformation | null): Deformation | null {
    return this.#show(this.#placed().work(action));
  }

  #tick(seconds: number): void {
    if (this.autoUpdate) this.update(seconds);
    if (this.#isRefreshOwed && !this.#isDisposed) this.refreshCollider();
  }

  #alive(): Deformer {
    if (this.#isDisposed) throw new WorldError("disposed", "The session has been disposed.");
    releaseClones(this.mesh);
    return this.#deformer;
  }

  #placed(): Deformer {
    this.#alive().transform = worldMatrixOf(this.mesh).asArray();
    return this.#deformer;
  }

  #show(change: Deformation | null): Deformation | null {
    if (!change) return null;
    showVertices(this.mesh, this.#deformer.mesh, change.vertices);
    if (["undo", "restore", "load"].includes(change.cause)) fitBounds(this.mesh);
    this.#collider.invalidate();
    this.#sinceChange = 0;
    this.onDeformObservable.notifyObservers(change);
    return change;
  }
}
