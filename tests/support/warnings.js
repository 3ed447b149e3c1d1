import { onTestFinished, vi } from "vitest";

/** Keeps `console.warn` quiet until the test ends, and returns its spy. */
export function catchWarnings() {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  return warn;
}
