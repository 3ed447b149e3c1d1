import { deflateSync } from "node:zlib";
import { exportHeights, measureTerrain, presets, World, writeArchive } from "babylon-worldstream/core";
import { writePng } from "../support/write-png.js";
import { dropFiles, expect, RELEASED, storeAsReleased, test } from "./fixtures.js";

test.use({ viewport: { width: 960, height: 720 }, permissions: ["clipboard-read", "clipboard-write"] });

/** It rises toward +z alone, out of the sea, so that a mirrored or turned map shows. */
const SHORE = {
  seed: 1,
  terrain: [
    {
      op: "arithmetic",
      operation: "add",
      value: 400,
      where: [{ by: "distance", z: 9000, from: 12_000, to: 4000 }],
    },
  ],
  water: { seaLevel: 50 },
  materials: [
    { name: "sand", color: "#d0b070" },
    { name: "snow", color: "#ffffff", where: [{ by: "height", from: 250, to: 260 }] },
  ],
};
const HILLS = { seed: 3, terrain: [{ op: "noise", wavelength: 900, amplitude: 60 }] };

const hashOf = (json) => `#definition=${deflateSync(json).toString("base64url")}`;
const control = (page, label) => page.getByLabel(label, { exact: true });
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const draftOf = (page) => page.evaluate(() => globalThis.lab.draft.get());
const settled = (page) => expect(page.locator("#map-pane")).toHaveAttribute("aria-busy", "false");
const clipboardOf = (page) => page.evaluate(() => navigator.clipboard.readText());

async function openLab(page, definition, view = "map") {
  await page.goto(`${process.env.DEMO_URL}lab.html?view=${view}${hashOf(JSON.stringify(definition))}`);
  await settled(page);
}

async function type(page, label, text) {
  await control(page, label).fill(text);
  await control(page, label).press("Enter");
}

function figuresOf(page, selector) {
  return page.$$eval(`${selector} dt`, (terms) =>
    Object.fromEntries(terms.map((term) => [term.textContent, term.nextSibling.textContent])),
  );
}

/** Holds the lab's statistics against those of the same ground, measured here. */
async function expectMapsOf(page, definition, size = 8192) {
  const grid = { x: -size / 2, z: -size / 2, columns: 513, rows: 513, spacing: size / 512 };
  const expected = measureTerrain((await World.create(definition)).sampleHeightmap(grid));
  await settled(page);
  expect(await page.evaluate(() => globalThis.lab.atlas.survey.statistics)).toEqual(expected);
  return expected;
}

async function pointAt(page, right, down) {
  const { x, y, width, height } = await page.locator("#map").boundingBox();
  return [x + right * width, y + down * height];
}

test("picks a preset and a seed, steps through the stages, and shows only the last of many changes", async ({
  page,
}) => {
  await openLab(page, HILLS);
  await page.locator("#preset").selectOption("plains");
  await page.locator("#seed").fill("11");
  await page.locator("#seed").press("Enter");
  const plains = presets.plains({ seed: 11 });
  const { walkableShare, heights } = await expectMapsOf(page, plains);
  expect(await figuresOf(page, "#statistics")).toMatchObject({
    "Mean height": `${Math.round(heights.mean)} m`,
    Walkable: `${Math.round(100 * walkableShare)}%`,
  });
  await expect(page.locator("#heights i")).toHaveCount(heights.histogram.length);
  expect(Object.keys(await figuresOf(page, "#timings"))).toEqual(
    expect.arrayContaining(["World.create", "sampleHeights", "findDrainage", "Paint splat"]),
  );

  await page.evaluate(() => {
    globalThis.shownCount = 0;
    new MutationObserver(() => globalThis.shownCount++).observe(document.querySelector("#heights"), {
      childList: true,
    });
    document.querySelector(".stage").click();
    for (let step = 0; step < 3; step++) document.querySelector("[aria-label='Next stage']").click();
  });
  await expectMapsOf(page, { ...plains, stopAfter: "support" });
  expect(await page.evaluate(() => globalThis.shownCount)).toBe(1);
  await expect(page.locator("#preset")).toHaveValue("plains");

  await page.locator(".stage").last().click();
  await page.locator("#extent").selectOption("1024");
  await expectMapsOf(page, plains, 1024);
  expect(await draftOf(page)).toEqual(plains);
});

