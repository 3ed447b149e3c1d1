/** Serves the test page from `dist/`, and the demo twice: as `npm start` does, and built, from a folder that it knows nothing of. */
import { build, createServer, preview } from "vite";
import { servePage, unpacked } from "../support/serve-page.js";

export default async function startServers() {
  const config = { root: "demo", logLevel: "error", build: { outDir: "../.cache/demo", emptyOutDir: true } };
  const [page] = await Promise.all([servePage(), build(config)]);
  const started = await (await createServer({ ...config, server: { port: 0 } })).listen();
  const built = await preview({
    ...config,
    base: "/games/the%20beacon/",
    preview: { port: 0 },
    plugins: [unpacked],
  });
  process.env.TEST_PAGE_URL = page.url;
  process.env.STARTED_DEMO_URL = started.resolvedUrls.local[0];
  process.env.DEMO_URL = built.resolvedUrls.local[0];
  return () => Promise.all([page.close(), started.close(), built.close()]);
}
