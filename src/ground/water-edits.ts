/** The edits of water and smoke, and their schemas. The features "water" and "smoke" make them. */
import * as v from "valibot";
import type { Vec3 } from "../base/geometry.js";
import { fields, finiteNumber, numberIn, vector } from "../base/schema.js";

const MAX_VOLUME = 10_000;
export const MAX_SPRING_RATE = 10;

/** An edit of water. It needs the key `water` in the definition, or a lake or a river. */
export type WaterEdit =
  /** Pours cubic metres, or with a negative `volume` scoops them up. Undo leaves it alone. */
  | { op: "water"; center: Vec3; volume: number }
  /** Sets the cubic metres a second that come out of one place. */
  | { op: "spring"; center: Vec3; rate: number };

/** Releases cubic metres of the thickest smoke, or with a negative `volume` clears them. It needs the key `smoke` in the definition. */
export type SmokeEdit = { op: "smoke"; center: Vec3; volume: number };

export const waterEditSchemas = [
  fields({
    /** Pours water, or scoops it up. Undo, `restore()` and `checksum()` leave it out. */
    op: v.literal("water"),
    /** In the air over the floor that gets it, or on that floor. Inside rock, nothing happens. */
    center: vector(finiteNumber()),
    /** Cubic metres. A negative volume takes some away. */
    volume: numberIn(-MAX_VOLUME, MAX_VOLUME),
  }),
  fields({
    /** Places a spring, or changes the one within half a cell of that point. */
    op: v.literal("spring"),
    /** In the air over the floor that gets its water, or on that floor. */
    center: vector(finiteNumber()),
    /** Cubic metres a second. A negative rate makes a drain, and 0 removes it. */
    rate: numberIn(-MAX_SPRING_RATE, MAX_SPRING_RATE),
  }),
  fields({
    /** Releases smoke, or clears it. Undo, `restore()` and `checksum()` leave it out. */
    op: v.literal("smoke"),
    /** In the air, or on the ground. Inside rock, nothing happens. */
    center: vector(finiteNumber()),
    /** Cubic metres of the thickest smoke. A negative volume takes some away. */
    volume: numberIn(-MAX_VOLUME, MAX_VOLUME),
  }),
] as const;
