/** What is known of the water over the workspace's grid. */
import { MAX_SAMPLES } from "../../kernels/types.js";

/** The `shore` of a place that no water is near. It is finite, so that masks can reckon with it. */
export const FAR_FROM_WATER = 1e6;

/** Metres from a river's edge to where the ground is as it was. */
export const REACH = 12;

export interface WaterPlanes {
  /** Of the water that would cover the sample if its ground were lower, or -Infinity. */
  readonly level: Float32Array;
  /** The ground's height above the water beside it. It is below 0 under water, and grows without bound away from it. */
  readonly shore: Float32Array;
  /** Metres a second. */
  readonly flowX: Float32Array;
  readonly flowZ: Float32Array;
  /** Metres to the middle of the river that is near, or Infinity, and that river's half width. */
  readonly offRiver: Float32Array;
  readonly halfWidth: Float32Array;
}

let shared: WaterPlanes | undefined;

/** All worlds on a thread share them, as they share the workspace. */
export function waterPlanes(): WaterPlanes {
  const plane = (): Float32Array => new Float32Array(MAX_SAMPLES);
  return (shared ??= {
    level: plane(),
    shore: plane(),
    flowX: plane(),
    flowZ: plane(),
    offRiver: plane(),
    halfWidth: plane(),
  });
}

/** For ground that is `above` some water's level. `beyond` runs from 0 on the rim that holds that water to 1 where its sway ends. */
export function shoreOf(above: number, beyond: number): number {
  return beyond <= 0 ? above : Math.abs(above) + (4 * beyond) / (1 - beyond);
}
