/** A rosette of arching fronds. */
import { add, between, GOLDEN_ANGLE, lerp, sideOf, swing, unit, UP, vector } from "../vector.js";
import { PlantBuilder, varyColor, type Recipe } from "./builder.js";
import { addKite, addRibbon, directionAlong, type Foliage } from "./cards.js";
import { REGIONS } from "./regions.js";
import { growStem } from "./stems.js";

const FRONDS = 15;
const CURVE = { segments: 4, branchCurve: 0.75, backCurve: 1.3, gnarl: 0.3, tropism: 0, droop: 0 };

export const fern: Recipe = function* (specimen) {
  const { random } = specimen;
  const [near, far] = [new PlantBuilder(), new PlantBuilder()];
  for (let index = 0; index < FRONDS; index++) {
    const along = (index + random()) / FRONDS;
    const heading = swing(
      UP,
      lerp(1, 0.3, along) + random(-0.1, 0.1),
      index * GOLDEN_ANGLE + random(-0.35, 0.35),
    );
    const length = lerp(1.15, 1.3, along) * random(0.82, 1.18);
    const spine = growStem(vector(0, 0.06 * (along - 1), 0), heading, length, CURVE, random);
    const color = between(varyColor(specimen.color, random, 0.14), specimen.accent, (1 - along) ** 3);
    const foliage: Foliage = {
      region: REGIONS.fernFrond,
      shade: (point, share) => ({
        normal: add(UP, point, 0.6),
        color,
        light: lerp(0.65, 1.3, share),
        leaf: share,
      }),
    };
    const side = unit(add(sideOf(directionAlong(spine, 0.5)), UP, random(-0.3, 0.3)));
    const frond = { spine, side, halfWidth: 0.2 * length, droop: 0 };
    addRibbon(near, foliage, frond, 4);
    addKite(far, foliage, { ...frond, halfWidth: 1.1 * frond.halfWidth }, 2);
    yield;
  }
  return [near, far];
};
