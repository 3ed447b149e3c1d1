/** The plants that a sink is given, and how far each is meant to be seen. */
import type { Vec3 } from "../../../base/geometry.js";
import type { ScatterAsset } from "../assets.js";

/**
 * Floats per instance: x, y and z of its root from the cell's origin, and its scale; its rotation as x, y, z and w; a linear
 * red, green and blue that multiply its colour; and its model's index plus its rank, which is under 1.
 */
export const INSTANCE_FLOATS = 12;

/** So few that a model's index plus a rank is exact in float32. */
export const RANK_STEPS = 1 << 14;

/** The rank of an item off the height surface is this many steps coarser, and the rest holds its shelter. */
export const SHELTER_STEPS = 32;

/** A rank lies in the middle of its step. That of an item which does not stand on the height surface lies at the start of one. */
export function rankAt(step: number, hasOwnHeight: boolean, shelter = 0): number {
  const own = step - (step % SHELTER_STEPS) + 1 + Math.round(shelter * (SHELTER_STEPS - 2));
  return (hasOwnHeight ? own : step + 0.5) / RANK_STEPS;
}

/** One variant of an asset. A stream's models are those of its drawn assets, in order, each with all its variants. */
export interface FoliageModel {
  /** What it is a variant of. */
  readonly asset: ScatterAsset;
  /** An index into `asset.shapes`; 0 for an asset without any. */
  readonly variant: number;
}

/** A square of plants. A piece with the key of one in the scene is that square after an edit, or with other plants. Roots lie on the exact ground. */
export interface FoliageCell {
  readonly kind: "foliage";
  /** Starts with "foliage ". */
  readonly key: string;
  /**
   * "near": the trees and props that may be drawn as meshes. "far": trees again, for impostors. "cover": grass and the like.
   * Far and cover cells each hold one band of ranks, and those of different bands overlap. Empty cells are sent too.
   */
  readonly tier: "near" | "far" | "cover";
  /** The corner with the least x and z, at a height near its own. */
  readonly origin: Vec3;
  /** Its side in metres. */
  readonly size: number;
  /** The least local y of its roots. */
  readonly minY: number;
  /** The greatest. */
  readonly maxY: number;
  /**
   * Twelve floats for each plant: its root from `origin` and its scale, a quaternion, a linear tint, and an index
   * into `foliageModels` plus its rank. Sorted by model and then by rank, to 1/512; in a far cell, by rank alone.
   * The quaternion's squared length is the plant's width over its height, which is 1 unless a `transform` node has changed it.
   * A rank that is a whole multiple of 2⁻¹⁴ marks an item under or above the surface, which must keep its own height.
   * That multiple, modulo 32, is 1 + 30 × `world.shelterAt` its root.
   */
  readonly instances: Float32Array;
}

/** A plant of rank r is seen up to `full / √r`, and none beyond `last`. Distances are horizontal. */
export interface Thinning {
  /** All plants are seen up to here. */
  readonly full: number;
  /** None is seen beyond here. */
  readonly last: number;
}

/** How far each tier of plants is meant to be seen. */
export interface FoliageRanges {
  /** Trees are meshes up to here, and no prop is seen further. Near cells reach a margin beyond it. */
  readonly near: number;
  /** Of trees as impostors. */
  readonly far: Thinning;
  /** Of grass and the like. */
  readonly cover: Thinning;
}

export const NEAR_CELL_SIZE = 64;
export const NEAR_MARGIN = 24;

/** `scale` is the stream's `foliageDistanceScale`. A lower density draws what would be seen from further away. */
export function foliageRanges(scale: number, viewDistance: number, density = 1): FoliageRanges {
  const within = (distance: number): number => Math.min(distance * scale, viewDistance);
  return {
    near: within(110),
    far: { full: within(900) * Math.sqrt(density), last: within(6000) },
    cover: { full: within(24) * Math.sqrt(density), last: within(110) },
  };
}
