/** A stochastic L-system, as in Prusinkiewicz and Lindenmayer, "The Algorithmic Beauty of Plants" (1990). */
import { checkCount } from "../trees/limits.js";
import { createRandom } from "../vector.js";
import type { LSystem } from "./presets.js";

const MAX_SYMBOLS = 1_000_000;

export function* derive({ axiom, rules, iterations, seed }: LSystem): Generator<void, string> {
  const random = createRandom(seed, "rules");
  const choices = new Map<string, { total: number; rules: { to: string; bound: number }[] }>();
  for (const { from, to, weight } of rules) {
    const choice = choices.get(from) ?? { total: 0, rules: [] };
    choice.rules.push({ to, bound: (choice.total += weight) });
    choices.set(from, choice);
  }
  let word = axiom;
  for (let iteration = 0; iteration < iterations; iteration++) {
    const parts: string[] = [];
    let length = 0;
    for (let index = 0; index < word.length; index++) {
      const choice = choices.get(word[index]);
      const drawn = choice ? random(0, choice.total) : 0;
      const part = choice?.rules.find(({ bound }) => drawn <= bound)?.to ?? word[index];
      parts.push(part);
      checkCount((length += part.length), MAX_SYMBOLS, "symbols", "iterations, or shorten the rules");
      if (index % 4096 === 0) yield;
    }
    word = parts.join("");
  }
  return word;
}
