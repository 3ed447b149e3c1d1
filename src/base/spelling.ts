/** The one wording for a name that nothing has, with a guess at the one that was meant. */

/** Letters to add, drop, change or swap with a neighbour: the optimal string alignment distance. */
function slipsBetween(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, column) => column)];
  for (let i = 1; i <= a.length; i++) {
    const row = (rows[i] = [i]);
    for (let j = 1; j <= b.length; j++) {
      const changed = rows[i - 1][j - 1] + Number(a[i - 1] !== b[j - 1]);
      const isSwap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      row[j] = Math.min(
        changed,
        rows[i - 1][j] + 1,
        row[j - 1] + 1,
        isSwap ? rows[i - 2][j - 2] + 1 : changed,
      );
    }
  }
  return rows[a.length][b.length];
}

/** The name that a text is most likely a misspelling of, if any is near. */
export function nearestName(given: unknown, names: readonly string[]): string | undefined {
  if (typeof given !== "string") return undefined;
  let [nearest, fewest]: [string | undefined, number] = [undefined, Infinity];
  for (const name of names) {
    const allowed = Math.floor(Math.max(name.length, given.length) / 3);
    if (Math.abs(name.length - given.length) > Math.min(allowed, name.length)) continue;
    const slips = slipsBetween(given.toLowerCase(), name.toLowerCase());
    if (slips <= allowed && slips < fewest) [nearest, fewest] = [name, slips];
  }
  return nearest;
}

/** A sentence to end a message about a wrong name with, or nothing. */
export function guessAt(given: unknown, names: readonly string[]): string {
  const nearest = nearestName(given, names);
  return nearest === undefined ? "" : ` Did you mean ${JSON.stringify(nearest)}?`;
}

export function quoted(names: readonly string[]): string {
  return names.map((name) => JSON.stringify(name)).join(", ");
}

/** Finishes the sentence "<path of the key> …". */
export function unknownKey(key: unknown, known: readonly string[]): string {
  return `is not a known key. Known keys: ${quoted(known)}.${guessAt(key, known)}`;
}

/** Such as `terrain[1].params.size`. */
export function pathOf(prefix: string, keys: readonly unknown[]): string {
  const steps = keys.map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`));
  return [prefix, ...steps].join("").replace(/^\./, "");
}
