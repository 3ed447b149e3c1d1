import { expect } from "vitest";
import { WorldError } from "../../src/core.ts";

/** Expects `action` to throw or reject with a WorldError of this code, whose message contains or matches `message`. */
export async function expectRefusal(action, code, message) {
  const error = await Promise.resolve()
    .then(action)
    .then(
      () => undefined,
      (thrown) => thrown,
    );
  expect(error).toBeInstanceOf(WorldError);
  expect(error.message).toMatch(message);
  expect(error.code).toBe(code);
}
