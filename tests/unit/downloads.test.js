/** All that a game downloads of the package until its stream is idle, gzipped. */
import { gzipSync } from "node:zlib";
import { expect, inject, it } from "vitest";
import { loadWorkerSource } from "../../dist/modules/src/jobs/embedded-worker.js";
import { ALL_FEATURES } from "../../dist/modules/src/features/features.generated.js";
import { downloadsOf, GAMES, kilobytesOf } from "../support/downloads.js";
import { WORKER_SOURCE } from "../support/worker-source.js";

it.each([
  ["a noise world", 140],
  ["temperate", 240],
])("%s takes %i kB at most", async (name, most) => {
  expect(kilobytesOf(await downloadsOf(GAMES[name], inject("v8Flags")), gzipSync)).toBeLessThanOrEqual(most);
});

it("the built package joins the same worker as the sources do", async () => {
  expect((await loadWorkerSource(ALL_FEATURES, false)) === WORKER_SOURCE).toBe(true);
});
