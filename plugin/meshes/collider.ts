/** Gives a mesh a Havok body. */
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import { PhysicsMotionType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import {
  PhysicsShapeBox,
  PhysicsShapeConvexHull,
  PhysicsShapeMesh,
} from "@babylonjs/core/Physics/v2/physicsShape.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { checkNumber, invalidArgument } from "../../src/base/arguments.js";
import { WorldError } from "../../src/base/errors.js";
import type { MeshGeometry } from "../../src/base/mesh-geometry.js";

/** Whether a mesh is solid. */
export interface ColliderOptions {
  /** Gives it a Havok body of this shape. `true` is "mesh" for a body that stands still, and "hull" for one with a mass. Default: none. */
  collider?: boolean | "mesh" | "hull" | "box";
  /** In kilograms. Default 0: the body stands still. */
  mass?: number;
}

const SHAPES = {
  mesh: (mesh: Mesh) => new PhysicsShapeMesh(mesh, mesh.getScene()),
  hull: (mesh: Mesh) => new PhysicsShapeConvexHull(mesh, mesh.getScene()),
  box: (mesh: Mesh) => PhysicsShapeBox.FromMesh(mesh),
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

export function addCollider(mesh: Mesh, { mass = 0, collider = mass > 0 }: ColliderOptions): void {
  if (!collider) return;
  const shape = SHAPES[collider === true ? (mass > 0 ? "hull" : "mesh") : collider](mesh);
  const body = new PhysicsBody(
    mesh,
    mass > 0 ? PhysicsMotionType.DYNAMIC : PhysicsMotionType.STATIC,
    false,
    mesh.getScene(),
  );
  body.shape = shape;
  if (mass > 0) body.setMassProperties({ mass });
  // A body that stands still follows its mesh, which a game places after this call.
  body.disablePreStep = mass > 0;
  mesh.onDisposeObservable.addOnce(() => shape.dispose());
}
