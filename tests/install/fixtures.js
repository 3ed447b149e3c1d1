import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { expect, test as base } from "../browser/fixtures.js";
import { Project } from "./project.js";

export { expect };

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
};

export const test = base.extend({
  installed: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const project = new Project();
      try {
        project.installPackage();
        await use(project);
      } finally {
        project.dispose();
      }
    },
    { scope: "worker", timeout: 600_000 },
  ],

  project: async ({ installed }, use) => {
    await use(installed);
    installed.stopPrograms();
  },

  /** Serves one of the project's folders as plain files, and returns its address. */
  serveFiles: async ({ project }, use) => {
    const servers = [];
    await use(async (folder, headers = {}) => {
      const server = createServer(async (request, response) => {
        const name = new URL(request.url, "http://127.0.0.1").pathname.replace(/\/$/, "/index.html");
        const bytes = await readFile(join(project.path(folder), name)).catch(() => undefined);
        const type = TYPES[extname(name)] ?? "application/octet-stream";
        response.writeHead(bytes ? 200 : 404, { "Content-Type": type, ...headers }).end(bytes);
      });
      servers.push(server);
      await once(server.listen(0, "127.0.0.1"), "listening");
      return `http://127.0.0.1:${server.address().port}/`;
    });
    for (const server of servers) server.close().closeAllConnections();
  },
});

/** Waits until a page has set `globalThis.stream`, which it does once it is ready. Its render loop is then stopped. */
export async function openGame(page, url) {
  await page.addInitScript(() => {
    let stream;
    Object.defineProperty(globalThis, "stream", {
      get: () => stream,
      set(value) {
        stream = value;
        stream.scene.getEngine().stopRenderLoop();
      },
    });
  });
  const failure = new Promise((_, reject) => page.once("pageerror", reject));
  failure.catch(() => {});
  await page.goto(url, { waitUntil: "commit" });
  await Promise.race([failure, page.waitForFunction(() => globalThis.stream, null, { polling: 200 })]);
}

/** Draws a frame, leaves a picture of it, and checks that it shows ground from the page's own Babylon. */
export async function expectGround(page, name = "ground") {
  const { picture, ...seen } = await page.evaluate(async () => {
    const { stream } = globalThis;
    const { scene } = stream;
    const canvas = scene.getEngine().getRenderingCanvas();
    stream.frameBudgetMs = 50;
    await stream.whenIdle();
    scene.render();
    await scene.whenReadyAsync(true);
    scene.clearColor.set(1, 0, 1, 1);
    scene.render();
    const [width, height] = [canvas.width, canvas.height >> 2];
    const foot = new OffscreenCanvas(width, height).getContext("2d");
    foot.drawImage(canvas, 0, height - canvas.height);
    const pixels = new Uint32Array(foot.getImageData(0, 0, width, height).data.buffer);
    const baseClassOf = (type) =>
      Object.getPrototypeOf(type).name ? baseClassOf(Object.getPrototypeOf(type)) : type;
    return {
      picture: canvas.toDataURL(),
      holes: pixels.filter((pixel) => pixel === 0xffff00ff).length,
      isTextured: new Set(pixels).size > 100,
      hasWorkers: stream.stats.workers > 0,
      simd: stream.stats.simd,
      // The page made the camera, and the package the mesh.
      isOneBabylon: stream.terrainMeshes[0] instanceof baseClassOf(scene.activeCamera.constructor),
    };
  });
  await writeFile(test.info().outputPath(`${name}.png`), Buffer.from(picture.split(",")[1], "base64"));
  expect(seen).toEqual({ holes: 0, isTextured: true, hasWorkers: true, simd: true, isOneBabylon: true });
}
