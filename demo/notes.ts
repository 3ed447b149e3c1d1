/** Small values that outlast a reload. Each tab has its own, and a new tab can ask for the latest of any tab. */

const PREFIX = "worldstream demo ";

/** Undefined forgets the value. */
export function keepNote(name: string, value: unknown): void {
  try {
    for (const storage of [sessionStorage, localStorage]) {
      if (value === undefined) storage.removeItem(PREFIX + name);
      else storage.setItem(PREFIX + name, JSON.stringify(value));
    }
  } catch {
    // A browser that refuses its storage keeps the value until the page is left.
  }
}

export function keptNote(name: string, of: "this tab" | "any tab"): unknown {
  try {
    const text = (of === "this tab" ? sessionStorage : localStorage).getItem(PREFIX + name);
    return text === null ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}
