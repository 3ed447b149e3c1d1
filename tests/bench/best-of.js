/** Runs the actions in turns, and gives the fewest milliseconds of each. */
export async function bestOf(rounds, ...actions) {
  const best = actions.map(() => Infinity);
  for (let round = 0; round < rounds; round++) {
    for (const [index, action] of actions.entries()) {
      const start = performance.now();
      await action();
      best[index] = Math.min(best[index], performance.now() - start);
    }
  }
  return best.map((ms) => +ms.toFixed(2));
}
