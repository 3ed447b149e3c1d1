/** All that stands in an area, as one glTF file. */
import * as v from "valibot";
import { checkObject, invalidArgument } from "../../../base/arguments.js";
import { WorldError } from "../../../base/errors.js";
import type { Area } from "../../../base/geometry.js";
import { flag, integerIn, listOf, oneOf } from "../../../base/schema.js";
import { quoted } from "../../../base/spelling.js";
import { asPart, type Progress } from "../../../base/steps.js";
import { Scatter } from "../../../features/scatter/scatter.js";
import type { MeshInput } from "../../../generators/meshes/read-mesh.js";
import { ASSET_KINDS, type AssetKind } from "../../../generators/plants/shape.js";
import type { Ground } from "../../../ground/ground.js";
import { waterOf, type World } from "../../../world/world.js";
import type { GlbWriter } from "../../formats/write-glb.js";
import { GroundBaker } from "../baking/ground-baker.js";
import { lookEntries, type GroundLookOptions } from "../baking/ground-shader.js";
import {
  checkExportOptions,
  longerSideOf,
  runExport,
  snapshotOf,
  spacingEntry,
  type ExportOptions,
} from "../job.js";
import { withMaterial } from "../mesh-parts.js";
import { readModel } from "../read-model.js";
import { joinChunks, partOfPlan, planMesh, spacingFrom, type MeshPlan } from "../triangles.js";
import { findItems } from "./find-items.js";
import { addItems, type ItemModels } from "./items.js";
import { addStructures } from "./structures.js";
import { meshFlow, meshWater } from "./water.js";

/** Along the longer side of one piece of ground, and by default of all. */
const PIECE_PIXELS = 2048;
const MAX_SQUARE_KM = 100;
const USUAL_CELLS = 512;
/** The ground's own textures have little to add beyond this. */
const USUAL_PIXELS_PER_METRE = 64;

/** The options of `exportScene`. */
export interface SceneExportOptions extends ExportOptions, GroundLookOptions {
  /** Of the ground and the water: the world's `cellSize` times 1, 2, 4 and so on. Default: the finest that gives at most 512 cells along a side. */
  spacing?: number;
  /** Pixels along the area's longer side, up to 8192. With 0 the ground has vertex colours instead. Default: 64 a metre, up to 2048. */
  textureSize?: number;
  /** Of the textures that have no holes. "jpeg" makes the file several times smaller. Default "png". */
  textureFormat?: "png" | "jpeg";
  /** Default true. */
  water?: boolean;
  /** Default true. */
  structures?: boolean;
  /** The kinds of plants and other items that it has. "cover", such as grass, is very many nodes. Default `["tree", "prop"]`. */
  items?: readonly AssetKind[];
  /** The level of detail of plants, from 0 for the finest. Past a plant's last level, that one is used. Default 0. */
  plantLevel?: number;
  /** Your own models, by the asset names of the definition. An item's root is the zero of the model's `positions`. */
  assets?: Readonly<Record<string, MeshInput>>;
  /** Set it for a scene with `useRightHandedSystem`: the file's x is then the world's x. Default false. */
  rightHanded?: boolean;
}

/** What `exportScene` gives. */
export interface SceneExport {
  /** The file. */
  readonly bytes: Uint8Array<ArrayBuffer>;
  /** The area that was asked for, widened to whole cells. */
  readonly area: Area;
  /** How many plants and other items it has. */
  readonly items: number;
  /** How many it has. */
  readonly structures: number;
}

/** Checks the options. */
export function planScene(options: SceneExportOptions, cellSize: number): MeshPlan {
  checkExportOptions(options, {
    ...lookEntries(),
    spacing: spacingEntry(),
    textureSize: v.optional(integerIn(0, 8192)),
    textureFormat: v.optional(oneOf(["png", "jpeg"])),
    water: v.optional(flag()),
    structures: v.optional(flag()),
    items: v.optional(listOf(oneOf(ASSET_KINDS), 0, ASSET_KINDS.length)),
    plantLevel: v.optional(integerIn(0, 8)),
    assets: v.optional(v.unknown()),
    rightHanded: v.optional(flag()),
  });
  const { area, spacing = spacingFrom(longerSideOf(area) / USUAL_CELLS, cellSize) } = options;
  const plan = planMesh({ area, spacing, format: "scene" }, cellSize);
  const squareKm = (plan.columns * plan.rows * spacing * spacing) / 1e6;
  if (squareKm <= MAX_SQUARE_KM || (options.items?.length === 0 && options.structures === false)) return plan;
  throw new WorldError(
    "limit-exceeded",
    `The area comes to ${Math.ceil(squareKm)} km², more than the limit of ${MAX_SQUARE_KM} km² for items and structures. ` +
      "Leave both out, or take a smaller area.",
  );
}

