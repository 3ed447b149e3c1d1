import * as core from "babylon-worldstream/core";
import { fingerprint } from "../support/fingerprint.js";
import { createOperators, CUSTOM } from "../support/operators.js";
import { CLIFFS, ERODED, HIGHLANDS, RIVERS } from "../support/worlds.js";
import { expect, openTestPage, testInSharedTab as test } from "./fixtures.js";

const EVERY_STYLE = {
  seed: 0.5,
  terrain: ["plain", "ridged", "billow", "cellular"].map((style) => ({
    op: "noise",
    style,
    wavelength: 70,
    amplitude: 9,
  })),
};

/** The policy allows Babylon's own needs, and what is named. */
const policy = ({ wasm, workers }) =>
  `default-src 'self' data: blob:; script-src 'self' ${wasm}; worker-src ${workers}`;

test("Chromium generates the bits that Node does, on any number of workers", async ({ page }) => {
  await openTestPage(page);
  for (const definition of [
    core.presets.temperate({ seed: 7 }),
    core.presets.alpine({ seed: 7 }),
    core.presets.scorchedMoor({ seed: 7 }),
    EVERY_STYLE,
    ERODED,
    HIGHLANDS,
    {
      ...RIVERS,
      terrain: [RIVERS.terrain[0], { ...RIVERS.terrain[2], area: ERODED.terrain[1].area, minFlow: 3000 }],
      water: { seaLevel: -9 },
    },
  ]) {
    const { heights, items, chunks } = await fingerprint(core, definition, { workers: 0 });
    for (const workers of [0, 1, 3]) {
      const result = await page.evaluate(
        ([world, options]) => globalThis.kit.fingerprint(globalThis.kit, world, options),
        [definition, { workers }],
      );
      expect(result).toMatchObject({ heights, items, chunks, simd: true });
      expect(result.workers > 0).toBe(workers > 0);
    }
  }
});

for (const { name, allowed, ownWorker, expected, warning } of [
  {
    name: "blocks workers",
    allowed: { wasm: "'wasm-unsafe-eval'", workers: "'none'" },
    expected: { workers: 0, simd: true },
    warning: "No worker could be started",
  },
  {
    name: "blocks WebAssembly",
    allowed: { wasm: "", workers: "blob:" },
    expected: { workers: 1, simd: false },
    warning: "WebAssembly with SIMD is unavailable",
  },
  {
    name: "allows only the game's own worker file",
    allowed: { wasm: "'wasm-unsafe-eval'", workers: "'self'" },
    ownWorker: true,
    expected: { workers: 1, simd: true },
  },
]) {
  test(`a policy that ${name} gives the same ground and ${warning ? "one warning" : "no warning"}`, async ({
    page,
    log,
  }) => {
    await openTestPage(page, { csp: policy(allowed) });
    const result = await page.evaluate(
      ([world, ownWorker]) => {
        const { kit } = globalThis;
        return kit.fingerprint(kit, world, { workers: 1, createWorker: ownWorker && kit.createOwnWorker });
      },
      [CLIFFS, ownWorker],
    );
    expect(result).toEqual({ ...(await fingerprint(core, CLIFFS, { workers: 0 })), ...expected });
    expect(log.warnings.splice(0)).toEqual(warning ? [expect.stringContaining(warning)] : []);
    // The browser reports each refusal itself.
    if (warning) log.errors = log.errors.filter((error) => !/Content Security Policy/.test(error));
  });
}

test("a game's operators give Node's bits from its own worker, with no warning", async ({ page, log }) => {
  await openTestPage(page);
  const result = await page.evaluate((definition) => {
    const { kit } = globalThis;
    const World = { create: () => kit.World.create(definition, { operators: kit.createOperators(kit) }) };
    return kit.fingerprint({ ...kit, World }, definition, { workers: 1, createWorker: kit.createOwnWorker });
  }, CUSTOM);
  const World = { create: () => core.World.create(CUSTOM, { operators: createOperators(core) }) };
  expect(result).toEqual({ ...(await fingerprint({ ...core, World }, CUSTOM, { workers: 0 })), workers: 1 });
  expect(log.warnings).toEqual([]);
});

test("a worker that is terminated without a word is replaced", async ({ page }) => {
  await openTestPage(page);
  const { started, chunks } = await page.evaluate(async (world) => {
    const { kit } = globalThis;
    let started = 0;
    const createWorker = () => {
      const worker = kit.createOwnWorker();
      if (started++ === 0) worker.addEventListener("message", () => worker.terminate());
      return worker;
    };
    const { chunks } = await kit.fingerprint(kit, world, { workers: 1, createWorker });
    return { started, chunks };
  }, CLIFFS);
  expect([started, chunks]).toEqual([2, (await fingerprint(core, CLIFFS, { workers: 0 })).chunks]);
});

test("Chromium gives every stage of every preset the heights that Node does", async ({ page }) => {
  await openTestPage(page);
  const grid = { x: -3000, z: -2000, columns: 25, rows: 16, spacing: 256 };
  for (const preset of Object.values(core.presets)) {
    for (const stopAfter of [
      "regions",
      "groups",
      "borders",
      "support",
      "forms",
      "residual",
      "stamps",
      "water",
    ]) {
      const definition = { ...preset({ seed: 7 }), stopAfter };
      const heights = await page.evaluate(
        async ([definition, grid]) => [
          ...(await globalThis.kit.World.create(definition)).sampleHeights(grid),
        ],
        [definition, grid],
      );
      expect(heights).toEqual([...(await core.World.create(definition)).sampleHeights(grid)]);
    }
  }
});
