/** The packed package in each kind of page that a game may be. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, expectGround, openGame, test } from "./fixtures.js";
import { pinned, REPOSITORY } from "./project.js";

const MINIMAL = "examples/minimal/main.ts";

const pageOf = (scripts) =>
  `<!doctype html><link rel="icon" href="./icon.svg"><canvas width="624" height="340"></canvas>${scripts}`;

function writePage(project, folder, scripts, publicFolder = folder) {
  project.write(`${folder}/index.html`, pageOf(scripts));
  project.write(`${publicFolder}/icon.svg`, '<svg xmlns="http://www.w3.org/2000/svg"/>');
}

/** The code block of the manual that has these words, so that what users copy is what is tested. */
function fromManual(words) {
  const manual = readFileSync(join(REPOSITORY, "docs/installing.md"), "utf8");
  return Array.from(manual.matchAll(/^```\w+\n(.*?)^```/gms), ([, code]) => code).find((code) =>
    code.includes(words),
  );
}

function buildWithVite(project, folder) {
  // Babylon alone is past the size at which Vite speaks up.
  const printed = project.run("npx --no -- vite build --logLevel warn", folder);
  expect(
    printed
      .replace(
        /(\[plugin builtin:vite-reporter\]\s*)?\(!\) Some chunks are larger.*chunkSizeWarningLimit\./s,
        "",
      )
      .trim(),
  ).toBe("");
}

test.describe("Vite, with no configuration", { tag: "@quick" }, () => {
  test.beforeEach(({ project }) => {
    project.install(pinned("vite"));
    project.copy(MINIMAL, "vite/main.ts");
    writePage(project, "vite", '<script type="module" src="./main.ts"></script>', "vite/public");
  });

  test("its dev server", async ({ page, project }) => {
    const { url, printed } = await project.serveWithVite("dev", "vite");
    await openGame(page, url);
    await expectGround(page);
    expect(printed()).not.toMatch(/warn|error|reloading/i);
  });

  test("its build", async ({ page, project, serveFiles }) => {
    buildWithVite(project, "vite");
    await openGame(page, await serveFiles("vite/dist"));
    await expectGround(page);
  });
});

test("webpack 5, with no configuration", async ({ page, project, serveFiles }) => {
  project.install("webpack@5", "webpack-cli@6");
  project.copyWithoutTypes(MINIMAL, "webpack/src/index.js");
  writePage(project, "webpack/dist", '<script src="./main.js"></script>');
  const printed = project.run("npx --no -- webpack --mode production --no-performance", "webpack");
  expect(printed).toMatch(/compiled successfully/);
  await openGame(page, await serveFiles("webpack/dist"));
  await expectGround(page);
});

test("a plain page with an import map", async ({ page, project, serveFiles }) => {
  project.copyWithoutTypes(MINIMAL, "import-map/game.js");
  project.copy("examples/heightmap/hills.png", "import-map/hills.png");
  writePage(project, "import-map", fromManual("importmap"));
  await openGame(page, `${await serveFiles(".")}import-map/`);
  await expectGround(page);
  const readWidth = async () =>
    (await (await import("babylon-worldstream")).loadHeightmap("./hills.png")).width;
  expect(await page.evaluate(readWidth)).toBe(257);
});

