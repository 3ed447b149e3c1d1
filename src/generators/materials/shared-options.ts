/** The keys that every recipe has. */
import * as v from "valibot";
import { finiteNumber, flag, integerIn, numberIn, oneOf } from "../../base/schema.js";
import { advanced } from "../generator.js";

export function sharedKeys(metallic = 0) {
  return {
    /** Another seed gives other boards, stones and stains. */
    seed: v.optional(finiteNumber(), 1),
    /** The side of the maps, in pixels. */
    size: v.optional(integerIn(16, 4096), 1024),
    /** Layers of ever finer noise in stains and mottling. Fewer look smoother. */
    octaves: v.optional(advanced(integerIn(1, 6)), 6),
    /** Above 1, the maps are made of blocks of this many pixels, as in pixel art. */
    pixelSize: v.optional(advanced(integerIn(1, 32)), 1),
    /** False suits a panel that does not repeat: a board or stone that one edge cuts does not go on at the other. */
    seamless: v.optional(advanced(flag()), true),
    /** The recipe's roughness, from 0 to 1, is scaled to start here. */
    minRoughness: v.optional(advanced(numberIn(0, 1)), 0),
    /** The recipe's roughness, from 0 to 1, is scaled to end here. */
    maxRoughness: v.optional(advanced(numberIn(0, 1)), 1),
    /** How metallic it is. Grout, mortar and rust never are. */
    metallic: v.optional(advanced(numberIn(0, 1)), metallic),
    /** Scales the slopes in the normal map. */
    normalStrength: v.optional(advanced(numberIn(0, 4)), 1),
    /** Scales the shade in the occlusion map. */
    occlusionStrength: v.optional(advanced(numberIn(0, 2)), 1),
    /** Scales the height map about its middle grey. */
    heightStrength: v.optional(advanced(numberIn(0, 2)), 1),
  };
}

export type SharedOptions = {
  readonly [Key in keyof ReturnType<typeof sharedKeys>]: Key extends "seamless" ? boolean : number;
};

/** From 0 to 1. */
export function amount(usual: number) {
  return v.optional(numberIn(0, 1), usual);
}

export function keyOf<Table extends object>(table: Table): v.GenericSchema<keyof Table & string> {
  return oneOf(Object.keys(table) as (keyof Table & string)[]);
}
