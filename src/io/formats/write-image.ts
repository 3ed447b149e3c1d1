import type { Progress } from "../../base/steps.js";
import { writeExr } from "./write-exr.js";
import { writeJpeg } from "./write-jpeg.js";
import { writePng } from "./write-png.js";

/** Collects RGBA values from 0 to 1, as floats for an EXR and else as bytes, and writes them. */
export class ImageFile {
  readonly #format: "png" | "jpeg" | "exr";
  readonly #width: number;
  readonly #height: number;
  readonly #values: Float32Array | Uint8Array;

  constructor(format: "png" | "jpeg" | "exr", width: number, height: number) {
    [this.#format, this.#width, this.#height] = [format, width, height];
    this.#values = new (format === "exr" ? Float32Array : Uint8Array)(4 * width * height);
  }

  set(column: number, row: number, channel: number, value: number): void {
    this.#values[4 * (row * this.#width + column) + channel] =
      this.#format === "exr" ? value : 255 * value + 0.5;
  }

  /** A JPEG never has alpha. */
  write(hasAlpha: boolean): Progress<Uint8Array<ArrayBuffer>> {
    const [width, height, pixels] = [this.#width, this.#height, this.#values];
    if (pixels instanceof Float32Array) {
      const rowAt = (row: number): Float32Array => pixels.subarray(4 * row * width);
      return writeExr({ width, height, channels: hasAlpha ? "RGBA" : "RGB", rowAt, stride: 4 });
    }
    const image = { width, height, pixels };
    return this.#format === "jpeg" ? writeJpeg(image) : writePng(image, hasAlpha ? "rgba" : "rgb");
  }
}
