/** The table of features: what in a definition needs each, and how it is loaded. */
import type { Feature } from "../features/feature.js";
import type { AssetDefinition } from "../features/scatter/assets.js";

export interface FeatureEntry {
  /** Its keys of the definition, with their defaults. Any value but an empty list needs it. */
  readonly keys?: Readonly<Record<string, readonly [] | undefined>>;
  /** The ops of its terrain layers. Anything of such an `op` needs it. */
  readonly layers?: readonly string[];
  /** The same for the ops of its scatter nodes. */
  readonly nodes?: readonly string[];
  /** What else needs it, at any depth: a key, or a key with a text, as in "by:image". */
  readonly mentions?: readonly string[];
  /** Narrows all of those. It is given the definition before that has been checked. */
  readonly when?: (definition: { readonly cellSize?: number; readonly assets?: unknown }) => boolean;
  /** The ops of its edits. */
  readonly edits?: readonly string[];
  /** The names of its tables of state, which are also those of their sections in a save. */
  readonly tables?: readonly string[];
  /** Features that are loaded with it. */
  readonly needs?: readonly string[];
  readonly load: () => Promise<{ readonly feature: Feature }>;
}

/** By the name of their folder. Their keys are resolved and their hooks are run in this order. */
export const FEATURES: Readonly<Record<string, FeatureEntry>> = {
  masks: { mentions: ["where"], load: () => import("../features/masks/feature.js") },
  heightmaps: {
    layers: ["heightmap"],
    mentions: ["source", "by:image", "by:flow"],
    load: () => import("../features/heightmaps/feature.js"),
  },
  landforms: {
    layers: ["regions", "gullies", "stamps"],
    mentions: ["by:region"],
    load: () => import("../features/landforms/feature.js"),
  },
  shapes: {
    layers: ["terrace", "ridges", "contrast", "power", "curve", "arithmetic"],
    load: () => import("../features/shapes/feature.js"),
  },
  bakes: {
    layers: ["bake"],
    mentions: ["relief"],
    needs: ["heightmaps"],
    load: () => import("../features/bakes/feature.js"),
  },
  rivers: { layers: ["rivers"], needs: ["bakes"], load: () => import("../features/rivers/feature.js") },
  lakes: { layers: ["lakes"], load: () => import("../features/lakes/feature.js") },
  water: {
    mentions: ["water", "op:lakes", "op:rivers", "op:endlessRivers"],
    edits: ["water", "spring"],
    load: () => import("../features/water/feature.js"),
  },
  "water-saves": {
    tables: ["springs", "water"],
    needs: ["water"],
    load: () => import("../features/water-saves/feature.js"),
  },
  smoke: {
    keys: { smoke: undefined },
    edits: ["smoke"],
    tables: ["smoke"],
    load: () => import("../features/smoke/feature.js"),
  },
  rims: {
    mentions: ["op:lakes"],
    when: ({ cellSize = 0 }) => cellSize > 1,
    load: () => import("../features/rims/feature.js"),
  },
  watersheds: { layers: ["endlessRivers"], load: () => import("../features/watersheds/feature.js") },
  operators: {
    layers: ["custom"],
    mentions: ["by:custom"],
    load: () => import("../features/operators/feature.js"),
  },
  biomes: { keys: { biomes: undefined }, load: () => import("../features/biomes/feature.js") },
  underground: { keys: { underground: [] }, load: () => import("../features/underground/feature.js") },
  caves: { keys: { volumes: [] }, load: () => import("../features/caves/feature.js") },
  roads: {
    keys: { sites: undefined, roads: undefined },
    needs: ["caves"],
    load: () => import("../features/roads/feature.js"),
  },
  places: {
    keys: { places: undefined },
    mentions: ["by:place"],
    needs: ["roads", "structures"],
    load: () => import("../features/places/feature.js"),
  },
  splines: {
    nodes: ["spline"],
    needs: ["scatter"],
    load: () => import("../features/splines/feature.js"),
  },
  clusters: {
    keys: { prefabs: undefined },
    nodes: ["cluster", "place"],
    mentions: ["op:prefab"],
    needs: ["scatter"],
    load: () => import("../features/clusters/feature.js"),
  },
  subgraphs: {
    mentions: ["op:subgraph"],
    needs: ["scatter"],
    load: () => import("../features/subgraphs/feature.js"),
  },
  visitors: { nodes: ["custom"], needs: ["scatter"], load: () => import("../features/visitors/feature.js") },
  // It comes before "scatter", since its schema of that key takes the place of the plain one.
  placement: {
    nodes: [
      ...["cave", "surface", "volume", "counts", "inside", "project", "elevate"],
      ...["transform", "copy", "compute", "bounds", "separate", "fit", "shade"],
    ],
    needs: ["clusters"],
    load: () => import("../features/placement/feature.js"),
  },
  // The same holds for the schemas of `assets` of the next two.
  trees: {
    mentions: ["tree", "lSystem"],
    // Elsewhere, "tree" may be the name of an asset.
    when: ({ assets }) =>
      Array.isArray(assets) &&
      assets.some((asset?: AssetDefinition) => asset?.tree !== undefined || asset?.lSystem !== undefined),
    needs: ["asset-colliders", "scatter"],
    load: () => import("../features/trees/feature.js"),
  },
  "asset-colliders": {
    mentions: ["collider"],
    load: () => import("../features/asset-colliders/feature.js"),
  },
  scatter: {
    keys: { scatter: [], assets: [], subgraphs: [] },
    edits: [
      "addScatter",
      "removeScatter",
      "restoreScatter",
      "setScatterState",
      "paintScatter",
      "eraseScatter",
    ],
    tables: ["added-items", "item-states"],
    needs: ["masks"],
    load: () => import("../features/scatter/feature.js"),
  },
  collapse: { keys: { collapse: undefined }, load: () => import("../features/collapse/feature.js") },
  structures: {
    keys: { structures: undefined },
    // An empty list turns its edits on.
    mentions: ["structures"],
    edits: ["addStructure", "removeStructure", "breachStructure"],
    tables: ["structures", "breaches"],
    load: () => import("../features/structures/feature.js"),
  },
};
