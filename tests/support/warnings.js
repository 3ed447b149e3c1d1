import { onTestFinished, vi } from "vitest";

/** Keeps `console.warn` quiet until the test ends, and returns its spy. */
export function catchWarnings() {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  return warn;
}

/** Options for a streamer that note its warnings and errors. Those notes, and a count of `started` workers, are no options. */
export function withNotes(options = {}) {
  const noting = {
    ...options,
    onWarning: (message) => noting.warnings.push(message),
    onError: (error) => noting.errors.push(error),
  };
  return Object.defineProperties(noting, {
    started: { value: 0, writable: true },
    warnings: { value: [] },
    errors: { value: [] },
  });
}
