import { readFileSync } from "node:fs";
import { presets, World } from "babylon-worldstream/core";
import { discardPixels, expect, test } from "./fixtures.js";

test.use({ viewport: { width: 480, height: 360 } });

const PHASES = ["standing", "small brush", "large brush", "orbit"];
const SHORT = {
  landscape: "arctic",
  quality: "low",
  shadows: "off",
  plants: "off",
  size: "32x18",
  viewDistance: 50,
  warmUpSeconds: 0.1,
  phaseSeconds: 0.1,
};

async function save(page, name) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name }).click(),
  ]);
  return readFileSync(await download.path(), "utf8");
}

/** Headless Chromium never hides a tab by itself. */
function setHidden(page, value) {
  return page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, value);
}

test("the benchmark gives up a run in a hidden tab, and reports a whole one by phase", async ({
  page,
  context,
}) => {
  await discardPixels(context);
  await page.goto(`${process.env.DEMO_URL}benchmark.html?${new URLSearchParams(SHORT)}`);
  await page.getByRole("button", { name: "Start" }).click();
  await setHidden(page, true);
  await expect(page.getByRole("alert")).toContainText("this tab was hidden");
  await expect(page.getByText("Save JSON")).toBeHidden();

  await setHidden(page, false);
  await page.getByRole("button", { name: "Start" }).click();
  const { setup, phases, frames } = JSON.parse(await save(page, "Save JSON"));
  await expect(page.getByRole("alert")).toBeHidden();
  expect(setup).toMatchObject({ ...SHORT, api: "webgl", gpu: expect.stringContaining("SwiftShader") });
  const untouched = await World.create(presets.arctic({ seed: setup.seed }));
  expect(setup.checksum).not.toBe(untouched.checksum());
  expect(phases.map(({ name }) => name)).toEqual(PHASES);
  for (const { name, frameMs } of phases) {
    const times = frames[name].map((frame) => frame.frameMs);
    expect(times).toEqual(expect.arrayContaining([frameMs.p50, frameMs.p95, frameMs.p99]));
    await expect(page.getByRole("row", { name })).toContainText(`${name}${times.length}`);
  }

  const rows = (await save(page, "Save CSV")).trim().split("\r\n").slice(1);
  expect(rows.map((row) => row.split(",")).map((row) => [row[0], ...row.slice(4, 7).map(Number)])).toEqual(
    phases.map(({ name, frameMs }) => [name, frameMs.p50, frameMs.p95, frameMs.p99]),
  );
  const plotted = await page.locator("#plot").evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((red, at) => at % 4 === 0 && red > 220 && data[at + 2] < 100).length / canvas.width;
  });
  expect(plotted).toBeGreaterThan(0.5);
});
