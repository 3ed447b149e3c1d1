/** Grass and flowers. Their normals point nearly up, so that they take light as the ground under them does. */
import { add, between, GOLDEN_ANGLE, lerp, ORIGIN, sideOf, swing, UP, vector } from "../vector.js";
import { PlantBuilder, varyColor, type Recipe } from "./builder.js";
import { addCard, type Foliage } from "./cards.js";
import { REGIONS } from "./regions.js";

const level = (turn: number) => swing(UP, Math.PI / 2, turn);

/** In metres, however tall the grass is, so that the same number of tufts closes a meadow. */
const TUFT_WIDTH = 0.9;

/** Cards lie apart and lean each its own way: crossed at the middle, they would look like stars from above. */
export const grass: Recipe = function* ({ shape, random, color, accent }) {
  const radius = TUFT_WIDTH / 2 / shape.height;
  const [near, far] = [new PlantBuilder(), new PlantBuilder()];
  for (let index = 0; index < 6; index++) {
    const turn = index * GOLDEN_ANGLE;
    const lean = level(turn + random(1.6, 2.4));
    const tipColor = between(varyColor(color, random, 0.06), accent, random(0.04, 0.2));
    const foliage: Foliage = {
      region: REGIONS.grass,
      shade: (_, along) => ({
        normal: add(UP, lean, 0.15 * along),
        color: between(color, tipColor, along),
        light: lerp(0.74, 1.4, along),
        leaf: along,
      }),
    };
    const root = add(vector(0, -0.06, 0), level(turn), radius * lerp(0.3, 0.7, index / 5));
    const rise = vector(0, index ? random(0.8, 1.06) : 1.06, 0);
    const tip = add(add(root, rise), lean, Math.min(radius, 1) * random(0.3, 0.7));
    const side = add(ORIGIN, sideOf(lean), 0.62 * radius * (index % 2 ? 1 : -1));
    // The twist fans the blades out.
    const tipSide = add(side, lean, 0.25 * radius * random(-1, 1));
    addCard(near, foliage, root, tip, side, tipSide);
    if (index < 3) addCard(far, foliage, root, tip, add(side, side, 0.35), add(tipSide, side, 0.35));
  }
  yield;
  return [near, far];
};

export const flower: Recipe = function* ({ random, color, accent }) {
  const [near, far] = [new PlantBuilder(), new PlantBuilder()];
  const stalks: Foliage = {
    region: REGIONS.stalks,
    shade: (_, along) => ({ normal: UP, color, light: lerp(0.9, 1.3, along), leaf: along }),
  };
  const blooms: Foliage = {
    region: REGIONS.blooms,
    shade: () => ({ normal: UP, color: accent, light: 0.9, leaf: 1 }),
  };
  for (let index = 0; index < 6; index++) {
    const outward = level(index * GOLDEN_ANGLE + random(-0.3, 0.3));
    const root = add(vector(0, -0.06, 0), outward, index < 2 ? 0.25 : random(0.12, 0.45));
    const head = add(add(root, outward, random(0.1, 0.3)), UP, index ? random(0.62, 0.95) : 0.95);
    const side = sideOf(outward);
    // The blooms face up and outward, so that they show both from above and from the side.
    const slope = add(vector(0, 0.7, 0), outward, -0.7);
    const addSprig = (mesh: PlantBuilder, size: number) => {
      const half = 0.15 * Math.sqrt(size);
      addCard(mesh, stalks, root, head, add(ORIGIN, side, 0.3 * size));
      addCard(mesh, blooms, add(head, slope, -half), add(head, slope, half), add(ORIGIN, side, half));
    };
    addSprig(near, 1);
    if (index < 2) addSprig(far, 3);
  }
  yield;
  return [near, far];
};
