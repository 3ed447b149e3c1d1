/** Builds the test page against `dist/` and serves it on loopback. */
import { build, preview } from "vite";

/** `?csp=…` becomes the page's content-security policy. `?isolated` gives it precise timers. */
function headersFromQuery(request, response, next) {
  const query = new URL(request.url, "http://127.0.0.1").searchParams;
  if (query.has("csp")) response.setHeader("Content-Security-Policy", query.get("csp"));
  if (query.has("isolated")) {
    response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
    response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
  }
  next();
}

/** A Vite plugin. The preview server would gzip Babylon anew for each request. */
export const unpacked = {
  name: "unpacked",
  configurePreviewServer({ middlewares }) {
    middlewares.use((request, _, next) => {
      delete request.headers["accept-encoding"];
      next();
    });
  },
};

export async function servePage() {
  const config = {
    configFile: false,
    root: "tests/browser/page",
    logLevel: "error",
    build: {
      outDir: "../../../.cache/test-page",
      emptyOutDir: true,
      minify: false,
      // Names stay, for stack traces. Comments and spaces are a third of what each test would load.
      rolldownOptions: { output: { comments: false, minify: { compress: false, mangle: false } } },
    },
    preview: { host: "127.0.0.1", port: 0 },
    plugins: [
      unpacked,
      { name: "headers", configurePreviewServer: (server) => void server.middlewares.use(headersFromQuery) },
    ],
  };
  await build(config);
  const server = await preview(config);
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}
