/** Serves the test page from `dist/`, and the demo as `npm start` serves it. */
import { createServer } from "vite";
import { servePage } from "../support/serve-page.js";

export default async function startServers() {
  const page = await servePage();
  const demo = await (await createServer({ root: "demo", logLevel: "error", server: { port: 0 } })).listen();
  process.env.TEST_PAGE_URL = page.url;
  process.env.DEMO_URL = demo.resolvedUrls.local[0];
  return () => Promise.all([page.close(), demo.close()]);
}
