/** Which page of the API reference an export is on, and which guide explains it. Both go by its source file. */
import { readFileSync } from "node:fs";
import ts from "typescript";

const ENTRY_SOURCES = ["src/core.ts", "src/worker.ts", "plugin/index.ts"];

/** In the order of the index. `sources` maps a guide to its files' paths; the longest that fits a file wins. */
export const TOPICS = [
  {
    file: "world.md",
    title: "Worlds",
    sources: {
      definitions: ["math/", "kernels/", "terrain/", "world/", "to-vector3"],
      presets: ["world/presets/"],
      landforms: ["terrain/caves/", "terrain/stages"],
      effects: ["terrain/mask-schema"],
      water: ["terrain/climate", "terrain/water/", "world/surface-maps"],
      roads: ["terrain/roads/", "world/roads", "world/find-route"],
      materials: ["terrain/materials", "recipes/textures/"],
    },
  },
  {
    file: "streaming.md",
    title: "Streaming",
    sources: {
      streaming: [
        "world-stream",
        "stream-options",
        "quality",
        "sources",
        "babylon-sink",
        "streaming/settings",
        "streaming/source",
        "jobs/",
      ],
      physics: ["physics/"],
      materials: ["material/", "shadows"],
    },
  },
  {
    file: "editing.md",
    title: "Editing",
    sources: {
      editing: ["ground/", "world/changes", "world/editor", "world/stroke"],
      sessions: ["sessions/"],
    },
  },
  {
    file: "saves.md",
    title: "Saves and archives",
    sources: { saves: ["world/saves/", "math/plain-json"], archives: ["world/archives/"] },
  },
  {
    file: "heightmaps.md",
    title: "Heightmaps",
    sources: {
      heightmaps: ["formats/", "raster/heightmap", "world/presets/from-heightmap"],
      effects: ["raster/", "terrain/bake/", "world/heightmap-tools"],
    },
  },
  { file: "export.md", title: "Export", sources: { export: ["world/exports/"] } },
  {
    file: "scatter.md",
    title: "Scatter",
    sources: {
      scatter: ["scatter/", "world/point-graph", "world/scatter-queries"],
      plants: ["recipes/plants/"],
    },
  },
  {
    file: "splines.md",
    title: "Splines, structures and placing",
    sources: {
      splines: ["math/splines/", "math/mesh-geometry", "recipes/extrusions/", "to-mesh"],
      structures: ["structures/", "recipes/structures/"],
      placing: ["world/draping/", "anchors/"],
    },
  },
  {
    file: "deforming.md",
    title: "Deforming meshes",
    sources: { deforming: ["recipes/deform/", "sessions/deform-"] },
  },
  {
    file: "operators.md",
    title: "Custom operators",
    sources: { operators: ["terrain/custom/", "jobs/serve"] },
  },
  { file: "sinks.md", title: "Sinks", sources: { architecture: ["streaming/", "meshing/"] } },
];

function placeOf(source) {
  const places = TOPICS.flatMap((topic) =>
    Object.entries(topic.sources).flatMap(([guide, paths]) => paths.map((path) => ({ topic, guide, path }))),
  );
  const [best] = places
    .filter(({ path }) => source.startsWith(path))
    .sort((a, b) => b.path.length - a.path.length);
  if (!best) throw new Error(`No topic of scripts/reference/topics.mjs has the exports of ${source}.`);
  return best;
}

/** The `topic` and the `guide` of each export, by its name. */
export function readPlaces() {
  const statements = ENTRY_SOURCES.flatMap(
    (path) => ts.createSourceFile(path, readFileSync(path, "utf8"), ts.ScriptTarget.Latest).statements,
  );
  return new Map(
    statements.flatMap(({ exportClause, moduleSpecifier }) => {
      const source = moduleSpecifier.text.replace(/^\.\/|^\.\.\/src\//, "");
      return (exportClause?.elements ?? []).map(({ name }) => [name.text, placeOf(source)]);
    }),
  );
}
