/** Wavefront OBJ, with an sRGB colour after each position, as Blender, MeshLab and the web's engines read it. */
import { joinBytes } from "../../base/bytes.js";
import type { Progress } from "../../base/steps.js";
import { inFileAxes } from "./file-axes.js";
import type { FileMesh } from "./mesh.js";
import { createSrgbEncoder } from "./srgb.js";

/** A large mesh is more text than a string can hold. */
const LINES_PER_STEP = 2048;

export interface ObjOptions {
  /** One line. */
  readonly remark: string;
  readonly rightHanded: boolean;
  /** Two triangles that follow each other and fill a rectangle, as seen from above, become one face. */
  readonly quads: boolean;
}

function rounded(value: number, steps: number): number {
  return Math.round(value * steps) / steps;
}

/** It starts on the edge that its triangles share, so a reader that cuts it from there gets them back. */
function quadAt({ indices, positions }: FileMesh, start: number): number[] | undefined {
  const isSquare = (a: number, b: number, c: number): boolean =>
    (positions[3 * a] === positions[3 * b] && positions[3 * b + 2] === positions[3 * c + 2]) ||
    (positions[3 * a + 2] === positions[3 * b + 2] && positions[3 * b] === positions[3 * c]);
  for (let turn = 0; turn < 9 && start + 6 <= indices.length; turn++) {
    const [first, second] = [turn % 3, Math.floor(turn / 3)];
    const [a, c] = [indices[start + first], indices[start + ((first + 2) % 3)]];
    if (indices[start + 3 + second] !== a || indices[start + 3 + ((second + 1) % 3)] !== c) continue;
    const [b, d] = [indices[start + ((first + 1) % 3)], indices[start + 3 + ((second + 2) % 3)]];
    return isSquare(a, b, c) && isSquare(c, d, a) ? [a, b, c, d] : undefined;
  }
  return undefined;
}

export function* writeObj(
  given: FileMesh,
  { remark, rightHanded, quads }: ObjOptions,
): Progress<Uint8Array<ArrayBuffer>> {
  const mesh = inFileAxes(given, rightHanded);
  const { positions, normals, colors, uvs, indices } = mesh;
  const origin = [mesh.origin.x, mesh.origin.y, mesh.origin.z];
  const [encoder, toSrgb] = [new TextEncoder(), createSrgbEncoder()];
  const white = colors instanceof Uint16Array ? 65535 : 1;
  const triple = (part: (axis: number) => number | string): string => `${part(0)} ${part(1)} ${part(2)}`;
  // An OBJ's v counts from an image's last row.
  const vertexLines = (vertex: number): string =>
    `v ${triple((axis) => rounded(origin[axis] + positions[3 * vertex + axis], 1e5))}` +
    (colors
      ? ` ${triple((channel) => rounded(toSrgb(colors[4 * vertex + channel] / white) / 255, 1e3))}`
      : "") +
    `\nvn ${triple((axis) => rounded(normals[3 * vertex + axis], 1e4))}\n` +
    (uvs ? `vt ${rounded(uvs[2 * vertex], 1e6)} ${rounded(1 - uvs[2 * vertex + 1], 1e6)}\n` : "");
  const cornerOf = (vertex: number): string => `${vertex + 1}/${uvs ? vertex + 1 : ""}/${vertex + 1}`;

  const parts = [encoder.encode(`# ${remark}\no ground\n`)];
  const vertices = positions.length / 3;
  const total = vertices + indices.length / 3;
  for (let at = 0; at < total; yield at / total) {
    let text = "";
    for (const end = Math.min(at + LINES_PER_STEP, total); at < end; at++) {
      const start = 3 * (at - vertices);
      const quad = start >= 0 && quads ? quadAt(mesh, start) : undefined;
      if (start < 0) text += vertexLines(at);
      else
        text += `f ${quad?.map(cornerOf).join(" ") ?? triple((corner) => cornerOf(indices[start + corner]))}\n`;
      if (quad) at++;
    }
    parts.push(encoder.encode(text));
  }
  return joinBytes(parts);
}