test("the maps and the read-out show the ground and its water with +z at the top", async ({ page }) => {
  await openLab(page, SHORE);
  const world = await World.create(SHORE);
  for (const down of [0.03, 0.97]) {
    await page.mouse.move(...(await pointAt(page, 0.6, down)));
    const figures = await figuresOf(page, "#read-out");
    const [x, z] = figures["x, z"].split(", ").map(Number);
    expect([x / 8192, z / 8192]).toEqual([expect.closeTo(0.1), expect.closeTo(0.5 - down)]);
    expect(parseFloat(figures.Height)).toBeCloseTo(world.heightAt(x, z), 0);
    expect(figures).toMatchObject({
      Biome: world.biomeAt(x, z),
      Water: z > 0 ? "none" : "50 m deep",
      Splat: z > 0 ? "snow 100%" : "sand 100%",
    });
  }

  const legends = { height: /0 m/, slope: /60°/, biome: /ocean \d+%/, flow: /km²/, splat: /snow \d+%/ };
  const landColors = new Set();
  for (const [name, legend] of Object.entries(legends)) {
    await press(page, name);
    await expect(page.locator("#legend")).toContainText(legend);
    const [land, [red, green, blue]] = await page.$eval("#map", (map) => {
      const copy = new OffscreenCanvas(map.width, map.height).getContext("2d", { willReadFrequently: true });
      copy.drawImage(map, 0, 0);
      return [20, 500].map((row) => [...copy.getImageData(300, row, 1, 1).data]);
    });
    expect(blue, name).toBeGreaterThan(1.3 * Math.max(red, green));
    landColors.add(String(land));
  }
  expect(landColors.size).toBe(5);

  await page.mouse.dblclick(...(await pointAt(page, 0.5, 0.25)));
  await settled(page);
  expect((await page.evaluate(() => globalThis.lab.atlas.survey.extent.z)) / 8192).toBeCloseTo(0.25);
});

test("edits numbers, enums, colours, ranges, lists, keys and variants, and undoes them", async ({ page }) => {
  await openLab(page, HILLS);
  await control(page, "terrain[0]").click();
  await type(page, "terrain[0].wavelength", "700");
  await control(page, "terrain[0].gain slider").fill("0.25");
  await control(page, "terrain[0].style").selectOption("ridged");
  await control(page, "Add to terrain[0]").selectOption("warp");
  await type(page, "terrain[0].warp.amplitude", "90");
  const warp = { wavelength: 1000, amplitude: 90 };
  expect((await draftOf(page)).terrain).toEqual([
    { op: "noise", wavelength: 700, amplitude: 60, gain: 0.25, style: "ridged", warp },
  ]);
  await press(page, "Remove terrain[0].warp");
  await press(page, "Reset terrain[0].gain");
  await press(page, "Duplicate terrain[0]");
  await control(page, "terrain[0] kind").selectOption("gullies");
  await press(page, "Move terrain[0] down");
  await expect(control(page, "terrain[1] kind")).toHaveValue("gullies");

  await control(page, "Add to terrain").selectOption("stamps");
  await control(page, "terrain[2].choices").click();
  await control(page, "terrain[2].choices[0]").click();
  await expect(control(page, "Remove terrain[2].choices[0]")).toBeDisabled();
  await control(page, "terrain[2].choices[0].radius kind").selectOption("range");
  await type(page, "terrain[2].choices[0].radius[1]", "450");
  await control(page, "materials").click();
  await control(page, "materials[0]").click();
  await control(page, "materials[0].color").fill("#123456");
  const edited = {
    seed: 3,
    terrain: [
      { op: "noise", wavelength: 700, amplitude: 60, style: "ridged" },
      { op: "gullies", wavelength: 700, amplitude: 60 },
      { op: "stamps", spacing: 6000, choices: [{ radius: [300, 450], height: 20 }] },
    ],
    materials: [{ name: "soil", color: "#123456" }],
  };
  expect(await draftOf(page)).toEqual(edited);

  await press(page, "Remove terrain[1]");
  expect((await draftOf(page)).terrain.map(({ op }) => op)).toEqual(["noise", "stamps"]);
  await page.keyboard.press("Control+z");
  await expectMapsOf(page, edited);

  // In a field, whether or not its number has been entered.
  const amplitude = control(page, "terrain[1].amplitude");
  for (const keys of [["5", "Enter"], ["5"]]) {
    await amplitude.press("End");
    for (const key of [...keys, "Control+z"]) await page.keyboard.press(key);
    expect(await draftOf(page)).toEqual(edited);
    await expect(amplitude).toHaveValue("60");
  }
  await page.keyboard.press("Control+y");
  expect((await draftOf(page)).terrain[1].amplitude).toBe(605);

  await control(page, "Add to terrain").selectOption("lakes");
  await control(page, "Add to terrain").selectOption("noise");
  expect((await draftOf(page)).terrain.slice(3).map(({ op }) => op)).toEqual(["noise", "lakes"]);
  await expect(control(page, "terrain[3] kind")).toHaveValue("noise");
});

