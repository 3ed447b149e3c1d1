/** Levels of detail as plain data. */
import * as v from "valibot";
import { checkNumber, checkObject } from "../../base/arguments.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { fields, flag, listOf, numberIn, oneOf, parseArgument } from "../../base/schema.js";
import { readMesh } from "../meshes/read-mesh.js";
import { simplifySettings, type SimplifyOptions, type SimplifySettings } from "./options.js";
import { diagonalOf } from "./triangles.js";

/** When and how one level of a chain is drawn. */
export interface LodLevelSettings {
  /** The level is drawn while the mesh's diameter fills at least this share of the screen's height. */
  readonly screenHeight: number;
  /** False leaves the level out of shadow maps. Default true. */
  readonly castsShadows?: boolean;
  /** False draws the level without shadows on it. Default true: as the mesh does. */
  readonly receivesShadows?: boolean;
  /** False draws the level in its rest pose, without the skeleton. Default true. */
  readonly isSkinned?: boolean;
  /** False gives the level only the camera's motion, in motion blur and temporal anti-aliasing. Default true. */
  readonly hasMotionVectors?: boolean;
  /** False leaves the level out of reflection probes. Default true. */
  readonly isInProbes?: boolean;
}

/** How the levels of a chain give way to each other. */
export interface LodFade {
  /** "distance" mixes two levels while the mesh is near their border. "timed" mixes them for a moment after it crosses. Default "none". */
  readonly fade?: "none" | "distance" | "timed";
  /** The width of a fade by distance, as a share of the border's distance. Default 0.15. */
  readonly fadeWidth?: number;
  /** The length of a timed fade. Default 0.4. */
  readonly fadeSeconds?: number;
}

/** A mesh at up to four levels of detail. `toMesh` takes it. */
export interface LodChain extends LodFade {
  /** The finest first, with falling screen heights. Below the last of these nothing is drawn. */
  readonly levels: readonly (LodLevelSettings & { readonly mesh: MeshGeometry })[];
}

const levelSettings = {
  screenHeight: numberIn(0, 100),
  castsShadows: v.optional(flag(), true),
  receivesShadows: v.optional(flag(), true),
  isSkinned: v.optional(flag(), true),
  hasMotionVectors: v.optional(flag(), true),
  isInProbes: v.optional(flag(), true),
};

const fadeSettings = {
  fade: v.optional(oneOf(["none", "distance", "timed"]), "none"),
  fadeWidth: v.optional(numberIn(0.01, 0.5), 0.15),
  fadeSeconds: v.optional(numberIn(0.01, 10), 0.4),
};

function levelsOf<Input, Output extends LodLevelSettings>(level: v.GenericSchema<Input, Output>) {
  return v.pipe(
    listOf(level, 1, 4),
    v.check(
      (levels) => levels.every((one, at) => at === 0 || one.screenHeight < levels[at - 1].screenHeight),
      "must each have a smaller screenHeight than the level before.",
    ),
  );
}

/** About three pixels, as a share of the screen's height. */
const VISIBLE_ERROR = 0.003;

const optionsSchema = fields({
  levels: v.optional(levelsOf(fields({ ratio: numberIn(0, 1), ...levelSettings })), [
    { ratio: 1, screenHeight: 0.4 },
    { ratio: 0.4, screenHeight: 0.16 },
    { ratio: 0.15, screenHeight: 0.06 },
    { ratio: 0.05, screenHeight: 0.004 },
  ]),
  ...fadeSettings,
  ...simplifySettings,
});

const chainSchema = fields({
  levels: levelsOf(fields({ mesh: v.unknown(), ...levelSettings })),
  ...fadeSettings,
});

/** The options of `createLodChain` and `installLodChain`. Those of `simplifyMesh` apply to every level. */
export interface LodChainOptions extends LodFade, Omit<SimplifyOptions, "ratio"> {
  /** One to four, the finest first. `ratio` is a share of the original's triangles. Default: 1, 0.4, 0.15 and 0.05, down to screen heights of 0.4, 0.16, 0.06 and 0.004, but no coarser than an error of a few pixels allows. */
  readonly levels?: readonly (LodLevelSettings & { readonly ratio: number })[];
}

/** @internal */
export interface ChainPlan {
  /** For a mesh of that diameter. */
  goalsFor(diameter: number): { ratio: number; maxError?: number }[];
  readonly levels: Required<LodLevelSettings>[];
  readonly fading: Required<LodFade>;
  readonly settings: SimplifySettings;
}

/** @internal */
export function readChainOptions(options: LodChainOptions): ChainPlan {
  const { levels, fade, fadeWidth, fadeSeconds, ...settings } = parseArgument(
    "options",
    optionsSchema,
    options,
  );
  const isAutomatic = [options.levels, options.aggressiveness, options.maxError].every(
    (one) => one === undefined,
  );
  const split = levels.map(({ ratio, ...level }) => ({ ratio, level }));
  return {
    goalsFor: (diameter) =>
      split.map(({ ratio }, at) => ({
        ratio,
        ...(isAutomatic && at > 0 && { maxError: (VISIBLE_ERROR * diameter) / levels[at - 1].screenHeight }),
      })),
    levels: split.map(({ level }) => level),
    fading: { fade, fadeWidth, fadeSeconds },
    settings,
  };
}

/** @internal Checks a chain, which a user may have written or changed. */
export function readChain(chain: LodChain, name = "chain") {
  const { levels, ...fading } = parseArgument(name, chainSchema, checkObject(name, chain));
  const meshes = levels.map(({ mesh }, at) => readMesh(mesh as MeshGeometry, `${name}.levels[${at}].mesh`));
  return { levels: levels as Required<LodLevelSettings>[], meshes, fading };
}

/** @internal Babylon's default. */
export const DEFAULT_FOV = 0.8;

/** @internal From how far a diameter fills that share of the screen's height. */
export function distanceFor(screenHeight: number, diameter: number, fov = DEFAULT_FOV): number {
  return diameter / (2 * screenHeight * Math.tan(fov / 2));
}

/**
 * How far from the camera each level ends, for a vertical field of view in radians. The diameter is the diagonal of the finest level's
 * box, times `scale`. A screen height of 0 gives `Infinity`.
 */
export function lodDistances(chain: LodChain, fov = 0.8, scale = 1): number[] {
  const { levels, meshes } = readChain(chain);
  checkNumber("fov", fov, 1e-6, 3.14);
  const diameter = checkNumber("scale", scale, 1e-9, 1e9) * diagonalOf(meshes[0].positions);
  return levels.map(({ screenHeight }) =>
    screenHeight > 0 ? distanceFor(screenHeight, diameter, fov) : Infinity,
  );
}
