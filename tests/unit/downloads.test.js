/** All that a game downloads of the package until its stream is idle, gzipped. */
import { resolveObjectURL } from "node:buffer";
import { gzipSync } from "node:zlib";
import { expect, inject, it, onTestFinished, vi } from "vitest";
import { loadEmbeddedWorker } from "../../dist/modules/src/jobs/embedded-worker.js";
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
  onTestFinished(() => void vi.unstubAllGlobals());
  vi.stubGlobal("Worker", function Worker(url) {
    this.source = resolveObjectURL(url).text();
  });
  const startWorker = await loadEmbeddedWorker(ALL_FEATURES, false);
  expect((await startWorker().source) === WORKER_SOURCE).toBe(true);
});
