import { ESLint } from "eslint";
import typescript from "typescript-eslint";
import { describe, expect, it } from "vitest";

describe("the linter", () => {
  it.each([
    ["src/terrain/fractal.ts", 'export * from "../world/world.js";', "no-restricted-imports"],
    ["src/terrain/noise.ts", 'export * from "../ground/cell.js";', "no-restricted-imports"],
    ["src/world/world.ts", 'export * from "../features/roads/laid.js";', "no-restricted-imports"],
    ["src/terrain/noise.ts", 'export * from "../features/roads/laid.js";', "no-restricted-imports"],
    ["src/streaming/waits.ts", 'export { Scene } from "@babylonjs/core/scene.js";', "no-restricted-imports"],
    ["plugin/sources.ts", 'export * from "../demo/sky.js";', "no-restricted-imports"],
    ["demo/sky.ts", 'export * from "../src/core.js";', "no-restricted-imports"],
    [
      "src/base/errors.ts",
      'import { checkFinite } from "./arguments.js"; export { checkFinite };',
      "import-x/no-cycle",
    ],
    ["src/terrain/fractal.ts", "export const a = Math.sin(1);", "no-restricted-properties"],
    ["src/ground/cell.ts", "export const a = Math.random();", "no-restricted-properties"],
    ["src/ground/cell.ts", "export const a = Date.now();", "no-restricted-globals"],
    ["src/raster/cubic.ts", "export const a = 2 ** 0.5;", "no-restricted-syntax"],
    ["src/kernels/noise.as.ts", "export const a = f32x4.relaxed_madd(1, 2, 3);", "no-restricted-syntax"],
  ])("refuses in %s: %s", async (filePath, code, rule) => {
    // None of these rules reads types. Loading those, and following every import for cycles, would take most of the time.
    const eslint = new ESLint({
      overrideConfig: typescript.configs.disableTypeChecked,
      ruleFilter: ({ ruleId }) => ruleId === rule,
    });
    const [{ messages }] = await eslint.lintText(code, { filePath });
    expect(messages.map(({ ruleId }) => ruleId)).toContain(rule);
  });
});
