import { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import { checkObject } from "../src/base/arguments.js";
import type { Vec3 } from "../src/base/geometry.js";

/** A query's result as a Babylon vector. */
export function toVector3(value: Vec3, into: Vector3 = new Vector3()): Vector3 {
  const { x, y, z } = checkObject("value", value, "an object with x, y and z");
  return checkObject("into", into, "a Vector3").set(x, y, z);
}
