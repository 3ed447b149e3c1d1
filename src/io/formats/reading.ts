import type { PixelReading } from "./encodings.js";
import type { RawLayout } from "./raw.js";

/** How to read a heightmap, wherever it comes from. */
export interface Reading extends RawLayout, PixelReading {
  /** The JSON that goes with the file: its text, its bytes, or parsed. The other options overrule it. */
  sidecar?: string | Uint8Array | object;
  /** The file to read from a ZIP archive. Default: its only heightmap. */
  entry?: string;
  /**
   * Gives exactly the map that release 0.1 made of the file, for a save or a definition that was made on that map. It is wrong
   * about some units, orientations and gaps.
   */
  readAs?: "0.1";
}
