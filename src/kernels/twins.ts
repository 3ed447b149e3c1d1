import { cutTerraces, measureDistances } from "./doubles.js";
import { addGullies } from "./gullies.js";
import * as marching from "./march.js";
import { addOctave } from "./noise.js";
import { selectSamples } from "./selection.js";
import { blendSites } from "./sites.js";
import { drawSpline } from "./spline.js";
import * as surface from "./surface.js";
import type { Kernels } from "./types.js";

/** The kernels in plain TypeScript: the tests' oracle, and the fallback where WebAssembly is unavailable. */
export function createTwinKernels(): Kernels {
  return {
    simd: false,
    allocate: (bytes) => ({ buffer: new ArrayBuffer(bytes), byteOffset: 0 }),
    selectSamples,
    addOctave,
    addGullies,
    drawSpline,
    blendSites,
    measureDistances,
    cutTerraces,
    ...surface,
    ...marching,
  };
}
