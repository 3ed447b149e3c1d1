/** Loads the embedded WebAssembly and turns arrays into the byte offsets that it takes. */
import { HEIGHT_STEPS_PER_METRE, MAX_HEIGHT } from "../base/geometry.js";
import { createMarchKernels } from "./march-simd.js";
import { BLENDS, type Grid, type Kernels } from "./types.js";

type KernelName = Exclude<keyof Kernels, "simd" | "allocate">;
type WasmExports = Record<KernelName, (...values: number[]) => number> & { memory: WebAssembly.Memory };

/** The module's own tables lie in its first page. This instance's memory never grows, so views of it stay valid. */
const FIRST_FREE_BYTE = 65536;

function bytesOf({ stride, rows }: Grid): number {
  return stride * rows * 4;
}

/** Rejects where WebAssembly or its SIMD instructions are missing or forbidden. */
export async function createSimdKernels(binary: Uint8Array<ArrayBuffer>): Promise<Kernels> {
  const module = await WebAssembly.compile(binary);
  const instantiate = async (deriveCase: (solid: number) => void) =>
    (await WebAssembly.instantiate(module, { "march.as": { deriveCase } })).exports;
  const marching = await createMarchKernels(instantiate);
  const wasm = (await instantiate(() => undefined)) as WasmExports;
  let freeByte = FIRST_FREE_BYTE;

  return {
    ...marching,
    simd: true,
    allocate(bytes) {
      const byteOffset = freeByte;
      freeByte += Math.ceil(bytes / 64) * 64;
      return { buffer: wasm.memory.buffer, byteOffset };
    },
    selectSamples({ stride, rows }, selection, { weights, values, low, high }) {
      return wasm.selectSamples(
        selection.byteOffset,
        weights.byteOffset,
        values.byteOffset,
        stride,
        rows,
        low,
        high,
      );
    },
    addOctave(grid, octave, { target, ridgeWeight, warp, selection }) {
      wasm.addOctave(
        target.byteOffset,
        ridgeWeight.byteOffset,
        warp ? warp.x.byteOffset : 0,
        warp ? warp.z.byteOffset : 0,
        selection ? selection.byteOffset : 0,
        grid.xs.byteOffset,
        grid.zs.byteOffset,
        grid.stride,
        grid.rows,
        Number(grid.isScattered),
        octave.style,
        octave.seedX,
        octave.seedZ,
        octave.frequency,
        octave.shiftX,
        octave.shiftZ,
        octave.amplitude,
      );
    },
    addGullies(grid, octave, { target, riseX, riseZ, selection }) {
      wasm.addGullies(
        target.byteOffset,
        riseX.byteOffset,
        riseZ.byteOffset,
        selection ? selection.byteOffset : 0,
        grid.xs.byteOffset,
        grid.zs.byteOffset,
        grid.stride,
        grid.rows,
        Number(grid.isScattered),
        octave.seedX,
        octave.seedZ,
        octave.frequency,
        octave.shiftX,
        octave.shiftZ,
        octave.amplitude,
        octave.stripes,
        octave.softSquare,
        octave.push,
      );
    },
    drawSpline(grid, target, { nodes, across, down }, { width, firstRow, endRow }) {
      wasm.drawSpline(
        target.byteOffset,
        nodes.byteOffset,
        width,
        across.starts.byteOffset,
        across.weights.byteOffset,
        down.starts.byteOffset,
        down.weights.byteOffset,
        grid.stride,
        firstRow,
        endRow,
      );
    },
    blendSites({ xs, zs, sites, means }, { count, channels, width }) {
      wasm.blendSites(
        means.byteOffset,
        channels,
        xs.byteOffset,
        zs.byteOffset,
        sites.byteOffset,
        count,
        width,
      );
    },
    measureDistances({ xs, zs, stride, rows, isScattered }, target, x, z) {
      wasm.measureDistances(
        target.byteOffset,
        xs.byteOffset,
        zs.byteOffset,
        stride,
        rows,
        Number(isScattered),
        x,
        z,
      );
    },
    cutTerraces({ stride, rows }, heights, weights, { step, tread, offset }) {
      wasm.cutTerraces(heights.byteOffset, weights.byteOffset, stride, rows, step, tread, offset, MAX_HEIGHT);
    },
    addWeighted(grid, target, values, weights) {
      wasm.addWeighted(target.byteOffset, values.byteOffset, weights.byteOffset, bytesOf(grid));
    },
    subtractAndScale(grid, target, values, scale) {
      wasm.subtractAndScale(target.byteOffset, values.byteOffset, bytesOf(grid), scale);
    },
    multiplyByRamp(grid, target, values, { from, perUnit }) {
      wasm.multiplyByRamp(target.byteOffset, values.byteOffset, bytesOf(grid), from, perUnit);
    },
    blendWeights(grid, target, weights, blend) {
      wasm.blendWeights(target.byteOffset, weights.byteOffset, bytesOf(grid), BLENDS.indexOf(blend));
    },
    snapHeights(grid, heights) {
      wasm.snapHeights(heights.byteOffset, bytesOf(grid), MAX_HEIGHT, HEIGHT_STEPS_PER_METRE);
    },
    measureSlopes(grid, target, { here, east, north, length }) {
      wasm.measureSlopes(
        target.byteOffset,
        here.byteOffset,
        east.byteOffset,
        north.byteOffset,
        bytesOf(grid),
        length,
      );
    },
    packNormals(grid, target, heights, spacing) {
      wasm.packNormals(target.byteOffset, heights.byteOffset, grid.stride * 4, bytesOf(grid), spacing);
    },
    packWeight(grid, target, channel, { cover, uncovered }) {
      wasm.packWeight(target.byteOffset, cover.byteOffset, uncovered.byteOffset, bytesOf(grid), channel);
    },
  };
}
