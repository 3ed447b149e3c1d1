import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.pure.js";
import type { Node } from "@babylonjs/core/node.js";
import { PhysicsMotionType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { PhysicsShape } from "@babylonjs/core/Physics/v2/physicsShape.js";
import type { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import type { Deformer } from "../../src/generators/deform/deformer.js";
import {
  createHullShape,
  createMeshShape,
  isShapeDisposed,
  setShapeInPlace,
  swapShape,
} from "../colliders/havok-internals.js";

export function havokOf(scene: Scene): HavokPlugin | undefined {
  // The method itself is missing until the game imports Babylon's physics.
  const plugin = (scene as Partial<Scene>).getPhysicsEngine?.()?.getPhysicsPlugin();
  return plugin?.name === "HavokPlugin" ? (plugin as HavokPlugin) : undefined;
}

function drawsMoreThan(node: Node, mesh: Mesh): boolean {
  const hasVertices =
    node !== mesh && ((node as Partial<Pick<Mesh, "getTotalVertices">>).getTotalVertices?.() ?? 0) > 0;
  return hasVertices || node.getChildren().some((child) => drawsMoreThan(child, mesh));
}

/** The mesh's own body, or that of a parent which shows nothing but this mesh, as the root of a glTF model may. */
export function livingBodyOf(mesh: Mesh): PhysicsBody | undefined {
  for (let node: Node | null = mesh; node; node = node.parent) {
    const body = (node as Partial<Pick<TransformNode, "physicsBody">>).physicsBody;
    if (body && !body.isDisposed) return node === mesh || !drawsMoreThan(node, mesh) ? body : undefined;
  }
  return undefined;
}

export function worldMatrixOf(node: TransformNode): Matrix {
  return node.computeWorldMatrix(!node.isWorldMatrixFrozen);
}

/** A body has its node's place and rotation, as Babylon reads them. All else of the world matrix must be in the shape. */
function meshToBody(mesh: Mesh, body: PhysicsBody): Matrix {
  const node = body.transformNode;
  worldMatrixOf(node);
  const world = worldMatrixOf(mesh).clone();
  // A body starts with the absolute rotation, which for a mirrored node is not the node's own.
  const isAsMade = body.disableSync && body.disablePreStep;
  const [position, rotation] =
    node.parent || isAsMade
      ? [node.absolutePosition, node.absoluteRotationQuaternion]
      : [node.position, node.rotationQuaternion ?? Quaternion.FromEulerVector(node.rotation)];
  world.setTranslation(world.getTranslation().subtract(position));
  return world.multiply(Matrix.FromQuaternionToRef(rotation.conjugate().normalize(), new Matrix()));
}

function freeShape(mesh: Mesh, shape: PhysicsShape): void {
  if (!isShapeDisposed(shape) && havokOf(mesh.getScene())) shape.dispose();
}

/** For each mesh, what frees the shape that a disposed session left on its body. */
const leftovers = new WeakMap<Mesh, () => void>();

function freeLater(mesh: Mesh, shape: PhysicsShape): void {
  const free = (): void => {
    observer.remove(true);
    leftovers.delete(mesh);
    freeShape(mesh, shape);
  };
  const observer = mesh.onDisposeObservable.add(free);
  leftovers.set(mesh, free);
}

/** Keeps the shape of a mesh's body like the mesh. The game's own shape is never freed, since other bodies may share it. */
export class DeformCollider {
  readonly #mesh: Mesh;
  readonly #deformer: Deformer;
  readonly #isHull: boolean;
  #shape: PhysicsShape | undefined;
  /** The body that was last brought up to date. */
  #body: PhysicsBody | undefined;
  #hasChanged = false;

  constructor(mesh: Mesh, deformer: Deformer, isHull: boolean) {
    this.#mesh = mesh;
    this.#deformer = deformer;
    this.#isHull = isHull;
  }

  get isStale(): boolean {
    const body = livingBodyOf(this.#mesh);
    return body !== undefined && (this.#hasChanged || (this.#body !== undefined && body !== this.#body));
  }

  invalidate(): void {
    this.#hasChanged = true;
  }

  /** Returns whether the body got another shape. */
  refresh(): boolean {
    const scene = this.#mesh.getScene();
    const [plugin, body] = [havokOf(scene), livingBodyOf(this.#mesh)];
    if (!plugin || !body?.shape || !this.isStale) return false;
    this.#hasChanged = false;
    this.#body = body;
    // A ball that has sprung all the way back is better off with the sphere that it has.
    if (body.shape !== this.#shape && !this.#deformer.isDented) return false;

    const { positions, indices } = this.#deformer.collisionMesh();
    const matrix = meshToBody(this.#mesh, body);
    const point = new Vector3();
    for (let at = 0; at < positions.length; at += 3) {
      Vector3.TransformCoordinatesToRef(point.fromArray(positions, at), matrix, point).toArray(positions, at);
    }
    const shape = this.#isHull
      ? createHullShape(scene, positions)
      : createMeshShape(scene, { positions, indices });
    if (!shape) return false;

    // The game may have disposed its wrapper while the body still has the shape.
    const old = plugin.getShape(body) ?? body.shape;
    shape.filterMembershipMask = old.filterMembershipMask;
    shape.filterCollideMask = old.filterCollideMask;
    shape.material = old.material;
    shape.density = old.density;
    if (body.shape.isTrigger) shape.isTrigger = true;
    if (body.getMotionType() === PhysicsMotionType.STATIC) swapShape(body, shape);
    else setShapeInPlace(body, shape);
    this.free();
    leftovers.get(this.#mesh)?.();
    this.#shape = shape;
    return true;
  }

  /** A body that still has our shape keeps it, until its mesh goes or another session replaces it. */
  dispose(): void {
    const [mesh, shape] = [this.#mesh, this.#shape];
    if (shape && livingBodyOf(mesh)?.shape === shape) freeLater(mesh, shape);
    else this.free();
  }

  free(): void {
    if (this.#shape) freeShape(this.#mesh, this.#shape);
    this.#shape = undefined;
  }
}
