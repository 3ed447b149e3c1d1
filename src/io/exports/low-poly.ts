import type { MeshGeometry } from "../../base/mesh-geometry.js";
import type { Progress } from "../../base/steps.js";
import { computeNormals } from "../../generators/meshes/normals.js";
import { createSrgbTable } from "../formats/srgb.js";
import type { BakedGround } from "./baking/ground-baker.js";

/** A face is sampled at the middles of the upright triangles that cutting each side into this many parts makes. */
const PARTS = 4;
const SAMPLES = (PARTS * (PARTS + 1)) / 2;
const FACES_PER_STEP = 1024;

/** Gives each face three vertices of its own, with its normal and the mean of its texture. */
export function* facet({ mesh, material: { size, rows, albedo } }: BakedGround): Progress<MeshGeometry> {
  const { length } = mesh.indices;
  const [positions, uvs, colors] = [3, 2, 4].map((parts) => new Float32Array(parts * length));
  const linear = createSrgbTable();
  for (let start = 0; start < length; start += 3) {
    const [a, b, c] = [2 * mesh.indices[start], 2 * mesh.indices[start + 1], 2 * mesh.indices[start + 2]];
    for (let i = 1 / 3; i < PARTS; i++) {
      for (let j = 1 / 3; i + j < PARTS; j++) {
        const u = (i * mesh.uvs[a] + j * mesh.uvs[b] + (PARTS - i - j) * mesh.uvs[c]) / PARTS;
        const v = (i * mesh.uvs[a + 1] + j * mesh.uvs[b + 1] + (PARTS - i - j) * mesh.uvs[c + 1]) / PARTS;
        const pixel = 4 * (Math.floor(v * rows) * size + Math.floor(u * size));
        for (let part = 0; part < 3; part++)
          colors[4 * start + part] += linear[albedo[pixel + part]] / SAMPLES;
      }
    }
    colors[4 * start + 3] = 1;
    for (let corner = start; corner < start + 3; corner++) {
      colors.copyWithin(4 * corner, 4 * start, 4 * start + 4);
      for (let axis = 0; axis < 3; axis++)
        positions[3 * corner + axis] = mesh.positions[3 * mesh.indices[corner] + axis];
    }
    if (start % (3 * FACES_PER_STEP) === 0) yield start / length;
  }
  const indices = new Uint32Array(length).map((_, at) => at);
  return {
    origin: mesh.origin,
    positions,
    normals: computeNormals(positions, indices),
    uvs,
    colors,
    indices,
  };
}
