/** Palms and ferns: a rosette of arching fronds, with a trunk under it or without. */
import { add, between, lerp, ORIGIN, sideOf, swing, toward, unit, UP, vector } from "../vector.js";
import { MeshBuilder, varyColor, type Recipe } from "./builder.js";
import { addKite, addRibbon, directionAlong, pointAlong, type Foliage } from "./cards.js";
import { REGIONS } from "./regions.js";
import { growChildren, limbOf, type Level } from "./stems.js";
import { addWood } from "./wood.js";

export const palm: Recipe = function* (specimen) {
  const { random, girth, upright } = specimen;
  const lean = swing(UP, Math.PI / 2, random(0, 7));
  const sweep = random(0.06, 0.15);
  const trunk = Array.from({ length: 9 }, (_, index) =>
    add(vector(0, lerp(upright, 0.78, index / 8), 0), lean, sweep * (0.5 - 0.5 * Math.cos(index * 0.32))),
  );
  const heart = pointAlong(trunk, 1);
  const fronds: Level = {
    branches: 24,
    baseSize: 0.95,
    crowding: 1,
    downAngle: (along) => lerp(1.95, 0.15, along),
    downAngleV: 0.12,
    length: (along) => 0.31 + 0.11 * Math.sin(3 * along),
    lengthV: 0.1,
    curveRes: 8,
    curve: 0.75,
    curveBack: 1.5,
    curveV: 0.25,
  };
  const [near, middle, far] = [new MeshBuilder(), new MeshBuilder(), new MeshBuilder()];
  for (const { stem, length, along } of growChildren(trunk, fronds, random)) {
    // The oldest fronds hang lowest, and have withered.
    const color = between(varyColor(specimen.color, random, 0.12), specimen.accent, along < 0.12 ? 0.8 : 0);
    const foliage: Foliage = {
      region: REGIONS.palmFrond,
      shade(point, share) {
        const light = lerp(0.76, 1.3, share) * lerp(0.85, 1.1, along);
        return { normal: add(toward(heart, point), UP, 0.9), color, light, leaf: share };
      },
    };
    const side = unit(add(sideOf(directionAlong(stem, 0.5)), UP, random(-0.35, 0.35)));
    const frond = { spine: stem, side, halfWidth: 0.17 * length, droop: lerp(1, 0.45, along) };
    addRibbon(near, foliage, frond, 8);
    addRibbon(middle, foliage, frond, 4);
    addRibbon(far, foliage, frond, 2);
    yield;
  }
  const wood = { limbs: [limbOf(trunk, girth, 0.3)], bark: REGIONS.ringedBark, lightAt: () => 1 };
  yield* addWood(near, specimen, wood, { triangles: 400, sides: 10, tolerance: 0.001 });
  yield* addWood(middle, specimen, wood, { triangles: 120, sides: 6, tolerance: 0.003 });
  yield* addWood(far, specimen, wood, { triangles: 28, sides: 3, tolerance: 0.012 });
  return [near, middle, far];
};

export const fern: Recipe = function* (specimen) {
  const { random } = specimen;
  const fronds: Level = {
    branches: 15,
    baseSize: 0,
    crowding: 1,
    downAngle: (along) => lerp(1, 0.3, along),
    downAngleV: 0.1,
    length: (along) => lerp(1.15, 1.3, along),
    lengthV: 0.18,
    curveRes: 4,
    curve: 0.75,
    curveBack: 1.3,
    curveV: 0.3,
  };
  const [near, far] = [new MeshBuilder(), new MeshBuilder()];
  for (const { stem, length, along } of growChildren([vector(0, -0.06, 0), ORIGIN], fronds, random)) {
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
    const side = unit(add(sideOf(directionAlong(stem, 0.5)), UP, random(-0.3, 0.3)));
    const frond = { spine: stem, side, halfWidth: 0.2 * length, droop: 0 };
    addRibbon(near, foliage, frond, 4);
    addKite(far, foliage, { ...frond, halfWidth: 1.1 * frond.halfWidth }, 2);
    yield;
  }
  return [near, far];
};
