/** All that a game downloads of the package until its stream is idle, gzipped. */
import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { downloadsOf, GAMES, kilobytesOf } from "../support/downloads.js";

it.each([
  ["a noise world", 145],
  ["temperate", 250],
])("%s takes %i kB at most", async (name, most) => {
  expect(kilobytesOf(await downloadsOf(GAMES[name]), gzipSync)).toBeLessThanOrEqual(most);
});
