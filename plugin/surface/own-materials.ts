/** The `materials` option: a game's own textures for the ground. */
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.pure.js";
import {
  checkNumber,
  checkObject,
  checkOptions,
  invalidArgument,
  type KeysOf,
} from "../../src/base/arguments.js";
import {
  materialIndex,
  MAX_TILE_SIZE,
  MIN_TILE_SIZE,
  type ResolvedMaterial,
} from "../../src/terrain/materials.js";

/**
 * The game's own look for one material. Any texture here replaces its recipe. They may be of any size or format,
 * and may still be loading.
 */
export interface OwnMaterial {
  /** It also replaces the material's `color`. Its `gammaSpace` says how it is encoded. */
  albedoTexture?: BaseTexture;
  /** A tangent-space normal map, as for a `PBRMaterial`. Its `level` is its strength. */
  bumpTexture?: BaseTexture;
  /** Read from green, so a glTF metallic-roughness texture fits. It replaces the material's `roughness`. */
  roughnessTexture?: BaseTexture;
  /** Read from red. */
  occlusionTexture?: BaseTexture;
  /** Read from red. Where materials meet, the higher shows. Default: the albedo's brightness. */
  heightTexture?: BaseTexture;
  /** Metres after which the textures repeat. Given alone, it resizes the recipe. Default: the material's. */
  tileSize?: number;
  /** Default true. Turn it off for a regular pattern, such as paving. */
  antiTiling?: boolean;
  /** As on a `PBRMaterial`. */
  invertNormalMapX?: boolean;
  /** As on a `PBRMaterial`. */
  invertNormalMapY?: boolean;
}

/** The game's own textures, by the material names of the definition. */
export type OwnMaterials = Record<string, OwnMaterial>;

/** The side of the texture arrays in a stream that has any such texture. */
export const OWN_SIDE = 1024;

export const TEXTURE_KEYS = [
  "albedoTexture",
  "bumpTexture",
  "roughnessTexture",
  "occlusionTexture",
  "heightTexture",
] as const;
const FLAG_KEYS = ["antiTiling", "invertNormalMapX", "invertNormalMapY"] as const;

const OPTION_KEYS: KeysOf<OwnMaterial> = {
  albedoTexture: true,
  bumpTexture: true,
  roughnessTexture: true,
  occlusionTexture: true,
  heightTexture: true,
  tileSize: true,
  antiTiling: true,
  invertNormalMapX: true,
  invertNormalMapY: true,
};

function checkOwnMaterial(path: string, given: OwnMaterial): OwnMaterial {
  checkOptions(given, OPTION_KEYS, path);
  for (const key of TEXTURE_KEYS) {
    const texture = given[key];
    if (texture === undefined) continue;
    const isFlat =
      typeof texture?.getInternalTexture === "function" &&
      !(texture.isCube || texture.is3D || texture.is2DArray);
    if (!isFlat) throw invalidArgument(`${path}.${key}`, "a 2D Babylon texture", texture);
  }
  for (const key of FLAG_KEYS) {
    if (given[key] !== undefined && typeof given[key] !== "boolean")
      throw invalidArgument(`${path}.${key}`, "true or false", given[key]);
  }
  if (given.tileSize !== undefined)
    checkNumber(`${path}.tileSize`, given.tileSize, MIN_TILE_SIZE, MAX_TILE_SIZE);
  return { ...given };
}

/** Returns a copy with an entry for every material, so that none is found on an object's prototype. */
export function checkOwnMaterials(given: OwnMaterials, materials: readonly ResolvedMaterial[]): OwnMaterials {
  const entries = Object.entries(checkObject("materials", given)).map(([name, own]) => {
    materialIndex(materials, name, "Each key of the materials option", "invalid-argument");
    return [name, checkOwnMaterial(`materials.${name}`, own)] as const;
  });
  return Object.fromEntries([...materials.map(({ name }) => [name, {}] as const), ...entries]);
}
