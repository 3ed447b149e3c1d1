import { checkOptions, invalidArgument } from "../../base/arguments.js";
import { loadModule } from "../../base/load-module.js";

/** The options of `mapToPng`. */
export interface MapPngOptions {
  /** Puts the map's first row at the bottom, as Babylon's `Texture` expects. glTF needs false. Default true. */
  flipY?: boolean;
}

/** Bytes between pauses, in which the page can draw a frame. */
const BYTES_PER_STEP = 1 << 17;

/** A square RGBA map as the bytes of a PNG file, with no loss. The encoder is downloaded at the first call. */
export async function mapToPng(
  map: Uint8Array,
  options: MapPngOptions = {},
): Promise<Uint8Array<ArrayBuffer>> {
  const { flipY = true } = checkOptions(options, { flipY: true }, "options");
  if (typeof flipY !== "boolean") throw invalidArgument("options.flipY", "true or false", flipY);
  const size = map instanceof Uint8Array ? Math.sqrt(map.length / 4) : 0;
  if (size < 1 || !Number.isInteger(size))
    throw invalidArgument("map", "a Uint8Array of size × size × 4 bytes", map);
  const { PngWriter } = await loadModule("PNG files", () => import("../formats/write-png.js"));
  const png = new PngWriter({ width: size, height: size, pixel: "rgba" });
  const rowsPerStep = Math.ceil(BYTES_PER_STEP / (4 * size));
  for (let line = 0; line < size; line++) {
    const row = flipY ? size - 1 - line : line;
    png.addRow(map.subarray(4 * size * row, 4 * size * (row + 1)));
    if ((line + 1) % rowsPerStep === 0) await new Promise((resume) => setTimeout(resume));
  }
  return png.finish();
}
