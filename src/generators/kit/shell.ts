/** A closed surface as flat faces, before it has normals and texture coordinates. */
import { cross, dot, type Vec3 } from "../../base/geometry.js";
import { add, ORIGIN } from "../vector.js";

/** The faces that share one are a curved surface: they are shaded smoothly, and the texture runs on across them. */
export interface Patch {
  /** Its faces do not lie in upright strips, as those of a helical ramp do not. */
  isTwisted?: boolean;
}

export interface Face {
  /** All in one plane. */
  readonly triangles: readonly (readonly Vec3[])[];
  readonly patch?: Patch;
}

export type Shell = readonly Face[];

export const isSamePoint = (a: Vec3, b: Vec3): boolean => a.x === b.x && a.y === b.y && a.z === b.z;

/** It points to the triangles' front, and is twice their area long. */
export function areaOf(triangles: Face["triangles"]): Vec3 {
  return triangles.reduce((sum, [a, b, c]) => add(sum, cross(add(c, a, -1), add(b, a, -1))), ORIGIN);
}

export function trianglesOfQuad([a, b, c, d]: readonly Vec3[]): Vec3[][] {
  return [
    [a, b, c],
    [a, c, d],
  ];
}

/** Of faces that are all wound alike. It drops the triangles that have shrunk to a line, and turns the rest outward. */
export function closeShell(faces: readonly Face[]): Shell {
  const kept = faces.flatMap((face) => {
    const triangles = face.triangles.filter(
      ([a, b, c]) => !isSamePoint(a, b) && !isSamePoint(b, c) && !isSamePoint(c, a),
    );
    return triangles.length > 0 ? { ...face, triangles } : [];
  });
  const volume = kept.reduce((sum, { triangles }) => sum + dot(triangles[0][0], areaOf(triangles)), 0);
  if (volume > 0) return kept;
  return kept.map((face) => ({ ...face, triangles: face.triangles.map(([a, b, c]) => [a, c, b]) }));
}
