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

/** Stops the render loop of the demo page that sets this global, before it can draw a frame. */
export function stopLoopOf(page, name) {
  return page.addInitScript((name) => {
    Object.defineProperty(globalThis, name, {
      configurable: true,
      set(value) {
        Object.defineProperty(globalThis, name, { value });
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
