/** Gives a mesh a Havok body. */
import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.pure.js";
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import { PhysicsMotionType, PhysicsPrestepType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import {
  PhysicsShapeBox,
  PhysicsShapeConvexHull,
  PhysicsShapeMesh,
  type PhysicsShape,
} from "@babylonjs/core/Physics/v2/physicsShape.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { checkNumber, invalidArgument } from "../../src/base/arguments.js";
import { WorldError } from "../../src/base/errors.js";
import type { MeshGeometry } from "../../src/base/mesh-geometry.js";

/** Whether a mesh is solid. */
export interface ColliderOptions {
  /** Gives it a Havok body of this shape. `true` is "mesh" for a body that stands still, and "hull" for one with a mass. The body follows the mesh's position, rotation and scale. Default: none. */
  collider?: boolean | "mesh" | "hull" | "box";
  /** In kilograms. Default 0: the body stands still. */
  mass?: number;
}

const THINNEST_BOX = 0.002;

const SHAPES = {
  mesh: (mesh: Mesh) => new PhysicsShapeMesh(mesh, mesh.getScene()),
  hull: (mesh: Mesh) => new PhysicsShapeConvexHull(mesh, mesh.getScene()),
  box: (mesh: Mesh) => {
    const { center, extendSize } = mesh.getBoundingInfo().boundingBox;
    const sides = extendSize.scale(2).maximizeInPlaceFromFloats(THINNEST_BOX, THINNEST_BOX, THINNEST_BOX);
    return new PhysicsShapeBox(center, Quaternion.Identity(), sides, mesh.getScene());
  },
};

export function checkCollider(
  { collider = false, mass = 0 }: ColliderOptions,
  geometry: MeshGeometry,
  scene: Scene,
): void {
  if (typeof collider !== "boolean" && !Object.hasOwn(SHAPES, collider))
    throw invalidArgument("options.collider", 'true, false, "mesh", "hull" or "box"', collider);
  checkNumber("options.mass", mass, 0, 1e12);
  if (!collider && mass === 0) return;
  if (!(scene as Partial<Scene>).getPhysicsEngine?.())
    throw new WorldError(
      "invalid-argument",
      "A collider needs physics. Call scene.enablePhysics() with Havok first.",
    );
  if (geometry.indices.length === 0)
    throw new WorldError("invalid-argument", "A collider needs a mesh with triangles.");
}

/** Babylon would add the mesh's children, and guess which axis a mirror has turned. So the shape is made from a scaled copy. */
function createShape(
  kind: keyof typeof SHAPES,
  geometry: MeshGeometry,
  scale: Vector3,
  scene: Scene,
): PhysicsShape {
  const factors = scale.asArray();
  const copy = new Mesh("collider", scene);
  try {
    copy.setVerticesData(
      VertexBuffer.PositionKind,
      geometry.positions.map((value, at) => value * factors[at % 3]),
    );
    copy.setIndices(geometry.indices);
    return SHAPES[kind](copy);
  } finally {
    copy.dispose();
  }
}

/** Calls back before each step of physics in which the game has moved, turned or scaled the mesh, and teleports the body in that step. */
function follow(mesh: Mesh, body: PhysicsBody, onMoved: () => void): void {
  const scene = mesh.getScene();
  const worldOf = () => (mesh.isSynchronized() ? mesh.getWorldMatrix() : mesh.computeWorldMatrix(true));
  const last = worldOf().clone();
  // A game places its mesh before the first step. A server that steps Havok by hand raises no events, and so keeps this setting.
  let isTeleporting = true;
  body.setPrestepType(PhysicsPrestepType.TELEPORT);
  const before = scene.onBeforePhysicsObservable.add(() => {
    if (mesh.physicsBody !== body || worldOf().equals(last)) return;
    last.copyFrom(worldOf());
    onMoved();
    if (body.getPrestepType() !== PhysicsPrestepType.DISABLED) return;
    isTeleporting = true;
    body.setPrestepType(PhysicsPrestepType.TELEPORT);
  });
  const after = scene.onAfterPhysicsObservable.add(() => {
    if (isTeleporting && body.getPrestepType() === PhysicsPrestepType.TELEPORT)
      body.setPrestepType(PhysicsPrestepType.DISABLED);
    isTeleporting = false;
    if (!body.disableSync) last.copyFrom(worldOf());
  });
  mesh.onDisposeObservable.addOnce(() => {
    before.remove(true);
    after.remove(true);
  });
}

export function addCollider(
  mesh: Mesh,
  geometry: MeshGeometry,
  { mass = 0, collider = mass > 0 }: ColliderOptions,
): void {
  if (!collider) return;
  const scene = mesh.getScene();
  const kind = collider === true ? (mass > 0 ? "hull" : "mesh") : collider;
  const scale = Vector3.One();
  let shape = createShape(kind, geometry, scale, scene);
  mesh.computeWorldMatrix(true);
  const body = new PhysicsBody(
    mesh,
    mass > 0 ? PhysicsMotionType.DYNAMIC : PhysicsMotionType.STATIC,
    false,
    scene,
  );
  body.shape = shape;
  if (mass > 0) body.setMassProperties({ mass });
  // The body has given the mesh a quaternion, with which `mesh.rotation` would do nothing.
  else mesh.rotationQuaternion = null;
  mesh.onDisposeObservable.addOnce(() => shape.dispose());

  follow(mesh, body, () => {
    // These are the scales that go with the rotation that Babylon gives to Havok.
    const now = mesh.parent ? mesh.absoluteScaling : mesh.scaling;
    if (now.equalsWithEpsilon(scale, 1e-4) || now.hasAZeroComponent || body.shape !== shape) return;
    const old = shape;
    shape = createShape(kind, geometry, scale.copyFrom(now), scene);
    const { material, isTrigger, filterMembershipMask, filterCollideMask } = old;
    body.shape = Object.assign(shape, { material, isTrigger, filterMembershipMask, filterCollideMask });
    old.dispose();
  });
}
