import { checkInteger, checkObject, invalidArgument } from "../base/arguments.js";
import { WorldError } from "../base/errors.js";
import { MAX_HEIGHTMAP_SAMPLES, type Heightmap } from "./heightmap.js";

export function checkMap(name: string, map: Heightmap): void {
  const { width, height, data } = checkObject(name, map, "a heightmap, as readHeightmap gives");
  const samples = checkInteger(`${name}.width`, width, 2) * checkInteger(`${name}.height`, height, 2);
  if (samples > MAX_HEIGHTMAP_SAMPLES) {
    throw new WorldError(
      "limit-exceeded",
      `${name} is ${width} × ${height}, more than the limit of 8193 × 8193 samples.`,
    );
  }
  if (!(data instanceof Float32Array)) throw invalidArgument(`${name}.data`, "a Float32Array", data);
  if (data.length !== samples) {
    throw invalidArgument(`${name}.data.length`, `width × height, which is ${samples}`, data.length);
  }
}