test("a refused definition shows why and where, and loses nothing", async ({ page }) => {
  await openLab(page, HILLS);
  await control(page, "terrain[0]").click();
  await type(page, "terrain[0].amplitude", "80");
  await type(page, "terrain[0].octaves", "40");
  const refusal = page.locator("#refusal");
  await expect(refusal).toContainText("terrain[0].octaves must be a whole number from 1 to 16, got 40.");
  await expect(page.locator("#walk")).not.toHaveAttribute("href");

  await type(page, "terrain[0].octaves", "5");
  await settled(page);
  await type(page, "terrain[0].octaves", "40");

  await page.reload();
  const lastGood = { seed: 3, terrain: [{ ...HILLS.terrain[0], amplitude: 80, octaves: 5 }] };
  await expectMapsOf(page, lastGood);
  await press(page, "Show me");
  await expect(page.locator("div.fault [type=number]")).toHaveValue("40");
  await press(page, "Undo");
  expect(await draftOf(page)).toEqual(lastGood);
  await expect(refusal).toBeHidden();

  await press(page, "Edit JSON…");
  await control(page, "JSON").fill('{ "seed": 2, ');
  await press(page, "Apply");
  await expect(page.locator("#json-remark")).toContainText("line 1, column");
  await page.keyboard.press("Escape");
  await dropFiles(page, { "cut.json": "{ [" });
  await press(page, "Keep my changes");
  await page.reload();
  await press(page, "Edit JSON •");
  await expect(control(page, "JSON")).toHaveValue('{ "seed": 2, ');
  await control(page, "JSON").fill('{ "seed": 2, "terrain": "hills", "tress": [] }');
  await press(page, "Apply");
  await expect(refusal).toContainText('terrain must be a list of 0 to 256 items, got "hills".');
  await type(page, "terrain", "[{");
  await page.reload();
  await expect(control(page, "terrain")).toHaveValue("[{");
  await type(page, "terrain", "[]");
  await expect(refusal).toContainText("tress is not a known key");
  await press(page, "Remove tress");
  await expectMapsOf(page, { seed: 2, terrain: [] });

  await press(page, "Edit JSON…");
  await control(page, "JSON").fill("{}");
  await press(page, "Discard changes");
  expect(JSON.parse(await control(page, "JSON").inputValue())).toEqual({ seed: 2, terrain: [] });
  await page.goto(`${process.env.DEMO_URL}lab.html?view=map`);
  await settled(page);
  expect(await draftOf(page)).toEqual({ seed: 2, terrain: [] });
});

test("each undo step and each link keeps its own heightmap, also one that release 0.1.0 kept", async ({
  page,
}) => {
  // The stored one rises toward the east, and this one falls.
  const falling = writePng({
    width: 5,
    height: 5,
    colorType: 0,
    rows: Array(5).fill([240, 180, 120, 60, 0]),
  });
  const expectRise = (sign) =>
    expect
      .poll(() =>
        page.evaluate(() => {
          const heights = globalThis.lab?.atlas?.survey.heights ?? [];
          const { size } = globalThis.lab?.atlas?.survey.extent ?? {};
          const reach = Math.round((80 * 512) / size);
          return Math.sign(heights[256 * 514 + reach] - heights[256 * 514 - reach]);
        }),
      )
      .toBe(sign);
  const link = `${process.env.DEMO_URL}lab.html?view=map${RELEASED.link}`;
  await storeAsReleased(page);
  await page.goto(link);
  await expectRise(1);
  await dropFiles(page, { "hills.png": falling });
  await expectRise(-1);
  const second = page.url();
  await page.reload();
  await expectRise(-1);
  await press(page, "Undo");
  await expectRise(1);
  await page.goto(second);
  await expectRise(-1);
  await page.goto(link.replace("?", "?other&"));
  await expectRise(1);
});

