/** Binary glTF 2.0, with one mesh. */
import { joinBytes } from "../../base/bytes.js";
import type { ColoredMesh } from "./mesh.js";

const [MAGIC, JSON_CHUNK, BINARY_CHUNK] = [0x46546c67, 0x4e4f534a, 0x004e4942];
const [UNSIGNED_SHORT, UNSIGNED_INT, FLOAT] = [5123, 5125, 5126];
const [VERTICES, INDICES] = [34962, 34963];

function boundsOf(positions: Float32Array): { min: number[]; max: number[] } {
  const [min, max] = [[...positions.subarray(0, 3)], [...positions.subarray(0, 3)]];
  for (let at = 0; at < positions.length; at++) {
    min[at % 3] = Math.min(min[at % 3], positions[at]);
    max[at % 3] = Math.max(max[at % 3], positions[at]);
  }
  return { min, max };
}

function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/** `extras` is kept in the file's `asset`. */
export function writeGlb(mesh: ColoredMesh, extras: object): Uint8Array<ArrayBuffer> {
  const { origin, positions, normals, colors, indices } = mesh;
  const arrays = [positions, normals, colors, indices].map(bytesOf);
  let byteLength = 0;
  const bufferViews = arrays.map(({ length }, index) => ({
    buffer: 0,
    byteOffset: (byteLength += length) - length,
    byteLength: length,
    target: index === 3 ? INDICES : VERTICES,
  }));
  const count = positions.length / 3;
  const scene = {
    asset: { version: "2.0", generator: "babylon-worldstream", extras },
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [{ name: "ground", mesh: 0, translation: origin }],
    meshes: [
      {
        name: "ground",
        primitives: [{ attributes: { POSITION: 0, NORMAL: 1, COLOR_0: 2 }, indices: 3, material: 0 }],
      },
    ],
    materials: [{ name: "ground", pbrMetallicRoughness: { metallicFactor: 0, roughnessFactor: 0.95 } }],
    accessors: [
      { bufferView: 0, count, type: "VEC3", componentType: FLOAT, ...boundsOf(positions) },
      { bufferView: 1, count, type: "VEC3", componentType: FLOAT },
      { bufferView: 2, count, type: "VEC4", componentType: UNSIGNED_SHORT, normalized: true },
      { bufferView: 3, count: indices.length, type: "SCALAR", componentType: UNSIGNED_INT },
    ],
    bufferViews,
    buffers: [{ byteLength }],
  };

  const text = new TextEncoder().encode(JSON.stringify(scene));
  // Chunks end on a multiple of four bytes, and this one is padded with spaces.
  const json = new Uint8Array((text.length + 3) & ~3).fill(0x20);
  json.set(text);
  return joinBytes([
    bytesOf(Uint32Array.of(MAGIC, 2, 28 + json.length + byteLength, json.length, JSON_CHUNK)),
    json,
    bytesOf(Uint32Array.of(byteLength, BINARY_CHUNK)),
    ...arrays,
  ]);
}
