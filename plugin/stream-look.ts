/** The settings of a stream's look: their defaults and their checks. */
import { checkNumber, checkObject } from "../src/base/arguments.js";
import type { Vec2 } from "../src/base/polygon.js";
import type { LookSettings } from "./look.js";

const MAX_WIND = 50;

export function defaultLook(): LookSettings {
  return { wetness: 0, snowCover: 0, detailDistance: 160, wind: Object.freeze({ x: 3, z: 1.5 }) };
}

export function checkWind(velocity: Vec2): Vec2 {
  const { x, z } = checkObject("wind", velocity, "an object with x and z");
  return Object.freeze({
    x: checkNumber("wind.x", x, -MAX_WIND, MAX_WIND),
    z: checkNumber("wind.z", z, -MAX_WIND, MAX_WIND),
  });
}
