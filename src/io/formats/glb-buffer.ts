/** The binary part of a glTF file, and the container around both parts. */
import { joinBytes } from "../../base/bytes.js";

const [MAGIC, JSON_CHUNK, BINARY_CHUNK] = [0x46546c67, 0x4e4f534a, 0x004e4942];
const [UNSIGNED_SHORT, UNSIGNED_INT, FLOAT] = [5123, 5125, 5126];
const [VERTICES, INDICES] = [34962, 34963];

function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

export class GlbBuffer {
  readonly #parts: Uint8Array[] = [];
  readonly #bufferViews: object[] = [];
  readonly #accessors: object[] = [];
  #byteLength = 0;

  /** Returns the number of the buffer view. */
  addView(values: ArrayBufferView, target?: number): number {
    const { byteLength } = values;
    const view = { buffer: 0, byteOffset: this.#byteLength, byteLength, target };
    this.#parts.push(bytesOf(values), new Uint8Array(-byteLength & 3));
    this.#byteLength += byteLength + (-byteLength & 3);
    return this.#bufferViews.push(view) - 1;
  }

  /** Returns the number of the accessor. */
  addAttribute(values: Float32Array | Uint16Array, size: number, bounds?: object): number {
    const kind =
      values instanceof Uint16Array
        ? { componentType: UNSIGNED_SHORT, normalized: true }
        : { componentType: FLOAT };
    const bufferView = this.addView(values, VERTICES);
    const accessor = { bufferView, count: values.length / size, type: `VEC${size}`, ...kind, ...bounds };
    return this.#accessors.push(accessor) - 1;
  }

  /** Returns the number of the accessor. */
  addIndices(indices: Uint32Array): number {
    const bufferView = this.addView(indices, INDICES);
    const accessor = { bufferView, count: indices.length, type: "SCALAR", componentType: UNSIGNED_INT };
    return this.#accessors.push(accessor) - 1;
  }

  /** glTF allows no empty list, so those of `document` are left out. */
  finish(document: object): Uint8Array<ArrayBuffer> {
    const byteLength = this.#byteLength;
    const entries = Object.entries({
      ...document,
      accessors: this.#accessors,
      bufferViews: this.#bufferViews,
      buffers: byteLength > 0 ? [{ byteLength }] : [],
    }).filter(([, value]) => !Array.isArray(value) || value.length > 0);
    const text = new TextEncoder().encode(JSON.stringify(Object.fromEntries(entries)));
    // Chunks end on a multiple of four bytes, and this one is padded with spaces.
    const json = new Uint8Array((text.length + 3) & ~3).fill(0x20);
    json.set(text);
    const binary = byteLength > 0 ? [bytesOf(Uint32Array.of(byteLength, BINARY_CHUNK)), ...this.#parts] : [];
    const total = 20 + json.length + (byteLength && 8 + byteLength);
    return joinBytes([bytesOf(Uint32Array.of(MAGIC, 2, total, json.length, JSON_CHUNK)), json, ...binary]);
  }
}
