/** A shaded map as a PNG. */
import { asPart, type Progress } from "../../base/steps.js";
import type { World } from "../../world/world.js";
import { runExport } from "./job.js";
import { planMap, type MapImage, type MapOptions } from "./map.js";

/** The options of `previewMap`. */
export type PreviewOptions = MapOptions;

/** What `previewMap` gives. */
export interface Preview extends Omit<MapImage, "pixels"> {
  /** An RGB PNG. */
  readonly bytes: Uint8Array<ArrayBuffer>;
}

/** The picture of `drawMap`, as a file. */
export async function previewMap(world: World, options: PreviewOptions): Promise<Preview> {
  const drawing = planMap(world, options);
  const { PngWriter } = await import("../formats/write-png.js");

  function* steps(): Progress<Preview> {
    const { pixels, width, height, metresPerPixel } = yield* asPart(drawing, 0, 2);
    const png = new PngWriter({ width, height, pixel: "rgb" });
    const line = new Uint8Array(3 * width);
    for (let row = 0; row < height; row++) {
      for (let at = 0; at < line.length; at++) line[at] = pixels[4 * row * width + at + Math.floor(at / 3)];
      png.addRow(line);
      yield (1 + row / height) / 2;
    }
    return { bytes: png.finish(), width, height, metresPerPixel };
  }
  return runExport(steps(), options);
}
