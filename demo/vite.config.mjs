import { fileURLToPath } from "node:url";

const source = (path) => fileURLToPath(new URL(path, import.meta.url));

export default {
  base: "./",
  server: { host: "127.0.0.1" },
  preview: { host: "127.0.0.1" },
  resolve: { alias: { "babylon-worldstream": source("../plugin/index.ts") } },
  build: { target: "es2022", chunkSizeWarningLimit: 4000 },
};