function readModels(ground: Ground, { assets: given = {}, plantLevel = 0 }: SceneExportOptions): ItemModels {
  const { assets } = Scatter.of(ground.terrain).plan;
  const names = assets.map(({ name }) => name);
  const own = Object.entries(checkObject("options.assets", given)).map(([name, mesh]) => {
    if (names.includes(name)) return [name, readModel(mesh, `options.assets.${name}`)] as const;
    throw invalidArgument(
      "Each key of options.assets",
      `one of the world's assets (${quoted(names) || "it has none"})`,
      name,
    );
  });
  return { assets, own: new Map(own), level: plantLevel };
}

/** Returns the nodes of its pieces. */
function* addGround(
  glb: GlbWriter,
  ground: Ground,
  plan: MeshPlan,
  options: SceneExportOptions,
): Progress<number[]> {
  const side = longerSideOf(plan.area);
  const { textureSize = Math.min(Math.ceil(USUAL_PIXELS_PER_METRE * side), PIECE_PIXELS) } = options;
  const baker = textureSize > 0 && new GroundBaker(ground, side / Math.max(textureSize - 1, 1), options);
  const cells = Math.ceil(side / plan.spacing / Math.max(Math.ceil(textureSize / PIECE_PIXELS), 1));
  const [across, along] = [Math.ceil(plan.columns / cells), Math.ceil(plan.rows / cells)];

  function* addPiece(column: number, row: number): Progress<number> {
    const [left, near, name] = [column * cells, row * cells, `ground-${column}-${row}`];
    const piece = partOfPlan(
      plan,
      left,
      near,
      Math.min(cells, plan.columns - left),
      Math.min(cells, plan.rows - near),
    );
    const joined = yield* asPart(joinChunks(ground, piece), 0, 3);
    const { mesh, material } = baker
      ? yield* asPart(baker.bake(joined, piece), 1, 3)
      : { mesh: joined, material: { roughness: 0.95 } };
    return yield* asPart(glb.addObject(name, withMaterial(mesh, name, material)), 2, 3);
  }
  const nodes: number[] = [];
  for (let at = 0; at < across * along; at++)
    nodes.push(yield* asPart(addPiece(at % across, Math.floor(at / across)), at, across * along));
  return nodes;
}

/**
 * An area as one binary glTF file that needs no extension: the ground with baked textures, its water, its plants and other items, and its
 * structures. By default the file's x is the world's −x.
 */
export async function exportScene(world: World, options: SceneExportOptions): Promise<SceneExport> {
  const { ground, provenance } = snapshotOf(world);
  const plan = planScene(options, ground.cellSize);
  const { area, spacing } = plan;
  const {
    water = true,
    structures = true,
    items: kinds = ["tree", "prop"],
    rightHanded,
    textureFormat,
  } = options;
  const models = readModels(ground, options);
  const [flow, look] = [water && meshFlow(waterOf(world), area), world.definition.water];
  const { GlbWriter } = await import("../../formats/write-glb.js");

  function* steps(): Progress<SceneExport> {
    const glb = new GlbWriter({ rightHanded, textureFormat });
    const gather = (name: string, children: number[]): unknown =>
      children.length > 0 && glb.addNode({ name, children });
    // They come first, since there may be too many.
    const items = yield* asPart(findItems(ground, area, kinds), 0, 4);
    gather("ground", yield* asPart(addGround(glb, ground, plan, options), 1, 4));
    const surface = flow && (yield* asPart(meshWater(ground, plan, flow, look), 4, 8));
    if (surface && surface.indices.length > 0) yield* asPart(glb.addObject("water", surface), 5, 8);
    gather("items", yield* asPart(addItems(glb, items, models), 6, 8));
    const built = structures ? yield* asPart(addStructures(glb, ground, area), 7, 8) : [];
    gather("structures", built);
    return {
      bytes: glb.finish({ area, spacing, ...provenance }),
      area,
      items: items.length,
      structures: built.length,
    };
  }
  return runExport(steps(), options);
}
