/** The package needs no setting. This only lists the pages, and keeps the servers on loopback. */
import { fileURLToPath } from "node:url";

const PAGES = [
  ".",
  "minimal",
  "own-game",
  "mining",
  "camps",
  "layer",
  "heightmap",
  "operator",
  "shared-digging",
];
const input = PAGES.map((page) => fileURLToPath(new URL(`${page}/index.html`, import.meta.url)));

export default {
  server: { host: "127.0.0.1" },
  preview: { host: "127.0.0.1" },
  build: { chunkSizeWarningLimit: 4000, rolldownOptions: { input } },
};
