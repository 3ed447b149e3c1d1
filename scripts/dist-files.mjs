/**
 * Says which file of `dist/` each module goes into. Nearly all get their own, so that a game's bundler can leave out what the game does
 * not use. But a bundler also splits a feature wherever another feature imports a part of it, and many small downloads compress badly.
 * So the modules that a common feature always loads are joined into one file.
 */
import { relative, resolve } from "node:path";

/** Every stream loads what these import. */
const CORE = ["plugin/world-stream.ts"];

const feature = (name, ...others) => ({
  entry: `src/features/${name}/feature.ts`,
  folders: [`src/features/${name}/`, `src/jobs/embedded/${name}`, ...others],
});

const GROUPS = [
  feature("scatter", "src/generators/plants/"),
  feature("water", "src/kernels/flow.ts"),
  feature("landforms"),
  feature("masks"),
  { entry: "plugin/scatter/foliage-sink.ts", folders: ["plugin/scatter/"] },
];

/** Small modules that several features share. A download for each would cost more than its code. */
const HELPERS = [
  ...["choice", "compile-curve", "ray-shapes", "window-cache"].map((name) => `base/${name}`),
  ...["impostor-image", "impostor-views", "vector"].map((name) => `generators/${name}`),
  ...[
    "features/outcome",
    "features/stepped-simulation",
    "ground/ray-squares",
    "streaming/square-tiles",
    "terrain/measure",
  ],
].map((path) => resolve(`src/${path}.ts`));

const pathOf = (id) => relative(".", id).replaceAll("\\", "/");

function importsOf(entries, getModuleInfo) {
  const found = new Set(entries.map((entry) => resolve(entry)));
  for (const id of found) getModuleInfo(id)?.importedIds.forEach((imported) => found.add(imported));
  return found;
}

/** For Rollup's `manualChunks`. */
export function distFiles() {
  let joined;
  return (id, { getModuleInfo }) => {
    if (!joined) {
      const core = importsOf(CORE, getModuleInfo);
      joined = new Map(
        GROUPS.flatMap(({ entry, folders }) =>
          [...importsOf([entry], getModuleInfo)]
            .filter((one) => !core.has(one) && folders.some((folder) => pathOf(one).startsWith(folder)))
            .map((one) => [one, entry]),
        ),
      );
    }
    if (getModuleInfo(id).isEntry || !getModuleInfo(id).isIncluded) return undefined;
    if (HELPERS.includes(id)) return "src/helpers";
    return (joined.get(id) ?? pathOf(id)).replace(/.*node_modules\/|\.[mt]?[jt]s$/g, "");
  };
}

const PRESETS = "src/world/presets/presets";

/**
 * Rollup would turn the namespace `presets` into an object, of which a game's bundler cannot drop the unused ones. So their module is
 * made an entry, and the other entries import it as if it were another package.
 */
export const presetsApart = () => ({
  name: "presets-apart",
  buildStart() {
    this.emitFile({ type: "chunk", id: resolve(`${PRESETS}.ts`), fileName: `modules/${PRESETS}.js` });
  },
  resolveId: {
    order: "pre",
    handler(path, importer) {
      if (!importer) return path === resolve(`${PRESETS}.ts`) ? path : null;
      const isPresets = resolve(importer, "..", path) === resolve(`${PRESETS}.js`);
      return isPresets ? { id: `./modules/${PRESETS}.js`, external: "absolute" } : null;
    },
  },
});
