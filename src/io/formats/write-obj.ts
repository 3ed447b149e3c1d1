/** Wavefront OBJ, with an sRGB colour after each position, as Blender, MeshLab and the web's engines read it. */
import { joinBytes } from "../../base/bytes.js";
import type { Progress } from "../../base/steps.js";
import type { ColoredMesh } from "./mesh.js";
import { createSrgbEncoder } from "./srgb.js";

/** A large mesh is more text than a string can hold. */
const LINES_PER_STEP = 2048;

function rounded(value: number, steps: number): number {
  return Math.round(value * steps) / steps;
}

/** `remark` is one line. */
export function* writeObj(mesh: ColoredMesh, remark: string): Progress<Uint8Array<ArrayBuffer>> {
  const { positions, normals, colors, indices } = mesh;
  const origin = [mesh.origin.x, mesh.origin.y, mesh.origin.z];
  const [encoder, toSrgb] = [new TextEncoder(), createSrgbEncoder()];
  const triple = (part: (axis: number) => number | string): string => `${part(0)} ${part(1)} ${part(2)}`;
  const vertexLines = (vertex: number): string =>
    `v ${triple((axis) => rounded(origin[axis] + positions[3 * vertex + axis], 1e5))} ` +
    `${triple((channel) => rounded(toSrgb(colors[4 * vertex + channel] / 65535) / 255, 1e3))}\n` +
    `vn ${triple((axis) => rounded(normals[3 * vertex + axis], 1e4))}\n`;
  const faceLine = (face: number): string =>
    `f ${triple((corner) => `${indices[3 * face + corner] + 1}//${indices[3 * face + corner] + 1}`)}\n`;

  const parts = [encoder.encode(`# ${remark}\no ground\n`)];
  const vertices = positions.length / 3;
  const total = vertices + indices.length / 3;
  for (let first = 0; first < total; first += LINES_PER_STEP) {
    let text = "";
    for (let at = first; at < Math.min(first + LINES_PER_STEP, total); at++)
      text += at < vertices ? vertexLines(at) : faceLine(at - vertices);
    parts.push(encoder.encode(text));
    yield first / total;
  }
  return joinBytes(parts);
}
