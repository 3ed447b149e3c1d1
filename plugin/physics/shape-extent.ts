import { PhysicsShapeType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { PhysicsShape } from "@babylonjs/core/Physics/v2/physicsShape.js";
import type { Vec3 } from "../../src/math/geometry.js";

/** A shape's size, as far as the guards need it. */
export interface ShapeExtent {
  /** The middle of its bounds, in the body's space. The body's origin may lie anywhere, even outside the shape. */
  readonly center: Vec3;
  /** A ball of this radius around the centre holds it. */
  readonly outerRadius: number;
  /** Half its least width. */
  readonly innerRadius: number;
  /** How far its centre may rightly lie under the ground: an arch can stand astride a ridge. */
  readonly allowedDepth: number;
}

export const NO_EXTENT: ShapeExtent = {
  center: { x: 0, y: 0, z: 0 },
  outerRadius: 0,
  innerRadius: 0,
  allowedDepth: 0,
};

export function measureShape(shape: PhysicsShape): ShapeExtent {
  const { center, extendSize: half } = shape.getBoundingBox();
  const outerRadius = shape.type === PhysicsShapeType.SPHERE ? half.x : half.length();
  // An empty container has its bounds inside out.
  if (!(half.x >= 0 && Number.isFinite(outerRadius))) return NO_EXTENT;
  const mayBeHollow = shape.type === PhysicsShapeType.CONTAINER || shape.type === PhysicsShapeType.MESH;
  return {
    center: { x: center.x, y: center.y, z: center.z },
    outerRadius,
    innerRadius: Math.min(half.x, half.y, half.z),
    allowedDepth: mayBeHollow ? outerRadius : 0,
  };
}
