/** A structure as a plain mesh of equal units along +x, without a world. */
import * as v from "valibot";
import { WorldError } from "../../base/errors.js";
import type { MeshGeometry, MeshMaterial } from "../../base/mesh-geometry.js";
import { fields, flag, hexColor, integerIn, numberIn, oneOf, parseArgument } from "../../base/schema.js";
import { splineOf } from "../../base/splines/spline.js";
import { finish } from "../../base/steps.js";
import { advanced } from "../generator.js";
import { GeometryBuilder } from "../geometry-builder.js";
import { colorVector } from "../plants/builder.js";
import { vector } from "../vector.js";
import { cutAtFloor } from "./cut-at-floor.js";
import { structureEntries } from "./definition.js";
import { Layout } from "./layout.js";
import { lookOf } from "./looks.js";
import type { Floors, Style, SurfaceName } from "./recipe.js";
import { RECIPES, SAG } from "./structure.js";
import { finishOf, paintSurface, SURFACE_ALBEDO } from "./surfaces.js";

const MAX_TRIANGLES = 1_000_000;
const FLOOR: Floors = { floorAt: () => 0, surfaceAt: () => 0 };
const DECK_WIDTH = 3;

export const structureMeshSchema = fields({
  /** What it is. This also sets the defaults of its size. */
  type: v.optional(structureEntries.type, "rampart"),
  /** How many units it has. */
  units: v.optional(integerIn(1, 256), 4),
  /** In metres. A unit reaches from one post or merlon to the next. Default: the type's. */
  unitLength: v.optional(numberIn(0.25, 20)),
  /** In metres. Of a bridge it is the railings'. Of a rope, chain or cable, that of its middle at each joint. Default: the type's. */
  height: v.optional(numberIn(0.1, 50)),
  /** Along z, in metres. Of a rope, chain or cable it is twice the radius. Default: the type's. */
  depth: v.optional(numberIn(0.005, 20)),
  /** Of a rampart's parapet, a barricade's stakes, or the strands of a cable or a twisted rope, in metres. Default: what suits the size. */
  thickness: v.optional(numberIn(0.001, 2)),
  /** Multiplies the whole mesh, with its textures. */
  scale: v.optional(numberIn(0.01, 100), 1),
  /** Multiplies how often the texture repeats. A rope or cable takes the nearest whole number, along its length. A hedge ignores it. */
  uvRepeat: v.optional(numberIn(0.05, 16), 1),
  /** sRGB. Default: the type's. */
  color: v.optional(hexColor()),
  /** Of a cable or a twisted rope. Default: 6 and 3. */
  strands: v.optional(integerIn(2, 12)),
  /** How often the strands go round in a unit. Under 0 they go the other way. Default: what suits the depth. */
  twists: v.optional(integerIn(-64, 64)),
  /** How many segments a strand has in one twist. */
  segmentsAlong: v.optional(advanced(integerIn(4, 64)), 12),
  /** How many sides a strand has. */
  segmentsAround: v.optional(advanced(integerIn(3, 32)), 8),
  /** Whether a rope, chain or cable has a post at each joint. */
  posts: v.optional(flag(), false),
  /** How far a rope, chain or cable hangs in the middle of a unit, as a share of its length. Default: the type's with posts, and else 0. */
  sag: v.optional(numberIn(0, 1)),
  /** How far a bridge's deck lies above y = 0, in metres. */
  deckHeight: v.optional(numberIn(0.25, 50), 2.5),
  /** Which ends are finished, with a face or a last post. Leave an end open where another mesh goes on. */
  ends: v.optional(advanced(oneOf(["both", "start", "end", "none"])), "both"),
  /** How many units lie before this mesh in the same row. Its stones and textures then go on from theirs. */
  firstUnit: v.optional(advanced(integerIn(0, 4096)), 0),
});

/** The type, size and detail of a structure as a plain mesh. A type ignores the keys that it has no use for. */
export type StructureMeshOptions = v.InferInput<typeof structureMeshSchema>;
type Settings = v.InferOutput<typeof structureMeshSchema>;