test("takes a heightmap with its sidecar, a definition with its map, an archive and a save", async ({
  page,
}) => {
  const shore = await World.create(SHORE);
  const area = { minX: -2048, minZ: -2048, maxX: 2048, maxZ: 2048 };
  const { bytes, sidecar } = await exportHeights(shore, { area, size: 65, format: "r16" });
  const files = { "Shore.R16": bytes, "shore.json": JSON.stringify(sidecar) };
  const riseOfMap = () =>
    page.evaluate(() => {
      const { heights, extent } = globalThis.lab.atlas.survey;
      return extent.size === 4096 ? Math.round(heights[256] - heights[512 * 513 + 256]) : 0;
    });
  const rise = Math.round(shore.heightAt(0, 2048) - shore.heightAt(0, -2048));
  await openLab(page, HILLS);
  await dropFiles(page, files);
  await expect.poll(async () => Math.abs((await riseOfMap()) - rise)).toBeLessThan(4);

  const layer = `{ "op": "heightmap", "source": "maps/shore.r16", "area": ${JSON.stringify(area)}, "flipZ": true, }`;
  await dropFiles(page, {
    ...files,
    "world.jsonc": `\ufeff// Mirrored.\r\n{ "seed": 1, "terrain": [${layer}] }`,
  });
  await expect.poll(riseOfMap).toBe(-rise);

  const map = shore.sampleHeightmap({ x: -2048, z: -2048, columns: 65, rows: 65, spacing: 64 });
  const doubled = { seed: 9, terrain: [{ op: "heightmap", source: "map", area, scale: 2 }] };
  await dropFiles(page, {
    "shore.wsa": await writeArchive(await World.create(doubled, { heightmaps: { map } })),
  });
  await expect.poll(async () => Math.abs((await riseOfMap()) - 2 * rise)).toBeLessThan(2);
  await expect.poll(() => page.evaluate(async () => (await indexedDB.databases()).length)).toBe(1);
  await page.reload();
  await settled(page);
  await expect(page.locator("#refusal")).toBeHidden();

  await dropFiles(page, { "cut.wsa": (await writeArchive(shore)).slice(0, 90) });
  await expect(page.locator("#message")).toContainText("The archive is damaged: it has 90 bytes");
  expect((await draftOf(page)).seed).toBe(9);
  await press(page, "Close the message");
  await expect(page.locator("#message")).toBeHidden();
  await dropFiles(page, { "ground.wsv": await shore.save() });
  await expect.poll(() => draftOf(page)).toEqual(shore.definition);
});

test("goes out as JSON and as a link, comes in by paste and from a file, and keeps names as text", async ({
  page,
}) => {
  const name = '<img src="x"> Grünland 草';
  const named = { ...HILLS, materials: [{ name }] };
  await openLab(page, HILLS);
  const chooser = page.waitForEvent("filechooser");
  await press(page, "Open…");
  const buffer = Buffer.from(`\ufeff${JSON.stringify(named)}\r\n`);
  await (await chooser).setFiles({ name: "world.json", mimeType: "application/json", buffer });
  await press(page, "splat");
  await control(page, "materials").click();
  for (const id of ["#legend", "#read-out", "#form"]) await expect(page.locator(id)).toContainText(name);
  await expect(page.locator("img")).toHaveCount(0);

  await press(page, "Copy JSON");
  await expect(page.locator("#notice")).toHaveText("Copied the JSON");
  expect(JSON.parse(await clipboardOf(page))).toEqual(named);
  await press(page, "Shuffle");
  await page.keyboard.press("Control+v");
  expect(await draftOf(page)).toEqual(named);

  await press(page, "Copy link");
  await expect(page.locator("#notice")).toHaveText("Copied the link");
  const link = await clipboardOf(page);
  await page.goto(link.slice(0, -3));
  await expect(page.locator("#message")).toContainText(
    "The definition in this link is cut short or damaged.",
  );
  await page.reload();
  await expect(page.locator("#message")).toContainText("cut short or damaged");
  await expect(page.locator("#preset")).toHaveValue("temperate");
  await page.goto(link);
  await expect.poll(() => draftOf(page)).toEqual(named);
  await expect(page.locator("#message")).toBeHidden();
});

