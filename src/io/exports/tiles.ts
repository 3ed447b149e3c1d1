/** An area's ground as tiles with levels of detail, and a manifest. */
import * as v from "valibot";
import { invalidArgument } from "../../base/arguments.js";
import type { Area } from "../../base/geometry.js";
import { fields, flag, integerIn, listOf, numberIn, oneOf } from "../../base/schema.js";
import { asPart, type Progress } from "../../base/steps.js";
import type { World } from "../../world/world.js";
import type { FileMesh } from "../formats/mesh.js";
import type { TextureSettings } from "../formats/glb-materials.js";
import { GroundBaker } from "./baking/ground-baker.js";
import { lookEntries, type GroundLookOptions } from "./baking/ground-shader.js";
import {
  checkExportOptions,
  cutsEntry,
  longerSideOf,
  partOfRun,
  runExport,
  shareEntry,
  snapshotOf,
  spacingEntry,
} from "./job.js";
import { toGeometry, withMaterial } from "./mesh-parts.js";
import { checkSimplifiable, simplify } from "./simplify.js";
import { TILE_SET_FORMAT, type TileEntry, type TileManifest } from "./tile-manifest.js";
import { joinChunks, partOfPlan, planMesh, type ExtractMeshOptions, type MeshPlan } from "./triangles.js";

export const USUAL_CUTS = 3;
const SHARES = [1, 0.5, 0.25, 0.125];
const SCREEN_HEIGHTS = [0.95, 0.7, 0.6, 0.02];
const MAX_LEVELS = 8;

/** The options of `exportTiles`. */
export interface TileExportOptions extends ExtractMeshOptions, GroundLookOptions {
  /** What each file's name starts with: letters, digits, "-", "_" and ".". Default "ground". */
  name?: string;
  /** From 0 to 5. The area is cut this often along each axis. Default 3, which gives 16 tiles. */
  cuts?: number;
  /** For each of up to 8 levels, the share that it keeps of the triangles of the level before. Default `[1, 0.5, 0.25, 0.125]`. */
  shares?: readonly number[];
  /**
   * A level is drawn while its tile fills at least this share of the screen's height. They must fall. Default `[0.95, 0.7, 0.6, 0.02]`,
   * or for another number of levels 0.95 and then half as much each time, with 0.02 for the last.
   */
  screenHeights?: readonly number[];
  /** Adds a collider for each tile, with a spacing and a share of its own. They default to the tiles' spacing, and to 1. */
  collider?: boolean | { spacing?: number; share?: number };
  /** Pixels along a tile's longer side, up to 2048, or 4096 with under 2 cuts. With 0 the tiles have vertex colours instead. Default 512. */
  textureSize?: number;
  /** Default "png". */
  textureFormat?: "png" | "jpeg";
  /** Set it for a scene with `useRightHandedSystem`. Default false. */
  rightHanded?: boolean;
}

/** What `exportTiles` gives. */
export interface TileExport {
  /** Write them all into one folder. The last is the manifest, as `<name>.json`. */
  readonly files: readonly { readonly name: string; readonly bytes: Uint8Array<ArrayBuffer> }[];
  /** What that file holds. */
  readonly manifest: TileManifest;
}

interface TilePlan {
  readonly name: string;
  readonly column: number;
  readonly row: number;
  readonly drawn: MeshPlan;
  readonly solid: MeshPlan | undefined;
  /** The names of its files. */
  readonly levels: readonly string[];
  readonly textures: readonly string[];
  readonly collider: string | undefined;
}

function checkTileOptions(options: TileExportOptions): void {
  const collider = fields({ spacing: spacingEntry(), share: v.optional(shareEntry()) });
  checkExportOptions(options, {
    ...lookEntries(),
    spacing: spacingEntry(),
    name: v.optional(v.unknown()),
    cuts: cutsEntry(),
    shares: v.optional(listOf(shareEntry(), 1, MAX_LEVELS)),
    screenHeights: v.optional(listOf(numberIn(0, 10), 1, MAX_LEVELS)),
    collider: v.optional(typeof options?.collider === "object" ? collider : flag()),
    textureSize: v.optional(integerIn(0, (options?.cuts ?? USUAL_CUTS) > 1 ? 2048 : 4096)),
    textureFormat: v.optional(oneOf(["png", "jpeg"])),
    rightHanded: v.optional(flag()),
  });
  const { name = "ground", shares = SHARES, screenHeights } = options;
  if (typeof name !== "string" || !/^\w[\w.-]{0,99}$/.test(name))
    throw invalidArgument("options.name", 'a name of up to 100 letters, digits, "-", "_" and "."', name);
  if (screenHeights && screenHeights.length !== shares.length)
    throw invalidArgument(
      "The length of options.screenHeights",
      `that of the shares, ${shares.length}`,
      screenHeights.length,
    );
  screenHeights?.forEach((height, at) => {
    if (height >= screenHeights[at - 1])
      throw invalidArgument(`options.screenHeights[${at}]`, `below ${screenHeights[at - 1]}`, height);
  });
}

