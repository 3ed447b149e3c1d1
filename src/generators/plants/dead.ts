/** A dead tree, from a stochastic L-system: Prusinkiewicz and Lindenmayer, "The Algorithmic Beauty of Plants" (1990). */
import { add, anyDirection, GOLDEN_ANGLE, swing, unit, UP, vector, type Random } from "../vector.js";
import { MeshBuilder, type Recipe } from "./builder.js";
import { REGIONS } from "./regions.js";
import { addWood, type Joint, type Limb } from "./wood.js";

/**
 * `F` grows a segment, `!` thins the limb and `/` rolls about it. Brackets hold a side limb. `A` is a bud that becomes
 * one of these, and `B` one that may have broken off.
 */
const RULES: Record<string, readonly string[]> = {
  A: ["F[FA]/!FA", "F[FB]/F[FA]/!A", "[FA]/!F[B]/FA"],
  B: ["F[FB]/!FB", "FA", "F[B]/!FA", "F"],
};
const AXIOM = "F[FFA]/!F[FFA]/[FB]/!F[FA]/FA";
const GENERATIONS = 4;

function derive(random: Random): string {
  let word = AXIOM;
  for (let generation = 0; generation < GENERATIONS; generation++) {
    word = word.replace(/[AB]/g, (bud) => {
      const choices = RULES[bud];
      return choices[Math.floor(random(0, choices.length))];
    });
  }
  return word;
}

function* interpret(word: string, root: Joint, random: Random): Generator<void, Limb[]> {
  let turtle = { ...root, heading: UP, step: 0.08 * (1 - root.point.y), roll: random(0, 7), limb: [root] };
  const stack: (typeof turtle)[] = [];
  const limbs = [turtle.limb];
  for (const symbol of word) {
    if (symbol === "F") {
      turtle.heading = unit(add(add(turtle.heading, anyDirection(random), 0.36), UP, 0.09));
      turtle.point = add(turtle.point, turtle.heading, turtle.step * random(0.7, 1.3));
      turtle.radius *= 0.93;
      turtle.limb.push({ point: turtle.point, radius: turtle.radius });
    } else if (symbol === "!") {
      turtle.radius *= 0.85;
      turtle.step *= 0.88;
    } else if (symbol === "/") {
      turtle.roll += GOLDEN_ANGLE;
    } else if (symbol === "[") {
      stack.push(turtle);
      const { point, step, roll } = turtle;
      const radius = turtle.radius * random(0.5, 0.7);
      const heading = swing(turtle.heading, random(0.7, 1.2), roll);
      turtle = { point, radius, heading, step: step * 0.8, roll, limb: [{ point, radius }] };
      limbs.push(turtle.limb);
    } else if (symbol === "]") {
      turtle = stack.pop() ?? turtle;
      yield;
    }
  }
  // Each limb ends in a point, which closes its tube.
  return limbs
    .filter((limb) => limb.length > 1)
    .map((limb) => [...limb.slice(0, -1), { point: limb[limb.length - 1].point, radius: root.radius / 100 }]);
}

export const dead: Recipe = function* (specimen) {
  const { random, girth, upright } = specimen;
  const root = { point: vector(0, upright, 0), radius: girth };
  const limbs = yield* interpret(derive(random), root, random);
  const wood = { limbs, bark: REGIONS.furrowedBark, lightAt: () => 1 };
  const [near, middle, far] = [new MeshBuilder(), new MeshBuilder(), new MeshBuilder()];
  yield* addWood(near, specimen, wood, { triangles: 2400, sides: 12, tolerance: 0.003 });
  yield* addWood(middle, specimen, wood, { triangles: 900, sides: 6, tolerance: 0.009 });
  yield* addWood(far, specimen, wood, { triangles: 220, sides: 4, tolerance: 0.028 });
  return [near, middle, far];
};
