import { readFileSync } from "node:fs";
import { generateMesh } from "babylon-worldstream/meshes";
import { bakeMaterial } from "babylon-worldstream/textures";
import { validateBytes } from "gltf-validator";
import { PNG } from "pngjs";
import { discardPixels, expect, test } from "./fixtures.js";

test.use({ viewport: { width: 960, height: 540 } });

const { definitions } = JSON.parse(readFileSync("generators.schema.json", "utf8"));
const settled = (page) => expect(page.locator("#result")).toHaveAttribute("aria-busy", "false");

async function type(page, label, text) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.getByLabel(label, { exact: true }).press("Enter");
  await settled(page);
}

async function download(page, name) {
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name }).click(),
  ]);
  return readFileSync(await file.path());
}

test("the workshop lists every generator, and gives what its line of code gives", async ({
  page,
  context,
}) => {
  await discardPixels(context);
  await page.goto(`${process.env.DEMO_URL}workshop.html#generator=tree`);
  await settled(page);
  const titles = Object.entries(definitions).flatMap(
    ([name, { oneOf }]) =>
      oneOf?.map(({ properties }) => `${name} ${properties.op.const}`.replace("material ", "")) ?? name,
  );
  expect((await page.locator("#generator option").allTextContents()).sort()).toEqual(titles.sort());
  expect(new Set(titles).size).toBe(titles.length);

  await type(page, "seed", "5");
  await expect(page.locator("#code")).toContainText('generateMesh("tree", { seed: 5 })');
  const tree = await generateMesh("tree", { seed: 5 });
  const { issues, info } = await validateBytes(await download(page, "Save as glTF"));
  expect([issues.numErrors, info.totalTriangleCount]).toEqual([0, tree.indices.length / 3]);

  await page.goto(`${process.env.DEMO_URL}workshop.html#generator=tiles&options={"size":64}`);
  await expect(page.locator("#figures")).toContainText("64 × 64");
  await type(page, "size", "1000000");
  await expect(page.getByRole("alert").first()).toContainText("size must be");
  await type(page, "size", "128");
  await page.reload();
  await settled(page);
  const { albedo } = await bakeMaterial({ op: "tiles", size: 128 });
  const { data } = PNG.sync.read(await download(page, "albedo.png"));
  expect([...data.subarray(-4 * 128)]).toEqual([...albedo.subarray(0, 4 * 128)]);
});
