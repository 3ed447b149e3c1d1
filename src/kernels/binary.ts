import { WASM_TEXT } from "./wasm.generated.js";

let binary: Uint8Array<ArrayBuffer> | undefined;

export function kernelBinary(): Uint8Array<ArrayBuffer> {
  return (binary ??= decodeBinary(WASM_TEXT));
}

/** The text lists the codes of the bytes 0 to 255, and then those of the binary. */
export function decodeBinary(text: string): Uint8Array<ArrayBuffer> {
  const codes = text.match(/[%@]?./g) as string[];
  const bytes = new Map(codes.splice(0, 256).map((code, byte) => [code, byte]));
  return new Uint8Array(codes.map((code) => bytes.get(code) as number));
}
