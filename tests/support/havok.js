import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import createHavok from "@babylonjs/havok";

let havok;

export function loadHavok() {
  const path = createRequire(import.meta.url).resolve("@babylonjs/havok/lib/esm/HavokPhysics.wasm");
  return (havok ??= createHavok({ wasmBinary: readFileSync(path) }));
}
