/** Which page of the API reference an export is on, and which guide explains it. Both go by its source file. */
import { readFileSync } from "node:fs";
import ts from "typescript";

const ENTRY_SOURCES = ["src/core.ts", "src/meshes.ts", "src/textures.ts", "src/worker.ts", "plugin/index.ts"];

/** In the order of the index. `sources` maps a guide to its files' paths; the longest that fits a file wins. */
export const TOPICS = [
  {
    file: "world.md",
    title: "Worlds",
    sources: {
      definitions: [
        "base/",
        "kernels/",
        "terrain/",
        "world/",
        "features/caves/",
        "features/underground/",
        "io/parse-definition",
        "to-vector3",
      ],
      picking: ["world/pick"],
      presets: ["world/presets/"],
      landforms: ["features/caves/layout", "terrain/stages"],
      effects: ["terrain/mask-schema"],
      water: ["terrain/climate", "terrain/water/", "features/biomes/", "world/surface-maps"],
      smoke: ["features/smoke/"],
      roads: ["features/roads/"],
      places: ["features/places/"],
      materials: ["terrain/materials", "generators/textures/"],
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
      layers: ["streaming/stream-layer", "streaming/square-tiles"],
      physics: ["colliders/"],
      materials: ["surface/", "shadows"],
    },
  },
  {
    file: "editing.md",
    title: "Editing",
    sources: {
      editing: ["ground/", "world/changes", "world/editor", "world/stroke"],
      sessions: ["sessions/"],
      collapse: ["features/collapse/"],
    },
  },
  {
    file: "saves.md",
    title: "Saves and archives",
    sources: { saves: ["world/saves/", "io/save-info", "base/plain-json"], archives: ["io/archives/"] },
  },
  {
    file: "heightmaps.md",
    title: "Heightmaps",
    sources: {
      heightmaps: ["io/formats/", "raster/heightmap", "world/presets/from-heightmap"],
      effects: ["raster/", "features/bakes/"],
    },
  },
  { file: "export.md", title: "Export", sources: { export: ["io/exports/", "meshes/load-tiles"] } },
  {
    file: "scatter.md",
    title: "Scatter",
    sources: {
      scatter: ["features/scatter/", "features/clusters/"],
      "scatter-3d": ["features/placement/", "scatter/triangles-of"],
      foliage: ["scatter/grass-model"],
      items: ["ground/scatter-edits"],
      plants: ["generators/plants/"],
      trees: ["generators/trees/", "generators/l-systems/"],
    },
  },
  {
    file: "splines.md",
    title: "Splines, structures and placing",
    sources: {
      splines: ["base/splines/", "generators/extrusions/"],
      structures: ["structures/", "generators/structures/", "features/structures/"],
      placing: ["world/draping/", "anchors/"],
    },
  },
  {
    file: "meshes.md",
    title: "Meshes from code",
    sources: {
      meshes: ["base/mesh-geometry", "generators/meshes/", "jobs/generators/", "meshes/"],
      blockout: ["generators/kit/"],
      "levels-of-detail": [
        "generators/merging/",
        "generators/simplifying/",
        "jobs/generators/create-lod-chain",
        "meshes/contact-blend",
        "meshes/install-lod-chain",
      ],
      "baking-materials": ["generators/materials/", "jobs/generators/bake-material", "io/exports/map-png"],
      modifiers: ["generators/modifiers/", "generators/booleans/"],
    },
  },
  {
    file: "deforming.md",
    title: "Deforming meshes",
    sources: {
      deforming: ["generators/deform/", "sessions/deform-"],
      sculpting: ["generators/sculpt/", "generators/paint/", "generators/strokes/", "sculpting/"],
    },
  },
  {
    file: "operators.md",
    title: "Custom operators",
    sources: { operators: ["terrain/custom/", "features/operators/", "jobs/serve"] },
  },
  {
    file: "sinks.md",
    title: "Sinks",
    sources: {
      architecture: [
        "streamer",
        "streaming/",
        "features/surface/",
        "features/colliders/",
        "features/scatter/foliage/",
        "features/scatter/plant-colliders",
      ],
    },
  },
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
