import { checkNumber, checkOptions, type KeysOf } from "../src/base/arguments.js";
import { SETTING_KEYS, type StreamSettings } from "../src/streaming/settings.js";
import type { OwnAssets } from "./own-assets.js";
import type { OwnMaterials } from "./surface/mesh-pool.js";
import type { GroundPhysics } from "./colliders/ground-bodies.js";
import type { QualityLevel } from "./quality.js";

/** The options of a `WorldStream`. */
export interface WorldStreamOptions extends StreamSettings {
  /** Default "medium". It gives `maxScreenError`, `foliageDensity`, `foliageDistanceScale` and `detailDistance` their defaults. */
  quality?: QualityLevel;
  /** Metres at which the ground's textures have faded to the cheap far path. */
  detailDistance?: number;
  /** Frames a second that the stream lowers its quality to hold. Default 0: it does not. */
  targetFrameRate?: number;
  /** Keeps a source on each of the scene's active cameras, or of its frame graph's. Default true. */
  followActiveCamera?: boolean;
  /** False makes no colliders. Default: on whenever the scene has physics, even if that is enabled later. */
  physics?: boolean | GroundPhysics;
  /** Whether Havok's bodies float and drift in water. Default true. */
  buoyancy?: boolean;
  /** Whether a camera under water sees fog. Default true. */
  underwaterFog?: boolean;
  /** Lets `scene.pick` meet the trees and props that are drawn as meshes. Default false: it passes through them. */
  pickablePlants?: boolean;
  /** How long the stones of ground that has collapsed lie before they fade. It may be Infinity, and 0 makes no stones. Default 30. */
  rubbleSeconds?: number;
  /** The game's own models, by the asset names of the definition. Never disposed by the stream. */
  assets?: OwnAssets;
  /** The game's own textures, by the material names of the definition. Never disposed by the stream. */
  materials?: OwnMaterials;
}

const OPTION_KEYS: KeysOf<WorldStreamOptions> = {
  ...SETTING_KEYS,
  quality: true,
  detailDistance: true,
  targetFrameRate: true,
  followActiveCamera: true,
  physics: true,
  buoyancy: true,
  underwaterFog: true,
  pickablePlants: true,
  rubbleSeconds: true,
  assets: true,
  materials: true,
};

export function checkStreamOptions(options: WorldStreamOptions): WorldStreamOptions {
  const { rubbleSeconds = 0 } = checkOptions(options, OPTION_KEYS);
  checkNumber("rubbleSeconds", rubbleSeconds, 0, Infinity);
  return options;
}

/** The options that are the streamer's too. */
export function settingsOf(options: WorldStreamOptions): StreamSettings {
  return Object.fromEntries(Object.keys(SETTING_KEYS).map((key) => [key, Reflect.get(options, key)]));
}