function materialOf(surface: SurfaceName): MeshMaterial {
  const { width, height, texels } = finish(paintSurface(surface));
  // A material's maps are square, so each row of a wide texture is repeated.
  const albedo = new Uint8Array(4 * width * width);
  for (let row = 0; row < width; row++) {
    const start = 4 * width * Math.floor((row * height) / width);
    albedo.set(texels.subarray(start, start + 4 * width), 4 * width * row);
  }
  const leafy = surface === "leaves" && { isCutOut: true, isTwoSided: true };
  return { size: width, albedo, ...finishOf(surface), ...leafy };
}

/** Each unit is one bay, and for what hangs, one span. */
function layoutOf(settings: Settings, unitLength: number): Layout {
  const { type, units, firstUnit, posts, thickness, strands, twists, segmentsAlong, segmentsAround } =
    settings;
  const recipe = RECIPES[type];
  const { defaults, hangs } = recipe;
  const isLoose = hangs && !posts;
  const width = settings.depth ?? defaults.width ?? DECK_WIDTH;
  const sag = settings.sag ?? (isLoose ? 0 : (defaults.sag ?? SAG));
  const height = settings.height ?? (isLoose ? width / 2 + sag * unitLength : defaults.height);
  const y = isLoose ? height : type === "bridge" ? settings.deckHeight : 0;
  const joints = hangs
    ? Array.from({ length: units + 1 }, (_, at) => firstUnit + at)
    : [0, firstUnit + units];
  const points = joints.map((joint) => vector(joint * unitLength, y, 0));
  const path = splineOf({ points, kind: "linear" }, { code: "invalid-argument", path: "options" });
  const style: Style = {
    ...{ height, width, sag, thickness, strands, segmentsAlong, segmentsAround },
    twists: twists === undefined ? undefined : twists / unitLength,
    color: colorVector(settings.color ?? defaults.color),
    onGround: false,
    clearsGround: false,
    posts: joints.map(() => posts),
  };
  // A little more, so that rounding never cuts a unit in two.
  return new Layout({ ...recipe, bayLength: unitLength * (1 + 1e-6) }, path, style, []);
}

export function buildStructureMesh(settings: Settings): MeshGeometry {
  const { type, units, firstUnit, ends, scale, uvRepeat } = settings;
  const { surface, hangs, bayLength } = RECIPES[type];
  const look = lookOf(RECIPES[type]);
  const { unitLength = bayLength } = settings;
  const layout = layoutOf(settings, unitLength);
  const builder = new GeometryBuilder(vector(firstUnit * unitLength, 0, 0));
  const checkSize = (unitsDone: number): void => {
    if ((builder.indexCount / 3 / unitsDone) * units <= MAX_TRIANGLES) return;
    throw new WorldError(
      "limit-exceeded",
      `This ${type} would have more than ${MAX_TRIANGLES} triangles. Give it fewer units, or less detail.`,
    );
  };
  for (let unit = 0; unit < units; unit++) {
    const bay = layout.bayAt(unit + (hangs ? 0 : firstUnit), FLOOR);
    const isFirst = unit === 0 && (ends === "both" || ends === "start");
    const isLast = unit === units - 1 && (ends === "both" || ends === "end");
    const steps = look.draw({ ...bay, isFirst, isLast }, builder, true);
    do checkSize(unit + 1);
    while (!steps.next().done);
    checkSize(unit + 1);
  }

  const drawn = finish(builder.finish());
  const mesh = hangs && !settings.posts ? { ...drawn, origin: vector(0, 0, 0) } : cutAtFloor(drawn);
  // These textures hold two things side by side, so they cannot repeat across.
  const isHalved = hangs && surface !== "iron";
  const repeats = isHalved
    ? [1, Math.max(Math.round(uvRepeat), 1)]
    : [0, 1].map(() => (surface === "leaves" ? 1 : uvRepeat));
  return {
    ...mesh,
    positions: mesh.positions.map((value) => value * scale),
    uvs: mesh.uvs.map((value, at) => value * repeats[at % 2]),
    ...(mesh.colors && { colors: mesh.colors.map((value) => Math.min(value / SURFACE_ALBEDO, 1)) }),
    groups: [{ name: surface, start: 0, count: mesh.indices.length }],
    materials: { [surface]: materialOf(surface) },
    metadata: { type, units, length: units * unitLength * scale },
  };
}

/** A structure as one mesh with its textures. It starts at x = 0, runs along +x, is centred in z, and stands on y = 0. */
export function structureMesh(options: StructureMeshOptions = {}): MeshGeometry {
  return buildStructureMesh(parseArgument("options", structureMeshSchema, options));
}
