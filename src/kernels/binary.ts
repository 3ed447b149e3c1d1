import { WASM_TEXT } from "./wasm.generated.js";

let binary: Uint8Array<ArrayBuffer> | undefined;

/** The kernels' WebAssembly. Its text lists the codes of the bytes 0 to 255, and then those of the binary. */
export function kernelBinary(): Uint8Array<ArrayBuffer> {
  if (binary) return binary;
  const codes = WASM_TEXT.match(/[%@]?./g) as string[];
  const bytes = new Map(codes.splice(0, 256).map((code, byte) => [code, byte]));
  return (binary = new Uint8Array(codes.map((code) => bytes.get(code) as number)));
}
