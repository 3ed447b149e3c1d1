/** Reads and sets where a node stands in the world, whatever its parents and bodies. */
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.pure.js";
import type { Node } from "@babylonjs/core/node.js";
import { PhysicsMotionType, PhysicsPrestepType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import type { Vec3 } from "../../src/base/geometry.js";
import { toVector3 } from "../to-vector3.js";

function parentMatrix({ parent }: TransformNode): Matrix {
  return parent?.computeWorldMatrix(true) ?? Matrix.Identity();
}

/** A node's own world matrix would round it to float32. */
export function positionOf(node: TransformNode): Vec3 {
  return Vector3.TransformCoordinates(node.position, parentMatrix(node));
}

/** Havok reads a node only for bodies that ask for it before every step. */
function carryBody(node: TransformNode): void {
  const body = node.physicsBody;
  if (!body || body.isDisposed) return;
  const plugin = node.getScene().getPhysicsEngine()?.getPhysicsPlugin() as HavokPlugin | undefined;
  if (!plugin) return;
  const prestep = body.getPrestepType();
  body.setPrestepType(PhysicsPrestepType.TELEPORT);
  plugin.setPhysicsBodyTransformation(body, node);
  body.setPrestepType(prestep);
  if (body.getMotionType() !== PhysicsMotionType.DYNAMIC) return;
  body.setLinearVelocity(Vector3.Zero());
  body.setAngularVelocity(Vector3.Zero());
}

function refresh(node: Node): void {
  const placed = node as Partial<TransformNode> & Node;
  if (placed.isWorldMatrixFrozen) placed.freezeWorldMatrix?.();
  else node.computeWorldMatrix(true);
  carryBody(node as TransformNode);
  node.getChildren().forEach(refresh);
}

export class Pose {
  readonly #node: TransformNode;
  /** What has been added to the node's own rotation, in its parent's space. */
  #tilt = Quaternion.Identity();

  constructor(node: TransformNode) {
    this.#node = node;
  }

  /** `up` is where the world's y axis is to lean to. */
  set(position: Vec3, up: Vec3): void {
    const node = this.#node;
    const toParent = Matrix.Invert(parentMatrix(node));
    node.position.copyFrom(Vector3.TransformCoordinates(toVector3(position), toParent));

    // Directions carry over into a mirrored parent's space, such as a glTF root's, where rotations do not.
    const [from, to] = [Vector3.Up(), toVector3(up)].map((direction) =>
      Vector3.TransformNormal(direction, toParent).normalize(),
    );
    const tilt = Quaternion.FromUnitVectorsToRef(from, to, new Quaternion());
    if (!tilt.equals(this.#tilt)) {
      const present = node.rotationQuaternion ?? Quaternion.FromEulerVector(node.rotation);
      const turned = tilt.multiply(this.#tilt.conjugate()).multiply(present).normalize();
      if (node.rotationQuaternion) node.rotationQuaternion.copyFrom(turned);
      else turned.toEulerAnglesToRef(node.rotation);
      this.#tilt = tilt;
    }
    refresh(node);
  }
}
