/** Draws a `MeshGeometry` in software, for the manual's contact sheets. Back faces are red, so that a wrong winding shows. */
import { groupsOf } from "../../src/base/mesh-geometry.ts";

const SAMPLES = 2;
const SUN = [-0.45, 0.75, -0.48];
const BACKGROUND = [0.74, 0.79, 0.84];
const toLinear = (byte) => (byte / 255) ** 2.2;

/** Screen x, y and depth of each vertex, fitted into the picture. */
function project({ positions }, side, { yaw, pitch }) {
  const points = new Float64Array(positions.length);
  const [low, high] = [
    [Infinity, Infinity],
    [-Infinity, -Infinity],
  ];
  for (let at = 0; at < points.length; at += 3) {
    const [x, y, z] = positions.subarray(at, at + 3);
    const ahead = x * Math.sin(yaw) + z * Math.cos(yaw);
    points[at] = x * Math.cos(yaw) - z * Math.sin(yaw);
    points[at + 1] = -y * Math.cos(pitch) - ahead * Math.sin(pitch);
    points[at + 2] = ahead * Math.cos(pitch) - y * Math.sin(pitch);
    for (const axis of [0, 1]) {
      low[axis] = Math.min(low[axis], points[at + axis]);
      high[axis] = Math.max(high[axis], points[at + axis]);
    }
  }
  const scale = (0.9 * side) / Math.max(high[0] - low[0], high[1] - low[1]);
  return points.map((value, at) =>
    at % 3 === 2 ? value : side / 2 + scale * (value - (low[at % 3] + high[at % 3]) / 2),
  );
}

/** Linear red, green and blue, or nothing in a hole. `mix` blends a vertex list at the pixel. */
function shade(mesh, { size, albedo, color = albedo ? "#ffffff" : "#d0d0d0", isCutOut }, mix) {
  const texelAlong = (axis) => ((Math.floor(mix(mesh.uvs, 2, axis) * size) % size) + size) % size;
  const texel = albedo && 4 * (texelAlong(1) * size + texelAlong(0));
  if (isCutOut && albedo?.[texel + 3] < 128) return undefined;
  const normal = [0, 1, 2].map((axis) => mix(mesh.normals, 3, axis));
  const facing = normal.reduce((sum, part, axis) => sum + part * SUN[axis], 0) / Math.hypot(...normal);
  const light = 0.3 + 0.1 * normal[1] + 0.85 * Math.max(facing, 0);
  return [0, 1, 2].map((part) => {
    const tint = toLinear(parseInt(color.substr(1 + 2 * part, 2), 16));
    return (
      light *
      tint *
      (albedo ? toLinear(albedo[texel + part]) : 1) *
      (mesh.colors ? mix(mesh.colors, 4, part) : 1)
    );
  });
}

/** Gives `{ size, texels }`, as RGBA bytes. */
export function renderMesh(mesh, { size = 256, yaw = 0.6, pitch = 0.4 } = {}) {
  const side = SAMPLES * size;
  const points = project(mesh, side, { yaw, pitch });
  const depths = new Float64Array(side * side).fill(Infinity);
  const light = Float32Array.from({ length: 3 * side * side }, (_, at) => BACKGROUND[at % 3]);
  for (const { name, start, count } of groupsOf(mesh)) {
    const material = mesh.materials?.[name] ?? {};
    for (let at = start; at < start + count; at += 3) {
      const [a, b, c] = mesh.indices.subarray(at, at + 3);
      const [xs, ys] = [0, 1].map((axis) => [a, b, c].map((vertex) => points[3 * vertex + axis]));
      const area = (xs[1] - xs[0]) * (ys[2] - ys[0]) - (xs[2] - xs[0]) * (ys[1] - ys[0]);
      for (let y = Math.ceil(Math.min(...ys)), bottom = Math.max(...ys); y <= bottom; y++) {
        for (let x = Math.ceil(Math.min(...xs)), right = Math.max(...xs); x <= right; x++) {
          const u = ((x - xs[0]) * (ys[2] - ys[0]) - (xs[2] - xs[0]) * (y - ys[0])) / area;
          const v = ((xs[1] - xs[0]) * (y - ys[0]) - (x - xs[0]) * (ys[1] - ys[0])) / area;
          if (!(u >= 0 && v >= 0 && u + v <= 1)) continue;
          const mix = (list, stride, part) =>
            (1 - u - v) * list[stride * a + part] + u * list[stride * b + part] + v * list[stride * c + part];
          const isBack = area > 0 && !material.isTwoSided;
          const depth = mix(points, 3, 2) + (isBack ? 1e-4 : 0);
          const color = depth < depths[y * side + x] && (isBack ? [1, 0, 0] : shade(mesh, material, mix));
          if (!color) continue;
          depths[y * side + x] = depth;
          light.set(color, 3 * (y * side + x));
        }
      }
    }
  }
  const texels = Uint8ClampedArray.from({ length: 4 * size * size }, (_, at) => {
    if (at % 4 === 3) return 255;
    const first = SAMPLES * (Math.floor(at / 4 / size) * side + ((at >> 2) % size));
    const sum = [0, 1, side, side + 1].reduce(
      (total, offset) => total + light[3 * (first + offset) + (at % 4)],
      0,
    );
    return 255 * (sum / 4) ** (1 / 2.2);
  });
  return { size, texels };
}
