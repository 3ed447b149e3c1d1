import { fileURLToPath } from "node:url";

const source = (path) => fileURLToPath(new URL(path, import.meta.url));

export default {
  base: "./",
  server: { host: "127.0.0.1" },
  preview: { host: "127.0.0.1" },
  resolve: {
    alias: {
      "babylon-worldstream/definition.schema.json": source("../definition.schema.json"),
      "babylon-worldstream/generators.schema.json": source("../generators.schema.json"),
      "babylon-worldstream/meshes": source("../src/meshes.ts"),
      "babylon-worldstream/textures": source("../src/textures.ts"),
      "babylon-worldstream/core": source("../src/core.ts"),
      "babylon-worldstream": source("../plugin/index.ts"),
    },
  },
  worker: { format: "es" },
  build: {
    target: "es2022",
    chunkSizeWarningLimit: 4000,
    rolldownOptions: {
      input: ["index.html", "sandbox.html", "lab.html", "workshop.html", "benchmark.html"].map(source),
    },
  },
};
