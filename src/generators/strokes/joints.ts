/** Which way a stroke's cross-section stands on each stretch, and at the points between. */
import { along, cross, dot, type Vec3 } from "../../base/geometry.js";
import { carry, levelRight } from "../../base/splines/spans.js";
import { mitred, type Axes } from "../mitre.js";
import { ORIGIN, unit } from "../vector.js";

/** A sharper turn is rounded, since a mitre there would be a spike. */
const MITRE_COSINE = 0.25;
const ROUNDING_STEP = Math.PI / 6;
const TINY = 1e-8;

/** `normal` is the side that it should face. Without one, it twists as little as it can. */
export function stretchAxes(tangent: Vec3, before?: Axes, normal?: Vec3): Axes {
  const across = normal && cross(normal, tangent);
  let right: Vec3;
  if (across && dot(across, across) > TINY) right = unit(across);
  else if (!before) right = levelRight(tangent);
  else if (dot(before.tangent, tangent) > TINY - 1) right = carry(before.right, before.tangent, tangent);
  else right = unit(cross(before.up, tangent));
  return { tangent, right, up: cross(tangent, right) };
}

function rotate(vector: Vec3, axis: Vec3, angle: number): Vec3 {
  const turned = along(along(ORIGIN, vector, Math.cos(angle)), cross(axis, vector), Math.sin(angle));
  return along(turned, axis, dot(axis, vector) * (1 - Math.cos(angle)));
}

/** The rings at a point: one that both stretches share, or a fan of them round a sharp turn. */
export function jointAxes(before: Axes, after: Axes): Axes[] {
  const cosine = dot(before.tangent, after.tangent);
  if (cosine >= MITRE_COSINE) {
    const tangent = unit(along(before.tangent, after.tangent, 1));
    return [{ tangent, right: mitred([before, after], "right"), up: mitred([before, after], "up") }];
  }
  const axis = cosine > TINY - 1 ? unit(cross(before.tangent, after.tangent)) : before.up;
  const angle = Math.acos(Math.max(cosine, -1));
  const steps = Math.ceil(angle / ROUNDING_STEP - 1e-9);
  const fan = Array.from({ length: steps }, (_, step) => {
    const turn = (vector: Vec3): Vec3 => rotate(vector, axis, (angle * step) / steps);
    return { tangent: turn(before.tangent), right: turn(before.right), up: turn(before.up) };
  });
  return [...fan, after];
}
