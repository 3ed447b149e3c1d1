import { readFileSync } from "node:fs";
import { test as base, expect } from "@playwright/test";

export { expect };

/** Every test fails on a console error, an uncaught exception, or a request that leaves the test's own server. */
export const test = base.extend({
  log: [
    async ({ page }, use) => {
      const log = { errors: [], warnings: [], outside: [] };
      page.on("pageerror", (error) => log.errors.push(String(error)));
      page.on("console", (message) => {
        if (message.type() === "error") log.errors.push(message.text());
        // The software driver remarks on every read of the canvas.
        if (message.type() === "warning" && !/GPU stall due to ReadPixels/.test(message.text()))
          log.warnings.push(message.text());
      });
      const isOutside = ({ protocol, hostname }) => /^(http|ws)/.test(protocol) && hostname !== "127.0.0.1";
      await page.context().route(isOutside, (route) => {
        log.outside.push(route.request().url());
        return route.abort();
      });
      await use(log);
      expect(log).toEqual({ errors: [], warnings: [], outside: [] });
    },
    { auto: true },
  ],
});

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