test("leaves a link in the address that is opened while the draft is still being made", async ({ page }) => {
  await openLab(page, HILLS);
  const damaged = hashOf(JSON.stringify(SHORE)).slice(0, -3);
  await page.evaluate((hash) => {
    document.getElementById("shuffle").click();
    location.hash = hash;
  }, damaged);
  await settled(page);
  expect(await page.evaluate(() => location.hash)).toBe(damaged);
});

test("draws the ground in 3D, orbits it, and walks it in the demo with one click", async ({
  page,
  context,
}) => {
  const red = { ...HILLS, materials: [{ name: "clay", color: "#c02010" }] };
  await page.setViewportSize({ width: 400, height: 300 });
  const green = { ...HILLS, materials: [{ name: "clay", color: "#20c010" }] };
  await page.goto(`${process.env.DEMO_URL}lab.html?view=both${hashOf(JSON.stringify(green))}`);
  await page.waitForFunction(() => globalThis.lab?.sceneView);
  // Of all its frames, only the pixel that is read gets shaded.
  await page.evaluate(() => {
    const { scene } = globalThis.lab.sceneView.stage;
    const engine = scene.getEngine();
    scene.onBeforeRenderObservable.add(() => engine.setRasterizerState(globalThis.isRead === true));
    scene.onAfterRenderObservable.add(() => engine.setRasterizerState(true));
    scene.onBeforeDrawPhaseObservable.add(() => engine.enableScissor(engine.getRenderWidth() >> 1, 20, 1, 1));
    scene.onAfterDrawPhaseObservable.add(() => engine.disableScissor());
  });
  await settled(page);
  await expect(page.locator("#scene-pane")).toHaveAttribute("aria-busy", "false");
  // A change of colour keeps the meshes.
  const meshes = await page.evaluateHandle(() => globalThis.lab.sceneView.stream.terrainMeshes);
  await page.evaluate((red) => globalThis.lab.draft.replace(red), red);
  await page.waitForFunction(
    () => globalThis.lab.sceneView.stream.world.definition.materials[0].color === "#c02010",
  );
  await expect(page.locator("#scene-pane")).toHaveAttribute("aria-busy", "false");
  expect(await meshes.evaluate((meshes) => meshes === globalThis.lab.sceneView.stream.terrainMeshes)).toBe(
    true,
  );
  expect(await figuresOf(page, "#stream-timings")).toEqual({
    "Stream ready": expect.stringMatching(/ ms$/),
    "Stream idle": expect.stringMatching(/ ms$/),
  });
  const [redness, greenness] = await page.evaluate(async () => {
    const { scene } = globalThis.lab.sceneView.stage;
    const engine = scene.getEngine();
    await scene.whenReadyAsync();
    // The view's own loop draws the frame, and is then stopped.
    globalThis.isRead = true;
    globalThis.lab.sceneView.follow();
    const pixel = await new Promise((resolve) =>
      scene.onAfterRenderObservable.addOnce(() =>
        resolve(engine.readPixels(engine.getRenderWidth() >> 1, 20, 1, 1)),
      ),
    );
    engine.stopRenderLoop();
    return [...pixel];
  });
  expect(redness).toBeGreaterThan(2 * greenness);

  const eyeOf = () => page.evaluate(() => globalThis.lab.sceneView.stage.camera.position.asArray());
  const before = await eyeOf();
  await page.locator("#scene").dragTo(page.locator("#scene"), { targetPosition: { x: 20, y: 40 } });
  expect(await eyeOf()).not.toEqual(before);
  await page.locator("#map").click({ position: { x: 60, y: 60 } });

  const opened = context.waitForEvent("page");
  await page.locator("#walk").click();
  const demo = await opened;
  await demo.waitForFunction(() => globalThis.sandbox?.stream);
  const walked = await demo.evaluate(() => {
    const { stage, stream, player } = globalThis.sandbox;
    stage.scene.getEngine().stopRenderLoop();
    return { definition: stream.world.definition, place: player.character.getPosition().asArray() };
  });
  expect(walked.definition).toEqual((await World.create({ ...red, collapse: { strength: 100 } })).definition);
  expect(walked.place[0]).toBeLessThan(-1000);
  expect(walked.place[2]).toBeGreaterThan(1000);
  const back = await demo.locator("#to-lab").evaluate(({ href }) => href);
  await demo.close();
  await page.goto(back.replace("#", "?view=map#"));
  await settled(page);
  expect(await draftOf(page)).toEqual(red);
});
