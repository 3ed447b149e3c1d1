import { asPart, type Progress } from "../base/steps.js";
import { blur } from "./blur.js";
import { interpolateCubic } from "./cubic.js";
import { eachLine, type Raster } from "./raster.js";

export interface RasterSize {
  readonly width: number;
  readonly height: number;
}

/** The fewest samples that cover a rectangle from corner to corner, at most `spacing` apart. */
export function sizeFor(extentX: number, extentZ: number, spacing: number): RasterSize {
  // A side that is a whole number of samples but for rounding gets no more.
  const count = (extent: number): number => Math.max(Math.ceil(extent / spacing - 1e-6), 1) + 1;
  return { width: count(extentX), height: count(extentZ) };
}

/** The value `place` samples along a line that starts at `first`. */
function readLine(data: Float32Array, first: number, stride: number, length: number, place: number): number {
  const left = Math.min(Math.floor(place), length - 2);
  const at = first + left * stride;
  const before = left > 0 ? data[at - stride] : NaN;
  const after = left < length - 2 ? data[at + 2 * stride] : NaN;
  return interpolateCubic(before, data[at], data[at + stride], after, place - left);
}

/** The same rectangle in another number of samples. Detail that they cannot hold is first blurred away, in the source itself. */
export function* resample(source: Raster, { width, height }: RasterSize): Progress<Raster> {
  const [stepX, stepZ] = [(source.width - 1) / (width - 1), (source.height - 1) / (height - 1)];
  const spacing = { x: source.spacing.x * stepX, z: source.spacing.z * stepZ };
  if (Math.min(stepX, stepZ) > 1) yield* asPart(blur(source, 0.4 * Math.min(spacing.x, spacing.z)), 0, 3);

  const across = new Float32Array(width * source.height);
  const stretchRow = (row: number): void => {
    for (let column = 0; column < width; column++)
      across[row * width + column] = readLine(
        source.data,
        row * source.width,
        1,
        source.width,
        column * stepX,
      );
  };
  yield* asPart(eachLine(source.height, width, stretchRow), 1, 3);
  const data = new Float32Array(width * height);
  const fillRow = (row: number): void => {
    for (let column = 0; column < width; column++)
      data[row * width + column] = readLine(across, column, width, source.height, row * stepZ);
  };
  yield* asPart(eachLine(height, width, fillRow), 2, 3);
  return { width, height, data, spacing };
}