/** Checks the options. The area is widened so that all tiles have the same whole number of cells, of the meshes and of the colliders. */
export function planTiles(options: TileExportOptions, cellSize: number): { area: Area; tiles: TilePlan[] } {
  checkTileOptions(options);
  const {
    name: stem = "ground",
    cuts = USUAL_CUTS,
    shares = SHARES,
    spacing = cellSize,
    collider,
    textureSize,
  } = options;
  const { spacing: solidSpacing = spacing, share = 1 } = typeof collider === "object" ? collider : {};
  const [side, step] = [cuts + 1, Math.max(spacing, solidSpacing)];
  const [minX, minZ] = [options.area.minX, options.area.minZ].map((least) => step * Math.floor(least / step));
  const [width, depth] = [options.area.maxX - minX, options.area.maxZ - minZ].map(
    (length) => step * Math.ceil(length / (side * step)),
  );
  const area = { minX, minZ, maxX: minX + side * width, maxZ: minZ + side * depth };
  const [drawn, solid] = [spacing, solidSpacing].map((own) => planMesh({ area, spacing: own }, cellSize));
  const extension = options.textureFormat === "jpeg" ? "jpg" : "png";
  const tiles = Array.from({ length: side * side }, (_, at): TilePlan => {
    const [column, row] = [at % side, Math.floor(at / side)];
    const name = `${stem}-${column}-${row}`;
    const cut = (plan: MeshPlan): MeshPlan =>
      partOfPlan(
        plan,
        (column * plan.columns) / side,
        (row * plan.rows) / side,
        plan.columns / side,
        plan.rows / side,
      );
    return {
      ...{ name, column, row, drawn: cut(drawn), solid: collider ? cut(solid) : undefined },
      levels: shares.map((_, level) => `${name}-lod${level}.glb`),
      textures:
        textureSize === 0 ? [] : ["albedo", "normal", "surface"].map((map) => `${name}-${map}.${extension}`),
      collider: collider ? `${name}-collider.glb` : undefined,
    };
  });
  if (shares.some((own) => own < 1)) checkSimplifiable(tiles[0].drawn);
  if (tiles[0].solid && share < 1) checkSimplifiable(tiles[0].solid);
  return { area, tiles };
}

function screenHeightsFor({ length }: readonly number[]): number[] {
  if (length === SCREEN_HEIGHTS.length) return SCREEN_HEIGHTS;
  return Array.from({ length }, (_, level) =>
    level < length - 1 ? Math.max(0.95 / (1 << level), 0.022) : 0.02,
  );
}

/**
 * The ground as a set of glTF files: a level of detail each, for each tile, with baked textures that a tile's levels share. No level
 * moves a tile's outline, so any levels meet without a crack. `loadTiles` puts the set into a scene.
 */
export async function exportTiles(world: World, options: TileExportOptions): Promise<TileExport> {
  const { ground, provenance } = snapshotOf(world);
  const { area, tiles } = planTiles(options, ground.cellSize);
  const { name: stem = "ground", shares = SHARES, screenHeights = screenHeightsFor(shares) } = options;
  const { textureSize = 512, textureFormat, rightHanded = false, collider } = options;
  const baker =
    textureSize > 0 &&
    new GroundBaker(ground, longerSideOf(tiles[0].drawn.area) / Math.max(textureSize - 1, 1), options);
  const { GlbWriter } = await import("../formats/write-glb.js");
  const files: TileExport["files"][number][] = [];
  const entries: TileEntry[] = [];

  function* write(
    file: string,
    mesh: FileMesh,
    outside?: TextureSettings["outside"],
  ): Progress<{ file: string; triangles: number }> {
    const glb = new GlbWriter({ rightHanded, textureFormat, outside });
    yield* glb.addObject(file.slice(0, -".glb".length), mesh);
    files.push({ name: file, bytes: glb.finish(provenance) });
    return { file, triangles: mesh.indices.length / 3 };
  }
  function* build({ drawn }: TilePlan) {
    const joined = yield* asPart(joinChunks(ground, drawn), 0, 2);
    return baker
      ? yield* asPart(baker.bake(joined, drawn), 1, 2)
      : { mesh: toGeometry(joined), material: { roughness: 0.95 } };
  }
  for (const [index, tile] of tiles.entries()) {
    const { name, column, row, drawn, solid } = tile;
    const parts = shares.length + 3;
    const run = <Result>(steps: Progress<Result>, part: number): Promise<Result> =>
      runExport(steps, partOfRun(options, index * parts + part, tiles.length * parts));
    const built = await run(build(tile), 0);
    const textures: NonNullable<TextureSettings["outside"]> = new Map();
    const levels = [];
    for (let level = 0, { mesh } = built; level < shares.length; level++) {
      mesh = await simplify(mesh, shares[level]);
      const painted = withMaterial(baker ? mesh : { ...mesh, uvs: undefined }, name, built.material);
      levels.push({
        ...(await run(write(tile.levels[level], painted, textures), 1 + level)),
        screenHeight: screenHeights[level],
      });
    }
    files.push(...textures.values());
    let entry: TileEntry = { name, column, row, area: drawn.area, levels, textures: tile.textures };
    if (solid && tile.collider) {
      const joined = toGeometry(await run(joinChunks(ground, solid), parts - 2));
      const mesh = await simplify(
        { ...joined, colors: undefined },
        (typeof collider === "object" && collider.share) || 1,
      );
      entry = { ...entry, collider: await run(write(tile.collider, { ...mesh, uvs: undefined }), parts - 1) };
    }
    entries.push(entry);
  }
  const { spacing } = tiles[0].drawn;
  const manifest: TileManifest = {
    format: TILE_SET_FORMAT,
    version: 1,
    area,
    spacing,
    rightHanded,
    ...provenance,
    tiles: entries,
  };
  files.push({
    name: `${stem}.json`,
    bytes: new TextEncoder().encode(`${JSON.stringify(manifest, null, 2)}\n`),
  });
  options.onProgress?.(1);
  return { files, manifest };
}
