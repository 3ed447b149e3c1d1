import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { finish } from "../../base/steps.js";
import { GeometryBuilder } from "../geometry-builder.js";
import { lerp, ORIGIN, vector } from "../vector.js";

/** What lies above y = 0 of a mesh without groups. The cut stays open. */
export function cutAtFloor({ positions, normals, uvs, colors, indices }: MeshGeometry): MeshGeometry {
  const mesh = new GeometryBuilder(ORIGIN);
  const blend = (a: number, b: number, share: number): number => {
    const [point, normal, color] = (
      [
        [positions, 3],
        [normals, 3],
        [colors, 4],
      ] as const
    ).map(([list, size]) => {
      const part = (at: number): number => (list ? lerp(list[size * a + at], list[size * b + at], share) : 1);
      return vector(part(0), part(1), part(2));
    });
    const [u, v] = [0, 1].map((at) => lerp(uvs[2 * a + at], uvs[2 * b + at], share));
    return mesh.vertex(a === b ? point : { ...point, y: 0 }, normal, u, v, color);
  };
  const copies = new Int32Array(positions.length / 3).fill(-1);
  const outline: number[] = [];
  for (let at = 0; at < indices.length; at += 3) {
    outline.length = 0;
    for (let corner = 0; corner < 3; corner++) {
      const [a, b] = [indices[at + corner], indices[at + ((corner + 1) % 3)]];
      const [from, to] = [positions[3 * a + 1], positions[3 * b + 1]];
      if (from >= 0) outline.push(copies[a] < 0 ? (copies[a] = blend(a, a, 0)) : copies[a]);
      if (from * to < 0) outline.push(blend(a, b, from / (from - to)));
    }
    for (let corner = 2; corner < outline.length; corner++)
      mesh.triangle(outline[0], outline[corner - 1], outline[corner]);
  }
  return finish(mesh.finish());
}
