/** A spruce: one straight trunk, and boughs that sag under their weight and lift again at the tip. */
import { cross } from "../../base/geometry.js";
import { add, clamp, lerp, ORIGIN, sideOf, unit, UP, vector, type Random } from "../vector.js";
import { MeshBuilder, varyColor, type Recipe } from "./builder.js";
import { addKite, directionAlong, pointAlong, type Foliage, type Frond } from "./cards.js";
import { REGIONS } from "./regions.js";
import { growChildren, growStem, limbOf, type Level } from "./stems.js";
import { addWood } from "./wood.js";

/** The sprays of a bough, which fill the kite that stands for it from afar. */
function addSprays(mesh: MeshBuilder, foliage: Foliage, bough: Frond, length: number, random: Random): void {
  const { spine, side, halfWidth } = bough;
  const count = Math.round(clamp(length * 75, 2, 12));
  for (let index = 0; index < count; index++) {
    const share = lerp(0.08, 0.62, index / count);
    const root = pointAlong(spine, share);
    const ahead = directionAlong(spine, share);
    const reach = halfWidth * lerp(0.95, 0.6, share) * random(0.8, 1.15);
    const outward = add(add(ORIGIN, side, index % 2 ? 1 : -1), UP, -bough.droop * random(0.1, 1.5));
    const heading = unit(add(outward, ahead, 1.1));
    const across = unit(add(cross(UP, heading), UP, random(-0.7, 0.7)));
    const spray = {
      spine: [root, add(root, heading, 1.9 * reach)],
      side: across,
      halfWidth: 0.65 * reach,
      droop: 0.4,
    };
    addKite(mesh, foliage, spray, 2);
  }
  const end = [0.4, 0.7, 1].map((share) => pointAlong(spine, share));
  addKite(mesh, foliage, { ...bough, spine: end, halfWidth: 0.62 * halfWidth }, 4);
}

export const conifer: Recipe = function* (specimen) {
  const { random, girth, upright } = specimen;
  const form = { curveRes: 8, curve: 0, curveBack: 0, curveV: 0.12 };
  const trunk = growStem(vector(0, upright, 0), UP, 0.97 - upright, form, random);
  const longest = random(0.2, 0.24);
  const boughs: Level = {
    branches: 97,
    baseSize: random(0.08, 0.16),
    crowding: 0.85,
    downAngle: (along) => lerp(1.85, 1.05, along * along),
    downAngleV: 0.14,
    length: (along) => 0.022 + longest * (1 - along) ** 0.9 * Math.min(0.7 + 2.5 * along, 1),
    lengthV: 0.27,
    curveRes: 4,
    curve: 0.25,
    curveBack: -0.75,
    curveV: 0.3,
  };

  const lods = [new MeshBuilder(), new MeshBuilder(), new MeshBuilder()] as const;
  const [near, middle, far] = lods;
  const limbs = [limbOf(trunk, girth, 0.95)];
  for (const { stem, length, along } of growChildren(trunk, boughs, random)) {
    const color = varyColor(specimen.color, random, 0.12);
    const root = stem[0];
    const shade: Foliage["shade"] = (point) => {
      const out = vector((point.x - root.x) / length, 0, (point.z - root.z) / length);
      const reach = Math.sqrt(out.x * out.x + out.z * out.z);
      const light = lerp(lerp(0.3, 0.8, along), 1.4, reach);
      return { normal: add(out, UP, 0.5), color, light, leaf: 0.6 };
    };
    const side = unit(add(sideOf(directionAlong(stem, 0.5)), UP, random(-0.25, 0.25)));
    const bough = { spine: stem, side, halfWidth: 0.006 + 0.32 * length, droop: random(0.6, 1) };
    addSprays(near, { region: REGIONS.needleSpray, shade }, bough, length, random);
    const whole = { region: REGIONS.needleBough, shade };
    addKite(middle, whole, { ...bough, halfWidth: 1.3 * bough.halfWidth }, 4);
    addKite(middle, whole, { ...bough, side: UP, halfWidth: 0.65 * bough.halfWidth, droop: 0.3 }, 4);
    addKite(far, whole, { ...bough, halfWidth: 1.5 * bough.halfWidth, droop: 1.1 * bough.droop }, 2);
    limbs.push(limbOf(stem.slice(0, 4), 0.014 * length, 0.8));
    yield;
  }

  const color = specimen.color;
  const leader: Foliage = {
    region: REGIONS.needleSpray,
    shade: () => ({ normal: UP, color, light: 1, leaf: 0.6 }),
  };
  const spine = [pointAlong(trunk, 0.93), add(pointAlong(trunk, 1), UP, 0.045)];
  for (const mesh of lods) {
    for (const side of [vector(1, 0, 0), vector(0, 0, 1)]) {
      addKite(mesh, leader, { spine, side, halfWidth: 0.018, droop: 0 }, 2);
    }
  }
  const wood = { limbs, bark: REGIONS.scalyBark, lightAt: ({ y }: typeof UP) => clamp(1 - 1.6 * y, 0.55) };
  yield* addWood(near, specimen, wood, { triangles: 3500 - near.triangleCount, sides: 10, tolerance: 0.004 });
  yield* addWood(
    middle,
    specimen,
    { ...wood, limbs: limbs.slice(0, 1) },
    { triangles: 120, sides: 6, tolerance: 0.005 },
  );
  yield* addWood(far, specimen, wood, { triangles: 22, sides: 3, tolerance: 0.012 });
  return [...lods];
};