test("script tags and the BABYLON global", async ({ page, project, serveFiles }) => {
  // That package is not published for every version of the modules.
  project.install(`babylonjs@<=${pinned("@babylonjs/core").split("@").at(-1)}`);
  project.copy("tests/install/script-tag/game.js", "script-tag/game.js");
  project.copy("examples/heightmap/hills.png", "script-tag/hills.png");
  writePage(project, "script-tag", fromManual("worldstream.js"));
  await openGame(page, `${await serveFiles(".")}script-tag/`);
  await expectGround(page);

  const modules = project.path("node_modules/babylon-worldstream/dist/modules/plugin");
  const script = readdirSync(modules, { recursive: true })
    .filter((name) => name.endsWith(".js"))
    .map((name) => readFileSync(`${modules}/${name}`, "utf8"))
    .join("\n");
  const imported = Array.from(script.matchAll(/^import \{(.*)\} from '@babylonjs/gm), ([, names]) => names)
    .flatMap((names) => names.split(","))
    .map((name) => name.trim().split(" ")[0]);
  expect(imported).toContain("MaterialPluginBase");
  expect(await page.evaluate((names) => names.filter((name) => !globalThis.BABYLON[name]), imported)).toEqual(
    [],
  );
  const readWidth = async () => (await globalThis.WORLDSTREAM.loadHeightmap("./hills.png")).width;
  expect(await page.evaluate(readWidth)).toBe(257);
});

test("a React component that is mounted twice, and then again", async ({ page, project }) => {
  project.install(pinned("vite"), "react@19", "react-dom@19");
  project.copy("tests/install/react", "react");
  project.write("react/terrain.jsx", fromManual("useEffect"));
  await openGame(page, (await project.serveWithVite("dev", "react")).url);
  await expectGround(page, "first");

  const first = await page.evaluateHandle(() => globalThis.stream);
  await page.getByRole("button").click();
  await expect.poll(() => page.workers().length).toBe(0);
  expect(await first.evaluate((stream) => stream.isDisposed)).toBe(true);

  // This one is taken away while its stream is loading.
  await Promise.all([page.waitForEvent("worker"), page.getByRole("button").click()]);
  await page.getByRole("button").click();
  await expect.poll(() => page.workers().length).toBe(0);

  await page.getByRole("button").click();
  await page.waitForFunction((first) => globalThis.stream !== first, first);
  await expectGround(page, "last");
});

test("a strict content-security policy", async ({ page, project, serveFiles }) => {
  project.install(pinned("vite"));
  project.copyWithoutTypes(MINIMAL, "policy/main.js");
  const createWorker =
    '() => new Worker(new URL("./terrain-worker.js", import.meta.url), { type: "module" })';
  const game = readFileSync(project.path("policy/main.js"), "utf8");
  project.write(
    "policy/main.js",
    game.replace("(scene, world)", `(scene, world, { createWorker: ${createWorker} })`),
  );
  project.write("policy/terrain-worker.js", fromManual("serveJobs()"));
  writePage(project, "policy", '<script type="module" src="./main.js"></script>', "policy/public");
  buildWithVite(project, "policy");
  const headers = { "Content-Security-Policy": fromManual("default-src").trim() };
  await openGame(page, await serveFiles("policy/dist", headers));
  await expectGround(page);
  expect(readdirSync(project.path("policy/dist/assets"))).toContainEqual(
    expect.stringMatching(/^terrain-worker/),
  );
});

/** It uses each kind of code that is loaded on demand. */
const WORKSHOP = `
  import { booleanMesh, generateMesh, kitPiece, simplifyMesh } from "babylon-worldstream/meshes";
  import { bakeMaterial } from "babylon-worldstream/textures";
  globalThis.made = (async () => {
    const cube = (side) => kitPiece("cube", { width: side, height: side, depth: side });
    const common = await booleanMesh(cube(2), cube(1), "intersection");
    const tree = await generateMesh("tree");
    const simpler = await simplifyMesh(tree, { ratio: 0.5 });
    const { albedo } = await bakeMaterial({ op: "woodFloor", size: 64 });
    return [Math.max(...common.positions), simpler.indices.length < tree.indices.length, albedo.length];
  })();`;

test("meshes and textures in webpack and in Vite", async ({ page, project, serveFiles }) => {
  project.install("webpack@5", "webpack-cli@6", pinned("vite"));
  project.write("workshop/src/index.js", WORKSHOP);
  writePage(project, "workshop/dist", '<script src="./main.js"></script>');
  const printed = project.run("npx --no -- webpack --mode production --no-performance", "workshop");
  expect(printed).toMatch(/compiled successfully/);
  writePage(project, "workshop", '<script type="module" src="./src/index.js"></script>', "workshop/public");
  for (const url of [
    await serveFiles("workshop/dist"),
    (await project.serveWithVite("dev", "workshop")).url,
  ]) {
    await page.goto(url);
    expect(await page.evaluate(() => globalThis.made)).toEqual([1, true, 4 * 64 * 64]);
  }
});
