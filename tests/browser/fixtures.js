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
