import { readFileSync } from "node:fs";
import { test as base, expect } from "@playwright/test";

export { expect };

const isOutside = ({ protocol, hostname }) => /^(http|ws)/.test(protocol) && hostname !== "127.0.0.1";

/** Runs in the page. Each scene asks for gamepads, after which the browser polls for them 250 times a second. */
function ignoreGamepads() {
  const listen = addEventListener.bind(globalThis);
  navigator.getGamepads = () => [];
  globalThis.addEventListener = (type, ...rest) => void (type.startsWith("gamepad") || listen(type, ...rest));
}

/** Every test fails on a console error, an uncaught exception, or a request that leaves the test's own server. */
export const test = base.extend({
  async context({ context }, use) {
    await context.addInitScript(ignoreGamepads);
    await use(context);
  },
  log: [
    async ({ page }, use) => {
      const log = { errors: [], warnings: [], outside: [] };
      const onError = (error) => log.errors.push(String(error));
      const onMessage = (message) => {
        if (message.type() === "error") log.errors.push(message.text());
        // The software driver remarks on every read of the canvas.
        if (message.type() === "warning" && !/GPU stall due to ReadPixels/.test(message.text()))
          log.warnings.push(message.text());
      };
      page.on("pageerror", onError).on("console", onMessage);
      // The browser's flags refuse these. A route would do so too, but it turns off the cache of compiled scripts.
      const onRequest = (request) => isOutside(new URL(request.url())) && log.outside.push(request.url());
      page.context().on("request", onRequest);
      await use(log);
      page.off("pageerror", onError).off("console", onMessage);
      page.context().off("request", onRequest);
      expect(log).toEqual({ errors: [], warnings: [], outside: [] });
    },
    { auto: true },
  ],
  sharedTab: [
    async ({ browser }, use) => {
      const tab = await browser.newPage({ viewport: { width: 320, height: 200 } });
      await tab.addInitScript(ignoreGamepads);
      await use(tab);
      await tab.close();
    },
    { scope: "worker" },
  ],
});

/**
 * For tests of the test page that store nothing and need no context options. Each loads the page afresh, but in a tab that has
 * already compiled Babylon, which takes a fifth of the time.
 */
export const testInSharedTab = test.extend({ page: ({ sharedTab }, use) => use(sharedTab) });

export async function openTestPage(page, query = {}) {
  await page.goto(`${process.env.TEST_PAGE_URL}?${new URLSearchParams(query)}`);
  await page.waitForFunction(() => globalThis.kit);
}

/**
 * Stops the render loop of the demo page that sets this global, before it can draw a frame. With `unstreamed` in its address, the
 * page's loading screen waits for no ground, which takes seconds for each world. `streamIn()` in the page then makes up for that.
 */
export function stopLoopOf(page, name) {
  return page.addInitScript((name) => {
    function skipWaits(owner) {
      const skipping = (stream) => stream && Object.assign(stream, { whenReady() {}, whenIdle() {} });
      let stream = skipping(owner.stream);
      Object.defineProperty(owner, "stream", {
        get: () => stream,
        set(next) {
          stream = skipping(next);
        },
      });
      globalThis.streamIn = async () => {
        if (!Object.hasOwn(stream, "whenIdle")) return;
        delete stream.whenReady;
        delete stream.whenIdle;
        const { frameBudgetMs } = stream;
        stream.frameBudgetMs = 50;
        await stream.whenIdle();
        stream.frameBudgetMs = frameBudgetMs;
      };
    }
    Object.defineProperty(globalThis, name, {
      configurable: true,
      set(value) {
        Object.defineProperty(globalThis, name, { value });
        if (location.search.includes("unstreamed")) skipWaits(value);
        queueMicrotask(() => value.stage.scene.getEngine().stopRenderLoop());
      },
    });
  }, name);
}

/**
 * Every WebGL2 canvas of the context's pages compiles its shaders, and checks and runs its draw calls, but shades no pixel.
 * A shaded frame of the demo takes many seconds in software.
 */
export function discardPixels(context) {
  return context.addInitScript(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (...settings) {
      const gl = getContext.apply(this, settings);
      if (gl instanceof WebGL2RenderingContext) gl.enable(gl.RASTERIZER_DISCARD);
      return gl;
    };
  });
}

/** Drops files on the page, given their contents by name. */
export function dropFiles(page, files) {
  const encoded = Object.entries(files).map(([name, content]) => [
    name,
    Buffer.from(content).toString("base64"),
  ]);
  return page.evaluate((encoded) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of encoded)
      dataTransfer.items.add(
        new File([Uint8Array.from(atob(text), (character) => character.charCodeAt(0))], name),
      );
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  }, encoded);
}

/** What the demo of release 0.1.0 left in Chromium after a dig in the valley, on two dropped maps and in the level. */
export const RELEASED = JSON.parse(readFileSync("tests/fixtures/demo-storage-0.1.0.json", "utf8"));

/** Puts that into the storage of the built demo. With `isCut`, each run of bytes loses its second half. */
export async function storeAsReleased(page, { isCut = false } = {}) {
  const url = process.env.DEMO_URL;
  await page.route(`${url}empty`, (route) =>
    route.fulfill({ contentType: "text/html", body: '<link rel="icon" href="data:,">' }),
  );
  await page.goto(`${url}empty`);
  await page.unroute(`${url}empty`);
  await page.evaluate(
    async (json) => {
      const revive = (_, value) =>
        value?.typedArray
          ? new globalThis[value.typedArray](
              Uint8Array.from(atob(value.base64), (byte) => byte.charCodeAt(0)).buffer,
            )
          : value;
      for (const { name, store, records } of JSON.parse(json, revive)) {
        const request = indexedDB.open(name);
        request.onupgradeneeded = () => {
          const created = request.result.createObjectStore(store);
          for (const [key, value] of Object.entries(records)) created.put(value, key);
        };
        await new Promise((resume) => (request.onsuccess = resume));
        request.result.close();
      }
    },
    JSON.stringify(RELEASED.databases, (key, value) =>
      isCut && key === "base64" ? value.slice(0, 16 * (value.length >> 5)) : value,
    ),
  );
}
